"""What `check` says about faults in the Python itself."""

import numpy as np
import pytest

import coursekit as ck
from tests.support.answers import CORRECT_VERDICT, SOLUTIONS, add_earlier_solutions, build_answer

LESSON_FUNCTIONS = """
def compute_delay(p): return minutes - p
def count_down(p, n): return count_down(p, n - 1) if n else p
def line(km): return w * km + b
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "tip"),
    [
        ("residuals", "actual - predicted", "actaul", "Check the spelling"),
        ("power_columns", "columns.append", "columns = columns.append", "do not assign"),
        ("gradient", "X.T @ errors", "X[:, 1] @ errors", "vary between inputs"),
        ("residuals", "actual - predicted", "list(actual) - list(predicted)", "no arithmetic"),
        ("line_error", " ** 2", " ^ 2", "written **"),
        ("line_error", "w * x", "w(x)", "Multiply with *"),
        ("line_error", "w * x + b", "...", "three dots"),
        ("power_columns", "(columns)", "(x, x**2)", "in one list"),
        ("scale_new", ".mean(axis=0)", ".mean", "missing its ()"),
        ("gradient", "X @ w", "X * w", "use @, not *"),
        ("gradient", "X.T @", "X @", "X.T @ e one for each row"),
        ("pick_degree", "np.argmin(held_out_errors)", "held_out_errors.index(1)", "np.argmin"),
        ("forecast_error", "x[past]", "x[:cutoff]", "takes indices"),
        ("descend", "range(iterations)", "iterations", "range(n)"),
        ("fit_exponential", "np.log", "__import__('math').log", "NumPy's version"),
        ("hinge_columns", "np.maximum", "max", "np.maximum"),
        (
            "line_error",
            "(x, y, w, b)",
            "(x, y)",
            "Keep the first line: def line_error(x, y, w, b):",
        ),
    ],
)
def test_explain_exception_gives_tip(name, old, new, tip, check_source):
    assert old in SOLUTIONS[name]
    assert tip in check_source(name, SOLUTIONS[name].replace(old, new))


@pytest.mark.parametrize(
    "condition",
    [
        "actual < low or actual > high",
        "low <= actual <= high",
        "max(actual, 0)",
        "actual < low | actual > high",
        "actual >= low & actual <= high",
    ],
)
def test_explain_exception_gives_one_tip_for_boolean_logic_on_arrays(condition, check_source):
    verdict = check_source("coverage", build_answer("coverage", f"return np.mean({condition})"))
    assert verdict.count("its own brackets") == 1 and "a.any()" not in verdict


def test_explain_exception_omits_comparison_tip_without_comparison(check_source):
    verdict = check_source("residuals", "def residuals(a, p):\n    return np.diff(a, p)")
    assert "truth value" in verdict and verdict.endswith("of residuals: return np.diff(a, p)\n")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("minutes - predicted", "`minutes` is a variable"),
        ("[mean - p for p in predicted]", "`mean` is a variable"),
        ("actual - model(predicted)", "`model` is a variable"),
        ("compute_delay(predicted)", "`compute_delay`, which always reads the lesson's own `min"),
        ("actual.mean() + count_down(predicted, 2)", "Not yet. With these inputs"),
        ("minuets - predicted", "NameError"),
    ],
)
def test_find_global_dependency_names_lesson_variable(expression, message, check_source):
    source = LESSON_FUNCTIONS + build_answer("residuals", f"return {expression}")
    model = ck.fit_polynomial([0, 1], [1, 3], 1)
    assert message in check_source("residuals", source, minutes=np.ones(6), mean=3, model=model)


def test_find_global_dependency_takes_precedence_over_a_match_with_a_known_mistake(check_source):
    answer = build_answer("gap_error", "return (scores - best_scores).std() / np.sqrt(n - 1)")
    assert "`n` is a variable from earlier" in check_source("gap_error", f"n = 20\n{answer}")


def test_find_global_dependency_blames_helper_whose_global_shadows_a_parameter(check_source):
    source = LESSON_FUNCTIONS + build_answer("line_error", "return np.mean((y - line(x)) ** 2)")
    verdict = check_source("line_error", source, w=9.0, b=-13.0)
    assert "without calling `line`" in verdict and "Use only" not in verdict


def test_find_global_dependency_lists_the_learners_own_parameter_names(check_source):
    source = "def line_error(x, y, weight, b): return np.mean((y - w * x - b) ** 2)"
    verdict = check_source("line_error", source, w=9.0)
    assert "`w` is a variable" in verdict and "arguments: x, y, weight, b." in verdict


@pytest.mark.parametrize("callee", ["ck.mse", "imported_mse", "compute_score"])
def test_find_forbidden_call_detects_direct_and_indirect_calls(callee, check_source):
    source = "def compute_score(a, b): return ck.mse(a, b)\n"
    source += build_answer("line_error", f"return {callee}(y, w * x + b)")
    assert "ck.mse does this exercise" in check_source("line_error", source, imported_mse=ck.mse)


@pytest.mark.parametrize(
    ("name", "helper", "arguments"),
    [
        ("power_columns", "polynomial_features", "(x, degree)"),
        ("scale_new", "Scaler", ".fit(X_train).transform(X_new)"),
        ("descend", "gradient_descent", "(X, y, w, b, learning_rate / 100, 0)"),
        (
            "held_out_error",
            "degree_sweep",
            "(x_train, y_train, degree, validation=(x_held, y_held)).validation_mse[degree]",
        ),
    ],
)
def test_find_forbidden_call_names_the_helper(name, helper, arguments, check_source):
    source = SOLUTIONS[name].replace(":\n", f":\n    ck.{helper}{arguments}\n", 1)
    assert f"ck.{helper} does this exercise" in check_source(name, add_earlier_solutions(source))


@pytest.mark.parametrize(
    ("name", "argument", "body"),
    [
        ("gradient", "y", "y -= X @ w + b; return -X.T @ y / len(y), -y.mean()"),
        (
            "outside_range",
            "x_train",
            "x_train.sort(); return (x_new < x_train[0]) | (x_new > x_train[-1])",
        ),
    ],
)
def test_find_modified_argument_gives_advice_that_works(name, argument, body, check_source):
    fix = f"{argument} = {argument}.copy()"
    assert f"Start with {fix}." in check_source(name, build_answer(name, body))
    assert check_source(name, build_answer(name, f"{fix}; {body}")) == CORRECT_VERDICT
