"""Looks at the rows of --test, for what would make the verdict wrong or flattering."""

from dataclasses import replace

from nbsql.data.columns import Column, Kind, match_name
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import check_classes
from nbsql.model.spec import Spec
from nbsql.query.inputs import readable
from nbsql.query.source import Source
from nbsql.train import checks
from nbsql.train.learner import Learner

MOST_COMPARED = 30  # features


def labels_of(learner: Learner, test: Source) -> dict[str, float]:
    spec, known = learner.spec, learner.class_rows
    checks.refuse_strays(learner.session, test, replace(spec, features=()), labelled=True)
    labels = checks.class_rows(learner.session, test, spec)
    if not labels:
        raise Error(f"The test rows have no labels: no row of {test.name} has a {spec.target!r}.")
    if not labels.keys() & known.keys():
        raise Error(
            f"No label of {test.name} occurs in training: it has {listed(sorted(labels), 3)},"
            f" where training has {listed(sorted(known), 3)}. Spell them alike."
        )
    if unlabelled := checks.count_rows(learner.session, test) - sum(labels.values()):
        notice(f"Left out {unlabelled:,.0f} of the test rows for having no label.")
    check_classes(replace(spec, priors={}), list(known | labels))
    if strangers := sorted(labels.keys() - known.keys()):
        notice(
            f"Training never saw the test labels {listed(strangers)}, so those rows count as wrong."
        )
    return labels


def overlap_warning(learner: Learner, test: Source) -> str | None:
    """The same rows may come by another name: through a view, a query or a copy."""
    source, spec = learner.source, learner.spec
    flatters = "so these figures flatter the model. Use --test-where or a holdout."
    if source.name == test.name:
        return f"The test rows are the training rows, {flatters}"
    if source.long_id:
        return None
    names = list(test.by_name)
    ids = [column.name for column in source.ids if column.kind in ("integer", "text")]
    ids = [name for name in ids if match_name(name, names)]
    ours, theirs = compared(source, spec, ids), compared(test, spec, ids)
    select = source.render("evaluate/overlap", test=test, ours=ours, theirs=theirs)
    [counts] = learner.session.rows(source.query("Check", select))
    trained, tested, different, known, unmatched = map(int, counts)
    if not unmatched:
        return f"The test rows are the training rows, {flatters}"
    # Where rows often repeat by chance, finding one on both sides says nothing.
    if different >= 0.95 * trained and known > min(trained, tested) / 4:
        return f"{known:,} of the {tested:,} test rows are also training rows, {flatters}"
    return None


def compared(source: Source, spec: Spec, ids: list[str]) -> list[tuple[Column, Kind | None]]:
    """Each column with the kind of its key, or with None to compare it as a number."""
    result: list[tuple[Column, Kind | None]] = [(source.column(name), "text") for name in ids]
    result.append((readable(source, spec.target, spec.target_kind), spec.target_kind))
    for feature in spec.features[:MOST_COMPARED]:
        column = readable(source, feature.column, feature.kind)
        result.append((column, None if feature.is_numeric else feature.kind))
    return result
