"""How an exercise is declared.

An exercise is a function with the same name and parameters as the learner's. It returns a
dictionary: the expected result under `CORRECT`, and the result of each common mistake under the
advice for that mistake. A tuple is a pair of results. The first advice that matches is shown.
"""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

Function = Callable[..., Any]
Answers = dict[str, Any]
Case = tuple[Any, ...]
Results = tuple[Any, ...]  # one result for each case

CORRECT = "correct"
CASE_SIZES = [3, 4, 5, 6, 7, 8] * 5  # smallest first: a verdict prints the first failing case


@dataclass
class Exercise:
    """An exercise's inputs, and the results of its correct and incorrect answers."""

    list_answers: Callable[..., Answers]
    make_case: Callable[..., Case]
    forbidden: tuple[Function, ...]
    """The functions and classes of coursekit that would do the exercise for the learner."""
    stress_cases: tuple[Case, ...]
    """Arguments as large as the lesson's own, on which an answer must not raise."""

    @property
    def parameters(self) -> list[str]:
        return list(signature(self.list_answers).parameters)

    @cached_property
    def cases(self) -> list[Case]:
        """The arguments to test with: varied, and the same on every run."""
        rng = np.random.default_rng(0)
        return [self.make_case(rng, size) for size in CASE_SIZES]

    @cached_property
    @np.errstate(all="ignore")  # a mistake may take the root of a negative number
    def answers(self) -> dict[str, Results]:
        """The results of the correct answer and of each mistake."""
        by_case = [self.list_answers(*case) for case in self.cases]
        return {key: tuple(answers[key] for answers in by_case) for key in by_case[0]}


EXERCISES: dict[str, Exercise] = {}


def register_exercise(
    make_case: Callable[..., Case],
    *,
    forbidden: tuple[Function, ...] = (),
    stress_cases: tuple[Case, ...] = (),
) -> Function:
    """Return a decorator that adds an exercise to `EXERCISES` under its function's name."""

    def register(function: Function) -> Function:
        EXERCISES[function.__name__] = Exercise(function, make_case, forbidden, stress_cases)
        return function

    return register


def run_cases(function: Function, cases: list[Case] | tuple[Case, ...]) -> Results:
    """Call `function` on a copy of each case, since it may modify its arguments."""
    return tuple(function(*deepcopy(case)) for case in cases)
