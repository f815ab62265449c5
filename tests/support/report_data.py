"""Small data sets that several test files of the report use."""

import numpy as np

X = np.arange(1.0, 25)
NOISE = np.random.default_rng(0).normal(size=24)
Y = (40 + 2 * X - 0.1 * X**2 + 0.5 * NOISE).round(1)
Y_WITH_TYPO = np.where(X == 7, 10 * Y, Y)
GROWTH = 3 * np.exp(0.3 * X + 0.1 * NOISE)


def get_text(result):
    """Return the printed report on one line."""
    return " ".join(repr(result).split())
