"""Lesson 02: polynomial features, and standardising them."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._validation import (
    MAX_DEGREE,
    ROUND_OFF,
    Array,
    check_array,
    check_integer,
    check_matrix,
    check_scalar,
    check_size,
    check_vector,
)


def polynomial_features(x: ArrayLike, degree: int) -> Array:
    """Build the columns x, x², … up to x to the power `degree`.

    Parameters
    ----------
    x : array_like
        One value for each row.
    degree : int
        The highest power.

    Returns
    -------
    ndarray
        A table of floats with `degree` columns. It has no column of ones.

    Examples
    --------
    >>> import coursekit as ck
    >>> print(ck.polynomial_features([2, 3], 2))
    [[2. 4.]
     [3. 9.]]
    """
    x = check_vector(x, "x")
    degree = check_integer(degree, "degree", 0, MAX_DEGREE)
    check_size(len(x), degree + 1)
    with np.errstate(over="ignore"):
        powers = np.vander(x, degree + 1, increasing=True)[:, 1:]
    if not np.isfinite(powers).all():
        raise InputError(f"x to the power {degree} is too large for a float. Scale x first.")
    return np.asarray(powers, dtype=float)


class Scaler:
    """Standardises columns. Make one with `Scaler.fit(X)` on the training data."""

    mean: Array
    """The mean of each training column."""
    std: Array
    """The population standard deviation of each training column; 1 for a constant column."""

    def __init__(self, mean: Array | None = None, std: Array | None = None) -> None:
        if mean is None or std is None:
            raise InputError("To make a scaler, write ck.Scaler.fit(X).")
        self.mean = mean
        self.std = std

    @classmethod
    def fit(cls, X: ArrayLike) -> Self:
        """Compute the mean and standard deviation of each column.

        Parameters
        ----------
        X : array_like
            The training rows. A flat list counts as one column.

        Returns
        -------
        Scaler

        Examples
        --------
        >>> import coursekit as ck
        >>> scaler = ck.Scaler.fit([2, 6])
        >>> print(scaler.mean, scaler.std)
        [4.] [2.]
        """
        X = check_matrix(X, "X")
        # Dividing each column by its largest magnitude keeps the squares from overflowing.
        magnitude = np.abs(X).max(axis=0)
        magnitude[magnitude == 0] = 1
        relative = X / magnitude
        is_constant = np.ptp(relative, axis=0) <= ROUND_OFF
        std = np.where(is_constant, 1, relative.std(axis=0) * magnitude)
        return cls(mean=relative.mean(axis=0) * magnitude, std=std)

    def transform(self, X: ArrayLike) -> Array:
        """Standardise rows, old or new, with the training mean and standard deviation.

        Parameters
        ----------
        X : array_like
            Rows with the same columns as the training data.

        Returns
        -------
        ndarray
            (X − mean) / std, with the shape of `X`.

        Examples
        --------
        >>> import coursekit as ck
        >>> print(ck.Scaler.fit([2, 6]).transform([2, 8]))
        [-1.  2.]
        """
        X = check_array(X, "X")
        is_flat_column = X.ndim < 2 and len(self.mean) == 1
        if not is_flat_column and X.shape[-1:] != self.mean.shape:
            raise InputError(
                f"The scaler was fitted to {len(self.mean)} column(s), but X has shape "
                f"{X.shape}. Build the same columns for the new data."
            )
        return ((X - self.mean) / self.std).reshape(X.shape)

    def unscale(self, w: ArrayLike, b: float) -> tuple[Any, float]:
        """Convert weights found on the scaled columns to the original units.

        Parameters
        ----------
        w : array_like
            One weight for each scaled column.
        b : float
            The intercept.

        Returns
        -------
        w, b
            The weights and intercept that give the same predictions from the original columns.

        Examples
        --------
        >>> import coursekit as ck
        >>> ck.Scaler.fit([2, 6]).unscale(w=6, b=13)
        (3.0, 1.0)
        """
        weights = check_weights(w, len(self.mean)) / self.std
        intercept = check_scalar(b, "b") - float(weights @ self.mean)
        return match_shape(weights, w), intercept


def check_weights(w: ArrayLike, column_count: int) -> Array:
    """Return a copy of `w` as an array with one weight per column."""
    weights = check_vector(w, "w")
    if len(weights) != column_count:
        raise InputError(f"w needs one weight per column: {column_count}, not {len(weights)}.")
    return weights.copy()


def match_shape(weights: Array, w: ArrayLike) -> Any:
    """Return `weights` as a plain number if the caller's `w` was one."""
    return weights if np.ndim(w) else float(weights[0])
