"""What the SELECT of emit evaluate must return, from a live evaluation."""

ALWAYS = ("rows", "accuracy", "baseline_accuracy", "log_loss", "baseline_log_loss")
IF_ASKED = ("cost", "baseline_cost", "top_accuracy")


def script_figures(live):
    figures = [getattr(live, name) for name in ALWAYS + IF_ASKED]
    return tuple(figure for figure in figures if figure is not None)
