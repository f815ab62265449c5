"""The selected model fitted to its rows: predictions, intervals and RMSE."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .._numerics.cross_validation import compute_loo_residuals
from .._numerics.newton_basis import NestedLeastSquares
from .._numerics.student_t import compute_t_interval
from .._predictor import Predictor
from .._units import Unit
from .._validation import Array
from ..least_squares import ErrorBars, Polynomial
from .model_selection import ROUND_OFF, select_model
from .problem import Problem

GRID_SIZE = 500  # many times the turning points of a polynomial of the highest selectable degree
MIN_GROUPS_TO_SKIP_ENDS = 5  # with fewer distinct x, the inner rows are too few to score alone
FULL_SCALES = (1.0, 100.0)  # of a proportion and of a percentage


@dataclass(frozen=True, eq=False, repr=False)
class _ReweightedPolynomial(Polynomial):
    """A polynomial whose weights come from a variance function, not from `sigma`."""

    _unweighted_r_squared: float = np.nan

    @property
    def r_squared(self) -> float:
        """R² on the training data. It is unweighted, because estimated weights inflate it."""
        return self._unweighted_r_squared


class Curve:
    """A weighted least-squares polynomial on the scale that `select_model` selects."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.selection = problem, select_model(problem)
        self.transform = self.selection.transform
        self.predictor = problem.build_predictor(self.transform)
        self.fit_x = self.predictor.transform(problem.x)
        self.fit_y = self.transform.transform_y(problem.y)
        variances = np.exp(self.selection.log_variance)[problem.groups]
        self.error_bars = ErrorBars(
            self.fit_x, np.sqrt(variances / problem.compute_weights(self.transform))
        )
        # A given degree gets the curve that a spreadsheet gives. Only its intervals are adapted.
        self.is_weighted = problem.sigma is not None or (
            problem.degree is None and self.selection.variance_degree > 0
        )
        self.intercept = problem.transform_intercept(self.transform)
        self._fits = self.refit(self.selection.degree)
        self.fit = self._fits.highest
        self.residuals = self.fit_y - self.fit.evaluate(self.fit_x)
        self.is_exact = bool(np.abs(self.residuals).max() <= ROUND_OFF * np.abs(self.fit_y).max())
        self.y_bounds = _infer_bounds(problem)
        self._estimate_variances()

    def refit(self, degree: int) -> NestedLeastSquares:
        """Return the fits of every degree up to `degree`, on this scale and with these weights."""
        weights = self.error_bars.weights if self.is_weighted else None
        return NestedLeastSquares(self.fit_x, self.fit_y, degree, weights, self.intercept)

    def _estimate_variances(self) -> None:
        """Set the noise variance at weight 1, its dof, and the covariance of the coefficients."""
        weights, variance_degree = self.error_bars.weights, self.selection.variance_degree
        dof = max(1.0, self.fit.residual_dof - variance_degree)
        self.noise_variance = mean_square = weights @ self.residuals**2 / dof
        if self.selection.has_shared_error:
            # One-way analysis of variance, with Satterthwaite's dof.
            means, group_weights, pure_error = self.problem.pool_replicates(self.residuals, weights)
            row_count, within_dof = len(weights), len(weights) - len(means)
            between_dof = self.fit.residual_dof - within_dof
            mean_square = group_weights @ means**2 / between_dof
            parts = np.array([mean_square * len(means), pure_error]) / row_count
            self.noise_variance = parts.sum()
            dof = 1 / np.sum((parts / parts.sum()) ** 2 / [between_dof, within_dof])
        # Each parameter of the variance function takes an equal share of the information.
        self.dof = max(1, round(dof / (1 + variance_degree)))
        # The sandwich estimator, in the orthonormal basis. If the fit is weighted, it is diagonal.
        basis = self.fit.inverse_factor @ self._fits.basis
        self._covariance = mean_square * (basis if self.is_weighted else basis / weights) @ basis.T

    @cached_property
    def grid(self) -> Array:
        """Values of x that are evenly spaced on the scale of the fit."""
        return self.predictor.inverse_transform(np.linspace(*self.fit.x_range, GRID_SIZE))

    @cached_property
    def curve_bounds(self) -> tuple[float, float]:
        """Those of `y_bounds` that the polynomial crosses in range, or y has at neighbouring x."""
        problem = self.problem
        values = self._evaluate_unbounded(np.append(self.grid, problem.x[problem.group_starts]))
        (low, high), tolerance = self.y_bounds, ROUND_OFF * np.abs(problem.y).max()
        is_crossed = values.min() < low - tolerance, values.max() > high + tolerance
        is_piled = [1 in np.diff(problem.groups[problem.y == bound]) for bound in self.y_bounds]
        low, high = np.where(np.logical_or(is_crossed, is_piled), self.y_bounds, [-np.inf, np.inf])
        return float(low), float(high)

    @cached_property
    def model(self) -> Polynomial:
        """The polynomial alone, as a function of log x if the fit takes that log."""
        has_log = self.transform.x_offset is not None
        predictor = Predictor(Unit(), self.fit.x_range) if has_log else self.predictor
        error_bars = ErrorBars(
            self.fit_x if has_log else self.problem.x, self.error_bars.weights**-0.5
        )
        if self.problem.sigma is not None or not self.is_weighted:
            return Polynomial(self.fit, predictor, error_bars if self.is_weighted else None)
        baseline = self.fit_y.mean() if self.intercept is None else self.intercept
        r_squared = 1 - np.sum(self.residuals**2) / np.sum((self.fit_y - baseline) ** 2)
        return _ReweightedPolynomial(self.fit, predictor, error_bars, float(r_squared))

    def evaluate(self, x: Array) -> Array:
        """Return the predictions at `x`, in the units of y."""
        return np.asarray(np.clip(self._evaluate_unbounded(x), *self.curve_bounds))

    @np.errstate(over="ignore")
    def _evaluate_unbounded(self, x: Array) -> Array:
        return self.transform.inverse_transform_y(self.fit.evaluate(self.predictor.transform(x)))

    @np.errstate(over="ignore", invalid="ignore")
    def compute_variances(self, fit_x: Array) -> tuple[Array, Array]:
        """Return the variances of the fitted value and of the noise, on the scale of the fit."""
        basis = self.fit.evaluate_orthonormal_basis(fit_x.ravel())
        fit_variance = np.einsum("kn,kn->n", self._covariance @ basis, basis).reshape(fit_x.shape)
        return fit_variance, self.noise_variance * self.error_bars.interpolate_variance(fit_x)

    def compute_fit_interval(self, fit_x: Array, level: float = 0.95, curve: bool = False) -> Array:
        """Return the lower and upper limits of the t interval, on the scale of the fit."""
        fit_variance, noise_variance = self.compute_variances(fit_x)
        standard_error = np.sqrt(fit_variance if curve else fit_variance + noise_variance)
        standard_error *= self.selection.optimism_ratio
        return np.array(
            compute_t_interval(self.fit.evaluate(fit_x), standard_error, self.dof, level)
        )

    @np.errstate(over="ignore", invalid="ignore")
    def compute_interval(
        self, x: Array, level: float = 0.95, curve: bool = False
    ) -> tuple[Array, Array]:
        """Return the prediction interval at `x`, or with `curve` the confidence interval."""
        limits = self.compute_fit_interval(self.predictor.transform(x), level, curve)
        limits, predicted = self.transform.inverse_transform_y(limits), self.evaluate(x)
        # An extrapolation that passes a bound has left the region where that bound is evident.
        low_bound, high_bound = self.y_bounds
        tolerance = ROUND_OFF * np.abs(self.problem.y).max()
        floor = np.where(predicted < low_bound - tolerance, -np.inf, low_bound)
        ceiling = np.where(predicted > high_bound + tolerance, np.inf, high_bound)
        low, high = np.clip(limits, floor, ceiling)
        return np.minimum(low, predicted), np.maximum(high, predicted)

    @np.errstate(over="ignore", invalid="ignore", divide="ignore")
    def estimate_rmse(self) -> float:
        """Return the leave-one-out RMSE in the units of y, corrected for the selection."""
        problem = self.problem
        if self.selection.has_shared_error:
            groups = problem.groups
            means = problem.pool_replicates(self.fit_y, self._fits.basis[0] ** 2)[0]
            held_out = (means - compute_loo_residuals(self._fits, groups)[-1])[groups]
        else:
            groups = np.arange(len(problem.x))
            held_out = self.fit_y - compute_loo_residuals(self._fits)[-1]
        errors = problem.y - np.clip(self.transform.inverse_transform_y(held_out), *self.y_bounds)
        if problem.group_count >= MIN_GROUPS_TO_SKIP_ENDS:
            # Holding out everything at the first or last x is extrapolation, so it is not scored.
            inner_groups = problem.groups[np.diff(groups, prepend=-1) > 0][1:-1]
            errors = errors[
                (problem.groups >= inner_groups[0]) & (problem.groups <= inner_groups[-1])
            ]
        squares = errors[np.isfinite(errors**2)] ** 2  # a row that the degree needs has no estimate
        return float(np.sqrt(squares.mean())) * self.selection.optimism_ratio


def _infer_bounds(problem: Problem) -> tuple[float, float]:
    """Return the limits of y: 0 if it keeps one sign, and 1 or 100 if its maximum repeats."""
    y, unit = problem.y, problem.y_unit
    if y.min() < 0:
        return -np.inf, 0.0 if y.max() <= 0 else np.inf
    if unit.kind == "percentage" and y.max() <= FULL_SCALES[-1]:
        return 0.0, FULL_SCALES[-1]
    is_saturated = y.max() in FULL_SCALES and np.count_nonzero(y == y.max()) > 1
    return 0.0, float(y.max()) if is_saturated else np.inf
