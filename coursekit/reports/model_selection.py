"""One criterion selects the logs, the variance function and the degree.

The score is the leave-one-out negative log predictive density, plus a penalty for each parameter.
Candidates are fitted as a stack: arrays are indexed by candidate, then by degree, then by row.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from .._numerics.newton_basis import NestedLeastSquares
from .._validation import Array
from .problem import Indices, Problem, Transform

MAX_DEGREE = 10
# Penalties are in nats. With the 1 that holding out costs, a coefficient needs about p < 0.025.
COEFFICIENT_PENALTY = 1.5
FORM_PENALTY = 2.5  # for a log, its offset or a variance parameter, which are not held out
SKEWED_X_MEDIAN = 0.25  # of the range; evenly spread values have 0.5, and a dilution series less
SKEWED_Y_MEDIAN = 0.05  # of the range; growth by a factor of 400 reaches it
MAX_DEGREE_FOR_SKEWED_Y = 5  # without log y; a higher power of x is rarely the true law
MIN_ROWS_FOR_VARIANCE = 15  # fewer squared residuals cannot show a trend
VARIANCE_KNOT_COUNT = 5  # the rank of x is interpolated between quartiles, so the band is smooth
EXTRA_DEGREES = 3  # symmetry can hide one power, and the next may be small by chance
MAX_SELECTION_ROWS = 1000  # enough to select the logs and the variance; the degree uses every row
SCORING_STEPS = 6  # Fisher scoring is then well within the sampling error of the variance
MAX_SCORING_STEP = 2  # in log variance; on heavy tails an undamped step overshoots
ROUND_OFF = 1e-10  # the relative size below which a residual, or 1 − leverage, has no digits
MIN_FLEXIBLE_DEGREE = 4  # a sigmoid needs this, even if there are only a few doses
MIN_RESIDUAL_DOF = 2  # one to hold out, and one to estimate the variance
MIN_INTRACLASS_CORRELATION = 0.25  # a smaller shared error is no worse than ordinary misfit
MIN_REPLICATE_SHARE = 0.25  # replicates per distinct x; occasional ties cannot estimate pure error
LACK_OF_FIT_Z = 2  # standard deviations of log F; about p < 0.025


class Selection(NamedTuple):
    """The selected candidate."""

    transform: Transform
    degree: int
    optimism_ratio: float  # held-out RMSE with the degree selected again, over that without
    log_variance: Array  # relative, at each distinct x; zero for a constant variance
    variance_degree: int
    has_shared_error: bool = False


class _Scores(NamedTuple):
    """The leave-one-out results of a stack of candidates."""

    losses: Array  # negative log predictive density of each row
    totals: Array  # summed over the rows, with the penalty for the degree
    squares: Array  # weighted squared residual / (1 − leverage), an estimate of the variance
    complements: Array  # 1 − leverage


def select_model(problem: Problem) -> Selection:
    """Select on the rows, or on the mean at each x if replicates share an error."""
    selection = _select_on_rows(problem)
    if not _has_shared_error(problem, selection):
        return selection
    # The variance function goes, because it was fitted as if the rows were independent.
    transform = selection.transform
    means, weights, _ = problem.pool_replicates(
        transform.transform_y(problem.y), problem.compute_weights(transform)
    )
    sigma = weights**-0.5 * (1 if transform.y_offset is None else np.exp(means))
    x, y = problem.x[problem.group_starts], transform.inverse_transform_y(means)
    transforms = [each for each in problem.transforms if each.y_offset == transform.y_offset]
    on_means = _select_among(replace(problem, x=x, y=y, sigma=sigma), transforms)
    return on_means._replace(has_shared_error=True)


def _has_shared_error(problem: Problem, selection: Selection) -> bool:
    """Run the lack-of-fit F test on the most flexible curve, which leaves only a shared error."""
    row_count, group_count = len(problem.x), problem.group_count
    degree = max(selection.degree, _get_max_degree(problem))
    between_dof, within_dof = group_count - degree - 1, row_count - group_count
    if between_dof < 1 or within_dof < MIN_REPLICATE_SHARE * group_count:
        return False
    transform = selection.transform
    weights = problem.compute_weights(transform) * np.exp(-selection.log_variance)[problem.groups]
    means, weights, pure_error = problem.pool_replicates(transform.transform_y(problem.y), weights)
    fit_x = problem.build_predictor(transform).transform(problem.x[problem.group_starts])
    between = NestedLeastSquares(fit_x, means, degree, weights).highest.train_mse[-1] * group_count
    odds = MIN_INTRACLASS_CORRELATION / (1 - MIN_INTRACLASS_CORRELATION)
    critical_f = math.exp(LACK_OF_FIT_Z * math.sqrt(2 / between_dof + 2 / within_dof))
    min_f = max(critical_f, 1 + odds * row_count / group_count)
    round_off = ROUND_OFF**2 * (weights @ means**2)
    return bool(between / between_dof > min_f * pure_error / within_dof + round_off)


def _get_max_degree(problem: Problem) -> int:
    """Return the highest degree that may be selected."""
    by_groups = min(max(MIN_FLEXIBLE_DEGREE, problem.group_count // 2), problem.group_count - 1)
    return min(MAX_DEGREE, by_groups, max(1, len(problem.x) - 1 - MIN_RESIDUAL_DOF))


def _select_on_rows(problem: Problem) -> Selection:
    """Select among all candidates. With many rows, a sample selects all but the degree."""
    sample = problem.subsample_rows(MAX_SELECTION_ROWS)
    if sample is problem or sample.group_count < min(
        problem.group_count, (problem.degree or MAX_DEGREE) + 2
    ):
        return _select_among(problem, problem.transforms)
    selection = _select_among(sample, problem.transforms)
    sample_x, group_x = sample.x[sample.group_starts], problem.x[problem.group_starts]
    log_variance = np.interp(group_x, sample_x, selection.log_variance)
    scores = _score_candidates(
        problem, [selection.transform], log_variance[None], selection.degree + EXTRA_DEGREES
    )
    degree, optimism_ratio = _select_degree(_Scores(*(values[0] for values in scores)))
    return selection._replace(
        degree=degree, optimism_ratio=optimism_ratio, log_variance=log_variance
    )


def _select_among(problem: Problem, transforms: list[Transform]) -> Selection:
    """Score every transform with a constant variance, then with its variance functions."""
    count = len(transforms)
    log_variances = np.zeros((count, problem.group_count))
    scores = _score_candidates(problem, transforms, log_variances)
    if problem.sigma is None and len(problem.x) >= MIN_ROWS_FOR_VARIANCE:
        # The residuals are those of one degree above the best, or misfit would pass for noise.
        pilot_degrees = np.minimum(scores.totals.argmin(axis=1) + 1, scores.totals.shape[1] - 1)
        pilot = scores.squares[np.arange(count), pilot_degrees]
        fitted = _fit_log_variances(
            problem.x[problem.group_starts],
            np.add.reduceat(pilot, problem.group_starts, axis=1),
            np.bincount(problem.groups),
        )
        weighted = _score_candidates(problem, transforms, fitted)
        scores = _Scores(*map(np.concatenate, zip(scores, weighted, strict=True)))
        log_variances = np.concatenate([log_variances, fitted])

    variance_degrees, transform_indices = np.divmod(np.arange(len(log_variances)), count)
    scores.totals[:] += _compute_log_penalties(problem, transforms, scores.totals.shape[1])[
        transform_indices
    ]
    best = (scores.totals.min(axis=1) + FORM_PENALTY * variance_degrees).argmin()
    degree, optimism_ratio = _select_degree(_Scores(*(values[best] for values in scores)))
    return Selection(
        transforms[transform_indices[best]],
        degree,
        optimism_ratio,
        log_variances[best],
        int(variance_degrees[best]),
    )


def _compute_log_penalties(
    problem: Problem, transforms: list[Transform], degree_count: int
) -> Array:
    """Return the penalty for each transform at each degree. It depends on which data is skewed."""
    x_offsets, y_offsets = np.array(transforms, dtype=float).T[..., None]  # NaN means no log
    has_log_y = ~np.isnan(y_offsets)
    penalties = FORM_PENALTY * has_log_y + np.zeros(degree_count)
    # For a skewed x, such as a dilution series, the log is as natural a scale as x itself.
    is_x_skewed = _compute_relative_median(problem.x[problem.group_starts]) < SKEWED_X_MEDIAN
    if not is_x_skewed:
        penalties += FORM_PENALTY * (x_offsets >= 0) + FORM_PENALTY * (x_offsets > 0)
    penalties[:, :1] += FORM_PENALTY * (x_offsets >= 0)  # a flat line needs no log x
    # A high degree can imitate exponential growth, but only inside the range of the data.
    is_exponential = not is_x_skewed and _compute_relative_median(problem.y) < SKEWED_Y_MEDIAN
    if is_exponential and has_log_y.any() and problem.degree is None:
        penalties[~has_log_y[:, 0], MAX_DEGREE_FOR_SKEWED_Y + 1 :] = np.inf
    return np.asarray(penalties)


def _compute_relative_median(values: Array) -> float:
    """Return the position of the median in the range of `values`, from 0 to 1."""
    ordered = np.sort(values)
    return float((ordered[len(values) // 2] - ordered[0]) / (ordered[-1] - ordered[0] or 1))


def _select_degree(scores: _Scores) -> tuple[int, float]:
    """Return the lowest degree within a paired standard error of the best, and its optimism."""
    losses, totals, best = scores.losses, scores.totals, scores.totals.argmin()
    differences = losses - losses[best]
    is_close = totals - totals[best] <= math.sqrt(losses.shape[1]) * differences.std(axis=1)
    is_close[: min(best, MIN_FLEXIBLE_DEGREE)] = False  # below it, the rule would drop real trends
    degree = int(np.argmax(is_close))

    # Approximate nested cross-validation: select again without each inner row's own loss.
    reselected = (totals[:, None] - losses).argmin(axis=0)
    errors = scores.squares / scores.complements
    nested = np.take_along_axis(errors, reselected[None], axis=0)[0, 1:-1].sum()
    return degree, math.sqrt(max(1, nested / max(errors[best, 1:-1].sum(), ROUND_OFF**2)))


def _score_candidates(
    problem: Problem,
    transforms: list[Transform],
    log_variances: Array,
    max_degree: int = MAX_DEGREE,
) -> _Scores:
    """Fit and score every degree. Row i of `log_variances` goes with transform i, cyclically."""
    max_degree = (
        min(max_degree, _get_max_degree(problem)) if problem.degree is None else problem.degree
    )
    indices = np.arange(len(log_variances)) % len(transforms)
    design, response, log_weights = (
        values[indices] for values in build_system(problem, transforms, max_degree)
    )
    log_weights = log_weights - log_variances[:, problem.groups]
    root_weights = np.exp((log_weights - log_weights.mean(axis=1, keepdims=True)) / 2)

    scores = _score_nested_fits(
        design * root_weights[..., None], response * root_weights, max_degree
    )
    scores.totals[:, : problem.degree or 0] = np.inf
    return scores


def _score_nested_fits(design: Array, response: Array, max_degree: int) -> _Scores:
    """Score each degree of stacked systems. It uses the first columns of one QR factorisation."""
    basis = np.linalg.qr(design)[0].swapaxes(1, 2)
    running_sum = np.tri(max_degree + 1)[:, max_degree + 1 - basis.shape[1] :]
    residuals = response[:, None] - running_sum @ (basis * (basis @ response[..., None]))
    complements = np.maximum(1 - running_sum @ basis**2, ROUND_OFF)
    squares = residuals**2 / complements

    # Student's t density of each row, from the sums of squares with and without that row.
    dof = np.maximum(response.shape[1] - running_sum.sum(axis=1, keepdims=True) - 1, 1)
    constants = [[math.lgamma(each / 2) - math.lgamma((each + 1) / 2)] for each in dof.flat]
    total = np.sum(residuals**2, axis=2, keepdims=True)
    remaining_share = np.maximum(1 - squares / (total + ROUND_OFF**2), ROUND_OFF)
    log_scales = np.log(np.pi * (total / complements + ROUND_OFF**2))
    losses = constants + (log_scales - dof * np.log(remaining_share)) / 2
    totals = losses.sum(axis=2) + COEFFICIENT_PENALTY * np.arange(max_degree + 1)
    return _Scores(losses, totals, squares, complements)


def build_system(
    problem: Problem, transforms: list[Transform], degree: int
) -> tuple[Array, Array, Array]:
    """Return the Chebyshev design matrix, response and log weights for each transform.

    As in the Box-Cox method, log y is multiplied by the geometric mean of y, and the weights have
    a geometric mean of 1. Every Jacobian is then 1, so the residuals are comparable.
    """
    fit_x = np.array([problem.build_predictor(each).transform(problem.x) for each in transforms])
    scaled_x = 2 * (fit_x - fit_x[:, :1]) / (fit_x[:, -1:] - fit_x[:, :1]) - 1
    design = np.polynomial.chebyshev.chebvander(scaled_x, degree)
    if problem.intercept is not None:
        design = design[..., :-1] * (problem.x / np.abs(problem.x).max())[:, None]
    responses, y_scale = [], np.abs(problem.y).max() or 1
    for transform in transforms:
        fit_y, origin = transform.transform_y(problem.y), problem.transform_intercept(transform)
        scale = 1 if transform.y_offset is None else np.exp(fit_y.mean())
        responses.append((fit_y - (fit_y.mean() if origin is None else origin)) * scale / y_scale)
    log_weights = np.log([problem.compute_weights(transform) for transform in transforms])
    return design, np.array(responses), log_weights - log_weights.mean(axis=1, keepdims=True)


def _fit_log_variances(x: Array, squares: Array, counts: Indices) -> Array:
    """Fit log variance, linear and then quadratic in the rank of x, by a gamma GLM."""
    ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
    knots = np.unique(np.searchsorted(ranks, np.linspace(ranks[0], ranks[-1], VARIANCE_KNOT_COUNT)))
    # The inverse hyperbolic sine compresses a long tail, or its last row would own a quartile.
    positions = np.arcsinh((x - np.median(x)) / np.diff(x[knots]).min())
    ranks = np.interp(positions, positions[knots], ranks[knots])
    root_counts = np.sqrt(counts)
    basis = np.linalg.qr(np.vander(ranks, 3, increasing=True) * root_counts[:, None])[0]
    squares = np.maximum(squares / counts, ROUND_OFF**2)
    squares /= np.average(squares, axis=1, weights=counts)[:, None]
    is_active = np.tri(3)[1 : basis.shape[1], None, : basis.shape[1]]
    log_variances = np.zeros((len(is_active), *squares.shape))
    for _ in range(SCORING_STEPS):
        gradient = (squares * np.exp(-log_variances) - 1) * root_counts @ basis
        step = (gradient * is_active) @ basis.T / root_counts
        log_variances += step / np.maximum(
            1, np.abs(step).max(axis=2, keepdims=True) / MAX_SCORING_STEP
        )
    return log_variances.reshape(-1, len(counts))
