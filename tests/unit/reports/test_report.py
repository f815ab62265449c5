"""The options, attributes and errors of `ck.report`, against statsmodels and NumPy."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import coursekit as ck
from tests.support.dependencies import import_optional
from tests.support.problems import X_DISTRIBUTIONS
from tests.support.report_data import GROWTH, NOISE, Y_WITH_TYPO, X, Y, get_text

RESPONSES = {
    "noise": lambda rng, x: rng.normal(size=len(x)),
    "constant": lambda rng, x: np.full(len(x), 0.1),
    "zero": lambda rng, x: np.zeros(len(x)),
    "exact line": lambda rng, x: 3 * x,
    "skewed": lambda rng, x: rng.lognormal(0, 4, len(x)),
    "rare ones": lambda rng, x: 1.0 * (rng.uniform(size=len(x)) < 0.1),
    "huge": lambda rng, x: 1e50 * rng.uniform(size=len(x)),
    "growth with a zero": lambda rng, x: np.exp(np.argsort(np.argsort(x)) / 3) * (x != x[0]),
}
# Each is an affine function of X, so it has the same fit.
X_SCALES = {
    "small": X,
    "years": X + 2000,
    "timestamps": 1.7e9 + 3600 * X,
    "dates": np.datetime64("2023-12-20") + X.astype("timedelta64[D]"),
    "durations": X.astype("timedelta64[m]"),
}
SIGMA = 0.2 + 0.05 * X


@pytest.mark.filterwarnings("ignore:This report is not trusted")
@given(
    st.sampled_from(list(X_DISTRIBUTIONS)),
    st.sampled_from(list(RESPONSES)),
    st.integers(3, 30),
    st.integers(0, 999),
    st.sampled_from([None, None, 1]),
)
def test_report_is_finite_and_consistent_for_any_three_rows(shape, response, count, seed, degree):
    rng = np.random.default_rng(seed)
    x = X_DISTRIBUTIONS[shape](rng, count).astype(float)
    x[:3] += np.arange(3) * (len(set(x)) < 3)
    result = ck.report(x, RESPONSES[response](rng, x), degree=degree if len(set(x)) > 2 else None)
    retained_x = np.delete(x, result.strays)
    predicted, (low, high) = result.predict(retained_x), result.interval(retained_x)
    assert (low <= predicted).all() and (predicted <= high).all()
    assert result.trusted == (not result.reasons)
    assert bool(result.strays) == ("outliers" in result.reasons)
    assert np.isfinite(result.typical_miss)
    assert not re.search(r"\b(nan|inf)\b", get_text(result))


@pytest.mark.slow
@pytest.mark.parametrize("scale", X_SCALES)
@pytest.mark.parametrize("sigma", [None, SIGMA], ids=["unweighted", "sigma"])
def test_report_with_degree_matches_statsmodels(scale, sigma):
    sm, x = import_optional("statsmodels.api"), X_SCALES[scale]
    weights, design = np.ones(24) if sigma is None else sigma**-2, np.vander(X, 3)
    fit = sm.WLS(Y, design, weights).fit()
    expected = fit.get_prediction(design, weights=weights)
    result = ck.report(x, Y, degree=2, sigma=sigma)
    assert result.predict(x) == approx(fit.fittedvalues)
    assert result.r_squared == approx(fit.rsquared)
    assert np.transpose(result.interval(x, 0.9)) == approx(expected.conf_int(True, 0.1))
    assert np.transpose(result.interval(x, curve=True)) == approx(expected.conf_int())


@pytest.mark.slow
@pytest.mark.parametrize("x", [X, X + 2000], ids=["small", "years"])
@pytest.mark.parametrize("intercept", [0, 5])
def test_report_with_intercept_matches_statsmodels(x, intercept):
    y = intercept + 2 * x + NOISE
    fit = import_optional("statsmodels.api").OLS(y - intercept, x).fit()
    result = ck.report(x, y, intercept=intercept)
    assert result.model.coefficients == approx([intercept, *fit.params])
    assert result.model.standard_errors == approx([0, *fit.bse])
    assert result.r_squared == approx(fit.rsquared)
    expected = fit.get_prediction(x).conf_int(obs=True) + intercept
    assert np.transpose(result.interval(x)) == approx(expected, rel=1e-4)


def test_report_with_log_y_matches_an_exponential_trendline():
    result = ck.report(X, GROWTH, degree=1, log_y=True)
    coefficients, covariance = np.polyfit(X, np.log(GROWTH), 1, cov=True)
    assert (result.log_x, result.log_y) == (False, True)
    assert result.model.coefficients == approx(coefficients[::-1])
    assert result.model.standard_errors == approx(np.sqrt(covariance.diagonal())[::-1])
    assert result.r_squared == approx(np.corrcoef(X, np.log(GROWTH))[0, 1] ** 2)
    assert result.predict(X) == approx(np.exp(np.polyval(coefficients, X)))


def test_report_with_log_y_converts_sigma_to_relative_errors():
    result = ck.report(X, GROWTH, degree=1, log_y=True, sigma=SIGMA * GROWTH)
    assert result.model.coefficients[::-1] == approx(np.polyfit(X, np.log(GROWTH), 1, w=1 / SIGMA))


def test_report_model_takes_log_x():
    result = ck.report(GROWTH, X, degree=1, log_x=True)
    assert result.model.predict(np.log(GROWTH)) == approx(result.predict(GROWTH))
    assert result.model.to_numpy()(np.log(GROWTH)) == approx(result.predict(GROWTH))


@pytest.mark.parametrize("options", [{"degree": 2}, {"log_y": False}, {"sigma": 0.1 * GROWTH}])
def test_report_takes_no_log_when_an_option_rules_it_out(options):
    assert ck.report(X, GROWTH).log_y
    assert not ck.report(X, GROWTH, **options).log_y


@pytest.mark.parametrize("scale", ["small", "years", "timestamps"])
def test_report_model_gives_the_peak(scale):
    x, (a, b, _) = X_SCALES[scale], np.polyfit(X, Y, 2)
    [peak] = ck.report(x, Y).model.to_numpy().deriv().roots()
    assert np.interp(peak, x, X) == approx(-b / (2 * a))


def test_report_rmse_is_leave_one_out_without_the_end_rows():
    errors = [
        Y[row] - np.polyval(np.polyfit(np.delete(X, row), np.delete(Y, row), 3), X[row])
        for row in range(1, 23)
    ]
    assert ck.report(X, Y, degree=3).typical_miss == approx(np.sqrt(np.mean(np.square(errors))))


def test_report_ignores_row_order():
    order = np.random.default_rng(0).permutation(24)
    shuffled = ck.report(X[order], Y_WITH_TYPO[order])
    assert repr(shuffled) == repr(ck.report(X, Y_WITH_TYPO))
    assert order[shuffled.strays] == [6]


@pytest.mark.filterwarnings("ignore:This report is not trusted")
@pytest.mark.parametrize("y", [Y_WITH_TYPO, GROWTH, X * (10 + NOISE) - 30])
@pytest.mark.parametrize(("x_factor", "y_factor"), [(2.54, 1e-9), (1e-6, 1609.344)])
def test_report_ignores_units(y, x_factor, y_factor):
    expected, actual = ck.report(X, y), ck.report(x_factor * X, y_factor * y)
    assert (actual.degree, actual.reasons) == (expected.degree, expected.reasons)
    assert np.array(actual.interval(x_factor * X)) / y_factor == approx(
        np.array(expected.interval(X))
    )


@pytest.mark.parametrize(
    ("x", "text"),
    [
        ([f"{hour}:30" for hour in range(24)], "5:30"),
        ([f"{value:g}%" for value in X], "6%"),
        (X_SCALES["dates"], "2023-12-26"),
    ],
)
def test_predict_parses_x_in_its_unit(x, text):
    assert ck.report(x, Y).predict(text) == approx(ck.report(X, Y).predict(6))


def test_methods_of_an_untrusted_report_warn_with_the_reason():
    result = ck.report(X, Y_WITH_TYPO)
    calls = {
        result.predict: 5,
        result.interval: 5,
        result.inverse_predict: 35,
        result.equation: "c",
    }
    for method, argument in calls.items():
        with pytest.warns(UserWarning, match=r"not trusted.*\[outliers\]") as record:
            method(argument)
        assert record[0].filename == __file__


def test_predict_warns_outside_the_range_and_refuses_x_without_a_log():
    result = ck.report(2**X, X)
    with pytest.warns(UserWarning, match="outside that range"):
        assert result.predict(1) == approx(0, abs=1e-9)
    with pytest.raises(ValueError, match="log of x"):
        result.predict(-1, extrapolate=True)


@pytest.mark.parametrize(
    ("x", "y", "options", "message"),
    [
        ([1, 2], [1, 2], {}, "at least 3 rows"),
        ([0.3, 0.1 + 0.2, 0.3], [1, 2, 3], {}, "same in every row"),
        ([1, 2, 3], [1, 2, 4], {"degree": 2}, "none is left to validate"),
        ([1, 1, 2], [1, 2, 4], {"degree": 1}, "none is left to validate"),
        ([1, 1, 2, 2], [1, 2, 3, 4], {"degree": 2}, "allow degree 1"),
        (X, Y, {"degree": "2"}, "degree must be"),
        (X, Y, {"labels": "ab"}, "labels must be a pair"),
        (X, Y, {"sigma": [1, 2]}, "sigma has 2 rows"),
        (X, Y, {"sigma": X - 1}, r"sigma\[0\] is 0"),
        (X, Y, {"log_y": "yes"}, "log_y must be True, False or None"),
        (X - 2, Y, {"log_x": True}, r"x\[0\] is -1"),
        (X_SCALES["dates"], Y, {"log_x": True}, "dates"),
        (X, Y, {"log_x": True, "intercept": 1}, "intercept=1 cannot be combined with log_x"),
        (X, Y, {"log_y": True, "intercept": 0}, "intercept=0 cannot be combined with log_y"),
    ],
)
def test_report_rejects_invalid_input_with_the_cause(x, y, options, message):
    with pytest.raises(ValueError, match=message):
        ck.report(x, y, **options)


@pytest.mark.slow
def test_report_recipes_in_the_docs_run(tmp_path, monkeypatch):
    root, namespace = Path(__file__).parents[3], {}
    shutil.copy(root / "notebooks" / "bike_hires.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    for code in re.findall(
        r"```python\n(.*?)```", (root / "docs" / "report.md").read_text("utf-8"), re.S
    ):
        exec(code, namespace)
    assert namespace["peak"] == approx(26.5, abs=0.5)
    assert namespace["low"] < namespace["estimate"] == approx(5, abs=0.1)
    assert (tmp_path / "hires.png").stat().st_size > 0
