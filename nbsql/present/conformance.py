"""What nbsql check found: a verdict, a line for each check, and what went wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, override

from nbsql.present.blocks import STYLES, Block, Paragraph, Result, Table, counted
from nbsql.present.text import Line, wrapped
from nbsql.sessions.conformance import Finding

MOST_DETAILS = 5  # for one check


class Points(Paragraph):
    """The lines of its text after the first are a list."""

    @override
    def lines(self, width: int) -> Iterator[Line]:
        heading, *points = self.text.split("\n")
        yield from wrapped(heading, STYLES[self.role], width)
        for point in points:
            for number, line in enumerate(wrapped(point, "", width - 2)):
                yield Line(("  " if number else "- ") + line.text)


@dataclass(frozen=True, repr=False)
class Conformance(Result):
    engine: str
    findings: Sequence[Finding]

    @property
    def failures(self) -> list[Finding]:
        return [each for each in self.findings if each.failed]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def verdict(self) -> str:
        ran = sum(each.status != "skipped" for each in self.findings)
        if self.passed:
            return f"All {ran} checks hold on {self.engine}."
        return f"{len(self.failures)} of {ran} checks failed on {self.engine}."

    @override
    def __repr__(self) -> str:
        return str(self)

    @override
    def blocks(self) -> list[Block]:
        rows = [
            [each.name, each.status.upper() if each.failed else each.status]
            for each in self.findings
        ]
        note = "Only SELECTs over constants ran. No table was read or written."
        return [
            Paragraph(self.verdict, "lead"),
            Table("Checks", ["check", "result"], rows, note, left=(0, 1)),
            *(block for each in self.findings for block in mismatches(each)),
            *self.reasons(),
        ]

    def reasons(self) -> list[Block]:
        """Each once, since one cause may refuse every check."""
        by_reason: dict[str, list[Finding]] = {}
        for each in self.findings:
            if each.reason:
                by_reason.setdefault(each.reason, []).append(each)
        blocks: list[Block] = []
        for reason, (first, *others) in by_reason.items():
            more = f" (and {counted(len(others), 'other check')})" if others else ""
            text = f"{first.status.capitalize()}: {first.name}{more}. {reason}"
            blocks.append(Paragraph(text, "warning" if first.failed else "note"))
        return blocks

    @override
    def as_dict(self) -> dict[str, Any]:
        checks = [
            {
                "check": each.name,
                "result": each.status,
                "reason": each.reason,
                "mismatches": [mismatch._asdict() for mismatch in each.mismatches],
            }
            for each in self.findings
        ]
        return {"engine": self.engine, "passed": self.passed, "checks": checks}

    @override
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        rows = ((each.name, each.status, "; ".join(each.details)) for each in self.findings)
        return ["check", "result", "details"], rows


def mismatches(finding: Finding) -> list[Block]:
    points = [f"{each.in_words()}." for each in finding.mismatches]
    if len(points) > MOST_DETAILS:
        points[MOST_DETAILS:] = [f"{len(points) - MOST_DETAILS} more, which --format json lists."]
    return [Points("\n".join([f"Wrong: {finding.name}.", *points]), "warning")] if points else []
