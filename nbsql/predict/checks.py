"""Looks at rows before they are scored, for features that would be dropped in silence."""

from collections import Counter
from dataclasses import replace

from nbsql.data.columns import match_name
from nbsql.data.values import NUMBER, key_of
from nbsql.errors import Error, listed, notice
from nbsql.model.parameters import Parameters
from nbsql.model.spec import NOTHING, PRIOR, Spec, Term
from nbsql.pipeline.cells import cells
from nbsql.query.inputs import Input, bind, term_inputs
from nbsql.query.source import Source
from nbsql.sessions.session import Session
from nbsql.train.checks import attributes, has_values, refuse_strays, sample_size


def check_scoring(session: Session, source: Source, parameters: Parameters, spec: Spec) -> None:
    refuse_strays(session, source, spec)
    used = {name for term in spec.scoring_terms for name in term.features}
    categories = [Term(name) for name in spec.treated("category") if name in used]
    plain = replace(spec, pairs=(), missing="skip")
    inputs = bind(source, plain, terms=categories)
    for one in inputs.values():
        refuse_numbers_for_text(session, source, parameters, one)
    if source.long_id and not spec.long:
        check_attributes(attributes(session, source), spec)
    if not inputs and not source.long_id:
        return
    head = source.first(sample_size(spec))
    head = cells(head, plain, "Cells", [], term_inputs(categories, inputs))
    excess: Counter[str] = Counter()
    for name, value, freq in session.rows(head.query("Check", head.render("rows/seen"))):
        if name != PRIOR:
            known = (value, NOTHING) in parameters.counts.of(name)
            excess["the attributes" if spec.long and source.long_id else name] += (
                -freq if known else freq
            )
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
    for name in set(present) - spec.by_name.keys():
        if feature := match_name(name, list(spec.by_name)):
            raise Error(
                f"The model spells the attribute {name!r} as {feature!r}. Spell them alike."
            )
    if absent := sorted(spec.by_name.keys() - set(present)):
        notice(f"No row has the attribute {listed(absent)}, so it adds nothing to the scores.")
