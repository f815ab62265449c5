"""Cross-validation by downdating one fit. It refits only where downdating would be inaccurate.

Each result has one row per degree, and one column per held-out fold, point or group.
"""

import numpy as np
from numpy.typing import NDArray

from .._validation import Array
from .newton_basis import NestedLeastSquares, invert_cholesky

MIN_DIVISOR = 1e-5  # a downdate that divides by less loses over 5 digits, so it is refitted
BLOCK_SIZE = 2048  # points scored at a time: few enough to stay in the CPU cache
Indices = NDArray[np.intp]


def compute_fold_mse(fits: NestedLeastSquares, folds: list[Indices]) -> Array:
    """Return each fold's MSE, by subtracting its rows from the unweighted normal equations."""
    # A fold enters only through dot products of the orthonormal basis and the full fit's residuals.
    grams, moments, squared_residuals = _compute_fold_products(fits, folds)
    train_grams = np.eye(fits.degree + 1) - grams
    try:
        inverses = invert_cholesky(train_grams)
    except np.linalg.LinAlgError:
        inverses = np.full(grams.shape, np.inf)

    # All folds and degrees are solved as one batch. The fold's prediction errors are the full
    # fit's residuals plus the orthonormal basis times the change in the coefficients.
    train_moments = (train_grams @ fits.projections - moments)[:, :, None]
    changes = fits.projections - np.cumsum((inverses @ train_moments) * inverses, axis=1)
    increase = np.einsum("fdk,fdk->df", changes, changes @ grams + 2 * moments[:, None])
    mse = np.maximum(squared_residuals + increase, 0) / [len(rows) for rows in folds]

    is_accurate = np.einsum("fij,fij->f", inverses, inverses) < 1 / MIN_DIVISOR
    for index in np.flatnonzero(~is_accurate):
        mse[:, index] = np.mean(_refit_without(fits, folds[index]) ** 2, axis=1)
    return np.asarray(mse)


def _compute_fold_products(
    fits: NestedLeastSquares, folds: list[Indices]
) -> tuple[Array, Array, Array]:
    """Return QQᵀ, Qr and rᵀr on each fold, for the orthonormal basis Q and the residuals r."""
    size = fits.degree + 1
    grams, moments = np.zeros((len(folds), size, size)), np.zeros((len(folds), size))
    squared_residuals = np.zeros(len(folds))
    for index, rows in enumerate(map(np.sort, folds)):  # sequential memory access is faster
        for start in range(0, len(rows), BLOCK_SIZE):
            block = rows[start : start + BLOCK_SIZE]
            orthonormal = fits.highest.inverse_factor @ fits.basis.take(block, axis=1)
            residuals = fits.centred_y[block] - fits.projections @ orthonormal
            grams[index] += orthonormal @ orthonormal.T
            moments[index] += orthonormal @ residuals
            squared_residuals[index] += residuals @ residuals
    return grams, moments, squared_residuals


def compute_loo_residuals(fits: NestedLeastSquares, groups: Indices | None = None) -> Array:
    """Return the leave-one-out residuals, residual / (1 − leverage), in the units of y.

    `groups` labels rows that have the same x with one integer, counted from 0. A group is then
    left out as a whole, and its residual is that of its weighted mean.
    """
    root_weights = fits.basis[0]
    basis, y = fits.basis, fits.centred_y
    if groups is not None:  # a group is equivalent to one point with the sum of its weights
        first_rows = np.unique(groups, return_index=True)[1]
        group_root_weights = np.sqrt(np.bincount(groups, root_weights**2))
        basis = basis[:, first_rows] * (group_root_weights / root_weights[first_rows])
        y = np.bincount(groups, y * root_weights) / group_root_weights

    loo_residuals, cumulative_sum = np.empty(basis.shape), np.tri(fits.degree + 1)
    projections_by_degree = cumulative_sum * fits.projections
    for start in range(0, len(y), BLOCK_SIZE):
        block = slice(start, start + BLOCK_SIZE)
        orthonormal = fits.highest.inverse_factor @ basis[:, block]
        residuals = y[block] - projections_by_degree @ orthonormal
        divisors = 1 - cumulative_sum @ np.square(orthonormal, out=orthonormal)
        np.divide(residuals, divisors * basis[0, block], out=loo_residuals[:, block])
        # The leverages sum to degree + 1, so at most that many points are refitted.
        for index in start + np.flatnonzero(divisors[-1] < MIN_DIVISOR):
            rows = np.array([index]) if groups is None else np.flatnonzero(groups == index)
            refitted = _refit_without(fits, rows)
            loo_residuals[:, index] = np.average(refitted, axis=1, weights=root_weights[rows] ** 2)
    return loo_residuals


def compute_mean_and_standard_error(scores: Array) -> tuple[Array, Array]:
    """Return each row's mean and its standard error; infinity for a row that is not finite."""
    count = scores.shape[1]
    mean = scores.sum(axis=1) / count
    variance = np.einsum("ij,ij->i", scores, scores) / count - mean**2  # needs no copy of scores
    standard_error = np.sqrt(np.maximum(variance, 0) / max(count - 1, 1))
    return np.fmin(mean, np.inf), np.fmin(standard_error, np.inf)  # fmin replaces NaN


def _refit_without(fits: NestedLeastSquares, rows: Indices) -> Array:
    """Return the prediction errors at `rows` of a new fit to the other rows."""
    weights = None if fits.weights is None else np.delete(fits.weights, rows)
    x, y = np.delete(fits.x, rows), np.delete(fits.y, rows)
    refit = NestedLeastSquares(x, y, fits.degree, weights, fits.intercept)
    return fits.y[rows] - refit.predict_all(fits.x[rows], fits.degree)
