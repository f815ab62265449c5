"""The calculations that several exercises share, each with its common mistakes.

Advice here must hold in every exercise that uses it. It must also hold for a result that differs
by a constant factor or a sign, because the checker matches those too.
"""

from typing import Any

import numpy as np

from .._validation import Array
from ..least_squares import fit_polynomial
from .registry import CORRECT, Answers, Function

CHOSE_BY_TRAINING = "You chose by training error, which always favours the most flexible model."


def map_answers(function: Function, answers: Answers) -> Answers:
    """Apply the next step of a calculation to the correct result and to every mistaken one."""
    return {advice: function(value) for advice, value in answers.items()}


def list_error_answers(weighted_sum: Array, b: float, y: Array) -> Answers:
    """A linear model's predictions minus `y`."""
    return {
        CORRECT: weighted_sum + b - y,
        "The intercept has the wrong sign. Put brackets round the prediction.": (
            weighted_sum - b - y
        ),
        "The prediction is missing the intercept b.": weighted_sum - y,
        "You used the predictions alone. Take their difference from y.": weighted_sum + b,
    }


def list_mean_square_answers(values: Array, noun: str = "residuals") -> Answers:
    """The mean of the squares of `values`, which the advice calls `noun`."""
    squares, count = values**2, values.size
    return {
        CORRECT: squares.mean(),
        "The sum of the squares is not divided by the number of rows.": squares.sum(),
        "You divided by the number of rows twice: np.mean already does.": squares.mean() / count,
        "Divide the sum of the squares by the number of rows, not by one less.": (
            squares.sum() / (count - 1)
        ),
        f"You took the absolute values of the {noun}. Square them instead.": abs(values).mean(),
        f"Square the {noun} before you average them, or they cancel. A square is **2.": (
            values.mean()
        ),
        f"You squared the mean. Square the {noun} first, then average.": values.mean() ** 2,
        f"You squared the sum. Square the {noun} first, then add up.": values.sum() ** 2 / count,
        f"You still have one value for each row. Average the squared {noun}.": squares,
        f"You divided the squared {noun}, but did not add them up. Use np.sum.": squares / count,
        "You used the first row only. Is your return inside a loop?": squares[0],
    }


def list_mse_answers(residuals: Array, noun: str = "residuals") -> Answers:
    """The MSE of `residuals`."""
    rmse = np.sqrt(np.mean(residuals**2))
    return list_mean_square_answers(residuals, noun) | {
        "Leave out the square root. It belongs to the RMSE.": rmse
    }


def list_linear_mse_answers(weighted_sum: Array, b: float, y: Array, noun: str) -> Answers:
    """The MSE of a linear model."""
    errors, predicted = list_error_answers(weighted_sum, b, y), weighted_sum + b
    return {
        **map_answers(lambda values: np.mean(values**2), errors),
        **list_mse_answers(errors[CORRECT], noun),
        "You squared only the prediction. Put brackets round the whole difference.": (
            np.mean(y - predicted**2)
        ),
        "You squared only y. Put brackets round the whole difference.": np.mean(predicted - y**2),
    }


def list_scaling_answers(X_train: Array, X: Array) -> Answers:
    """`X`, standardised with the statistics of `X_train`."""
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return {
        CORRECT: (X - mean) / std,
        "You refitted the scaler. Use the training mean and standard deviation for all rows.": (
            (X - X.mean(axis=0)) / X.std(axis=0)
        ),
        "That uses one mean for the whole matrix. Use axis=0 for one per column.": (
            (X - X_train.mean()) / X_train.std()
        ),
        "The course's standard deviation divides by n, not n − 1. Leave out ddof=1.": (
            (X - mean) / X_train.std(axis=0, ddof=1)
        ),
        "Divide by the standard deviation, not by the variance.": (X - mean) / std**2,
        "Put brackets round the subtraction, before you divide.": X - mean / std,
        "The columns are centred. Now divide by the standard deviation.": X - mean,
    }


def list_selection_answers(choices: Any, train_errors: Array, errors: Array) -> Answers:
    """The element of `choices` with the lowest of the held-out `errors`."""
    first_rise = np.argmax(np.diff(errors, append=np.inf) > 0)
    return {
        CORRECT: choices[errors.argmin()],
        CHOSE_BY_TRAINING: choices[train_errors.argmin()],
        "Leave the training error out of it.": choices[np.argmin(train_errors + errors)],
        "That choice has the highest error. A lower error is better.": choices[errors.argmax()],
        "The error can rise and then fall again. Look at them all.": choices[first_rise],
        "That is the lowest error. Return the choice that gave it: see np.argmin.": errors.min(),
    }


def compute_residuals(x: Array, y: Array, x_scored: Array, y_scored: Array, degree: int) -> Array:
    """Fit to `x, y`, and return the residuals on `x_scored, y_scored`."""
    return y_scored - fit_polynomial(x, y, degree).predict(x_scored, extrapolate=True)


def compute_mse(x: Array, y: Array, x_scored: Array, y_scored: Array, degree: int) -> float:
    """Fit to `x, y`, and return the MSE on `x_scored, y_scored`."""
    return float(np.mean(compute_residuals(x, y, x_scored, y_scored, degree) ** 2))
