"""Comparing actual results with the expected ones, by value and by type, and showing both."""

from collections.abc import Callable
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np

from .._validation import Array
from .registry import CORRECT, Exercise, Results

TOLERANCE = 1e-4  # admits a gradient by finite differences, which lesson 03 teaches
ROUND_OFF = 1e-10  # equivalent formulas differ by less than this on the cases
MAX_DECIMALS = 6  # rounding to more decimals than this changes no result of a lesson
MAX_PRINTED_VALUES = 30  # a larger array is printed with "..." in the middle
CONSTANT_FACTOR = "The result is off by the same factor for every input."
ORDINALS = "first", "second"
ELEMENT_NAMES = {"b": "booleans", "i": "numbers", "u": "numbers", "f": "numbers"}  # by dtype.kind


def are_correct(actual: Results, expected: Results) -> bool:
    """Test for the expected values, unrounded and with the expected types."""
    return (
        compare_values(actual, expected)
        and not compare_values(actual, expected, _is_rounded)
        and not any(map(_find_type_error, actual, expected))
    )


def _is_close(actual: Array, expected: Array) -> bool:
    """Test for equality within `TOLERANCE`."""
    return np.allclose(actual, expected, atol=TOLERANCE, equal_nan=True)


def _is_proportional(actual: Array, expected: Array) -> bool:
    """Test for equality after multiplication by one non-zero constant."""
    factor = actual @ expected / (expected @ expected)
    return np.allclose(actual / factor, expected, atol=TOLERANCE)


def _is_rounded(actual: Array, expected: Array) -> bool:
    """Test whether `actual` is `expected`, but with some or all of its values rounded."""
    difference = np.abs(actual - expected)
    is_exact = difference <= ROUND_OFF * (1 + np.abs(expected))
    inexact, largest = actual[~is_exact], difference.max() - ROUND_OFF
    return inexact.size > 0 and any(
        np.array_equal(inexact, inexact.round(decimals)) and largest < 0.5 / 10**decimals
        for decimals in range(MAX_DECIMALS + 1)
    )


def compare_values(
    actual: Any, expected: Any, predicate: Callable[[Array, Array], bool] = _is_close
) -> bool:
    """Apply `predicate` to the numbers in both, whatever their containers."""
    try:
        return predicate(*_flatten(actual, expected))
    except (TypeError, ValueError):
        return False


def _flatten(actual: Any, expected: Any) -> Array:
    """Stack the numbers of both as two rows. Raise if they differ in shape or are not numbers."""
    if isinstance(expected, tuple):
        return np.hstack([_flatten(*pair) for pair in zip(actual, expected, strict=True)])
    arrays = [np.asarray(value).squeeze() for value in (actual, expected)]
    return np.stack(arrays, dtype=float).reshape(2, -1)


def find_known_mistake(actual: Results, answers: dict[str, Results]) -> str:
    """Return the advice for the mistake that produces `actual`, or "" if none does."""
    expected = answers[CORRECT]
    if compare_values(actual, expected, _is_rounded):
        return "That is the expected result, rounded. Round only when you print."
    if compare_values(actual, expected):
        return "The values are right, but their type is not."
    if advice := _match_answers(actual, answers):
        return advice
    if not isinstance(expected[0], tuple) or not all(map(_is_pair, actual, expected)):
        return ""
    if compare_values(actual, tuple(pair[::-1] for pair in expected)):
        return "The two results are right, but in the wrong order."
    return _match_pair_element(actual, answers)


def _match_answers(actual: Results, answers: dict[str, Results]) -> str:
    """Look for an equal answer, then for one that differs by a constant factor or a sign."""
    for predicate, (advice, known) in product([_is_close, _is_proportional], answers.items()):
        if compare_values(actual, known, predicate):
            return CONSTANT_FACTOR if advice == CORRECT else advice
    return ""


def _match_pair_element(actual: Results, answers: dict[str, Results]) -> str:
    """Diagnose the first incorrect element of a pair on its own."""
    elements = list(zip(*actual, strict=True))
    expected = zip(*answers[CORRECT], strict=True)
    is_right = list(map(compare_values, elements, expected))
    index = is_right.index(False)
    known = {advice: tuple(pair[index] for pair in pairs) for advice, pairs in answers.items()}
    advice = _match_answers(elements[index], known) or find_constant_result(elements[index])
    return advice and f"Look at the {ORDINALS[index]} result. {advice}"


def find_constant_result(actual: Results) -> str:
    """Report a result that does not depend on the arguments."""
    is_constant = compare_values(actual, actual[:1] * len(actual))
    return "The result is the same for every input. Use the arguments." if is_constant else ""


def _is_pair(actual: Any, expected: tuple[Any, Any]) -> bool:
    """Test whether `actual` unpacks into two results. An array of two weights is one result."""
    is_stacked = isinstance(actual, np.ndarray) and actual.ndim > np.ndim(expected[0])
    return (is_stacked or isinstance(actual, tuple | list)) and len(actual) == 2


def _find_type_error(actual: Any, expected: Any, label: str = "result") -> str:
    """Report an `actual` that later code could not use in place of `expected`."""
    if isinstance(expected, tuple):
        if not _is_pair(actual, expected):
            return f"Return two results with a comma between them, not {_describe_type(actual)}."
        labels = [f"{ordinal} result" for ordinal in ORDINALS]
        return next(filter(None, map(_find_type_error, actual, expected, labels)), "")
    actual_type, expected_type = _describe_type(actual), _describe_type(expected)
    if actual_type == expected_type or (actual_type, expected_type) == ("an integer", "a float"):
        return ""
    tip = _suggest_conversion(actual, expected) if compare_values(actual, expected) else ""
    return f"The {label} must be {expected_type}, not {actual_type}. {tip}".rstrip()


def _describe_type(value: Any) -> str:
    """Name the type of `value`, with its shape if it is an array."""
    if type(value) is np.ndarray:
        elements = ELEMENT_NAMES.get(value.dtype.kind, "objects")
        return f"a NumPy array of {elements} with shape {value.shape}"
    if isinstance(value, Real):
        return "an integer" if isinstance(value, Integral) else "a float"
    if isinstance(value, tuple) and len(value) == 1:
        return "a tuple of one item"
    return f"a Python {type(value).__name__}"


def _suggest_conversion(actual: Any, expected: Any) -> str:
    """Say how to give the right values in `actual` the type of `expected`."""
    if isinstance(actual, tuple) and len(actual) == 1:
        return "Delete any comma at the end of a line. After np.where, take the item with [0]."
    if np.ndim(expected) == 0:
        is_number = isinstance(actual, Real)  # then it is a float where an integer is expected
        return f"Convert it with {'int(...)' if is_number else 'np.ravel(...)[0]'}."
    if np.shape(actual) != expected.shape:
        return "Remove the extra axis with np.squeeze(...)."
    return f"Convert it with np.array({'..., dtype=bool' if expected.dtype == bool else '...'})."


def format_failing_case(actual: Results, exercise: Exercise) -> str:
    """Show the inputs, the expected result and the actual result of the first failing case."""
    expected = exercise.answers[CORRECT]
    type_errors = list(map(_find_type_error, actual, expected))
    is_right = list(map(compare_values, actual, expected))
    index = int(np.argmin(np.array(is_right) & np.equal(type_errors, "")))
    arguments = zip(exercise.parameters, exercise.cases[index], strict=True)
    lines = [type_errors[index], "With these inputs:"]
    lines += [_format_value(f"  {name} = ", value) for name, value in arguments]
    lines += ["Expected result:", _format_value("  ", expected[index])]
    lines += ["Actual result:", _format_value("  ", actual[index])]
    return "\n".join(lines).lstrip()


def _format_value(prefix: str, value: Any) -> str:
    """Format `value` after `prefix`. A string keeps its quotes, so it differs from a number."""
    if isinstance(value, tuple):
        return "\n".join(_format_value(prefix, element) for element in value)
    if isinstance(value, np.ndarray):
        return prefix + np.array2string(
            value, precision=7, suppress_small=True, threshold=MAX_PRINTED_VALUES, prefix=prefix
        )
    return prefix + _format_inline(value)


def _format_inline(value: Any) -> str:
    """Format a scalar or a list, without the np.float64(...) that repr puts round its items."""
    if isinstance(value, list):
        return f"[{', '.join(map(_format_inline, value))}]"
    if isinstance(value, float):
        return f"{round(value, 7):.12g}"
    return repr(value) if isinstance(value, str) else str(value)
