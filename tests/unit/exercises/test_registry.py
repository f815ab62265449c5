"""The exercises' inputs and reference results."""

import inspect
from itertools import combinations

import numpy as np
import pytest

from coursekit.exercises.registry import CORRECT, EXERCISES
from coursekit.exercises.results import compare_values
from tests.support import solutions


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_keeps_published_parameters(name):
    published = inspect.signature(getattr(solutions, name)).parameters
    assert EXERCISES[name].parameters == list(published)


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise_cases_distinguish_every_pair_of_answers(name):
    for (advice, results), (other_advice, others) in combinations(
        EXERCISES[name].answers.items(), 2
    ):
        assert not compare_values(results, others), (advice, other_advice)


def test_selection_cases_have_monotonic_training_errors_and_no_ties():
    for train, held_out in EXERCISES["pick_degree"].cases:
        assert (np.diff(train) < 0).all() and len(set(held_out)) == len(held_out)
    for alphas, train, _ in EXERCISES["pick_alpha"].cases:
        assert (np.diff(alphas) > 0).all() and (np.diff(train) > 0).all()
    for _, scores in EXERCISES["pick_from_scores"].cases:
        assert np.diff(np.sort(scores.mean(axis=1)))[-1] > 1e-6


def test_descend_reference_matches_closed_form_and_converges():
    """Each step multiplies the distance from the least-squares solution by I − rate·H."""
    exercise = EXERCISES["descend"]
    for case, expected in zip(exercise.cases, exercise.answers[CORRECT], strict=True):
        X, y, w, b, learning_rate, iterations = case
        A = np.column_stack([X, np.ones(len(X))])
        optimum = np.linalg.lstsq(A, y, rcond=None)[0]
        step = np.eye(A.shape[1]) - learning_rate * A.T @ A / len(A)
        distance = np.linalg.matrix_power(step, iterations) @ (np.append(w, b) - optimum)
        assert np.append(*expected) == pytest.approx(optimum + distance, abs=1e-9)
        assert np.linalg.norm(step, 2) < 1
