"""Building the source of a learner's answer."""

import inspect

from coursekit.exercises.registry import EXERCISES
from tests.support import solutions

SOLUTIONS = {
    name: inspect.getsource(function)
    for name, function in inspect.getmembers(solutions, inspect.isfunction)
}
CORRECT_VERDICT = "Correct, on all 30 inputs.\n"


def build_answer(name, body):
    """Return the exercise's `def` line followed by `body`."""
    return f"def {name}({', '.join(EXERCISES[name].parameters)}):\n    {body}\n"


def add_earlier_solutions(source):
    """Put the functions that lesson 03's later answers call before `source`."""
    return SOLUTIONS["gradient"] + SOLUTIONS["one_step"] + source
