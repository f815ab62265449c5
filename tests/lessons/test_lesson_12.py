"""What lesson 12 claims about NumPy and scikit-learn beyond the outputs that nbval holds."""

import contextlib
import io
import re
import sys
import tomllib

import matplotlib.pyplot as plt
import numpy as np
import pytest

import coursekit as ck
from tests.support.dependencies import import_optional
from tests.support.lessons import (
    ROOT,
    get_code_cells,
    get_function_name,
    get_solutions,
    get_tags,
    read_lesson,
)

TEXT = "\n".join(cell.source for cell in read_lesson("12").cells if cell.cell_type == "markdown")
TABLES = TEXT.partition("## From coursekit to the libraries")[2]
EQUIVALENT_PAIRS = [
    (course_expression, library_expression)
    for course_expression, others in re.findall(r"(?m)^\| `([^`]*)` \| ([^|]*) \|$", TABLES)
    for library_expression in re.findall(r"`(.*?)`", others)
]
# The course's data sets and its checker have no equivalent.
COURSE_ONLY_NAMES = {*dir(ck.datasets), "check", "mystery"}


def run_cells(cells):
    """Run `cells` with every exercise solved, and return their variables and their output."""
    namespace, output = {}, io.StringIO()
    with contextlib.redirect_stdout(output), pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", plt.close)
        for cell in cells:
            is_stub = "exercise" in get_tags(cell)
            source = get_solutions("12")[get_function_name(cell.source)] if is_stub else cell.source
            exec(source, namespace)
    return namespace, output.getvalue()


@pytest.fixture(scope="module")
def lesson():
    import_optional("sklearn")
    return run_cells(get_code_cells("12"))[0]


def test_untagged_cells_and_all_exercises_run_without_sklearn(monkeypatch):
    for name in {"sklearn", *(name for name in sys.modules if name.startswith("sklearn."))}:
        monkeypatch.setitem(sys.modules, name, None)
    cells = [cell for cell in get_code_cells("12") if "needs-sklearn" not in get_tags(cell)]
    namespace, output = run_cells(cells)
    assert "your predictions: [ 11.  21.  35.  53.  75. 101.]" in output
    assert [bool(ck.check(namespace[name])) for name in get_solutions("12")] == [True] * 4


def test_install_command_names_the_declared_extra():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [extra] = re.findall(r"uv run --extra (\S+) coursekit", TEXT)
    [requirement] = project["optional-dependencies"][extra]
    assert requirement.startswith("scikit-learn")


def test_tables_cover_the_public_api():
    names = set(re.findall(r"`(?:ck\.)?(\w+)", TABLES))
    presets = {name for name in ck.__all__ if name.endswith("_explorer")}  # "the other sliders"
    assert set(ck.__all__) - COURSE_ONLY_NAMES - presets <= names
    assert set(re.findall(r"ck\.(\w+)", TABLES)) <= set(ck.__all__)


@pytest.mark.slow
@pytest.mark.parametrize(("course_expression", "library_expression"), EQUIVALENT_PAIRS)
def test_table_pair_gives_same_numbers(course_expression, library_expression, lesson):
    x, y, x_test = lesson["waiting"][:30], lesson["delay"][:30], np.array([20.0, 35.0, 50.0])
    namespace = lesson | {"x": x, "y": y, "x_test": x_test, "degree": 3}
    namespace |= {"X": x[:, None], "X_test": x_test[:, None], "predicted": y[::-1]}
    namespace |= {"sigma": 1 + x / 10, "model": ck.fit_polynomial(x, y, 3)}
    expected = eval(course_expression, namespace)
    np.testing.assert_allclose(eval(library_expression, namespace), expected, rtol=1e-7)


@pytest.mark.slow
def test_lesson_reproduces_the_documented_numbers(lesson):
    x, y, x_test, y_test = ck.noisy_quadratic()
    for name, expected in {"x": x, "y": y, "x_test": x_test, "y_test": y_test}.items():
        np.testing.assert_allclose(lesson[name], expected, atol=1e-12)
    assert lesson["validation_errors"][:3] == pytest.approx([5.056, 0.814, 0.546], abs=5e-4)
    choice = lesson["pick_from_scores"](lesson["degrees"], lesson["validation_scores"])
    assert choice == pytest.approx((3, 0.5465), abs=5e-5)
    for alpha, expected in {0.1: 1.183, 1: 1.075, 10: 1.405}.items():
        ridge = lesson["ridge"].set_params(ridge__alpha=alpha).fit(lesson["X"], y)
        assert ck.mse(y_test, ridge.predict(lesson["X_test"])) == pytest.approx(expected, abs=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("regressor", "is_affected"), [("LinearRegression", False), ("Ridge", True)]
)
def test_leaked_scaler_changes_ridge_but_not_least_squares(regressor, is_affected, lesson):
    X, y = ck.polynomial_features(lesson["waiting"], 3), lesson["delay"]
    predictions = []
    for measured in X, X[:120]:
        scaled = lesson["StandardScaler"]().fit(measured).transform(X)
        predictions.append(lesson[regressor]().fit(scaled[:120], y[:120]).predict(scaled[120:]))
    assert np.allclose(*predictions) != is_affected


@pytest.mark.slow
def test_search_can_be_nested_in_cross_val_score(lesson):
    grid = {"polynomialfeatures__degree": [1, 2]}
    options = {"cv": lesson["shuffled_folds"], "scoring": lesson["NEGATED_MSE"]}
    search = lesson["GridSearchCV"](lesson["make_model"](1), grid, **options)
    scores = lesson["cross_val_score"](search, lesson["X"], lesson["y"], **options)
    assert -scores.mean() == pytest.approx(0.9682, abs=5e-5)  # every fold chooses degree 2
