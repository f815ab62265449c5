"""Input validation: every argument that holds data becomes an array of finite floats here."""

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._units import Unit, UnitArray, get_unit

Array = NDArray[np.float64]

MAX_DEGREE = 100
MAX_CELLS = 100_000_000  # rows × columns of any array built here: 800 MB
MAX_SEED = 2**64
SMALLEST, LARGEST = 1e-60, 1e60  # the standard error of an MSE takes fourth powers of y
ROUND_OFF = 4e-15  # values with a smaller relative difference (18 machine epsilons) are equal
MAX_QUOTED_LENGTH = 40  # characters of an invalid value that an error message shows


def check_array(values: ArrayLike, name: str, unit: Unit | None = None) -> Array:
    """Return `values` as finite floats of any shape, in `unit` or else in their own unit."""
    if hasattr(type(values), "predict"):
        raise InputError(f"{name} is a model, not numbers. Call its .predict(x) first.")
    if isinstance(values, range):
        check_size(len(values), 1)
    try:
        raw = np.asarray(values)
    except ValueError:
        raise InputError(f"The rows of {name} are not all the same length.") from None
    check_size(raw.size, 1)
    if raw.size == 0:
        raise InputError(f"{name} is empty.")
    if raw.dtype.kind in "cV":
        raise InputError(f"{name} must hold real numbers, not {raw.dtype} values.")
    unit = unit or get_unit(values)
    array = unit.parse_values(values if isinstance(values, UnitArray) else raw)

    is_valid = np.isfinite(array)
    if isinstance(values, np.ma.MaskedArray):
        is_valid &= ~np.ma.getmaskarray(values)
    if not is_valid.all():
        index = np.unravel_index(np.argmin(is_valid), array.shape)
        element = f"{name}[{', '.join(map(str, index))}]" if index else name
        actual = "masked" if np.isfinite(array[index]) else f"'{raw[index]!s:.{MAX_QUOTED_LENGTH}}'"
        raise InputError(f"{element} is {actual}, not {unit.description}. Correct it or remove it.")
    return array


def check_scalar(value: ArrayLike, name: str) -> float:
    """Return `value` as one finite float."""
    array = check_array(value, name)
    if array.size != 1:
        raise InputError(f"{name} must be a single number, not {array.size} numbers.")
    return float(array.item())


def check_vector(values: ArrayLike, name: str, unit: Unit | None = None) -> Array:
    """Return `values` as a 1-D array. A matrix with a single row or column is flattened."""
    array = check_array(values, name, unit)
    if array.size != max(array.shape, default=1):
        raise InputError(f"{name} must be one column of numbers; its shape is {array.shape}.")
    return array.reshape(-1)


def check_matrix(values: ArrayLike, name: str) -> Array:
    """Return `values` as a 2-D array. A 1-D array becomes one column."""
    array = check_array(values, name)
    if array.ndim > 2:
        raise InputError(f"{name} must be rows and columns; its shape is {array.shape}.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def check_same_length(first: Array, second: Array, names: tuple[str, str]) -> None:
    if len(first) != len(second):
        raise InputError(
            f"{names[0]} has {len(first)} rows but {names[1]} has {len(second)}. "
            "They must pair up one to one."
        )


def check_xy(
    x: ArrayLike, y: ArrayLike, names: tuple[str, str] = ("x", "y"), x_unit: Unit | None = None
) -> tuple[Array, Array]:
    """Return two vectors of equal length, with magnitudes that a fit can handle."""
    vectors = check_vector(x, names[0], x_unit), check_vector(y, names[1])
    check_same_length(*vectors, names)
    for values, name in zip(vectors, names, strict=True):
        magnitude = max(values.max(), -values.min())
        if magnitude > LARGEST or 0 < magnitude < SMALLEST:
            raise InputError(
                f"The largest value in {name} has size {magnitude:.3g}, outside the limits of "
                f"{SMALLEST:g} to {LARGEST:g}. Change its units."
            )
    return vectors


def check_sigma(sigma: ArrayLike, y: Array) -> Array:
    """Return one positive error bar for each of `y`. A single number applies to every row."""
    values = check_vector(sigma, "sigma")
    values = np.full(len(y), values[0]) if np.ndim(sigma) == 0 else values
    check_same_length(values, y, ("sigma", "y"))
    index = values.argmin()
    if values[index] <= ROUND_OFF * abs(values.max()):
        raise InputError(
            f"sigma[{index}] is {values[index]:g}, but every error bar must be clearly above 0. "
            "If repeated readings were equal, use the resolution of the instrument."
        )
    return values


def check_intercept(intercept: float | None, x_unit: Unit) -> float | None:
    """Return the fixed value at x = 0, if any."""
    if intercept is None:
        return None
    if isinstance(intercept, bool | np.bool_):
        raise InputError(
            f"intercept is the value of y at x = 0, not {intercept}. Write intercept=0 for a "
            "curve through the origin, or leave it out to estimate it."
        )
    if x_unit.kind == "date":
        raise InputError(
            "intercept fixes y at x = 0, and dates have no zero. Pass the elapsed time as x, "
            "such as x - x.min()."
        )
    return float(check_xy(0, check_scalar(intercept, "intercept"), ("x", "intercept"))[1][0])


def check_pair(value: Any, name: str, example: str) -> tuple[Any, Any]:
    try:
        first, second = [] if isinstance(value, str) else value
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a pair: {name}={example}.") from None
    return first, second


def check_integer(value: object, name: str, low: int, high: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or value % 1 != 0:
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    integer = int(math.floor(value))
    if not low <= integer <= high:
        raise InputError(f"{name} must be from {low} to {high:,}, not {integer:,}.")
    return integer


def check_size(row_count: int, column_count: int) -> None:
    if row_count * column_count > MAX_CELLS:
        raise InputError(
            f"{row_count:,} rows × {column_count:,} columns is past the limit of {MAX_CELLS:,} "
            "numbers. Use fewer rows or a lower degree."
        )


def check_finite(predicted: Array, x: Array) -> Array:
    """Return the predictions at `x`, refusing any that overflowed. A 0-D array becomes a scalar."""
    if not np.isfinite(predicted).all():
        raise InputError(
            f"At x = {x[~np.isfinite(predicted)][0]:.12g} the curve is too large for a float. "
            "Use a lower degree, or stay closer to the training data."
        )
    return predicted[()]


def check_interval(low: Array, high: Array, x: Array) -> tuple[Any, Any]:
    """Return finite limits at `x`: Python floats for a scalar `x`, which print more plainly."""
    low, high = check_finite(low, x), check_finite(high, x)
    return (low, high) if x.ndim else (float(low), float(high))
