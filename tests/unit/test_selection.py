"""`degree_sweep`, against refitting in rational arithmetic."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import coursekit as ck
from coursekit.selection import compare_degrees
from tests.support import exact
from tests.support.problems import OUTLIER_X, OUTLIER_Y, draw_problem


@given(draw_problem(max_rows=80, max_degree=30))
def test_degree_sweep_train_mse_matches_single_fits_and_never_rises(problem):
    x, y, max_degree = problem
    actual = ck.degree_sweep(x, y, max_degree).train_mse
    assert (np.diff(actual) <= 0).all()
    models = [ck.fit_polynomial(x, y, degree) for degree in range(max_degree + 1)]
    assert actual == approx([ck.mse(y, model.predict(x)) for model in models], abs=1e-10)


@given(draw_problem(max_rows=12, max_degree=5), st.sampled_from([None, 2, 3, 4]), st.integers(0, 9))
def test_degree_sweep_cross_validation_matches_refitting(problem, fold_count, seed):
    x, y, max_degree = problem
    folds = np.array_split(np.random.default_rng(seed).permutation(len(x)), fold_count or len(x))
    sweep = ck.degree_sweep(x, y, max_degree, folds=fold_count, seed=seed)
    for degree in {max_degree // 2, max_degree}:
        scores = exact.compute_fold_mse(x, y, degree, folds)
        assert sweep.validation_mse[degree] == approx(scores.mean(), rel=1e-7)
        if scores.mean() < np.inf:
            expected = scores.std(ddof=1) / len(scores) ** 0.5
            assert sweep.standard_error[degree] == approx(expected, abs=1e-7 * scores.mean())


@pytest.mark.parametrize("fold_count", [None, 4])
def test_degree_sweep_compares_degrees_by_paired_differences(fold_count):
    x = np.arange(24.0)
    y = np.round(0.06 * x + np.random.default_rng(0).normal(size=24), 2)
    folds = np.array_split(np.random.default_rng(0).permutation(24), fold_count or 24)
    sweep = ck.degree_sweep(x, y, 1, folds=fold_count)
    differences = exact.compute_fold_mse(x, y, 0, folds) - exact.compute_fold_mse(x, y, 1, folds)
    assert sweep.gap_error == approx([differences.std(ddof=1) / len(differences) ** 0.5, 0])
    assert differences.mean() < sweep.standard_error[1]  # the unpaired rule would choose degree 0
    assert sweep.simplest_good_degree == 1
    assert sweep.model(1).predict(x) == approx(exact.predict(x, y, 1, x))


def test_compare_degrees_leaves_scores_unchanged():
    scores = np.array([[4.0, 6.0], [1.0, 2.0]])
    assert compare_degrees(scores, round_off=0).best_degree == 1
    assert scores.tolist() == [[4, 6], [1, 2]]


@pytest.mark.parametrize("x", [np.arange(2000, 2021), 1.7e9 + 3600 * np.arange(10), OUTLIER_X])
@pytest.mark.parametrize("fold_count", [None, 5])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_degree_sweep_chooses_degree_2_for_a_noise_free_quadratic(x, fold_count, offset):
    y = offset + ((x - x[4]) / (x[1] - x[0])) ** 2 / 3
    sweep = ck.degree_sweep(x, y, 6, folds=fold_count)
    assert (sweep.best_degree, sweep.simplest_good_degree) == (2, 2)
    assert ck.mse(y, ck.fit_polynomial(x, y, 2).predict(x)) < 1e-12


def test_degree_sweep_train_mse_converges_on_a_smooth_curve():
    x = np.arange(2, 101, 2)
    train_mse = ck.degree_sweep(x, 10 + 3 * np.sin(x / 15), 10).train_mse
    assert f"{train_mse[3]:.3f} {train_mse[4]:.3f} {train_mse[10]:.0e}" == "0.091 0.060 3e-10"


def test_degree_sweep_scores_a_point_of_leverage_near_one_exactly():
    sweep = ck.degree_sweep(OUTLIER_X, OUTLIER_Y, 12)
    [score] = exact.compute_fold_mse(OUTLIER_X, OUTLIER_Y, 12, [[59]])
    assert sweep.validation_mse[12] == approx(score / 60)
    assert sweep.best_degree == 0


def test_degree_sweep_leave_one_out_matches_qr_across_blocks():
    x, y, _, _ = ck.noisy_quadratic(n_train=5000)
    q = np.linalg.qr(np.vander(x, 4))[0]
    expected = np.mean(((y - q @ (q.T @ y)) / (1 - (q**2).sum(axis=1))) ** 2)
    assert ck.degree_sweep(x, y, 3).validation_mse[3] == approx(expected, rel=1e-10)


@pytest.mark.parametrize("fold_count", [None, 2, 5])
def test_degree_sweep_never_chooses_a_degree_that_it_cannot_validate(fold_count):
    sweep = ck.degree_sweep([1, 1, 2, 2, 3], [1, 1, 4, 4, 9], 2, folds=fold_count)
    assert sweep.validation_mse[2] == np.inf and sweep.best_degree < 2
    assert "unknown" in repr(sweep).splitlines()[-1]


def test_degree_sweep_shuffles_sorted_rows_by_the_seed():
    x, y, _, _ = ck.noisy_quadratic(n_train=100)
    first, same_seed, other_seed = (
        ck.degree_sweep(x, y, 6, folds=5, seed=seed).validation_mse for seed in (0, 0, 1)
    )
    assert first[6] < 1.3 and (first == same_seed).all() and (first != other_seed).all()


@pytest.mark.parametrize("fold_count", [None, 5, 200])
def test_degree_sweep_memory_is_proportional_to_rows_times_degree(fold_count):
    x, y, _, _ = ck.noisy_quadratic(n_train=50_000)
    tracemalloc.start()
    ck.degree_sweep(x, y, 15, folds=fold_count)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 4 * 16 * x.nbytes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "folds must be from 2 to 5"),
        ({"folds": 6}, "folds must be from 2 to 5"),
        ({"folds": 2, "validation": ([1], [1])}, "not both"),
        ({"validation": range(5)}, "must be a pair"),
    ],
)
def test_degree_sweep_rejects_invalid_options(options, message):
    with pytest.raises(ValueError, match=message):
        ck.degree_sweep(range(5), range(5), 1, **options)
