"""The exercises of part III, lessons 09 to 11."""

from typing import Any

import numpy as np

from .._validation import Array
from ..selection import degree_sweep
from . import inputs, mistakes
from .mistakes import map_answers
from .registry import CORRECT, Answers, register_exercise


@register_exercise(inputs.make_train_and_test)
def honest_report(
    x_train: Array, y_train: Array, x_test: Array, y_test: Array, max_degree: int
) -> Answers:
    sweep = degree_sweep(x_train, y_train, max_degree)
    on_test = degree_sweep(x_train, y_train, max_degree, validation=(x_test, y_test))
    k_fold = degree_sweep(x_train, y_train, max_degree, folds=5)
    pairs, degree = list(enumerate(on_test.validation_mse)), sweep.simplest_good_degree
    residuals = mistakes.compute_residuals(x_train, y_train, x_test, y_test, degree)
    return map_answers(lambda error: (degree, error), mistakes.list_mse_answers(residuals)) | {
        mistakes.CHOSE_BY_TRAINING: pairs[max_degree],
        "That degree has the lowest error. Use the simplest good one.": pairs[sweep.best_degree],
        "The test data chose the degree. Sweep without it.": pairs[on_test.simplest_good_degree],
        "That is k-fold. For leave-one-out, leave out folds=.": pairs[k_fold.simplest_good_degree],
        "That is the validation error. Score on the test data.": (
            degree,
            sweep.validation_mse[degree],
        ),
        "That is the training error. Score on the test data.": (degree, sweep.train_mse[degree]),
    }


@register_exercise(inputs.make_vector_pair)
def typical_miss(actual: Array, predicted: Array) -> Answers:
    answers = mistakes.list_mean_square_answers(actual - predicted)
    return map_answers(np.sqrt, answers) | {
        "That is the MSE, in squared units. The RMSE is its square root.": answers[CORRECT],
        "Python reads **1/2 as (**1)/2. Use np.sqrt.": answers[CORRECT] / 2,
        "That is the mean absolute error. Square, average, then take the root.": (
            abs(actual - predicted).mean()
        ),
    }


@register_exercise(inputs.make_bootstrap_predictions)
def middle_band(predictions: Array, level: float) -> Answers:
    def compute_band(tail: float, axis: int | None = 0) -> Any:
        return tuple(np.quantile(predictions, [tail, 1 - tail], axis=axis))

    tail = (1 - level) / 2
    return {
        CORRECT: compute_band(tail),
        "The fraction left out is split between two tails. Halve it.": compute_band(2 * tail),
        "You went along each curve. Go across the fits: axis=0.": compute_band(tail, axis=1),
        "That is one interval for the whole matrix. Use axis=0 for one at each x.": (
            compute_band(tail, axis=None)
        ),
        "np.percentile counts to 100. For a fraction, use np.quantile.": (
            tuple(np.percentile(predictions, [tail, 1 - tail], axis=0))
        ),
    }


@register_exercise(inputs.make_intervals)
def coverage(actual: Array, low: Array, high: Array) -> Answers:
    inside = (low <= actual) & (actual <= high)
    return {
        CORRECT: inside.mean(),
        "A point exactly on an edge is inside. Use <=.": np.mean((low < actual) & (actual < high)),
        "That is the count. Return the fraction, with np.mean.": inside.sum(),
        "That is a percentage. Return the fraction, from 0 to 1.": 100 * inside.mean(),
        "That says which points are inside. Now take its mean.": inside,
        "A point has to pass both tests. Use & (and), not | (or).": 1,
    }


@register_exercise(inputs.make_vector_pair)
def r_squared(actual: Array, predicted: Array) -> Answers:
    answers = mistakes.list_mean_square_answers(actual - predicted)
    mse, correlation = answers[CORRECT], np.corrcoef(actual, predicted)[0, 1]
    return map_answers(lambda error: 1 - error / actual.var(), answers) | {
        "That is the fraction left unexplained. Subtract it from 1.": mse / actual.var(),
        "Compare with the variance of the actual values.": 1 - mse / predicted.var(),
        "Both parts are plain means. Leave out ddof=1.": 1 - mse / actual.var(ddof=1),
        "That is the correlation squared, which ignores a shifted prediction.": correlation**2,
    }


@register_exercise(inputs.make_exponential)
def fit_exponential(x: Array, y: Array) -> Answers:
    rate, log_a = np.polyfit(x, np.log(y), 1)
    a = np.exp(log_a)
    return {
        CORRECT: (a, rate),
        "The line's intercept is log a. Undo the log with np.exp.": (log_a, rate),
        "The line's slope is the rate already. Only a needs np.exp.": (a, np.exp(rate)),
        "That is a line through y. Fit it to np.log(y).": tuple(np.polyfit(x, y, 1)[::-1]),
    }


@register_exercise(inputs.make_knots)
def hinge_columns(x: Array, knots: Array) -> Answers:
    offsets = np.subtract.outer(x, knots)
    X = np.column_stack([x, np.maximum(offsets, 0)])
    return {
        CORRECT: X,
        "The first column is x itself. The hinges come after it.": X[:, 1:],
        "Left of its knot a hinge is 0. Use np.maximum(…, 0).": np.column_stack([x, offsets]),
        "Each feature is a row. Use np.column_stack to make each one a column.": X.T,
    }
