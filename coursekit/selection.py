"""Lesson 05: choosing a degree, by a validation set, by k-fold or by leave-one-out.

A table of `scores` has one row per degree, and one column per held-out point or fold.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._numerics.cross_validation import (
    compute_fold_mse,
    compute_loo_residuals,
    compute_mean_and_standard_error,
)
from ._numerics.newton_basis import NewtonFit, fit_nested
from ._predictor import Predictor
from ._validation import MAX_SEED, Array, check_integer, check_pair, check_xy
from .least_squares import Polynomial

MAX_FOLDS = 1000  # each fold stores a matrix; beyond this, leave-one-out is the better method


@np.errstate(over="ignore", invalid="ignore", divide="ignore")
def degree_sweep(
    x: ArrayLike,
    y: ArrayLike,
    max_degree: int,
    *,
    validation: tuple[ArrayLike, ArrayLike] | None = None,
    folds: int | None = None,
    seed: int = 0,
) -> "Sweep":
    """Fit every degree from 0 to `max_degree`, and score each on data it was not fitted to.

    With neither `validation` nor `folds`, it uses leave-one-out cross-validation.

    Parameters
    ----------
    x, y : array_like
        The training data.
    max_degree : int
        The highest degree to fit.
    validation : (array_like, array_like), optional
        The x and y of a validation set.
    folds : int, optional
        The k of k-fold cross-validation. The rows are shuffled first.
    seed : int
        The seed of that shuffle.

    Returns
    -------
    Sweep

    Examples
    --------
    >>> import coursekit as ck
    >>> sweep = ck.degree_sweep(*ck.auto_mpg(), 10)
    >>> sweep.best_degree, sweep.simplest_good_degree
    (7, 2)
    """
    x_values, y_values = check_xy(x, y)
    row_count = len(x_values)
    if validation is not None and folds is not None:
        raise InputError("Give either validation or folds, not both.")
    if validation is None and row_count < 2:
        raise InputError("One point is too few to hold any out. Add more data.")
    predictor = Predictor.from_data(x, x_values)
    fits = fit_nested(predictor.transform(x_values), y_values, max_degree, "max_degree")

    if validation is not None:
        x_held, y_held = check_pair(validation, "validation", "(x, y)")
        x_unit = predictor.choose_input_unit(x_held)
        x_held, y_held = check_xy(x_held, y_held, ("validation x", "validation y"), x_unit)
        scores = (y_held - fits.predict_all(predictor.transform(x_held), fits.degree)) ** 2
    elif folds is not None:
        fold_count = check_integer(folds, "folds", 2, min(row_count, MAX_FOLDS))
        rng = np.random.default_rng(check_integer(seed, "seed", 0, MAX_SEED))
        scores = compute_fold_mse(fits, np.array_split(rng.permutation(row_count), fold_count))
    else:
        scores = compute_loo_residuals(fits) ** 2

    comparison = compare_degrees(scores, fits.round_off)
    return Sweep(
        degrees=np.arange(fits.degree + 1),
        train_mse=fits.highest.train_mse.copy(),
        validation_mse=comparison.validation_mse,
        standard_error=comparison.standard_error,
        gap_error=comparison.paired_standard_error,
        best_degree=comparison.best_degree,
        simplest_good_degree=comparison.simplest_good_degree,
        round_off=fits.round_off**2,
        _highest_fit=fits.highest,
        _predictor=predictor,
    )


class Comparison(NamedTuple):
    """The result of `compare_degrees`. `Sweep` describes the fields."""

    validation_mse: Array
    standard_error: Array
    paired_standard_error: Array
    best_degree: int
    simplest_good_degree: int


def compare_degrees(scores: Array, round_off: float) -> Comparison:
    """Find the degree with the lowest mean score, and the lowest degree that is about as good."""
    validation_mse, standard_error = compute_mean_and_standard_error(scores)
    rmse = np.sqrt(validation_mse)
    is_lowest = rmse <= rmse.min() + round_off
    best_degree = int(np.argmax(is_lowest))  # the first True, so a tie goes to the lower degree

    paired_differences = scores - scores[best_degree]
    mean_difference, paired_standard_error = compute_mean_and_standard_error(paired_differences)
    is_good = mean_difference <= np.minimum(paired_standard_error, standard_error[best_degree])
    return Comparison(
        validation_mse=validation_mse,
        standard_error=standard_error,
        paired_standard_error=paired_standard_error,
        best_degree=best_degree,
        simplest_good_degree=int(np.argmax(is_good)),
    )


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Sweep:
    """The errors of every degree. It prints as a table."""

    degrees: NDArray[np.int_]
    """0, 1, … up to `max_degree`."""
    train_mse: Array
    """The MSE of each degree on the data it was fitted to."""
    validation_mse: Array
    """The MSE on held-out data; infinity where a degree cannot be validated."""
    standard_error: Array
    """The standard error of each validation MSE, treating the scores as independent.

    Cross-validation scores share training rows, so it tends to be too small for them.
    """
    gap_error: Array
    """The standard error of the paired differences between each degree and the best."""
    best_degree: int
    """The degree with the lowest validation MSE. A tie goes to the lower degree."""
    simplest_good_degree: int
    """The lowest degree within both its `gap_error` and the best's `standard_error` of the best.

    This is the course's paired variant of the one-standard-error rule.
    """
    round_off: float
    """An MSE below this is round-off error, and prints as 0."""
    _highest_fit: NewtonFit
    _predictor: Predictor

    def model(self, degree: int) -> Polynomial:
        """Return the fit of one degree to all the training data.

        Parameters
        ----------
        degree : int
            One of `degrees`.

        Returns
        -------
        Polynomial

        Examples
        --------
        >>> import coursekit as ck
        >>> ck.degree_sweep(*ck.delivery_orders(), 3).model(2)
        y = 5 + 2*x + 0.5*x**2
        """
        degree = check_integer(degree, "degree", 0, len(self.degrees) - 1)
        return Polynomial(self._highest_fit.truncate(degree), self._predictor)

    def format_errors(self, degree: int) -> list[str]:
        """Format one degree's training MSE, validation MSE and standard error."""
        errors = self.train_mse[degree], self.validation_mse[degree], self.standard_error[degree]
        return [self._format_error(error) for error in errors]

    def _format_error(self, error: float) -> str:
        if error == np.inf:
            return "unknown"
        return "0" if error <= self.round_off else f"{error:.4g}"

    def __repr__(self) -> str:
        chosen = {"lowest": self.best_degree, "simplest good": self.simplest_good_degree}
        lines = ["degree  training MSE  validation MSE  standard error"]
        for degree in self.degrees:
            note = ", ".join(label for label in chosen if chosen[label] == degree)
            train, validation, standard_error = self.format_errors(degree)
            line = f"{degree:6}  {train:>12}  {validation:>14}  {standard_error:>14}  {note}"
            lines.append(line.rstrip())
        return "\n".join(lines)
