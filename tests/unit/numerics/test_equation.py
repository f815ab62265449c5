"""An equation reproduces the curve's predictions in Python, in C and in a spreadsheet."""

import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from pytest import approx

import coursekit as ck
from coursekit._numerics.equation import format_equation
from coursekit._numerics.newton_basis import fit_nested
from coursekit._predictor import Predictor
from coursekit._units import Unit
from tests.support.dependencies import require_dependency
from tests.support.problems import draw_problem
from tests.support.spreadsheet import evaluate_formulas

K = np.arange(30.0)
NOISE = np.random.default_rng(0).normal(0, 0.01, 30)
SINE = np.sin(K / 5)
GEOMETRIC = np.round(1.3**K, 2)
PROBLEMS = {  # x, y on the scale of the fit, degree, log_offset, other options of format_equation
    "leading minus": (K, -(K**2), 2, None, {}),
    "constant": (K, NOISE, 0, None, {}),
    "years": (K + 1990, SINE, 5, None, {}),
    "negative x": (-K - 1990, SINE, 4, None, {}),
    "nested": (K, NOISE, 25, None, {}),
    "log y": (K, NOISE - K / 3, 1, None, {"log_y": True}),
    "log y with offset": (K, NOISE + K / 3, 1, None, {"log_y": True, "y_offset": 0.5}),
    "log x": (GEOMETRIC, K + NOISE, 1, 0.0, {}),
    "log x with offset": (GEOMETRIC - 1, K + NOISE, 1, 0.3, {}),
    "clipped": (K, 6 * K - 30 + NOISE, 1, None, {"bounds": (0, 100)}),
}
COLUMNS = {  # as typed in a file or a cell
    "time": [f"{8 + k // 3}:{k % 3 * 20:02}" for k in range(30)],
    "time across midnight": [f"{(20 + k // 3) % 24}:{k % 3 * 20:02}" for k in range(30)],
    "duration": [f"{5 * k}:30:00" for k in range(30)],
    "percentage": [f"{3 * k}%" for k in range(30)],
    "years of dates": np.datetime64("2015-03-10") + 100 * np.arange(30),
    "days across a leap year": np.datetime64("2023-12-20") + np.arange(30),
    "seconds": np.datetime64("2024-03-01T10:00:05") + 5 * np.arange(30),
}


def build_equation(name, language):
    """Return x, the equation of a problem, and the y that it must give."""
    x, y, degree, log_offset, options = PROBLEMS[name]
    predictor = replace(Predictor.from_data(x, x), log_offset=log_offset)
    u = x if log_offset is None else np.log(x + log_offset)
    fit = fit_nested(u, y, degree).highest
    expected = np.exp(fit.evaluate(u)) if options.get("log_y") else fit.evaluate(u)
    bounds = options.get("bounds", (-np.inf, np.inf))
    expected = np.clip(expected - options.get("y_offset", 0), *bounds)
    return x, format_equation(fit, predictor, language, **options), expected


def run_python(equation, **variables):
    namespace = {"np": np, **variables}
    exec(equation, namespace)
    return namespace["y"]


def test_problems_cover_every_form_of_equation():
    text = " ".join(build_equation(name, "python")[1] for name in PROBLEMS)
    for form in "= -1*x**2", "(x - 2004)", "(x + 2004)", ")/", "np.exp(", "log(x)", "log(x + ":
        assert form in text


@pytest.mark.parametrize("name", PROBLEMS)
def test_format_equation_reproduces_the_curve_in_python(name):
    x, equation, expected = build_equation(name, "python")
    assert run_python(equation, x=x) == approx(expected, rel=1e-4, abs=1e-5)


def test_format_equation_reproduces_the_curve_in_c(tmp_path):
    require_dependency(shutil.which("cc"), "no C compiler")
    lines, expected = [], []
    for name in PROBLEMS:
        x, equation, y = build_equation(name, "c")
        lines += [f'x = {value}; {equation} printf("%.17g\\n", y);' for value in x[::7].tolist()]
        expected += list(y[::7])
    program = ["#include <math.h>", "#include <stdio.h>", "int main(void) { double x, y;", *lines]
    (tmp_path / "curve.c").write_text("\n".join([*program, "}"]), encoding="utf-8")
    subprocess.run(["cc", "-Werror", "curve.c", "-o", "curve", "-lm"], cwd=tmp_path, check=True)
    actual = subprocess.check_output([tmp_path / "curve"]).split()
    assert list(map(float, actual)) == approx(expected, rel=1e-4, abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("locale", "separator"), [("en-US", "."), ("de-DE", ",")])
def test_format_equation_reproduces_the_curve_in_libreoffice(locale, separator, tmp_path):
    rows, expected = [("1", f"=A2+1{separator}125")], [2.125]  # shows that the locale is in force
    for name in PROBLEMS:
        x, formula, y = build_equation(name, "excel")
        rows += [(str(value).replace(".", separator), formula) for value in x[::7]]
        expected += list(y[::7])
    for column in COLUMNS.values():
        cells = [str(value).replace("T", " ") for value in column]
        lines = [f"{cell},{y}" for cell, y in zip(cells, SINE, strict=True)]
        (tmp_path / "data.csv").write_text("\n".join(["x,y", *lines]), encoding="utf-8")
        x, y = ck.read_columns(tmp_path / "data.csv", "x", "y")
        model = ck.fit_polynomial(x, y, 3)
        rows += [(cell, model.equation("excel")) for cell in cells]
        expected += list(model.predict(x))
    results = evaluate_formulas(rows, locale, tmp_path)
    assert results[0] == f"2{separator}125"
    actual = [float(result.replace(separator, ".")) for result in results]
    assert actual == approx(expected, rel=1e-4, abs=1e-5)


@pytest.mark.parametrize("kind", ["number", "date", "time", "duration", "percentage"])
def test_format_equation_uses_no_locale_dependent_separator_in_a_spreadsheet(kind):
    fit = fit_nested(K + 1990, SINE, 3).highest
    formula = format_equation(fit, Predictor(Unit(kind), fit.x_range), "excel", bounds=(0, 1))
    assert formula.startswith("=") and not re.search(r"[.,;]", formula)


@given(draw_problem(max_degree=12))
def test_repr_reproduces_predict(problem):
    x, y, degree = problem
    model = ck.fit_polynomial(x, y, degree)
    assert np.abs(run_python(repr(model), x=x) - model.predict(x)).max() <= 1e-4 * np.ptp(y)


@pytest.mark.parametrize("x", [np.arange(1990, 2020), np.arange(0, 90_000, 3000)])
@pytest.mark.parametrize("degree", [3, 6, 15])
def test_equation_does_not_overflow_on_integers_or_mix_exponent_types(x, degree):
    model = ck.fit_polynomial(x, np.sin(K / 4), degree)
    assert run_python(model.equation(), x=x) == approx(model.predict(x), abs=1e-4)
    assert len(set(re.findall(r"\*\*\d+(\.0)?", model.equation()))) <= 1


def test_repr_omits_round_off_terms_and_digits():
    assert repr(ck.fit_polynomial(*ck.delivery_orders(), 4)) == "y = 5 + 2*x + 0.5*x**2"
    assert repr(ck.fit_polynomial([1, 2, 3], [0, 0, 0], 1)) == "y = 0"
    assert repr(ck.fit_polynomial([1, 2, 3], [1, 2, 2], 0)) == "y = 1.666667"
    assert repr(ck.fit_polynomial([1, 2, 3], [0.1, 0.1, 0.1], 2)) == "y = 0.1"


@pytest.mark.parametrize("noise", [0, 0.1])
def test_equation_is_accurate_where_y_is_small(noise):
    x = np.arange(1.0, 2001)
    model = ck.fit_polynomial(x, 5 + 2 * x**3 + np.random.default_rng(0).normal(0, noise, 2000), 3)
    assert run_python(model.equation(), x=x) == approx(model.predict(x), rel=1e-3)
    assert noise or repr(model) == "y = 5 + 2*x**3"


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2023-12-20", "y = 7 + 2*days  # days since 2023-12-20"),
        ("2024-12-31T12", "y = 7 + 2*hours  # hours since 2024-12-31 12:00"),
        ("2024-03-01T10:00", "y = 7 + 2*minutes  # minutes since 2024-03-01 10:00"),
        ("2024-03-01T10:00:30", "y = 7 + 2*seconds  # seconds since 2024-03-01 10:00:30"),
    ],
)
def test_equation_of_a_short_dated_record_is_in_elapsed_time(start, expected):
    assert repr(ck.fit_polynomial(np.datetime64(start) + np.arange(30), 7 + 2 * K, 1)) == expected


def test_equation_of_a_long_dated_record_is_in_decimal_years():
    model = ck.fit_polynomial(np.datetime64("2000") + np.arange(30), 7 + 2 * K, 1)
    assert repr(model) == "y = -3993 + 2*x  # x in decimal years"


def test_equation_rejects_an_unknown_language():
    with pytest.raises(ValueError, match='"python", "c" or "excel"'):
        ck.fit_polynomial(K, K, 1).equation("fortran")
