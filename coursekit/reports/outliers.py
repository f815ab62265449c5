"""Outlier detection: least trimmed squares nominates rows, and the fit to the others tests them."""

import numpy as np

from .._numerics.student_t import compute_t_critical
from .._validation import Array
from .curve import Curve
from .diagnostics import MIN_ROWS, NEGLIGIBLE_SHARE
from .model_selection import ROUND_OFF, build_system
from .problem import Mask, Problem, Transform

MAX_EXCLUDED_SHARE = 0.2  # more outliers than this are a second population, not mistakes
MAX_REFITS = 8  # one or two are usual; a heavy tail can return its rows a few at a time
SEARCHING_REFITS = 2  # later ones only return rows, so that a borderline row cannot alternate

TRIMMED_SHARE = 1 / 3  # the breakdown point, well above MAX_EXCLUDED_SHARE
TRIMMED_RMS = 0.524  # the root mean square of a standard normal without its largest third
MAX_ROBUST_DEGREE = 3  # a more flexible polynomial can pass through an outlier at an end
ROWS_PER_DEGREE, GROUPS_PER_DEGREE = 6, 4  # so can a cubic through few rows or few distinct x
ROBUST_DEGREE_PENALTY = 2.5  # in nats, as much as a coefficient costs in model selection
MAX_ROBUST_ROWS = 300  # enough to fit four coefficients
START_COUNT = 30  # with a fifth of the rows wrong, 4 in 10 starts are free of them
CONCENTRATION_STEPS = 2  # as in FAST-LTS, where two steps are enough to rank the starts

MIN_STUDENTISED_RESIDUAL = 6  # real noise often passes the usual 3 or 4
FAMILY_ERROR_RATE = 0.01  # of the Bonferroni test
MAX_TAIL_DOF = 10  # that test allows for tails as heavy as Student's t with this dof
MAX_ROUNDING_FACTOR = 1.5  # the most that rounding to one significant digit changes a small y
MIN_POISSON_RESIDUAL = 4  # in standard deviations of a Poisson count
MAX_STEEPENING = 2  # past the last row that fits, the change in y may be this much larger again


def fit_without_outliers(problem: Problem) -> tuple[Curve, Mask]:
    """Return the curve and the mask of outliers. It excludes them, unless there are too many."""
    row_count = len(problem.x)
    if row_count < MIN_ROWS or problem.is_binary:
        return Curve(problem), np.zeros(row_count, dtype=bool)
    is_outlier = _nominate_outliers(problem, problem.transforms)
    for refit in range(MAX_REFITS):
        retained = problem.take_rows(~is_outlier)
        if retained.group_count < min(problem.group_count, (problem.degree or 1) + 2):
            return Curve(problem), np.zeros(row_count, dtype=bool)
        curve, is_excluded = Curve(retained), is_outlier
        is_outlier = _test_rows(problem, curve, is_excluded) & (
            is_excluded | (refit < SEARCHING_REFITS)
        )
        if np.array_equal(is_outlier, is_excluded):
            break
    return Curve(problem) if is_excluded.mean() > MAX_EXCLUDED_SHARE else curve, is_excluded


def _nominate_outliers(problem: Problem, transforms: list[Transform]) -> Mask:
    """Return the rows that are far from the least-trimmed-squares fit, on its best transform."""
    row_count = len(problem.x)
    if row_count > MAX_ROBUST_ROWS and len(transforms) > 1:  # a sample can select the transform
        system = _build_robust_system(problem.subsample_rows(MAX_ROBUST_ROWS), transforms)
        transforms = [transforms[_fit_least_trimmed_squares(*system)[0]]]
    design, response = _build_robust_system(problem, transforms)
    rows = np.linspace(0, row_count - 1, min(row_count, MAX_ROBUST_ROWS)).astype(np.intp)
    best, coefficients, trimmed_mse = _fit_least_trimmed_squares(design[:, rows], response[:, rows])
    distances = np.abs(response[best] - design[best] @ coefficients)
    # The largest of n normal values is about √(2 log n); one more makes a false nomination rare.
    threshold = (np.sqrt(2 * np.log(row_count)) + 1) * np.sqrt(trimmed_mse) / TRIMMED_RMS
    central_range = np.ptp(np.quantile(response[best], [TRIMMED_SHARE, 1 - TRIMMED_SHARE]))
    return np.asarray(distances > max(threshold, NEGLIGIBLE_SHARE * central_range))


def _build_robust_system(problem: Problem, transforms: list[Transform]) -> tuple[Array, Array]:
    """Return the weighted design matrix and response of a low degree, for each transform."""
    degree = min(problem.group_count // GROUPS_PER_DEGREE, len(problem.x) // ROWS_PER_DEGREE)
    design, response, log_weights = build_system(
        problem, transforms, min(max(1, degree), MAX_ROBUST_DEGREE)
    )
    root_weights = np.exp(log_weights / 2)
    return design * root_weights[..., None], response * root_weights


def _fit_least_trimmed_squares(design: Array, response: Array) -> tuple[int, Array, float]:
    """Return the index, coefficients and trimmed MSE of the best stacked system, by FAST-LTS."""
    count, row_count, width = design.shape
    kept_count = row_count - int(TRIMMED_SHARE * row_count)
    # Each start is one random row from each of `width` equal blocks. The seed fixes the result.
    positions = np.arange(width) + np.random.default_rng(0).random((START_COUNT, width))
    masks = np.zeros((START_COUNT, row_count))
    np.put_along_axis(masks, (positions * row_count / width).astype(np.intp), 1, axis=1)
    widths = width - np.arange(START_COUNT) % max(1, width - 1)  # the starts try each degree from 1
    is_active = np.arange(width) < widths[:, None]
    outer_products = (design[..., None] * design[..., None, :]).reshape(count, row_count, -1)
    for _ in range(CONCENTRATION_STEPS + 1):
        grams = (masks @ outer_products).reshape(count, -1, width, width) * is_active[
            ..., None
        ] + ROUND_OFF * np.eye(width)
        coefficients = np.linalg.solve(
            grams, (masks @ (design * response[..., None]) * is_active)[..., None]
        )[..., 0]
        squares = (response[:, None] - coefficients @ design.swapaxes(1, 2)) ** 2
        smallest = np.partition(squares, kept_count - 1, axis=2)[..., :kept_count]
        masks = (squares <= smallest[..., -1:]).astype(float)
    trimmed_mse = smallest.sum(axis=2) / (kept_count - widths) + ROUND_OFF**2
    scores = kept_count / 2 * np.log(trimmed_mse) + ROBUST_DEGREE_PENALTY * widths
    best = np.unravel_index(scores.argmin(), scores.shape)
    return int(best[0]), coefficients[best], trimmed_mse[best]


@np.errstate(divide="ignore", invalid="ignore", over="ignore")
def _test_rows(problem: Problem, curve: Curve, is_excluded: Mask) -> Mask:
    """Return the rows whose externally studentised residual from `curve` is too large."""
    fit_x, fit_y = curve.predictor.transform(problem.x), curve.transform.transform_y(problem.y)
    fit_y = np.where(np.isfinite(fit_y), fit_y, curve.fit_y.min())  # y <= 0 has no log
    errors, variances = _compute_deleted_residuals(problem, curve, fit_y, is_excluded)
    level = 1 - FAMILY_ERROR_RATE / len(fit_x)
    # Deleting a retained row costs one degree of freedom; an excluded row is deleted already.
    dofs = np.clip([curve.dof, curve.dof - 1], 1, MAX_TAIL_DOF).tolist()
    bonferroni = np.where(is_excluded, *(compute_t_critical(level, dof) for dof in dofs))
    threshold = np.maximum(MIN_STUDENTISED_RESIDUAL, bonferroni) * curve.selection.optimism_ratio
    limits = np.fmax(
        threshold * np.sqrt(variances), _compute_tolerance(problem, curve, fit_y - errors)
    )
    inlier_x = fit_x[np.abs(errors) <= limits]
    if not len(inlier_x):
        return np.zeros_like(is_excluded)

    # Beyond the last row that fits, the true curve may level off or steepen.
    edge_x = np.clip(fit_x, inlier_x[0], inlier_x[-1])
    changes = np.where(edge_x == fit_x, 0, fit_y - errors - curve.fit.evaluate(edge_x))
    plausible = np.clip(errors, *np.sort([-changes, MAX_STEEPENING * changes], axis=0))
    return np.asarray(np.abs(errors - plausible) > limits)


def _compute_deleted_residuals(
    problem: Problem, curve: Curve, fit_y: Array, is_excluded: Mask
) -> tuple[Array, Array]:
    """Return each row's error in a prediction from the other retained rows, and its variance."""
    fit_x = curve.predictor.transform(problem.x)
    residuals = fit_y - curve.fit.evaluate(fit_x)
    fit_variance, noise_variance = curve.compute_variances(fit_x)
    if problem.sigma is not None:  # each row has its own error bar, not an interpolated one
        weights = problem.compute_weights(curve.transform)
        noise_variance = curve.noise_variance * weights[~is_excluded].mean() / weights
    complements = np.maximum(1 - fit_variance / noise_variance, ROUND_OFF)
    remaining_dof = np.maximum(curve.dof - residuals**2 / (noise_variance * complements), 0)
    deleted_variance = noise_variance / complements * remaining_dof / max(1, curve.dof - 1)
    is_plain = is_excluded | curve.selection.has_shared_error  # deletion assumes independent rows
    errors = np.where(is_plain, residuals, residuals / complements)
    return errors, np.where(is_plain, noise_variance + fit_variance, deleted_variance)


def _compute_tolerance(problem: Problem, curve: Curve, predicted: Array) -> Array | float:
    """Return the error, on the scale of the fit, that approximation or rounding can explain."""
    y = curve.problem.y
    tolerance = float(NEGLIGIBLE_SHARE * np.ptp(y) + ROUND_OFF * np.abs(y).max())
    if curve.transform.y_offset is None:
        return tolerance
    is_count = problem.y.min() == 0 and not np.any(problem.y % 1)
    poisson = is_count * MIN_POISSON_RESIDUAL * np.exp(-predicted / 2)
    rounding = np.minimum(tolerance / np.exp(predicted), np.log(MAX_ROUNDING_FACTOR))
    return np.asarray(np.fmax(poisson, rounding))
