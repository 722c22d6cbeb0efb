"""Documents of paragraphs and tables, which show themselves as text or as HTML."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol, Self, override

from nbsql.present import html
from nbsql.present.text import Line, panels, wrapped

Record = dict[str, Any]

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")  # Okabe and Ito's
SEE_THE_CSV = "nbsql show --format csv lists everything."
PLAIN_WIDTH = 80
STYLES = {"lead": "bold", "body": "", "warning": "yellow", "note": "dim"}  # Rich's, by role


@dataclass(frozen=True)
class Paragraph:
    text: str
    role: Literal["lead", "body", "warning", "note"] = "body"

    def lines(self, width: int) -> Iterator[Line]:
        yield from wrapped(self.text, STYLES[self.role], width)


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    left: Collection[int] = (0,)  # the columns that hold words, not numbers
    look: Literal["bars", "heat"] = "bars"  # how a page draws Shaded cells

    def lines(self, width: int) -> Iterator[Line]:
        yield from wrapped(self.title, "bold", width)
        for text in panels(self, width, gap_if_tight=1 if self.look == "heat" else 2):
            yield Line(text)
        yield from wrapped(self.note, STYLES["note"], width)


class Block(Protocol):
    """blocks.html has a macro for each kind."""

    def lines(self, width: int) -> Iterator[Line]: ...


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

    @override
    def __str__(self) -> str:
        return "\n".join(line.text for line in lines_of(self.blocks(), PLAIN_WIDTH))

    def __rich_console__(self, console: Any, options: Any) -> Iterator[Any]:
        from rich.text import Span, Text

        for line in lines_of(self.blocks(), options.max_width):
            yield Text(line.text, line.style, spans=[Span(*span) for span in line.spans])

    def _repr_html_(self) -> str:
        return html.render("blocks.html", blocks=self.blocks())


class Result(Document):
    """A document that programs can read too."""

    @abstractmethod
    def as_dict(self) -> dict[str, Any]: ...

    @abstractmethod
    def as_rows(self) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
        """Column names and rows, for CSV."""


def lines_of(blocks: Sequence[Block], width: int) -> Iterator[Line]:
    for number, block in enumerate(blocks):
        if number > 0:
            yield Line("")
        yield from block.lines(width)


def percent(share: float | None, digits: int = 1) -> str:
    return "" if share is None else f"{share:.{digits}%}"


def shaded_share(share: float | None) -> Shaded:
    return Shaded(percent(share, digits=2), share or 0)


def signed(weight: float, digits: int = 2) -> str:
    """What rounds to 0 has no sign."""
    return f"{weight:+.{digits}f}" if round(weight, digits) else f"{0:.{digits}f}"


def amount(count: float) -> str:
    """A count of rows, which weights can make fractional."""
    return f"{count:,.0f}" if count >= 1000 else f"{count:.4g}"


def counted(count: float, one: str, many: str = "") -> str:
    plural = many or f"{one}s"
    return f"{amount(count)} {one if count == 1 else plural}"


def cut_note(shown: int, total: int, what: str) -> str:
    """`what` reads like "commonest values"."""
    return f"Showing the {shown} {what} of {total:,}. " if shown < total else ""


def largest[Key](sizes: Mapping[Key, float], most: int) -> list[Key]:
    """The keys with the largest sizes, in their own order."""
    kept = set(sorted(sizes, key=lambda key: sizes[key], reverse=True)[:most])
    return [key for key in sizes if key in kept]
