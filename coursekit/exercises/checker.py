"""`check`: run a learner's function on an exercise's cases, and print a verdict."""

import io
import warnings
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from inspect import isfunction
from typing import Any

import numpy as np

from .._errors import InputError
from . import diagnostics, results
from .registry import CORRECT, EXERCISES, Function, run_cases

NOT_STARTED = "Not started yet."


@dataclass(frozen=True)
class Verdict:
    """The outcome of `check`. It is true if the answer is correct."""

    correct: bool

    def __bool__(self) -> bool:
        return self.correct

    def _ipython_display_(self) -> None:
        """Display nothing at the end of a cell, because `check` has printed the verdict."""


def check(function: Function) -> Verdict:
    """Test an exercise's function on many inputs, and print the verdict.

    A correct answer returns the expected values with the expected types, and modifies no
    argument other than one that it returns. For an incorrect one, the verdict names the
    mistake where it can, and shows the expected and the actual result.

    Parameters
    ----------
    function : function
        Your answer, under the name that the lesson gives it.

    Returns
    -------
    Verdict
        True only for a correct answer, so `assert ck.check(residuals)` marks it.

    Raises
    ------
    ValueError
        If `function` is not a function with the name of an exercise.

    Examples
    --------
    >>> import coursekit as ck
    >>> def residuals(actual, predicted):
    ...     return actual - predicted
    >>> bool(ck.check(residuals))
    Correct, on all 30 inputs.
    True
    """
    if not isfunction(function) or function.__name__ not in EXERCISES:
        raise InputError(
            f"function is {getattr(function, '__name__', function)!r}, which is not an exercise. "
            "Pass it under its original name and with no brackets, as in ck.check(residuals)."
        )
    cases = EXERCISES[function.__name__].cases
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        with suppress(Exception):  # show the function's own output once, not for every case
            run_cases(function, cases[:1])
        with redirect_stdout(io.StringIO()):
            fault = _diagnose_answer(function)
            if fault and not fault.startswith(NOT_STARTED):
                fault = f"Not yet. {_find_failing_dependency(function) or fault}"
    print(fault or f"Correct, on all {len(cases)} inputs.")
    return Verdict(not fault)


def _diagnose_answer(function: Function) -> str:
    """Describe what is wrong with `function`, or return "" if it is correct."""
    exercise = EXERCISES[function.__name__]
    try:
        actual = run_cases(function, exercise.cases)
        is_correct = results.are_correct(actual, exercise.answers[CORRECT])
        run_cases(function, exercise.stress_cases if is_correct else ())
    except Exception as error:
        global_dependency = diagnostics.find_global_dependency(function, exercise)
        return global_dependency or diagnostics.explain_exception(function, exercise, error)
    if is_correct:
        forbidden_call = diagnostics.find_forbidden_call(function, exercise)
        return forbidden_call or diagnostics.find_modified_argument(function, exercise)
    if all(result is ... for result in actual):
        return f"{NOT_STARTED} Put your answer in place of the three dots in `{function.__name__}`."
    if all(result is None for result in actual):
        return "Your function returns None. It needs a return, not a print."
    advice = (
        diagnostics.find_global_dependency(function, exercise)
        or results.find_known_mistake(actual, exercise.answers)
        or results.find_constant_result(actual)
        or diagnostics.find_ignored_parameter(function, exercise, actual)
    )
    return f"{advice}\n{results.format_failing_case(actual, exercise)}".lstrip()


def _find_failing_dependency(function: Function) -> str:
    """Name an earlier exercise that `function` calls and that is itself incorrect."""
    case = EXERCISES[function.__name__].cases[0]
    for name in EXERCISES:
        other: Any = function.__globals__.get(name)
        is_answer = isfunction(other) and other.__name__ == name != function.__name__
        if is_answer and diagnostics.reads_global(function, case, name) and _diagnose_answer(other):
            return (
                f"This calls your `{name}`, which does not pass its own check. "
                "Finish that one first."
            )
    return ""
