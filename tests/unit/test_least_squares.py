"""`fit_polynomial` and `Polynomial`, against rational arithmetic, statsmodels and NumPy."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import coursekit as ck
from tests.support import exact
from tests.support.dependencies import import_optional
from tests.support.problems import OUTLIER_X, OUTLIER_Y, X_DISTRIBUTIONS, draw_problem

RNG = np.random.default_rng(0)
X, X_NEW = np.sort(RNG.uniform(-1, 1, 15)), np.linspace(-0.8, 0.6, 7)
Y = 3 + X - 2 * X**2 + RNG.normal(0, 0.3, 15)
SIGMA = RNG.uniform(0.1, 2, 15)
each_scale = pytest.mark.parametrize(("centre", "scale"), [(0, 1), (2010, 16), (1.7e9, 86400)])


def fit_statsmodels(columns, y, sigma):
    models = import_optional("statsmodels.regression.linear_model")
    return models.WLS(y, columns, 1.0 if sigma is None else sigma**-2).fit()


def test_mse_accepts_one_prediction_for_every_row():
    assert ck.mse(Y, np.mean(Y)) == approx(np.var(Y))


@given(draw_problem())
def test_predict_matches_exact_arithmetic(problem):
    x, y, degree = problem
    x_new = np.append(x, np.linspace(x.min(), x.max(), 5))
    expected = exact.predict(x, y, degree, x_new)
    assert ck.fit_polynomial(x, y, degree).predict(x_new) == approx(expected, rel=1e-8, abs=1e-10)


@given(draw_problem(max_rows=15, max_degree=5), st.sampled_from([None, 0, 2.5]), st.integers(0, 20))
def test_predict_with_sigma_and_intercept_matches_exact_arithmetic(problem, intercept, sigma_bits):
    x, y, degree = problem
    sigma = 2.0 ** np.random.default_rng(degree).integers(-sigma_bits, sigma_bits + 1, len(x))
    expected = exact.predict(x, y, degree, x, weights=sigma**-2, intercept=intercept)
    model = ck.fit_polynomial(x, y, degree, sigma=sigma, intercept=intercept)
    assert model.predict(x) == approx(expected, rel=1e-7, abs=1e-7)


@given(
    draw_problem(), st.integers(-(10**9), 10**9), st.sampled_from([2.0**-90, -1, 3, 1000, 2.0**90])
)
def test_predict_is_invariant_to_shifting_and_scaling_x(problem, shift, factor):
    x, y, degree = problem
    moved = (x + shift) * factor
    expected = ck.fit_polynomial(x, y, degree).predict(x)
    assert ck.fit_polynomial(moved, y, degree).predict(moved) == approx(expected, abs=1e-10)


def test_predict_is_accurate_with_a_distant_x():
    x, y = OUTLIER_X, OUTLIER_Y
    assert ck.fit_polynomial(x, y, 12).predict(x) == approx(exact.predict(x, y, 12, x), abs=1e-11)


@pytest.mark.parametrize("distribution", X_DISTRIBUTIONS)
def test_fit_polynomial_residuals_are_orthogonal_at_the_highest_degree(distribution):
    rng = np.random.default_rng(1)
    x, y = X_DISTRIBUTIONS[distribution](rng, 20_000).astype(float), rng.normal(size=20_000)
    degree = min(100, len(set(x)) - 1)
    residuals = y - ck.fit_polynomial(x, y, degree).predict(x)
    assert np.abs(ck.fit_polynomial(x, residuals, degree).predict(x)).max() < 1e-9


def test_fit_polynomial_merges_x_values_that_differ_by_round_off():
    with pytest.raises(ValueError, match="2 distinct value"):
        ck.fit_polynomial([0.1 + 0.2, 0.3, 0.5, 0.5], [1, 2, 3, 4], 2)


def test_fit_polynomial_counts_a_fixed_intercept_as_one_x_value():
    assert repr(ck.fit_polynomial([2, 2], [5, 7], 1, intercept=0)) == "y = 3*x"
    with pytest.raises(ValueError, match="counting the fixed intercept.*degree 1 at most"):
        ck.fit_polynomial([0, 2, 2], [0, 5, 7], 2, intercept=0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sigma": [1, 0, 1]}, r"sigma\[1\] is 0"),
        ({"sigma": [-1, -1, -2]}, r"sigma\[2\] is -2"),
        ({"sigma": [1, np.nan, 1]}, r"sigma\[1\] is 'nan'"),
        ({"sigma": [1, 1]}, "sigma has 2 rows but y has 3"),
        ({"intercept": False}, "Write intercept=0"),
        ({"intercept": [0, 1]}, "intercept must be a single number"),
        ({"intercept": 1e200}, "intercept has size"),
    ],
)
def test_fit_polynomial_rejects_invalid_options(options, message):
    with pytest.raises(ValueError, match=message):
        ck.fit_polynomial([1, 2, 3], [1, 2, 4], 1, **options)


def test_fit_polynomial_rejects_an_intercept_for_dates():
    with pytest.raises(ValueError, match="dates have no zero"):
        ck.fit_polynomial(["2024-01-01", "2024-02-01"], [1, 2], 1, intercept=0)


def test_polynomial_does_not_share_memory_with_its_inputs_or_outputs():
    x, y, sigma = X.copy(), Y.copy(), SIGMA.copy()
    model = ck.fit_polynomial(x, y, 2, sigma=sigma)
    expected = np.array(model.interval(X))
    x[:], y[:], sigma[:], model.coefficients[:] = 0, 0, 0, 0
    assert (model.interval(X) == expected).all()
    assert (pickle.loads(pickle.dumps(model)).interval(X) == expected).all()


def test_polynomial_is_callable():
    assert ck.fit_polynomial(*ck.delivery_orders(), 2)(6) == approx(35)


def test_coefficients_are_in_the_units_of_x():
    assert ck.fit_polynomial(range(5), [0, 1, 4, 9, 16], 2).coefficients == approx([0, 0, 1])


def test_predict_rejects_an_overflowing_prediction():
    x, y, _, _ = ck.noisy_quadratic()
    with pytest.raises(ValueError, match="At x = 1e[+]30 the curve is too large"):
        ck.fit_polynomial(x, y, 15).predict([0, 1e30], extrapolate=True)


def test_predict_warns_outside_the_training_range():
    model = ck.fit_polynomial([2000, 2010, 2020.5], [0, 10, 20.5], 1)
    for outside in 1999, [2005, 2021]:
        with pytest.warns(UserWarning, match="2000 to 2020.5"):
            model.predict(outside)
    assert model.predict([2000, 2020.5]) == approx([0, 20.5])
    assert model.predict(2030, extrapolate=True) == approx(30)


@each_scale
@pytest.mark.parametrize("degree", [0, 1, 2, 5])
@pytest.mark.parametrize("sigma", [None, SIGMA], ids=["unweighted", "weighted"])
def test_interval_and_r_squared_match_statsmodels(sigma, degree, centre, scale):
    reference = fit_statsmodels(np.vander(X, degree + 1, increasing=True), Y, sigma)
    weights = 1.0 if sigma is None else np.interp(X_NEW, X, sigma) ** -2
    columns = np.vander(X_NEW, degree + 1, increasing=True)
    prediction = reference.get_prediction(columns, weights=weights)
    model = ck.fit_polynomial(centre + scale * X, Y, degree, sigma=sigma)
    for level, curve in (0.95, False), (0.8, True):
        expected = prediction.conf_int(obs=not curve, alpha=1 - level).T
        assert np.array(model.interval(centre + scale * X_NEW, level, curve)) == approx(expected)
    assert model.r_squared == approx(reference.rsquared, abs=1e-10)
    if centre == 0:
        assert model.standard_errors == approx(reference.bse, rel=1e-9)


@each_scale
@pytest.mark.parametrize("sigma", [None, SIGMA], ids=["unweighted", "weighted"])
@pytest.mark.parametrize("intercept", [0, 3])
def test_fit_polynomial_with_intercept_matches_statsmodels(intercept, sigma, centre, scale):
    x = centre + scale * X
    columns = np.column_stack([x / scale, x / scale * X])  # spans x and x², well-conditioned
    reference = fit_statsmodels(columns, Y - intercept, sigma)
    model = ck.fit_polynomial(x, Y, 2, sigma=sigma, intercept=intercept)
    expected = intercept + reference.get_prediction().conf_int(obs=True).T
    assert np.array(model.interval(x)) == approx(expected)
    assert model.r_squared == approx(reference.rsquared)
    assert (model.coefficients[0], model.standard_errors[0]) == (intercept, 0)
    assert model.standard_errors[2] * scale**2 == approx(reference.bse[1])


def test_r_squared_is_one_for_a_constant_y():
    for constant in 0, 0.1, 1e9 / 3:
        assert ck.fit_polynomial(X, np.full(15, constant), 2).r_squared == 1


@pytest.mark.parametrize("x", [np.arange(2000.0, 2015), 1.7e9 + 3600 * np.arange(15)])
def test_standard_errors_match_exact_arithmetic_on_years_and_timestamps(x):
    # Each coefficient is linear in y, so fitting the unit vectors gives its weights.
    weights = np.array([exact.compute_coefficients(x, unit, 3) for unit in np.eye(15)], dtype=float)
    noise = np.sqrt(np.sum((Y - exact.predict(x, Y, 3, x)) ** 2) / (15 - 4))
    expected = noise * np.sqrt(np.sum(weights**2, axis=0))
    assert ck.fit_polynomial(x, Y, 3).standard_errors == approx(expected, rel=1e-9, abs=0)


def test_interval_returns_floats_for_a_scalar_and_warns_outside_the_range():
    model = ck.fit_polynomial(X, Y, 2)
    low, high = model.interval(0.2)
    assert type(low) is float and low < model(0.2) < high
    with pytest.warns(UserWarning, match="outside that range"):
        model.interval(5)


def test_interval_rejects_a_level_in_per_cent():
    with pytest.raises(ValueError, match="0.95 for 95%"):
        ck.fit_polynomial(X, Y, 2).interval(0, level=95)


def test_interval_and_standard_errors_need_residual_degrees_of_freedom():
    interpolant = ck.fit_polynomial([1, 2, 3], [1, 4, 8], 2)
    for call in lambda: interpolant.interval(2), lambda: interpolant.standard_errors:
        with pytest.raises(ValueError, match="no residuals are left"):
            call()


@each_scale
def test_to_numpy_gives_the_peak_slope_and_area_of_numpys_fit(centre, scale):
    x = centre + scale * X
    actual, expected = ck.fit_polynomial(x, Y, 2).to_numpy(), np.polynomial.Polynomial.fit(x, Y, 2)
    assert isinstance(actual, np.polynomial.Polynomial)
    assert actual.deriv().roots() - centre == approx(expected.deriv().roots() - centre)
    assert actual.deriv()(x) == approx(expected.deriv()(x))
    assert np.diff(actual.integ()(x)) == approx(np.diff(expected.integ()(x)))


@pytest.mark.parametrize("degree", [0, 1, 15, 60])
def test_to_numpy_reproduces_predict(degree):
    x, y, _, _ = ck.noisy_quadratic(n_train=400)
    model = ck.fit_polynomial(x, y, degree)
    assert model.to_numpy()(x) == approx(model.predict(x), abs=1e-6)


def test_to_numpy_rejects_a_curve_that_no_series_reproduces():
    with pytest.raises(ValueError, match="No NumPy series of degree 12"):
        ck.fit_polynomial(OUTLIER_X, OUTLIER_Y, 12).to_numpy()
