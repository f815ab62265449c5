"""Inverse prediction: the x at which a curve gives a measured y, with its inversion interval."""

from collections.abc import Callable

import numpy as np

from .._errors import InputError
from .._validation import Array
from .curve import GRID_SIZE, Curve
from .model_selection import ROUND_OFF
from .problem import Mask

REFINEMENTS = 5  # each divides a bracket by GRID_SIZE, so these reach the precision of a float
MAX_EXTRAPOLATION = 10  # an interval that is still open this many ranges of x away is unbounded


def invert_curve(curve: Curve, y: float, level: float) -> Array:
    """Return x for `y`, and the limits of the surrounding x whose prediction intervals hold `y`."""
    with np.errstate(divide="ignore", invalid="ignore"):
        target = curve.transform.transform_y(np.array(y))
    root = _find_unique_root(curve, y, target)

    def is_outside_interval(fit_x: Array) -> Mask:
        low, high = curve.compute_fit_interval(fit_x, level)
        return np.asarray((target < low) | (target > high))

    distances = np.ptp(curve.fit.x_range) * np.geomspace(
        ROUND_OFF, MAX_EXTRAPOLATION, 4 * GRID_SIZE
    )
    results = [float(curve.predictor.inverse_transform(np.array(root)))]
    for direction in (-1, 1):
        grid = np.append(root, root + direction * distances)
        outside = np.flatnonzero(is_outside_interval(grid[1:]))
        if len(outside):
            limit = _refine_bracket(is_outside_interval, *grid[outside[0] : outside[0] + 2])
            results.append(float(curve.predictor.inverse_transform(np.array(limit))))
        else:
            results.append(direction * np.inf)
    return np.array(results)


def _find_unique_root(curve: Curve, y: float, target: Array) -> float:
    """Return where the polynomial equals `target`, or raise unless that is one x in range."""
    if curve.fit.degree == 0:
        raise InputError(f"The curve is flat (degree 0), so y = {y:g} does not determine x.")
    # Between its turning points the polynomial is monotonic, so each piece has at most one root.
    low, high = curve.fit.x_range
    turning_points = curve.model.to_numpy().deriv().roots().real
    margin = ROUND_OFF * (high - low)
    knots = np.unique(
        np.clip([low - margin, *turning_points, high + margin], low - margin, high + margin)
    )
    is_above = curve.fit.evaluate(knots) > target
    roots = [
        _refine_bracket(lambda fit_x: curve.fit.evaluate(fit_x) > target, *knots[index : index + 2])
        for index in np.flatnonzero(np.diff(is_above))
    ]
    format_x = curve.predictor.unit.format_value
    if not roots:
        values = curve.evaluate(curve.predictor.inverse_transform(knots))
        raise InputError(
            f"No x from {' to '.join(map(format_x, curve.predictor.x_range))} gives y = {y:g}: "
            f"there the curve runs from {values.min():.6g} to {values.max():.6g}. "
            "Add data that covers this y."
        )
    if len(roots) > 1:
        candidates = curve.predictor.inverse_transform(np.array(roots))
        raise InputError(
            f"Several x give y = {y:g}: {', '.join(map(format_x, candidates))}. "
            "Fit only the rows on one side of the turning point."
        )
    return float(np.clip(roots[0], low, high))


def _refine_bracket(predicate: Callable[[Array], Mask], start: float, stop: float) -> float:
    """Return the first value from `start` to `stop` at which `predicate` changes."""
    for _ in range(REFINEMENTS):
        grid = np.linspace(start, stop, GRID_SIZE)
        index = int(np.diff(predicate(grid)).argmax())
        start, stop = grid[index : index + 2]
    return start
