"""Asks an engine questions whose answers are known, and compares."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from nbsql.errors import Error
from nbsql.query.sql import Sql
from nbsql.query.templates import statement
from nbsql.sessions.session import Session

Answers = Mapping[str, object]  # by the name of each case
Status = Literal["holds", "wrong", "refused", "skipped"]

TOLERANCE = 1e-9  # relative, for a float. An integer must be exact.
NO_ROW = "(no row)"


class Mismatch(NamedTuple):
    case: str
    expected: object
    found: object

    def in_words(self) -> str:
        return f"{self.case}: expected {shown(self.expected)}, found {shown(self.found)}"


@dataclass(frozen=True)
class Finding:
    """What came of one check."""

    name: str
    status: Status
    mismatches: Sequence[Mismatch] = ()
    reason: str | None = None  # why there are no answers to compare

    @property
    def failed(self) -> bool:
        return self.status in ("wrong", "refused")

    @property
    def details(self) -> list[str]:
        return [self.reason] if self.reason else [each.in_words() for each in self.mismatches]


@dataclass(frozen=True)
class Check:
    """One that takes a statement of its own."""

    name: str
    expected: Answers
    ask: Callable[[Session], Answers]
    skipped: str | None = None  # why it does not apply

    def run(self, session: Session) -> Finding:
        if self.skipped:
            return Finding(self.name, "skipped", reason=self.skipped)
        try:
            found = self.ask(session)
        except Error as failure:
            return Finding(self.name, "refused", reason=str(failure))
        except (TypeError, ValueError, LookupError) as failure:  # such as NULL for a number
            reason = f"nbsql could not read the engine's answer: {failure}"
            return Finding(self.name, "wrong", reason=reason)
        return compared(self.name, self.expected, found)


class Case(NamedTuple):
    name: str
    expression: Sql  # over the row t of sql/conformance/probes.sql
    expected: object


class Probe(NamedTuple):
    """A check of single expressions, which can share a statement with others."""

    name: str
    cases: Sequence[Case]


def run_together(session: Session, probes: Sequence[Probe]) -> list[Finding]:
    """In one statement. Raises if that is refused."""
    dialect = session.dialect
    query = statement(
        dialect,
        "Check",
        "conformance/probes",
        expressions=[case.expression for probe in probes for case in probe.cases],
        one=dialect.nullable(Sql("1")),
        two=dialect.nullable(Sql("2")),
        first_row=dialect.first_rows(Sql("Probe"), 1),
    )
    values = iter(value for row in session.rows(query) for value in row)
    findings = []
    for probe in probes:
        expected = {case.name: case.expected for case in probe.cases}
        found = {case.name: next(values, NO_ROW) for case in probe.cases}
        findings.append(compared(probe.name, expected, found))
    return findings


def run_probes(session: Session, probes: Sequence[Probe]) -> list[Finding]:
    """Together, or if that is refused one by one, so that no refusal hides another's result."""
    try:
        return run_together(session, probes)
    except Error as failure:
        if len(probes) == 1:
            return [Finding(probes[0].name, "refused", reason=str(failure))]
    return [finding for probe in probes for finding in run_probes(session, [probe])]


def compared(name: str, expected: Answers, found: Answers) -> Finding:
    cases = [
        Mismatch(case, expected.get(case, NO_ROW), plain(found.get(case, NO_ROW)))
        for case in {**expected, **found}
    ]
    mismatches = [each for each in cases if not agrees(each.expected, each.found)]
    return Finding(name, "wrong" if mismatches else "holds", mismatches)


def plain(value: object) -> object:
    """Drivers differ in which numbers they give as a Decimal."""
    if isinstance(value, Decimal):
        return int(value) if value.is_finite() and value == int(value) else float(value)
    return tuple(map(plain, value)) if isinstance(value, tuple) else value


def agrees(expected: object, found: object) -> bool:
    if isinstance(expected, tuple) and isinstance(found, tuple):
        return len(expected) == len(found) and all(map(agrees, expected, found, strict=True))
    if isinstance(expected, float) and isinstance(found, int | float):
        return math.isclose(expected, found, rel_tol=TOLERANCE)
    return expected == found


def shown(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    if isinstance(value, float):
        return f"{value:.12g}"
    if value is None:
        return "NULL"
    return "no row" if value == NO_ROW else repr(value)
