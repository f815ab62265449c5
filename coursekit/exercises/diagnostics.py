"""Faults in the Python itself, which can occur in any exercise.

A function's dependencies are found by experiment: a clone of it runs with some globals removed.
"""

import re
from copy import deepcopy
from inspect import ismodule, signature
from traceback import extract_tb, walk_tb
from types import SimpleNamespace
from typing import Any

import numpy as np

from .._functions import snapshot_function
from .registry import Case, Exercise, Function, Results, run_cases
from .results import compare_values

TIPS = {  # keyed by a pattern for the exception's message followed by the line that raised it
    r"xor|for \^": "In Python a power is written **, not ^.",
    r"truth value.*([<>]| or | and |[^.]max\()|bitwise_(or|and)|for [|&]:": (
        "With arrays, write & for 'and', | for 'or' and np.maximum for max. "
        "Give each comparison its own brackets, as in (a < b) | (c > d)."
    ),
    "builtin_function_or_method": "A call is missing its (), as in x.mean().",
    r"'(int|float|numpy\.\w+)' object is not callable": (
        "Round brackets after a value call it. Multiply with *, and index with square brackets."
    ),
    "could not be broadcast": (
        "Two arrays have incompatible shapes. To multiply and add up, use @, not *: "
        "X @ w gives a total for each row, and X.T @ e a total for each column. "
        "A mean for each column needs axis=0."
    ),
    "matmul.*mismatch": (
        "The shapes on either side of @ do not match. "
        "X @ w needs one value for each column, and X.T @ e one for each row."
    ),
    r"operand type.*'list'|multiply sequence|concatenate list": (
        "A list does no arithmetic. Convert it with np.array(...)."
    ),
    "converted to Python scalars": "That call takes one number. For an array, use NumPy's version.",
    r"column_stack\(\) takes": "Put the columns in one list: np.column_stack([a, b]).",
    "'int' object is not iterable": "To repeat something n times, write for _ in range(n).",
    "slice indices": "A slice takes indices. To select rows by value, write x[x <= value].",
    "no attribute 'index'": "An array has no index(). np.argmin gives the index of the minimum.",
    "'NoneType'.*append": "append changes the list and returns None, so do not assign its result.",
    "IndexError": "An index is past the end. The numbers of rows and columns vary between inputs.",
    "NameError": "Check the spelling. Define a name before you use it, or run the cell that does.",
    "RecursionError": "A function can call itself only so many times. Use a for loop.",
    "ellipsis": "Part of your answer is still three dots.",
}


def explain_exception(function: Function, exercise: Exercise, error: Exception) -> str:
    """Format `error` with the last of the learner's lines that ran, and a tip if one applies."""
    frames = zip(walk_tb(error.__traceback__), extract_tb(error.__traceback__), strict=True)
    summaries = [item for (frame, _), item in frames if frame.f_globals is function.__globals__]
    if not summaries:  # the function did not accept the arguments
        return f"Keep the first line: def {function.__name__}({', '.join(exercise.parameters)}):"
    # NumPy's own advice, to use any() or all(), is wrong for every exercise.
    reason = str(error).removesuffix(" Use a.any() or a.all()")
    message = f"Your function raised {type(error).__name__}: {reason}"
    if summaries[-1].line:
        message += f"\nIt was running this line of {summaries[-1].name}: {summaries[-1].line}"
    tips = [tip for pattern, tip in TIPS.items() if re.search(pattern, message, re.DOTALL)]
    return "\n".join([message, *tips[:1]])


def find_global_dependency(function: Function, exercise: Exercise) -> str:
    """Report a function that reads the lesson's data, directly or through another function."""
    variables = [name for name, value in function.__globals__.items() if _is_data(name, value)]
    error = _run_without_globals(function, exercise.cases[0], variables)
    if not isinstance(error, NameError) or error.name not in variables:
        return ""
    *_, (frame, _) = walk_tb(error.__traceback__)
    reader = frame.f_code.co_qualname.split(".<locals>")[0]
    if reader != function.__qualname__.split(".<locals>")[0]:
        return (
            f"Your function calls `{reader}`, which always reads the lesson's own `{error.name}`, "
            f"whatever is passed to `{function.__name__}`. Do that calculation in "
            f"`{function.__name__}` itself, without calling `{reader}`."
        )
    return (
        f"`{error.name}` is a variable from earlier in the lesson. Compute what you need inside "
        f"your function, from its own arguments: {', '.join(signature(function).parameters)}."
    )


def _is_data(name: str, value: Any) -> bool:
    """Test whether a global is data rather than code. A fitted model is callable, but is data."""
    is_code = ismodule(value) or (callable(value) and not hasattr(value, "predict"))
    return not is_code and not name.startswith("__")


def reads_global(function: Function, case: Case, name: str) -> bool:
    """Test whether `function`, or a function that it calls, reads the global `name`."""
    error = _run_without_globals(function, case, [name])
    return isinstance(error, NameError) and error.name == name


def _run_without_globals(function: Function, case: Case, names: list[str]) -> Exception | None:
    """Run a clone of `function` that lacks the globals `names`, and return what it raises."""
    clone = snapshot_function(function)
    for name in names:
        clone.__globals__.pop(name, None)
    return _catch_exception(clone, case)


def _catch_exception(function: Function, case: Case) -> Exception | None:
    """Return the exception that `function` raises on `case`, if any."""
    try:
        run_cases(function, [case])
    except Exception as error:
        return error
    return None


def find_forbidden_call(function: Function, exercise: Exercise) -> str:
    """Report a working function that stops working without one of `exercise.forbidden`."""
    for helper in exercise.forbidden:
        clone = snapshot_function(function)
        for name, value in list(clone.__globals__.items()):
            if value is helper:
                del clone.__globals__[name]
            elif ismodule(value) and vars(value).get(helper.__name__) is helper:
                clone.__globals__[name] = SimpleNamespace(**vars(value) | {helper.__name__: None})
        if _catch_exception(clone, exercise.cases[0]):
            return f"ck.{helper.__name__} does this exercise for you. Write it without that call."
    return ""


def find_modified_argument(function: Function, exercise: Exercise) -> str:
    """Report a change to the caller's data. Updating an argument and returning it is allowed."""
    case = exercise.cases[-1]
    arguments = deepcopy(case)
    result = function(*arguments)
    returned = [result, *result] if isinstance(result, tuple | list) else [result]
    for name, before, after in zip(signature(function).parameters, case, arguments, strict=False):
        if not np.array_equal(before, after) and all(after is not value for value in returned):
            return (
                f"The result is right, but your function modifies `{name}` in place, which would "
                f"change the lesson's data. Start with {name} = {name}.copy()."
            )
    return ""


def find_ignored_parameter(function: Function, exercise: Exercise, actual: Results) -> str:
    """Report a scalar parameter, such as `degree`, that never changes the result."""
    for index, name in enumerate(list(signature(function).parameters)[: len(exercise.parameters)]):
        if np.isscalar(exercise.cases[0][index]):
            changed = [(*c[:index], 2 * c[index] + 1, *c[index + 1 :]) for c in exercise.cases]
            try:
                if compare_values(run_cases(function, changed), actual):
                    return f"The result stays the same whatever `{name}` is. Use it."
            except Exception:
                continue  # the new value raised, so the parameter is used
    return ""
