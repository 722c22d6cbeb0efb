"""Writes an evaluation as one page that needs no network."""

import importlib.util
from pathlib import Path

from nbsql.errors import Error, UsageError, missing_extra
from nbsql.files.whole_files import check_folder, whole_file
from nbsql.present import figure_tables, html, verdict
from nbsql.present.blocks import COLOURS, largest
from nbsql.present.charts import CHARTS, Series
from nbsql.present.evaluation import Evaluation
from nbsql.present.summary import features_of

GREY = "#d3d8de"
MOST_RANKED = 12
MOST_DRAWN = 6
MOST_STATEMENTS = 40
MOST_CHARACTERS = 12_000  # of a statement


def check(path: Path) -> None:
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The report {path.name} must end in .html.")
    check_folder(path)
    if path.exists() and path.stat().st_size and b'content="nbsql"' not in path.read_bytes():
        raise Error(f"{path} exists, and is not a report. Choose another name.")
    if not importlib.util.find_spec("matplotlib"):
        raise missing_extra("--report", "report")


def write(evaluation: Evaluation, path: Path) -> None:
    coloured, grey = curve_classes(evaluation)
    series = [Series(evaluation.histograms[label], GREY) for label in grey]
    series += [Series(evaluation.histograms[label], colour) for label, colour in coloured.items()]
    legend = list(coloured.items())
    if grey:
        legend.append((f"{len(grey)} more (colours mark the lowest AUC)", GREY))
    spec = evaluation.model.spec
    page = html.render(
        "report.html",
        title=f"Predicting {spec.target} in {evaluation.judged_on or spec.source}",
        opening=verdict.opening(evaluation),
        details=figure_tables.details(evaluation),
        legend=legend,
        charts=CHARTS if series else (),
        series=series,
        features=features_of(evaluation.model, evaluation.positive).blocks(MOST_RANKED, MOST_DRAWN),
        several_runs=len(evaluation.runs) > 1,
        statements=list(dict.fromkeys(evaluation.statements)),
        most_statements=MOST_STATEMENTS,
        most_characters=MOST_CHARACTERS,
    )
    with whole_file(path) as draft:
        draft.write_text(page, encoding="utf-8")


def curve_classes(evaluation: Evaluation) -> tuple[dict[str, str], list[str]]:
    """The classes that get a colour, and those drawn in grey. Of two, one says it all."""
    flaws = {
        label: -figures.roc_auc
        for label, figures in evaluation.classes.items()
        if figures.roc_auc is not None
    }
    if len(evaluation.classes) == 2 and evaluation.positive in flaws:
        return {evaluation.positive: COLOURS[0]}, []
    coloured = dict(zip(largest(flaws, len(COLOURS)), COLOURS, strict=False))
    grey = [label for label in largest(flaws, figure_tables.MOST_CLASSES) if label not in coloured]
    return coloured, grey
