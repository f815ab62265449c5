"""Gradient descent."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from tests.support.lessons import run_lesson

X = ck.polynomial_features(range(1, 11), 2)
Y = X @ [2, 0.5] + 5


def test_gradient_descent_and_descent_steps_match_the_loop_in_lesson_03():
    start = np.array([1.0, -1.0])
    w, b = ck.gradient_descent(X, Y, start, 2, 1e-4, 50)
    steps = ck.descent_steps(X, Y, start, 2, 1e-4, 50)
    assert np.append(w, b) == approx(
        np.append(*run_lesson("03")["descend"](X, Y, start, 2, 1e-4, 50))
    )
    assert (steps.w[-1] == w).all() and steps.b[-1] == b and len(steps.cost) == 51
    assert steps.cost[-1] == approx(ck.mse(Y, X @ w + b) / 2)
    assert start.tolist() == [1, -1]


def test_gradient_descent_returns_floats_for_scalar_weights():
    assert [type(v) for v in ck.gradient_descent([1, 2], [1, 2], 0, 0, 0.1, 5)] == [float, float]


@pytest.mark.parametrize("iterations", [1, 1000])
def test_gradient_descent_rejects_a_diverging_rate_and_names_the_limit(iterations):
    with pytest.raises(ValueError, match=r"largest stable rate .* 0\.000778\d.*scale"):
        ck.gradient_descent(X, Y, [0, 0], 0, 0.01, iterations)


def test_largest_stable_rate_separates_convergence_from_divergence():
    limit = ck.largest_stable_rate(X)
    under, over = (ck.descent_steps(X, Y, [0, 0], 0, k * limit, 900).cost for k in (0.999, 1.001))
    assert under[-1] < under[0] < over[-1]


def test_descent_steps_stops_at_overflow_and_can_be_plotted():
    cost = ck.descent_steps(X, Y, [0, 0], 0, 0.01, 1000).cost
    assert 50 < len(cost) < 1000 and np.isfinite(cost).all()
    picture = ck.plots.lines(range(len(cost)), {"cost": cost}, labels=("step", "cost"), log="y")
    [line] = [line for line in picture.figure.axes[0].lines if line.get_label() == "cost"]
    assert line.get_ydata()[5] == cost[5]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, Y, 0, 0, 1e-4, 1), "one weight per column"),
        ((X, Y, [0, 0], [0, 0], 1e-4, 1), "b must be a single"),
        ((X, Y, [0, 0], 0, -1, 1), "above 0"),
        ((X, Y, [0, 0], 0, 1e-4, 10**9), "iterations must be"),
        ((X * 1e200, Y, [0, 0], 0, 1e-4, 1), "too large"),
        ((X, Y, [1e307, 1e307], 0, 1e-4, 2), "too large"),
    ],
)
def test_gradient_descent_rejects_invalid_arguments(arguments, message):
    with pytest.raises(ValueError, match=message):
        ck.gradient_descent(*arguments)
