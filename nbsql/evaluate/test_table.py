"""Looks at test rows that no split drew, for what would make the verdict wrong or flattering."""

from collections.abc import Mapping
from dataclasses import replace

from nbsql.data.columns import match_name
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import check_classes
from nbsql.model.spec import Spec
from nbsql.pipeline.calendar_parts import calendar_part
from nbsql.pipeline.raw_data import target_of
from nbsql.pipeline.readable import readable_for
from nbsql.query.cell import Cell
from nbsql.query.source import Source
from nbsql.query.sql import Sql
from nbsql.query.templates import statement
from nbsql.sessions.session import Session
from nbsql.sources.checks import count_rows, refuse_strays
from nbsql.train.labels import Labels
from nbsql.train.training import Training

MOST_COMPARED = 30  # features


def labels_of(
    session: Session, test: Source, spec: Spec, known: Mapping[str, float]
) -> dict[str, float]:
    """`known` are the classes of training."""
    refuse_strays(session, test, replace(spec, features=()), labelled=True)
    labels = Labels(session, test, spec).class_rows
    if not labels:
        raise Error(
            f"The test rows have no labels: no row of {test.name}{test.narrowing} has a"
            f" {spec.target!r}."
        )
    if not labels.keys() & known.keys():
        raise Error(
            f"No label of {test.name} occurs in training: it has {listed(sorted(labels), 3)},"
            f" where training has {listed(sorted(known), 3)}. Spell them alike."
        )
    if unlabelled := count_rows(session, test) - sum(labels.values()):
        notice(f"Left out {unlabelled:,.0f} of the test rows for having no label.")
    check_classes(replace(spec, priors={}), list({**known, **labels}))
    if strangers := sorted(labels.keys() - known.keys()):
        notice(
            f"Training never saw the test labels {listed(strangers)}, so those rows count as wrong."
        )
    return labels


def overlap_warning(training: Training, test: Source) -> str | None:
    """The same rows may come by another name: through a view, a query or a copy."""
    source, spec = training.source, training.spec
    flatters = "so these figures flatter the model. Use --test-where or a holdout."
    if source.name == test.name:
        return f"The test rows are the training rows, {flatters}"
    if source.long:
        return None
    names = list(test.by_name)
    ids = [column.name for column in source.ids if column.kind in ("integer", "text")]
    ids = [name for name in ids if match_name(name, names)]
    query = statement(
        source.dialect,
        "Check",
        "evaluate/overlap",
        training_rows=source.rows(),
        training_keys=compared(source, spec, ids),
        test_rows=test.rows(),
        test_keys=compared(test, spec, ids),
    )
    [counts] = training.session.rows(query)
    trained, tested, different, known, unmatched = map(int, counts)
    if not unmatched:
        return f"The test rows are the training rows, {flatters}"
    # Where rows often repeat by chance, finding one on both sides says nothing.
    if different >= 0.95 * trained and known > min(trained, tested) / 4:
        return f"{known:,} of the {tested:,} test rows are also training rows, {flatters}"
    return None


def compared(source: Source, spec: Spec, ids: list[str]) -> list[Sql]:
    """What a model sees of a row, and its id."""
    keys = [Cell.of(source.dialect, source.column(name)).key("text") for name in ids]
    keys.append(target_of(source, spec).key())
    for feature in spec.features[:MOST_COMPARED]:
        cell = Cell.of(source.dialect, readable_for(source, feature))
        if feature.is_calendar:
            keys.append(calendar_part(cell, feature.treatment))
        else:
            keys.append(cell.number() if feature.is_numeric else cell.key(feature.kind))
    return keys
