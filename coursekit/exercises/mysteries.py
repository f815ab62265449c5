"""Synthetic data sets for lesson 11, each to be diagnosed from its residual plot."""

from dataclasses import dataclass

import numpy as np

from .._validation import Array, check_integer

ROW_COUNT, REPLICATE_COUNT = 60, 5
MAX_SEED = 10**18
# Noise is redrawn until it shows no sign but the intended one. These are limits on noise with a
# standard deviation of 1, set where a reader of the plot would start to see a pattern.
MAX_RESIDUAL = 2.5  # above this, a point looks like an outlier
MAX_STD_CHANGE = 0.2  # a larger change between thirds of x looks like non-constant variance
MAX_CHANCE_AUTOCORRELATION = 0.15
MIN_CLEAR_AUTOCORRELATION = 0.75

EXPLANATIONS = {
    "nothing wrong": "The residuals show no pattern. Use the quadratic.",
    "needs logs": "y changes by multiples, so it is straight on a log scale. Fit log y.",
    "outlier": "One row is far from all the others. Check it, and say if you leave it out.",
    "non-constant variance": "The residuals fan out as x grows. Use weighted least squares.",
    "replicates": "Rows with the same x have similar residuals. Hold them out together.",
    "autocorrelation": "The residuals form long runs. Trust neither the intervals nor the RMSE.",
    "sharp bend": "Two straight stretches meet at a corner. Fit a spline with a knot there.",
}


@dataclass(frozen=True, eq=False, repr=False)
class Mystery:
    """Points `x` and `y` that break at most one assumption of polynomial regression."""

    x: Array
    y: Array
    _cause: str

    def reveal(self) -> str:
        """Return the cause, then a colon, its sign and what to do about it."""
        return f"{self._cause}: {EXPLANATIONS[self._cause]}"

    def __repr__(self) -> str:
        return f"A mystery of {len(self.x)} rows. Plot its .x and .y, decide, then .reveal() it."


def mystery(seed: int) -> Mystery:
    """Generate a data set to diagnose, with at most one thing wrong.

    Parameters
    ----------
    seed : int
        From 0 to 10**18. The same seed always gives the same data.

    Returns
    -------
    Mystery
        It has the arrays `x` and `y`, of 60 rows, and `reveal()`, which names the cause.

    Examples
    --------
    >>> import coursekit as ck
    >>> ck.mystery(9).reveal()
    'non-constant variance: The residuals fan out as x grows. Use weighted least squares.'
    """
    rng = np.random.default_rng(check_integer(seed, "seed", 0, MAX_SEED))
    noise = _draw_white_noise(rng, ROW_COUNT)
    cause = list(EXPLANATIONS)[rng.integers(len(EXPLANATIONS))]
    repeat_count = REPLICATE_COUNT if cause == "replicates" else 1
    x = np.repeat(np.linspace(0, 1, ROW_COUNT // repeat_count), repeat_count)
    ramp = x if rng.random() < 0.5 else 1 - x
    trend = 20 + 30 * ramp + rng.uniform(-25, 25) * x * (1 - x)

    if cause == "needs logs":
        trend, noise = np.exp(rng.uniform(4.5, 6) * ramp + 0.08 * noise), 0 * noise
    elif cause == "outlier":
        noise[rng.integers(5, ROW_COUNT - 5)] = rng.choice([-1, 1]) * rng.uniform(11, 15)
    elif cause == "non-constant variance":
        noise *= 0.2 + 5 * x**1.5
    elif cause == "replicates":
        group_noise = _draw_white_noise(rng, ROW_COUNT // repeat_count)
        noise = 0.4 * noise + 3 * np.repeat(group_noise, repeat_count)
    elif cause == "autocorrelation":
        noise = 0.2 * noise + 2 * _draw_random_walk(rng)
    elif cause == "sharp bend":
        trend = 20 + 75 * np.minimum(ramp / rng.uniform(0.25, 0.45), 1)
    return Mystery(x * rng.integers(2, 11) * 10, (trend + noise) * rng.uniform(1, 9), cause)


def _draw_white_noise(rng: np.random.Generator, count: int) -> Array:
    """Draw noise that shows no outlier, autocorrelation or non-constant variance by chance."""
    while True:
        noise = _detrend(rng.normal(size=count), 2)
        if (
            all(abs(third.std() - 1) < MAX_STD_CHANGE for third in np.split(noise, 3))
            and np.abs(noise).max() < MAX_RESIDUAL
            and abs(_compute_autocorrelation(noise)) < MAX_CHANCE_AUTOCORRELATION
        ):
            return noise


def _draw_random_walk(rng: np.random.Generator) -> Array:
    """Draw a random walk with long runs that no polynomial of low degree can fit."""
    while True:
        walk = _detrend(rng.normal(size=ROW_COUNT).cumsum(), 4)
        is_clear = _compute_autocorrelation(walk) > MIN_CLEAR_AUTOCORRELATION
        if is_clear and np.abs(walk).max() < MAX_RESIDUAL:
            return walk


def _detrend(values: Array, degree: int) -> Array:
    """Return the residuals from a polynomial of `degree`, scaled to a standard deviation of 1."""
    x = np.linspace(0, 1, len(values))
    residuals = values - np.polyval(np.polyfit(x, values, degree), x)
    return np.asarray(residuals / residuals.std())


def _compute_autocorrelation(values: Array) -> float:
    """Return the autocorrelation at lag 1."""
    return float(np.corrcoef(values[:-1], values[1:])[0, 1])
