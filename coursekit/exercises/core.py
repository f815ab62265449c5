"""The exercises of part I, lessons 01 to 04."""

from typing import Any

import numpy as np

from .._validation import Array
from ..descent import descent_steps, gradient_descent
from ..features import Scaler, polynomial_features
from ..least_squares import mse
from ..selection import degree_sweep
from . import inputs, mistakes
from .mistakes import compute_mse, map_answers
from .registry import CORRECT, Answers, register_exercise

BY_WEIGHT_COUNT = "You divided by the number of weights. m is the number of rows, len(y)."
UPHILL = "A sign is flipped, so the cost rises. Use predicted minus actual, and subtract the step."


@register_exercise(inputs.make_vector_pair)
def residuals(actual: Array, predicted: Array) -> Answers:
    expected = actual - predicted
    return {
        CORRECT: expected,
        "The sign is flipped. A residual is actual minus predicted.": -expected,
        "That is the first residual only. Is your return inside a loop?": expected[0],
        "Keep the signs: they say whether a prediction is too low or too high.": abs(expected),
        "Those are squared. A residual is the plain difference.": expected**2,
        "That is their mean. Return one residual for each point.": expected.mean(),
        "That is their sum. Return one residual for each point.": expected.sum(),
    }


@register_exercise(inputs.make_line, forbidden=(mse,))
def line_error(x: Array, y: Array, w: float, b: float) -> Answers:
    return mistakes.list_linear_mse_answers(w * x, b, y, "residuals")


@register_exercise(inputs.make_powers, forbidden=(polynomial_features,))
def power_columns(x: Array, degree: int) -> Answers:
    from_zero = np.vander(x, degree + 1, increasing=True)
    X = from_zero[:, 1:]
    return {
        CORRECT: X,
        "The highest power is missing: range stops one short of its end.": X[:, :-1],
        "Start at power 1. Power 0 is all ones, and the intercept does that job.": from_zero,
        "Your powers start at 0 and stop one short. Go from 1 to degree.": from_zero[:, :-1],
        "That is the first column only. Is your return inside the loop?": X[:, :1],
        "That is the last column only. Collect every power in a list.": X[:, -1:],
        "Each power is a row. Use np.column_stack to make each one a column.": X.T,
        "You multiplied x by each power. To raise it, write **.": np.outer(x, range(1, degree + 1)),
    }


@register_exercise(inputs.make_matrix_pair, forbidden=(Scaler,))
def scale_new(X_train: Array, X_new: Array) -> Answers:
    scaled_train = mistakes.list_scaling_answers(X_train, X_train)[CORRECT]
    return mistakes.list_scaling_answers(X_train, X_new) | {
        "You scaled the training rows. Return the new ones.": scaled_train
    }


@register_exercise(inputs.make_linear_model, forbidden=(mse,))
def cost(X: Array, y: Array, w: Array, b: float) -> Answers:
    answers = mistakes.list_linear_mse_answers(X @ w, b, y, "errors")
    return map_answers(lambda value: value / 2, answers) | {
        "That is the MSE. The cost is half of it.": answers[CORRECT],
        BY_WEIGHT_COUNT: answers[CORRECT] * len(y) / len(w) / 2,
        "Python reads / 2 * m as (… / 2) * m. Write / (2 * m).": answers[CORRECT] * len(y) ** 2 / 2,
    }


def _list_gradient_answers(X: Array, y: Array, w: Array, b: float) -> Answers:
    """The gradient, with the mistakes that `gradient`, `one_step` and `descend` share."""
    m, errors = len(y), mistakes.list_error_answers(X @ w, b, y)
    answers = map_answers(lambda values: (X.T @ values / m, values.sum() / m), errors)
    dw, db = answers[CORRECT]
    return answers | {
        "The 1/m is missing. A derivative is a mean over the rows, not a sum.": (m * dw, m * db),
        "The 1/m is missing for the weights. Divide by the number of rows.": (m * dw, db),
        "The 1/m is missing for the intercept. Take the mean of the errors.": (dw, m * db),
        "That is twice too large. The cost is half the MSE, so the 2 cancels.": (2 * dw, 2 * db),
        "Divide by m, not by 2m. The cost's 2 cancels in the derivative.": (dw / 2, db / 2),
        BY_WEIGHT_COUNT: (m * dw / len(w), m * db / len(w)),
        "You divided by the number of rows twice: np.mean already does.": (dw / m, db / m),
        "np.mean merges the weights' derivatives into one. Divide by len(y).": (m * dw.mean(), db),
    }


@register_exercise(inputs.make_linear_model)
def gradient(X: Array, y: Array, w: Array, b: float) -> Answers:
    answers = _list_gradient_answers(X, y, w, b)
    dw, db = answers[CORRECT]
    return answers | {"The sign is flipped. The errors are predicted minus actual.": (-dw, -db)}


def _list_step_answers(X: Array, y: Array, w: Array, b: float, rate: float) -> Answers:
    """One step of descent, with the mistakes that `one_step` and `descend` share."""
    gradients = _list_gradient_answers(X, y, w, b)
    answers = map_answers(lambda pair: (w - rate * pair[0], b - rate * pair[1]), gradients)
    (dw, db), (new_w, _) = gradients[CORRECT], answers[CORRECT]
    return answers | {
        UPHILL: (w + rate * dw, b + rate * db),
        "The intercept has to take its step too.": (new_w, b),
        "The intercept's derivative used the new weights. Compute both before you update.": (
            new_w,
            b - rate * np.mean(X @ new_w + b - y),
        ),
    }


@register_exercise(inputs.make_step, forbidden=(gradient_descent, descent_steps))
def one_step(X: Array, y: Array, w: Array, b: float, learning_rate: float) -> Answers:
    dw, db = _list_gradient_answers(X, y, w, b)[CORRECT]
    return _list_step_answers(X, y, w, b, learning_rate) | {
        "That is the gradient. Now use it to update w and b.": (dw, db),
        "That is the step. Subtract it from w and b.": (learning_rate * dw, learning_rate * db),
        "Multiply each derivative by the learning rate.": (w - dw, b - db),
    }


@register_exercise(
    inputs.make_descent,
    forbidden=(gradient_descent, descent_steps),
    stress_cases=(inputs.LONG_DESCENT,),
)
def descend(
    X: Array, y: Array, w: Array, b: float, learning_rate: float, iterations: int
) -> Answers:
    def repeat_step(step_count: int, advice: str = CORRECT, rate: float = learning_rate) -> Any:
        state = w, b
        for _ in range(step_count):
            state = _list_step_answers(X, y, *state, rate)[advice]
        return state

    first_step = _list_step_answers(X, y, w, b, learning_rate)
    return {advice: repeat_step(iterations, advice) for advice in first_step} | {
        "That is one step. Is your return inside the loop? Does w carry over?": first_step[CORRECT],
        "Nothing moved. Store each step's result: w, b = one_step(...).": (w, b),
        "That is one step too few. range(n) already counts n times.": repeat_step(iterations - 1),
        "That is one step too many. range(n) counts n times.": repeat_step(iterations + 1),
        "The gradient changes at every step. Compute it inside the loop.": (
            repeat_step(1, rate=iterations * learning_rate)
        ),
    }


@register_exercise(inputs.make_scaled_model)
def original_units(w: Array, b: float, mean: Array, std: Array) -> Answers:
    raw = w / std
    return {
        CORRECT: (raw, b - raw @ mean),
        "The weights are still in scaled units. Divide each by its std.": (w, b - w @ mean),
        "Divide the weights by std; you multiplied.": (w * std, b - w * std @ mean),
        "The intercept must take in the means as well.": (raw, b),
        "Correct the intercept with the new weights, not the scaled ones.": (raw, b - w @ mean),
        "The intercept's correction has the wrong sign: subtract it.": (raw, b + raw @ mean),
        "The intercept is one number. Add up the corrections with np.sum.": (raw, b - raw * mean),
    }


@register_exercise(inputs.make_split, forbidden=(degree_sweep,))
def held_out_error(
    x_train: Array, y_train: Array, x_held: Array, y_held: Array, degree: int
) -> Answers:
    train, held = (x_train, y_train), (x_held, y_held)
    return mistakes.list_mse_answers(mistakes.compute_residuals(*train, *held, degree)) | {
        "That is the training error. Score on the held-out points.": (
            compute_mse(*train, *train, degree)
        ),
        "You fitted to the held-out points. Fit to the training points.": (
            compute_mse(*held, *held, degree)
        ),
        "The two sets are swapped. Fit to the training points.": compute_mse(*held, *train, degree),
    }


@register_exercise(inputs.make_degree_errors)
def pick_degree(train_errors: Array, held_out_errors: Array) -> Answers:
    degrees = range(len(train_errors))
    return mistakes.list_selection_answers(degrees, train_errors, held_out_errors) | {
        "That is one too high: the first entry is degree 0.": held_out_errors.argmin() + 1,
    }
