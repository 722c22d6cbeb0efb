"""Paragraphs and tables that know nothing of where they will be shown."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

# Control characters, line separators, bidi controls and lone surrogates.
INVISIBLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
PLAIN_WIDTH = 80


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["lead", "body", "warning", "note"] = "body"


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    left: Collection[int] = (0,)  # the columns that hold words, not numbers
    look: Literal["bars", "heat"] = "bars"  # how a page draws Shaded cells


Block = Paragraph | Table


class Shaded(str):
    """A cell with a share from 0 to 1 that a page can draw behind it."""

    share: float

    def __new__(cls, text: str, share: float) -> Self:
        cell = super().__new__(cls, text)
        cell.share = share
        return cell


class Document(ABC):
    """Shows itself through print(), through Rich and in a notebook."""

    @abstractmethod
    def blocks(self) -> list[Block]: ...

    def __str__(self) -> str:
        from nbsql.present import text

        return "\n".join(line for line, _ in text.lines(self.blocks(), PLAIN_WIDTH))

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        from rich.text import Text

        from nbsql.present import text

        for line, style in text.lines(self.blocks(), options.max_width):
            yield Text(line, style)

    def _repr_html_(self) -> str:
        from nbsql.present import html

        return html.render("blocks.html", blocks=self.blocks())


class Result(Document):
    """A document that programs can read too."""

    @abstractmethod
    def as_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """Column names and rows, for CSV."""


def visible(text: str, keep: str = "") -> str:
    """Spells out the characters that would steer a terminal or reorder a line."""
    return INVISIBLE.sub(lambda m: m[0] if m[0] in keep else ascii(m[0])[1:-1], text)


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{share:.{digits}%}"


def amount(count: float) -> str:
    """A count of rows, which weights can make fractional."""
    return f"{count:,.0f}" if count >= 1000 else f"{count:.4g}"


def counted(count: float, one: str, many: str = "") -> str:
    return f"{amount(count)} {one if count == 1 else many or one + 's'}"


def cut_note(shown: int, total: int, what: str) -> str:
    """`what` reads like "commonest values"."""
    return f"Showing the {shown} {what} of {total:,}. " if shown < total else ""


def largest(sizes: dict[Any, float], most: int) -> list[Any]:
    """The keys with the largest sizes, in their own order."""
    kept = set(sorted(sizes, key=sizes.__getitem__, reverse=True)[:most])
    return [key for key in sizes if key in kept]
