"""Readable names for the bins of a number or a date."""

import math
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import count, pairwise

from nbsql.data.columns import Kind

DAY = 86_400
EPOCH = datetime(1970, 1, 1)


def bin_labels(edges: Sequence[float], kind: Kind) -> list[str]:
    if not edges:
        return ["any value"]
    if kind == "integer":
        return whole_ranges(edges, str)
    if kind == "date":
        return whole_ranges([edge / DAY for edge in edges], lambda day: moment(day * DAY)[:10])
    shown = short_moments(edges) if kind == "timestamp" else short_numbers(edges)
    return [f"≤ {shown[0]}", *(f"{a} to {b}" for a, b in pairwise(shown)), f"> {shown[-1]}"]


def whole_ranges(edges: Sequence[float], spell: Callable[[int], str]) -> list[str]:
    tops = [math.floor(edge) for edge in edges]
    inner = (
        spell(top) if top <= below + 1 else f"{spell(below + 1)} to {spell(top)}"
        for below, top in pairwise(tops)
    )
    return [f"≤ {spell(tops[0])}", *inner, f"≥ {spell(tops[-1] + 1)}"]


def short_numbers(edges: Sequence[float]) -> list[str]:
    """Moves an edge by at most a thousandth of a bin: 5.450001 is 5.45, as 5.5 lies beyond it."""
    gaps = [high - low for low, high in pairwise(edges)] or [min(abs(edges[0]), 1)]
    shown = []
    for at, edge in enumerate(edges):
        slack = min(gaps[max(at - 1, 0) : at + 1]) / 1000
        rounded = (round(edge, digits) for digits in count())
        short = next(number for number in rounded if abs(number - edge) <= slack)
        shown.append(repr(short + 0.0).removesuffix(".0"))  # adding 0.0 drops the sign of -0.0
    return shown


def short_moments(edges: Sequence[float]) -> list[str]:
    """To the day, the minute or the second, if that keeps them apart."""
    full = [moment(edge) for edge in edges]
    shorter = ([text[:length] for text in full] for length in (10, 16, 19))
    return next((shown for shown in shorter if len(set(shown)) == len(full)), full)


def moment(seconds: float) -> str:
    try:
        return (EPOCH + timedelta(seconds=seconds)).isoformat(" ", "microseconds")
    except OverflowError:
        return "far future" if seconds > 0 else "far past"
