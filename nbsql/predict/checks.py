"""Looks at rows before they are scored, for features that would be dropped or misread."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from nbsql.data.columns import match_name
from nbsql.data.values import NUMBER, key_of
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, PRIOR, Feature, Spec, Term
from nbsql.model.tallies import Comparison, Tally
from nbsql.pipeline.inputs import Input, bind
from nbsql.predict.symptoms import symptom_of
from nbsql.query.relation import Relation
from nbsql.query.sampling import LARGE, first_rows
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.checks import attributes, has_values, refuse_strays, sample_size
from nbsql.train.recounting import MOST_LISTED_ATTRIBUTES, Batch, Recount

MOST_VALUES = 10_000  # of one feature, that a check brings back
MOST_SYMPTOMS = 5


def check_scoring(session: Session, source: Source, parameters: Parameters, spec: Spec) -> None:
    refuse_strays(session, source, spec)
    used = {name for term in spec.scoring_terms for name in term.features}
    categories = [Term(name) for name in spec.treated("category") if name in used]
    for one in bind(source, replace(spec, missing="skip"), terms=categories).values():
        refuse_numbers_for_text(session, source, parameters, one)
    if source.long and not spec.long:
        check_attributes(attributes(session, source), spec)

    size = sample_size(spec)
    head = first_rows(Relation.of(source), size)
    features = scored_columns(spec, used, parameters)
    batch = Batch.of(session, head, size, parameters, (f for f in features if not f.is_words))
    as_one = spec.long and bool(source.long)
    if as_one:  # attributes that the model has never heard of are unseen too
        batch = replace(batch, spec=replace(batch.spec, long=True))
    counts = batch.count(MOST_VALUES)
    note_unseen(counts, spec, parameters, as_one)

    if source.long and not spec.long:  # an absent attribute has had its notice
        features = [feature for feature in features if feature.name in counts.values]
    found = symptoms(batch, counts, features)
    if found and counts.rows >= size:
        # The rows may be sorted, so what the first of them suggest must hold for all.
        whole = replace(batch, rows=Relation.of(source), size=LARGE)
        whole = whole.only(feature for feature in found if not feature.is_words)
        found = symptoms(whole, whole.count(MOST_VALUES), found)
    note_symptoms(found)


def scored_columns(spec: Spec, used: set[str], parameters: Parameters) -> list[Feature]:
    """A feature for each column that has a say in the scores."""
    columns = {spec.by_name[name].column for name in used}
    features = [feature for feature in spec.features if feature.column in columns]
    # A date may only count by its calendar, and a number only by a copy with coarser bins.
    features = [f for f in features if f.name in used or (f.name == f.column and not f.reads_dates)]
    by_column = {feature.column: feature for feature in reversed(features)}
    features = list(reversed(by_column.values()))
    known = parameters.counts.by_attribute
    if spec.long and len(known) <= MOST_LISTED_ATTRIBUTES:  # among more, most are absent anyway
        unlisted = sorted(known.keys() - spec.by_name.keys() - {PRIOR})
        features += [Feature(name, name, "text", "category") for name in unlisted]
    return features


def note_unseen(counts: Recount, spec: Spec, parameters: Parameters, as_one: bool) -> None:
    """`as_one` judges all attributes together, for long rows that may each have only a few."""
    categories = set(spec.treated("category"))
    if as_one:
        listed_names = {name for each in spec.features for name in (each.name, each.column)}
        categories |= counts.values.keys() - listed_names - {PRIOR, spec.target}
    excess: Counter[str] = Counter()  # of unseen cells over known ones
    for name in categories & counts.values.keys():
        known = parameters.counts.of(name)
        for value, freq in counts.values[name].items():
            is_known = (value, NOTHING) in known
            excess["the attributes" if as_one else name] += round(-freq if is_known else freq)
    if unseen := sorted(name for name, rows in excess.items() if rows > 0):
        notice(
            f"Most values of {listed(unseen)} in the first rows were never seen in training,"
            " so they add nothing to the scores."
        )


def symptoms(batch: Batch, counts: Recount, features: Iterable[Feature]) -> dict[Feature, str]:
    found: dict[Feature, str] = {}
    if not counts.rows:
        return found
    source = batch.rows.source
    for feature in features:
        now = counts.tally(feature)
        if feature.is_words and has_values(batch.session, source, source.column(feature.column)):
            now = Tally(counts.rows, filled=counts.rows)  # splitting the texts would cost too much
        may_show_one = feature.is_numeric or not now.filled
        if may_show_one and (symptom := symptom_of(Comparison.of(batch.model, feature, now))):
            found[feature] = symptom
    return found


def note_symptoms(found: dict[Feature, str]) -> None:
    features = list(found)
    for feature in features[:MOST_SYMPTOMS]:
        notice(found[feature])
    if others := [feature.column for feature in features[MOST_SYMPTOMS:]]:
        notice(f"The rows also differ from training in {listed(others)}. nbsql drift says how.")


def refuse_numbers_for_text(
    session: Session, source: Source, parameters: Parameters, one: Input
) -> None:
    """Numbers can stand for text only if the model spells its numbers as numbers are spelt."""
    if one.feature.kind != "text" or one.column.kind == "text" or one.column.truth_keys:
        return
    known = [value for value, _ in parameters.counts.of(one.name)]
    numbers = list(filter(NUMBER.fullmatch, known))
    respelt = any(key_of(value, "number", one.name) != value for value in numbers)
    misfit = known and (respelt or not (numbers or one.column.loose))
    if misfit and has_values(session, source, one.column):
        raise Error(
            f"The column {one.name!r} of {source.name} holds numbers, but the model knows it as"
            f" text such as {listed(known, 2)}. Convert it in a --query."
        )


def check_attributes(present: list[str], spec: Spec) -> None:
    needed = {feature.column for feature in spec.features}
    for name in set(present) - needed:
        if feature := match_name(name, list(needed)):
            raise Error(
                f"The model spells the attribute {name!r} as {feature!r}. Spell them alike."
            )
    if absent := sorted(needed - set(present)):
        notice(f"No row has the attribute {listed(absent)}, so it adds nothing to the scores.")
