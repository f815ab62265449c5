"""Lesson 11's cases: every one shows the sign of its own cause, and hides the cause's name."""

from collections import Counter

import numpy as np
import pytest

from coursekit.exercises.mysteries import EXPLANATIONS, mystery

pytestmark = pytest.mark.slow
SEEDS = [*range(400), *range(20_260_000, 20_260_050), 10**18]


@pytest.fixture(scope="module")
def cases():
    return [mystery(seed) for seed in SEEDS]


def get_cause(case):
    return case.reveal().partition(":")[0]


def compute_residuals(x, y, degree):
    return y - np.polynomial.Polynomial.fit(x, y, degree)(x)


def compute_hinge_residuals(x, y, knot):
    columns = np.column_stack([np.ones(len(x)), x, np.maximum(x - knot, 0)])
    return y - columns @ np.linalg.lstsq(columns, y, rcond=None)[0]


def detect_causes(x, y):
    """Return the causes that the plots show. Each threshold is high enough to be visible."""
    residuals = compute_residuals(x, y, 2)
    magnitudes = np.sort(np.abs(residuals))
    left_std, _, right_std = (part.std() for part in np.split(residuals, 3))
    autocorrelation = np.corrcoef(residuals[:-1], residuals[1:])[0, 1]
    within_group_std = np.mean([residuals[x == value].std() for value in np.unique(x)])
    hinge_std = min(compute_hinge_residuals(x, y, knot).std() for knot in x[5:-5:2])

    if y.max() > 50 * y.min() and compute_residuals(x, np.log(y), 1).std() < 0.1:
        return {"needs logs"}
    if 0 < within_group_std < residuals.std() / 4:
        return {"replicates"}
    if autocorrelation > 0.6:
        return {"sharp bend" if hinge_std < residuals.std() / 2.5 else "autocorrelation"}
    detected = {
        "outlier": magnitudes[-1] > 3 * magnitudes[-2],
        "non-constant variance": right_std > 2.5 * left_std
        and magnitudes[-1] < 2.5 * magnitudes[-2],
        "nothing wrong": abs(autocorrelation) < 0.2
        and 0.6 < right_std / left_std < 1.6
        and magnitudes[-1] < 2.6 * residuals.std(),
    }
    return {name for name, is_detected in detected.items() if is_detected}


def test_mystery_shows_only_its_own_cause(cases):
    for seed, case in zip(SEEDS, cases, strict=True):
        assert detect_causes(case.x, case.y) == {get_cause(case)}, seed


def test_mystery_has_positive_y(cases):
    assert all(case.y.min() > 0 for case in cases)


def test_mystery_causes_are_balanced_and_independent_of_nearby_seeds(cases):
    causes = [get_cause(case) for case in cases]
    assert set(causes) == set(EXPLANATIONS) and min(Counter(causes).values()) > 40
    for step in range(1, 15):
        assert len(set(zip(causes, causes[step:], strict=False))) > 45


def test_mystery_repr_hides_the_cause(cases):
    assert len({repr(case) for case in cases}) == 1


def test_mystery_is_deterministic_and_unique_per_seed(cases):
    assert np.array_equal(mystery(np.int64(7)).y, cases[7].y)
    assert len({case.y.tobytes() for case in cases}) == len(cases)


@pytest.mark.parametrize("seed", [-1, 1.5, "Ada", None])
def test_mystery_rejects_invalid_seed(seed):
    with pytest.raises(ValueError, match="seed must be"):
        mystery(seed)
