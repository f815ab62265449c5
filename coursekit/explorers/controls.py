"""An explorer's controls: the validated values of each slider, and their labels."""

import math
from collections.abc import Iterable
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from .._errors import InputError

MAX_VALUE_COUNT = 100_000  # Every label is sent to the browser.
# Significant digits to try in a label. 17 distinguish any two floats.
LABEL_PRECISIONS = (6, 10, 17)
# A value this small relative to its neighbours is the accumulated round-off of np.arange.
ZERO_TOLERANCE = 1e-9


class Control:
    """One slider: a name, its values, a label for each value, and the initial value's index."""

    def __init__(self, name: str, values: Iterable[Any], start: Any = None) -> None:
        self.name = name
        self.values = _check_values(name, values)
        self.labels = _format_labels(self.values)
        self.initial_index = 0 if start is None else self.get_index(start)

    def get_index(self, value: Any) -> int:
        """Return the index of `value`. A number also matches by label, to allow for round-off."""
        if value in self.values:
            return self.values.index(value)
        if isinstance(value, Real) and f"{value:g}" in self.labels:
            return self.labels.index(f"{value:g}")
        raise InputError(
            f"{value!r} is not one of the values of {self.name}, "
            f"which run from {self.labels[0]} to {self.labels[-1]}."
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON description of this control that view.js takes."""
        name = self.name.replace("_", " ")
        return {"name": name, "labels": self.labels, "initial_index": self.initial_index}


def _check_values(name: str, values: Iterable[Any]) -> list[Any]:
    """Return `values` as a list of built-in numbers and strings, or raise InputError."""
    if isinstance(values, str) or not np.iterable(values):
        raise InputError(f"{name} must be a list of values, such as range(10), not {values!r}.")
    checked = [_to_builtin(value) for value in islice(values, MAX_VALUE_COUNT + 1)]
    if not 0 < len(checked) <= MAX_VALUE_COUNT:
        raise InputError(f"{name} must have from 1 to {MAX_VALUE_COUNT:,} values.")
    for value in checked:
        if not isinstance(value, str | float | int):
            raise InputError(
                f"Each value of {name} must be a number or a string, not {type(value).__name__}."
            )
    return checked


def _to_builtin(value: Any) -> Any:
    """Convert a NumPy number or string, but not a datetime64, whose `item()` can be an int."""
    return value.item() if isinstance(value, np.generic) and value.dtype.kind in "biufU" else value


def _format_labels(values: list[Any]) -> list[str]:
    """Format `values` at the lowest precision that keeps distinct values distinct."""
    rounded = _round_zero_crossings(values)
    for precision in LABEL_PRECISIONS:
        labels = [
            f"{value:.{precision}g}" if isinstance(value, float) else str(value)
            for value in rounded
        ]
        if len(set(labels)) == len(set(values)):
            break
    return labels


def _round_zero_crossings(values: list[Any]) -> list[Any]:
    """Replace round-off between opposite neighbours, as in np.arange(-1, 1, 0.1), with 0."""
    rounded = list(values)
    for index in range(1, len(values) - 1):
        previous, value, following = values[index - 1 : index + 2]
        if (
            type(previous) is type(value) is type(following) is float
            and math.isclose(previous, -following)
            and abs(value) < ZERO_TOLERANCE * abs(following)
        ):
            rounded[index] = 0
    return rounded
