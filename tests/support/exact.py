"""Least squares in rational arithmetic: slow, and free of round-off error."""

from fractions import Fraction

import numpy as np


def compute_coefficients(x, y, degree, weights=None, intercept=None):
    """Solve the normal equations by Gauss-Jordan elimination. The constant is first."""
    weights = np.ones(len(x)) if weights is None else weights
    fixed = [] if intercept is None else [Fraction(intercept)]
    points = [[Fraction(float(v)) for v in point] for point in zip(x, y, weights, strict=True)]
    moments = [sum(w * u**power for u, _, w in points) for power in range(2 * degree + 1)]
    powers = range(len(fixed), degree + 1)
    rows = [
        [*(moments[i + j] for j in powers), sum(w * (v - sum(fixed)) * u**i for u, v, w in points)]
        for i in powers
    ]
    for i in range(len(rows)):
        rows[i] = [value / rows[i][i] for value in rows[i]]
        for j in set(range(len(rows))) - {i}:
            rows[j] = [a - rows[j][i] * b for a, b in zip(rows[j], rows[i], strict=True)]
    return fixed + [row[-1] for row in rows]


def predict(x, y, degree, x_new, **options):
    terms = list(enumerate(compute_coefficients(x, y, degree, **options)))
    return np.array([float(sum(c * Fraction(float(u)) ** p for p, c in terms)) for u in x_new])


def compute_fold_mse(x, y, degree, folds):
    """Return the MSE on each fold by refitting without it; infinity if that is impossible."""
    errors = []
    for rows in folds:
        x_train, y_train = np.delete(x, rows), np.delete(y, rows)
        if len(set(x_train)) <= degree:
            errors.append(np.inf)
        else:
            errors.append(np.mean((y[rows] - predict(x_train, y_train, degree, x[rows])) ** 2))
    return np.array(errors)
