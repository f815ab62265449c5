"""Finds the numbers, such as -999, that stand for a missing value."""

import numpy as np

from .._units import Floats

NINES = [10**digits - last for digits in range(2, 7) for last in (1, 0.1)]  # 99, 99.9, 999, ...
# Without a minus sign, 99.99 is a price.
CODES = [*NINES, *(-code for code in [*NINES, 99.99, 999.99, 9999.99, 777, 888, 7777, 8888])]
# How far a code must lie from the other values, in ranges of those: once, and if it is repeated.
MIN_DISTANCE = {"negative": (2, 1), "positive": (300, 10)}
MIN_SIZE_RATIO = 10  # a code of this many times the most extreme other value is in doubt
MIN_SIGN_SAMPLE = 4  # this many values show that -99 is unlike its column


def find_missing_codes(values: Floats) -> tuple[list[float], list[float]]:
    """Return the codes that lie too far from the other values to be data, and those in doubt."""
    certain: list[float] = []
    possible: list[float] = []
    is_code = np.isin(values, CODES)
    others = values[~is_code & np.isfinite(values)]
    if not is_code.any() or not len(others):
        return certain, possible
    low, high = others.min(), others.max()
    for code in (code for code in CODES if code in values):
        gap, nearest = (low - code, low) if code < 0 else (code - high, high)
        distance = MIN_DISTANCE["negative" if code < 0 else "positive"][
            int((values == code).sum() > 1)
        ]
        if gap > max(distance * (high - low), abs(nearest)) and (code < 0 or high > low):
            certain.append(code)
        elif _may_be_code(code, others):
            possible.append(code)
    return certain, possible


def _may_be_code(code: float, others: Floats) -> bool:
    """Return whether `code` stands out by its sign or its size, though it may be a measurement."""
    if code > 0:  # 999 is a common price
        return bool(code >= 9999 and code > MIN_SIZE_RATIO * np.abs(others).max())
    return bool(
        code < MIN_SIZE_RATIO * others.min() and (code <= -100 or len(others) >= MIN_SIGN_SAMPLE)
    )
