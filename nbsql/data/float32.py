"""A 32-bit float stands for its shortest decimal."""

import math
import struct


def narrowed(number: float) -> float:
    """The nearest 32-bit float."""
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 3e38 else number


def shortest(float32: float) -> float:
    """The decimal that a 32-bit float stands for: 0.1, and not 0.10000000149."""
    decimals = (float(f"{float32:.{digits}g}") for digits in range(1, 10))
    return next((each for each in decimals if narrowed(each) == float32), float32)


def as_meant(number: float) -> float:
    """Drivers and frames widen a 32-bit float, which shows in digits that nobody would type."""
    if number.is_integer() or narrowed(number) != number or len(repr(number)) < 14:
        return number
    return shortest(number)


def float32_edge(edge: float) -> float:
    """An edge that cuts 32-bit floats where `edge` cuts the decimals that they stand for."""
    nearest = narrowed(edge)
    if shortest(nearest) <= edge:
        return max(nearest, edge)
    return min(math.nextafter(nearest, -math.inf), edge)
