"""Looks at rows before they are scored, for features that would be dropped in silence."""

from collections import Counter
from dataclasses import replace

from nbsql.data.columns import match_name
from nbsql.data.values import NUMBER, key_of
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec, Term
from nbsql.pipeline.cells import Cells
from nbsql.pipeline.inputs import Input, bind, term_inputs
from nbsql.query.relation import Relation
from nbsql.query.sampling import first_rows
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.sources.checks import attributes, has_values, refuse_strays, sample_size


def check_scoring(session: Session, source: Source, parameters: Parameters, spec: Spec) -> None:
    refuse_strays(session, source, spec)
    used = {name for term in spec.scoring_terms for name in term.features}
    categories = [Term(name) for name in spec.treated("category") if name in used]
    plain = replace(spec, pairs=(), missing="skip")
    inputs = bind(source, plain, terms=categories)
    for one in inputs.values():
        refuse_numbers_for_text(session, source, parameters, one)
    if source.long and not spec.long:
        check_attributes(attributes(session, source), spec)
    if inputs or source.long:
        head = first_rows(Relation.of(source), sample_size(spec))
        cells = Cells(spec=plain, terms=term_inputs(categories, inputs))
        note_unseen(session, cells.add_to(head), parameters, as_one=spec.long and bool(source.long))


def note_unseen(session: Session, cells: Relation, parameters: Parameters, as_one: bool) -> None:
    """`as_one` judges all attributes together, for long rows that may each have only a few."""
    excess: Counter[str] = Counter()  # of unseen cells over known ones
    for name, value, freq in session.rows(cells.statement("Check", cells.render("checks/seen"))):
        if name != PRIOR:
            is_known = (value, NOTHING) in parameters.counts.of(name)
            excess["the attributes" if as_one else name] += -freq if is_known else freq
    if unseen := sorted(name for name, rows in excess.items() if rows > 0):
        notice(
            f"Most values of {listed(unseen)} in the first rows were never seen in training,"
            " so they add nothing to the scores."
        )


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
