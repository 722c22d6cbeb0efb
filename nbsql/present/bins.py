"""Readable names for the bins of a number or a date."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from nbsql.data.columns import Kind

DAY = 86_400
EPOCH = datetime(1970, 1, 1)
TO_DAY = len("2024-01-31")
TO_MINUTE = len("2024-01-31 10:30")
TO_SECOND = len("2024-01-31 10:30:00")


def bin_labels(edges: Sequence[float], kind: Kind) -> list[str]:
    if not edges:
        return ["any value"]
    if kind == "integer":
        return whole_ranges(edges, str)
    if kind == "date":
        return whole_ranges([edge / DAY for edge in edges], lambda day: moment(day * DAY)[:TO_DAY])
    shown = short_moments(edges) if kind == "timestamp" else short_numbers(edges)
    inner = [f"{low} to {high}" for low, high in pairwise(shown)]
    return [f"≤ {shown[0]}", *inner, f"> {shown[-1]}"]


def edge_labels(edges: Sequence[float], kind: Kind) -> list[str]:
    """Short marks for an axis. A whole number or a day is the first of the bin that follows."""
    if kind == "integer":
        return [str(math.floor(edge) + 1) for edge in edges]
    if kind == "date":
        return [moment((edge // DAY + 1) * DAY)[:TO_DAY] for edge in edges]
    if not edges:
        return []
    return short_moments(edges) if kind == "timestamp" else short_numbers(edges, precision=4)


def whole_ranges(edges: Sequence[float], spell: Callable[[int], str]) -> list[str]:
    tops = [math.floor(edge) for edge in edges]
    labels = [f"≤ {spell(tops[0])}"]
    for below, top in pairwise(tops):
        bottom = below + 1
        labels.append(spell(top) if top <= bottom else f"{spell(bottom)} to {spell(top)}")
    labels.append(f"≥ {spell(tops[-1] + 1)}")
    return labels


def short_numbers(edges: Sequence[float], precision: int = 1000) -> list[str]:
    """Moves an edge by at most a bin / `precision`: 5.450001 is 5.45, as 5.5 lies beyond it."""
    widths = [high - low for low, high in pairwise(edges)] or [min(abs(edges[0]), 1)]
    shown = []
    for position, edge in enumerate(edges):
        widths_beside = widths[max(position - 1, 0) : position + 1]
        shown.append(short_number(edge, slack=min(widths_beside) / precision))
    return shown


def short_number(number: float, slack: float) -> str:
    digits = 0
    while abs(round(number, digits) - number) > slack:
        digits += 1
    rounded = round(number, digits) + 0.0  # adding 0.0 drops the sign of -0.0
    return repr(rounded).removesuffix(".0")


def short_moments(edges: Sequence[float]) -> list[str]:
    """To the day, the minute or the second, if that keeps them apart."""
    full = [moment(edge) for edge in edges]
    for length in (TO_DAY, TO_MINUTE, TO_SECOND):
        shown = [text[:length] for text in full]
        if len(set(shown)) == len(full):
            return shown
    return full


def moment(seconds: float) -> str:
    try:
        return (EPOCH + timedelta(seconds=seconds)).isoformat(" ", "microseconds")
    except OverflowError:
        return "far future" if seconds > 0 else "far past"
