"""The data and the options of one report, and the transforms that they allow."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._predictor import Predictor
from .._units import Unit
from .._validation import Array

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Over a smaller ratio of largest to smallest value, a log is nearly linear and changes little.
MIN_LOG_RATIO = 3


class Transform(NamedTuple):
    """The c of log(x + c) and of log(y + c). None means that the variable takes no log."""

    x_offset: float | None
    y_offset: float | None

    def transform_y(self, y: Array) -> Array:
        """Map `y` to the scale of the fit."""
        return y if self.y_offset is None else np.log(y + self.y_offset)

    def inverse_transform_y(self, values: Array) -> Array:
        """Map `values` from the scale of the fit to the units of y."""
        return values if self.y_offset is None else np.exp(values) - self.y_offset


@dataclass(frozen=True, eq=False)
class Problem:
    """Rows sorted by x, with the options of `report`. An option that is None is to be selected."""

    x: Array
    y: Array
    sigma: Array | None
    unit: Unit
    y_unit: Unit
    degree: int | None
    intercept: float | None
    x_offsets: list[float | None]  # from every row, so that the curve has a value at each outlier
    log_y: bool | None

    @cached_property
    def groups(self) -> Indices:
        """For each row, the index of its x among the distinct values. Replicates share one."""
        return np.append(0, np.cumsum(np.diff(self.x) > 0))

    @cached_property
    def group_starts(self) -> Indices:
        """The index of the first row at each distinct x."""
        return np.flatnonzero(np.diff(self.groups, prepend=-1))

    @property
    def group_count(self) -> int:
        """The number of distinct x values."""
        return len(self.group_starts)

    @cached_property
    def is_binary(self) -> bool:
        """Whether y has exactly two distinct values."""
        low, high = self.y.min(), self.y.max()
        return bool(low < high and np.all((self.y == low) | (self.y == high)))

    @cached_property
    def transforms(self) -> list[Transform]:
        """The candidate transforms, simplest first."""
        y_offsets = list_log_offsets(self.y, self.log_y)
        return [Transform(x, y) for y in y_offsets for x in self.x_offsets]

    def take_rows(self, rows: Indices | Mask) -> "Problem":
        """Return the same problem on a subset of the rows."""
        sigma = None if self.sigma is None else self.sigma[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], sigma=sigma)

    def subsample_rows(self, max_rows: int) -> "Problem":
        """Return a systematic sample of at most `max_rows` rows, the first and last included."""
        if len(self.x) <= max_rows:
            return self
        return self.take_rows(np.linspace(0, len(self.x) - 1, max_rows).astype(np.intp))

    def pool_replicates(self, values: Array, weights: Array) -> tuple[Array, Array, float]:
        """Return the weighted mean and the total weight at each x, and the pure error."""
        group_weights = np.bincount(self.groups, weights).astype(float)
        means = np.bincount(self.groups, weights * values) / group_weights
        return means, group_weights, float(weights @ (values - means[self.groups]) ** 2)

    def build_predictor(self, transform: Transform) -> Predictor:
        """Return the map from x to the variable of the polynomial."""
        return Predictor(self.unit, (float(self.x[0]), float(self.x[-1])), transform.x_offset)

    def transform_intercept(self, transform: Transform) -> float | None:
        """Return `intercept` on the scale of the fit."""
        return (
            None
            if self.intercept is None
            else float(transform.transform_y(np.array(self.intercept)))
        )

    def compute_weights(self, transform: Transform) -> Array:
        """Return 1/variance from `sigma` on the scale of the fit, by the delta method for log y."""
        if self.sigma is None:
            return np.ones(len(self.y))
        slope = 1 if transform.y_offset is None else 1 / (self.y + transform.y_offset)
        return np.asarray((slope * self.sigma) ** -2)


def list_log_offsets(values: Array, use_log: bool | None) -> list[float | None]:
    """List the candidates for one variable: None for no log, and the c of log(values + c)."""
    positive = values[values > 0]
    if use_log is False or values.min() < 0 or not len(positive):
        return [None]
    # With k zeros, c is the k-th smallest positive value, so that no zero is isolated by the log.
    rank = min(len(values) - len(positive), len(positive)) - 1
    offset = float(np.partition(positive, rank)[rank]) if rank >= 0 else 0.0
    if use_log:
        return [offset]
    return [None, offset] if positive.max() >= MIN_LOG_RATIO * positive.min() else [None]
