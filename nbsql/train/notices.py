"""What a user should hear about the rows that a model was learned from."""

from unicodedata import normalize

from nbsql.errors import notice
from nbsql.model.parameters import Counts, Parameters
from nbsql.train.training import Training

MOST_COMPARED = 2000  # values of a feature that are searched for twins
MOST_NAMED = 5


def note_unlabelled(training: Training, counts: Counts | None = None) -> None:
    """Counting comes across the rows without a label, unless it reads through RawData."""
    source = training.source
    through_raw_data = source.costly or source.dialect.tuning.bundle_cells is None
    if counts is None or through_raw_data or training.options.searches:
        unlabelled = training.all_rows - training.labelled_rows
    else:
        unlabelled = counts.unlabelled
    if unlabelled:
        rows = "row that has" if unlabelled == 1 else "rows that have"
        notice(f"Left out {unlabelled:,.0f} {rows} no label in {training.spec.target!r}.")


def note_odd_values(parameters: Parameters) -> None:
    """Categories compare exactly, so two spellings of one word split its rows between them."""
    spec = parameters.spec
    if "" in parameters.class_rows:
        notice("Empty labels are a class of their own. To leave them out, use --where.")
    values = {spec.target: parameters.classes, **parameters.counts.values(MOST_COMPARED)}
    found = []
    for name, own in values.items():
        is_category = name not in spec.by_name or spec.by_name[name].treatment == "category"
        if is_category and (twins := first_twins(own)):
            found.append(f"{twins} in {name!r}")
    if found:
        others = len(found) - MOST_NAMED
        more = f", and more in {others} other columns" if others > 0 else ""
        notice(
            f"These count as different values: {'; '.join(found[:MOST_NAMED])}{more}."
            " If they mean the same, spell them alike."
        )


def first_twins(values: list[str]) -> str | None:
    first_spelling: dict[str, str] = {}
    for value in sorted(values):
        twin = first_spelling.setdefault(normalize("NFC", value).strip().casefold(), value)
        if twin != value:
            return f"{twin[:40]!r} and {value[:40]!r}"
    return None
