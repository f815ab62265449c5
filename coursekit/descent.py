"""Lesson 03: gradient descent. The first three functions are the ones that you write there."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._validation import (
    Array,
    check_integer,
    check_matrix,
    check_same_length,
    check_scalar,
    check_size,
    check_vector,
)
from .features import check_weights, match_shape

MAX_ITERATIONS = 10_000_000  # about a minute on a small table
MAX_COLUMNS = 1000  # the stable learning rate needs the eigenvalues of a matrix of this size


def cost(X: Array, y: Array, w: Array, b: float) -> float:
    """Half the mean squared error of these weights."""
    errors = X @ w + b - y
    return float(np.sum(errors**2) / (2 * len(y)))


def gradient(X: Array, y: Array, w: Array, b: float) -> tuple[Array, float]:
    """The derivative of the cost for each weight, and for the intercept."""
    errors = X @ w + b - y
    return X.T @ errors / len(y), float(errors.sum() / len(y))


def descend(
    X: Array, y: Array, w: Array, b: float, learning_rate: float, iterations: int
) -> tuple[Array, float]:
    """Take `iterations` steps against the gradient."""
    for _ in range(iterations):
        gradient_w, gradient_b = gradient(X, y, w, b)
        w = w - learning_rate * gradient_w
        b = b - learning_rate * gradient_b
    return w, b


@np.errstate(over="ignore", invalid="ignore")
def gradient_descent(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, learning_rate: float, iterations: int
) -> tuple[Any, float]:
    """Minimise the cost by gradient descent.

    Parameters
    ----------
    X : array_like
        The features, one row per point. A flat list counts as one column.
    y : array_like
        The targets.
    w, b : array_like, float
        The starting weights, one per column, and the starting intercept.
    learning_rate : float
        The multiplier of the gradient in each step.
    iterations : int
        The number of steps.

    Returns
    -------
    w, b
        The final weights and intercept. A plain number for `w` gives a plain number back.

    Raises
    ------
    ValueError
        If descent would diverge. The message gives the largest stable learning rate.

    Examples
    --------
    >>> import coursekit as ck
    >>> w, b = ck.gradient_descent([0, 1, 2], [1, 3, 5], 0, 0, 0.1, 1000)
    >>> print(f"{w:.3f} {b:.3f}")
    2.000 1.000
    """
    X, y, weights, b = _check_problem(X, y, w, b)
    learning_rate, iterations = _check_hyperparameters(learning_rate, iterations)
    limit = largest_stable_rate(X)
    if learning_rate >= limit:
        raise InputError(
            f"Descent diverges at learning rate {learning_rate:g}: the largest stable rate for "
            f"these columns is {limit:.4g}. Use a smaller rate, or scale the columns with "
            "ck.Scaler."
        )
    weights, b = descend(X, y, weights, b, learning_rate, iterations)
    if not np.isfinite([*weights, b]).all():
        raise InputError("y or the starting weights are too large to work with. Scale them.")
    return match_shape(weights, w), b


class Steps(NamedTuple):
    """The history of a descent, with one row for the start and one for each step."""

    w: Array
    b: Array
    cost: Array


@np.errstate(over="ignore", invalid="ignore")
def descent_steps(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float, learning_rate: float, iterations: int
) -> Steps:
    """Record every step of gradient descent, for plots.

    Parameters
    ----------
    X, y, w, b, learning_rate, iterations
        As for `gradient_descent`, except that a diverging learning rate is allowed.

    Returns
    -------
    Steps
        Arrays `.w`, `.b` and `.cost`. They end early if the cost overflows.

    Examples
    --------
    >>> import coursekit as ck
    >>> print(ck.descent_steps([-1, 1], [-2, 2], 0, 0, 0.5, 2).cost)
    [2.    0.5   0.125]
    """
    X, y, weights, b = _check_problem(X, y, w, b)
    learning_rate, iterations = _check_hyperparameters(learning_rate, iterations)
    check_size(iterations + 1, len(weights))
    weight_history, intercept_history, cost_history = [], [], []
    for _ in range(iterations + 1):
        current_cost = cost(X, y, weights, b)
        if not np.isfinite(current_cost):
            break
        weight_history.append(match_shape(weights, w))
        intercept_history.append(b)
        cost_history.append(current_cost)
        weights, b = descend(X, y, weights, b, learning_rate, 1)
    return Steps(
        w=np.array(weight_history), b=np.array(intercept_history), cost=np.array(cost_history)
    )


@np.errstate(over="ignore", invalid="ignore")
def largest_stable_rate(X: ArrayLike) -> float:
    """Compute the learning rate above which gradient descent diverges.

    Parameters
    ----------
    X : array_like
        The features, one row per point.

    Returns
    -------
    float
        2 divided by the cost's largest curvature (the largest eigenvalue of its Hessian).

    Examples
    --------
    >>> import coursekit as ck
    >>> distance, minutes = ck.delivery_orders()
    >>> print(f"{ck.largest_stable_rate(distance):.5f}")
    0.03253
    """
    X = check_matrix(X, "X")
    check_integer(X.shape[1], "The number of columns in X", 1, MAX_COLUMNS)
    design_matrix = np.column_stack([np.ones(len(X)), X])
    hessian = design_matrix.T @ design_matrix / len(X)
    if not np.isfinite(hessian).all():
        raise InputError("The values in X are too large. Scale the columns with ck.Scaler.")
    return float(2 / np.linalg.eigvalsh(hessian).max())


def _check_problem(
    X: ArrayLike, y: ArrayLike, w: ArrayLike, b: float
) -> tuple[Array, Array, Array, float]:
    """Validate the data and the starting point."""
    X, y = check_matrix(X, "X"), check_vector(y, "y")
    check_same_length(X, y, ("X", "y"))
    return X, y, check_weights(w, X.shape[1]), check_scalar(b, "b")


def _check_hyperparameters(learning_rate: float, iterations: int) -> tuple[float, int]:
    """Validate the learning rate and the number of steps."""
    learning_rate = check_scalar(learning_rate, "learning_rate")
    if learning_rate <= 0:
        raise InputError(f"learning_rate must be above 0, not {learning_rate:g}.")
    return learning_rate, check_integer(iterations, "iterations", 0, MAX_ITERATIONS)
