"""The exercises of part II, lessons 05 to 08."""

from typing import Any

import numpy as np

from .._validation import Array
from ..selection import degree_sweep
from . import inputs, mistakes
from .mistakes import compute_mse, compute_residuals, map_answers
from .registry import CORRECT, Answers, register_exercise


@register_exercise(inputs.make_folds, forbidden=(degree_sweep,))
def cross_validate(x: Array, y: Array, folds: list[Any], degree: int) -> Answers:
    splits = [((np.delete(x, fold), np.delete(y, fold)), (x[fold], y[fold])) for fold in folds]
    by_fold = [
        mistakes.list_mse_answers(compute_residuals(*train, *held, degree))
        for train, held in splits
    ]
    errors = [answers[CORRECT] for answers in by_fold]
    return {key: np.mean([answers[key] for answers in by_fold], axis=0) for key in by_fold[0]} | {
        "The model saw the held-out rows. Fit without them each time.": (
            compute_mse(x, y, x, y, degree)
        ),
        "The two parts are swapped. Fit to the other rows, and score on the fold.": (
            np.mean([compute_mse(*held, *train, degree) for train, held in splits])
        ),
        "That is the first fold only. Is your return inside the loop?": errors[0],
        "That is the last fold only. Collect every fold's error in a list.": errors[-1],
        "That is the sum over the folds. Take their mean.": sum(errors),
        "Those are the folds' errors. Now take their mean.": errors,
    }


@register_exercise(inputs.make_standard_errors)
def simplest_good(errors: Array, standard_errors: Array) -> Answers:
    best = errors.argmin()
    threshold = errors[best] + standard_errors[best]
    good = np.flatnonzero(errors <= threshold)
    return {
        CORRECT: good[0],
        "That is the degree with the lowest error. A simpler one may be nearly as good.": best,
        "Use one threshold for all degrees, with the best degree's standard error.": (
            np.argmax(errors <= errors[best] + standard_errors)
        ),
        "Use the best degree's standard error, not the mean one.": (
            np.argmax(errors <= errors[best] + standard_errors.mean())
        ),
        "A degree exactly on the threshold counts too. Use <=.": np.argmax(errors < threshold),
        "That is the error of the right degree. Return the degree.": errors[good[0]],
        "That is the highest degree within the threshold. Take the lowest.": good[-1],
    }


@register_exercise(inputs.make_scores)
def gap_error(scores: Array, best_scores: Array) -> Answers:
    differences, root = scores - best_scores, np.sqrt(len(scores) - 1)
    std = differences.std()
    return {
        CORRECT: std / root,
        "That is the standard deviation of the differences. Divide it by the root of n − 1.": std,
        "Divide by the root of n − 1, not of n.": std / np.sqrt(len(scores)),
        "Divide by the root of n − 1, not by n − 1 itself.": std / root**2,
        "ddof=1 and n − 1 do the same job. Use only one of them.": differences.std(ddof=1) / root,
        "That is one degree's own standard error. Take the paired differences first.": (
            scores.std() / root
        ),
    }


@register_exercise(inputs.make_predictions)
def variance_of(predictions: Array) -> Answers:
    at_each_x = predictions.var(axis=0)
    return {
        CORRECT: at_each_x.mean(),
        "You averaged along each curve. Go across the fits: axis=0.": predictions.var(1).mean(),
        "You used one mean for the whole matrix. Each x needs its own.": predictions.var(),
        "Use a plain mean here. Leave out ddof=1.": predictions.var(axis=0, ddof=1).mean(),
        "That is the variance at each x. Now average over x.": at_each_x,
        "That is the standard deviation. Leave out the square root.": np.sqrt(at_each_x).mean(),
        "You summed the squares. Take their mean.": at_each_x.mean() * predictions.size,
        "Square the differences before you average them, or they cancel.": 0,
    }


@register_exercise(inputs.make_predictions_and_truth)
def bias_squared_of(predictions: Array, true_values: Array) -> Answers:
    differences = predictions - true_values
    return mistakes.list_mean_square_answers(differences.mean(axis=0), "biases") | {
        "That is bias² plus variance. Average the fits before you square.": np.mean(differences**2),
    }


@register_exercise(inputs.make_train_and_new)
def outside_range(x_train: Array, x_new: Array) -> Answers:
    below, above = x_new < x_train.min(), x_new > x_train.max()
    low, high = x_new == x_train.min(), x_new == x_train.max()
    return {
        CORRECT: below | above,
        "That marks the points inside the range. Mark those outside.": ~(below | above),
        "A value exactly on the edge is inside. Use < and >.": below | above | low | high,
        "A value exactly on the lower edge is inside. Use <.": below | above | low,
        "A value exactly on the upper edge is inside. Use >.": below | above | high,
        "A value below the range is outside too.": above,
        "x_train is not sorted. Use its min and max.": (x_new < x_train[0]) | (x_new > x_train[-1]),
        "No value is both below and above the range. Use | (or), not & (and).": below & above,
    }


@register_exercise(inputs.make_time_series)
def forecast_error(x: Array, y: Array, cutoff: float, degree: int) -> Answers:
    def score_rows(fitted: Any, scored: Any) -> float:
        return compute_mse(x[fitted], y[fitted], x[scored], y[scored], degree)

    past = x <= cutoff
    residuals = compute_residuals(x[past], y[past], x[~past], y[~past], degree)
    return mistakes.list_mse_answers(residuals) | {
        "The model saw the future. Fit only to the rows up to the cutoff.": score_rows(..., ~past),
        "That is the training error. Score on the rows after the cutoff.": score_rows(past, past),
        "The row at the cutoff belongs to the past.": score_rows(x < cutoff, x >= cutoff),
        "The row at the cutoff was left out. Fit to it too.": score_rows(x < cutoff, ~past),
    }


@register_exercise(inputs.make_ridge_model)
def ridge_objective(X: Array, y: Array, w: Array, b: float, alpha: float) -> Answers:
    errors, penalty = mistakes.list_error_answers(X @ w, b, y), alpha * w @ w
    rss = np.sum(errors[CORRECT] ** 2)
    return map_answers(lambda values: np.sum(values**2) + penalty, errors) | {
        "The intercept is not penalised. Leave it out of the penalty.": (
            rss + penalty + alpha * b**2
        ),
        "Ridge uses the sum of the squared residuals, not their mean.": rss / len(y) + penalty,
        "Square the weights in the penalty.": rss + alpha * abs(w).sum(),
        "Square each weight first, then add them up.": rss + alpha * w.sum() ** 2,
        "Add up the squared weights with np.sum.": rss + alpha * w**2,
        "Multiply the penalty by alpha.": rss + w @ w,
    }


@register_exercise(inputs.make_alpha_errors)
def pick_alpha(alphas: Array, train_errors: Array, validation_errors: Array) -> Answers:
    return mistakes.list_selection_answers(alphas, train_errors, validation_errors) | {
        "That is an index. Return the alpha at that index.": validation_errors.argmin(),
    }
