"""Has the database count the new rows, and sets each feature's counts beside the model's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from nbsql.data.columns import match_name
from nbsql.data.values import is_mark, marks_mean_missing
from nbsql.errors import Error, not_found, notice
from nbsql.model.parameters import Parameters
from nbsql.model.spec import Feature, Spec
from nbsql.model.tallies import Comparison, Tally, fitted_tally
from nbsql.pipeline.raw_data import raw_data
from nbsql.query.expressions import in_groups
from nbsql.query.relation import Relation
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.checks import count_rows, refuse_strays
from nbsql.sources.spelling import spelt_for
from nbsql.train.methods.tuned.draw import Census
from nbsql.train.recounting import Batch, Recount

SPARE_VALUES = 10_000  # that a feature may bring back, beyond twice what the model knows of any
BYTES_PER_CHARACTER = 16  # at most, once it is quoted


@dataclass(frozen=True)
class Counted:
    rows: int
    features: list[Comparison]
    target: Comparison | None  # if any row has a class


def count(
    session: Session, source: Source, model: Parameters, spec: Spec, exclude: Sequence[str]
) -> Counted:
    """`spec` lists every feature, also of a model of vertical rows."""
    excluded = columns_named(exclude, spec)
    features = [each for each in features_in(source, spec) if each.column not in excluded]
    target = None if spec.target in excluded else target_in(source, spec)
    source = spelt_for(source, model, labelled=bool(target) and not source.long)
    size = count_rows(session, source)
    if not size:
        raise Error(f"There is nothing to compare: {source.name} has no rows{source.narrowing}.")
    wanted = [*features, target] if target else features
    if not wanted:
        raise Error("There is nothing to compare: --exclude names every feature.")

    batch = Batch.of(session, Relation.of(source), size, model, wanted, weight_in(source, spec))
    refuse_strays(session, source, batch.spec)
    counts = batch.count(most_values=2 * max(batch.known_values().values()) + SPARE_VALUES)
    if not counts.rows:
        raise Error(f"There is nothing to compare: every row of {source.name} has a weight of 0.")

    fitted_scale, new_scale = scales(batch)

    def compared(feature: Feature) -> Comparison:
        then = fitted_tally(model, feature)
        now = new_tally(batch, counts, feature, known=then.values)
        edges = model.edges.get(feature.name, ())
        return Comparison(feature, edges, then.scaled(fitted_scale), now.scaled(new_scale))

    labels = without_marks(compared(target)) if target else None
    return Counted(size, list(map(compared, features)), labels)


def columns_named(names: Sequence[str], spec: Spec) -> set[str]:
    known = list(dict.fromkeys([*(feature.column for feature in spec.features), spec.target]))
    found = set()
    for name in names:
        column = match_name(name, known)
        if column is None:
            raise not_found("feature", name, known, "the model")
        found.add(column)
    return found


def features_in(source: Source, spec: Spec) -> list[Feature]:
    """Each column's own feature, or else the parts of its date. Never a coarser copy."""
    scored = {spec.by_name[name].column for term in spec.scoring_terms for name in term.features}
    own = {feature.column for feature in spec.features if feature.name == feature.column}
    return [
        feature
        for feature in spec.features
        if feature.name == feature.column or feature.column not in own
        # Rows to be scored may lack a column to which a tuned model gave no weights.
        if feature.column in scored or source.long or has_column(source, feature.column)
    ]


def has_column(source: Source, name: str) -> bool:
    return match_name(name, list(source.by_name)) is not None


def target_in(source: Source, spec: Spec) -> Feature | None:
    """It is counted as one more feature."""
    if source.long:
        return Feature(spec.target, spec.target, "text", "category")
    if has_column(source, spec.target):
        return Feature(spec.target, spec.target, spec.target_kind, "category")
    return None


def weight_in(source: Source, spec: Spec) -> str | None:
    if spec.weight and (source.long or not has_column(source, spec.weight)):
        notice(
            f"The model's counts are weighted by {spec.weight!r}, which these rows lack."
            " Each of them counts once."
        )
        return None
    return spec.weight


def scales(batch: Batch) -> tuple[float, float]:
    """What turns the model's counts, and the new ones, into as many rows as they are worth."""
    if not batch.model.spec.weight:
        return 1.0, 1.0
    new = Census.of(batch.training(), batch.as_one_class()).scale() if batch.spec.weight else 1.0
    # The model holds no weights, so they are taken to be like these. No count is under a row.
    fitted = new if new != 1 else max(1.0, 1 / min(batch.model.counts.freq.values()))
    return fitted, new


def new_tally(batch: Batch, counts: Recount, feature: Feature, known: Iterable[str]) -> Tally:
    tally = counts.tally(feature)
    if tally.unlisted:
        values = known_counts(batch.only([feature]), list(known))
        tally = replace(tally, values=values, unlisted=tally.unlisted - sum(values.values()))
    if feature.is_words:
        texts = count_texts(batch.only([feature])) if tally.cells else 0  # empty ones are no use
        if tally.unlisted and feature.treatment == "bernoulli":  # the texts were counted with them
            tally = replace(tally, unlisted=tally.unlisted - texts)
        tally = replace(tally, filled=texts)
    return tally


def known_counts(batch: Batch, values: list[str]) -> dict[str, float]:
    """For one feature with too many values to bring back. Only those that the model knows come."""
    (feature,) = batch.spec.features
    longest = batch.rows.dialect.limits.statement_length
    at_once = len(values)
    if longest and values:
        characters = sum(map(len, values)) / len(values) + 1
        at_once = int(longest / (characters * BYTES_PER_CHARACTER))
    statements = []
    for some in in_groups(values, max(1, at_once)):
        for query in batch.queries():
            query = query.with_constants("Known", {"val": "text"}, [(value,) for value in some])
            select = query.render("drift/known_counts", attribute=feature.name)
            statements.append(query.statement("Check", select))
    return {value: float(freq) for value, freq in batch.session.rows_of_all(statements)}


def count_texts(batch: Batch) -> float:
    (feature,) = batch.spec.features
    rows = raw_data(batch.as_one_class(), batch.spec)
    text = rows.cell(rows.source.column(feature.column)).value
    select = rows.render("drift/texts", rows=rows.rows, count=rows.row_count, text=text)
    [(texts,)] = batch.session.rows(rows.statement("Check", select))
    return float(texts or 0)


def without_marks(target: Comparison) -> Comparison | None:
    """Among labels such as 0 and 1, NA is no class. None if no row has a class."""
    now = target.now
    if marks_mean_missing(target.then.values):
        labels = {label: rows for label, rows in now.values.items() if not is_mark(label)}
        now = replace(now, values=labels, filled=sum(labels.values()) + now.unlisted)
    return replace(target, now=now) if now.filled else None
