"""The exercises of lesson 12, on the conventions of NumPy and scikit-learn."""

from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval

from .._validation import Array
from ..features import Scaler
from . import inputs, mistakes
from .registry import CORRECT, Answers, register_exercise


@register_exercise(inputs.make_polynomial)
def evaluate_polynomial(coefficients: Array, x: Array) -> Answers:
    return {
        CORRECT: polyval(x, coefficients),
        "The order is backwards. These coefficients start with the intercept, and np.polyval "
        "expects the highest power first.": np.polyval(coefficients, x),
        "Your powers start at 1. The first coefficient is the intercept, for power 0.": (
            x * polyval(x, coefficients)
        ),
        "The intercept is missing. It is the first coefficient.": (
            polyval(x, coefficients) - coefficients[0]
        ),
    }


@register_exercise(inputs.make_domain)
def map_to_window(x: Array, low: float, high: float) -> Answers:
    fraction = (x - low) / (high - low)
    return {
        CORRECT: 2 * fraction - 1,
        "That runs from 0 to 1. The window runs from −1 to 1.": fraction,
        "That runs from 0 to 2. Now subtract 1.": 2 * fraction,
        "That runs from −0.5 to 0.5. Divide by half the width, not all of it.": fraction - 0.5,
        "That is centred. Now divide by half the width.": x - (low + high) / 2,
        "You measured the new x. Use low and high, which come from the training data.": (
            2 * (x - x.min()) / np.ptp(x) - 1
        ),
    }


@register_exercise(inputs.make_negated_scores)
def pick_from_scores(degrees: Array, scores: Array) -> Answers:
    errors = -scores.mean(axis=1)
    best, worst = errors.argmin(), errors.argmax()
    return {
        CORRECT: (degrees[best], errors[best]),
        "That is the worst degree. The scores are negated errors, so the highest is best.": (
            degrees[worst],
            -errors[worst],
        ),
        "That is a score. Negate it to get the MSE.": (degrees[best], -errors[best]),
        "That is an index. Return the degree at that index.": (best, errors[best]),
        "That is the best single fold. Average each row first.": (
            degrees[scores.max(axis=1).argmax()],
            -scores.max(),
        ),
        "You averaged each fold. Average each degree's row: axis=1.": (
            degrees[scores.mean(axis=0).argmax()],
            -scores.mean(axis=0).max(),
        ),
    }


@register_exercise(inputs.make_test_rows, forbidden=(Scaler,))
def split_and_scale(X: Array, test_rows: Any) -> Answers:
    X_train, X_test = np.delete(X, test_rows, axis=0), X[test_rows]
    train, test = (mistakes.list_scaling_answers(X_train, rows) for rows in (X_train, X_test))
    leaked = mistakes.list_scaling_answers(X, X)[CORRECT]
    return {advice: (train[advice], test[advice]) for advice in train} | {
        "That is data leakage: the test rows went into the mean and standard deviation. "
        "Split first.": (np.delete(leaked, test_rows, axis=0), leaked[test_rows]),
        "The rows are split. Now scale both parts.": (X_train, X_test),
    }
