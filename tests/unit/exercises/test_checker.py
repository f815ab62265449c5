"""Which answers `check` accepts, and the form of its verdicts."""

import subprocess
import sys

import pytest
from IPython.core.formatters import DisplayFormatter

import coursekit as ck
from tests.support.answers import CORRECT_VERDICT, SOLUTIONS, add_earlier_solutions, build_answer
from tests.support.lessons import ROOT

FINITE_DIFFERENCES = """c = lambda w, b: ck.mse(y, X @ w + b) / 2; h = 1e-6; start = c(w, b)
    dw = [(c(w + step, b) - start) / h for step in h * np.eye(len(w))]
    return np.array(dw), (c(w, b + h) - start) / h"""
ALTERNATIVE_ANSWERS = [
    ("residuals", "return np.array([a - p for a, p in zip(actual, predicted)])"),
    ("residuals", "actual -= predicted; return actual"),
    ("line_error", "mse = np.mean((y - w * x - b) ** 2); return float(mse)"),
    ("line_error", "return np.mean((y - w * x - b) ** EXPONENT)"),
    ("line_error", "return np.mean(np.float32(y - w * x - b) ** 2)"),
    ("power_columns", "return np.array([[v**p for p in range(1, degree + 1)] for v in x])"),
    ("scale_new", "Scaler = X_train.std(0); return (X_new - X_train.mean(0)) / Scaler"),
    ("gradient", "e = X @ w + b - y; return [e @ X / len(e), sum(e) / len(e)]"),
    ("gradient", FINITE_DIFFERENCES),
    (
        "one_step",
        "dw, db = gradient(X, y, w, b); w -= learning_rate * dw; return w, b - learning_rate * db",
    ),
    ("pick_degree", "return list(held_out_errors).index(min(held_out_errors))"),
    (
        "held_out_error",
        "A = np.vander(x_train, degree + 1); w = np.linalg.solve(A.T @ A, A.T @ y_train)\n"
        "    return np.mean((np.polyval(w, x_held) - y_held) ** 2)",
    ),
    (
        "cross_validate",
        "fits = [np.polyfit(np.delete(x, f), np.delete(y, f), degree) for f in folds]\n"
        "    return sum(sum((np.polyval(w, x[f]) - y[f])**2) for w, f in zip(fits, folds))/len(x)",
    ),
    ("simplest_good", "return np.argmax(errors - min(errors) <= standard_errors[errors.argmin()])"),
    ("gap_error", "return np.std(best_scores - scores, ddof=1) / len(scores) ** 0.5"),
    ("outside_range", "return np.array([not min(x_train) <= v <= max(x_train) for v in x_new])"),
    (
        "honest_report",  # by the one-standard-error rule
        "s = ck.degree_sweep(x_train, y_train, max_degree); best = s.best_degree\n"
        "    d = np.argmax(s.validation_mse <= s.validation_mse[best] + s.standard_error[best])\n"
        "    return d, ck.mse(y_test, ck.fit_polynomial(x_train, y_train, d).predict(x_test))",
    ),
    ("middle_band", "t = (1 - level) / 2; return np.quantile(predictions, [t, 1 - t], axis=0)"),
    (
        "middle_band",
        "rows = np.sort(predictions, axis=0); k = round((len(rows) - 1) * (1 - level) / 2)\n"
        "    return rows[k], rows[-1 - k]",
    ),
    ("fit_exponential", "r, c = np.polyfit(x, np.log10(y), 1); return [10**c, r * np.log(10)]"),
    ("evaluate_polynomial", "return sum(c * x**k for k, c in enumerate(coefficients))"),
    ("pick_from_scores", "s = scores.mean(axis=1); return degrees[s.argmax()], abs(s.max())"),
]
WRONG_TYPES = [  # exercise, returned expression, part of the verdict, suggested conversion
    ("residuals", "list(actual - predicted)", "not a Python list", "np.array(...)"),
    ("residuals", "tuple(actual - predicted)", "not a Python tuple", "np.array(...)"),
    ("residuals", "(actual - predicted)[:, None]", "shape (3, 1)", "np.squeeze(...)"),
    ("line_error", "np.mean((y - w*x - b)**2, keepdims=True)", "be a float", "np.ravel(...)[0]"),
    ("pick_degree", "float(held_out_errors.argmin())", "an integer, not a float", "int(...)"),
    ("pick_degree", "np.argsort(held_out_errors)[:1]", "be an integer", "np.ravel(...)[0]"),
    (
        "outside_range",
        "1 * ((x_new < x_train.min()) | (x_new > x_train.max()))",
        "array of booleans",
        "np.array(..., dtype=bool)",
    ),
]


@pytest.mark.parametrize("name", SOLUTIONS)
def test_check_accepts_published_solution(name, check_source):
    assert check_source(name, add_earlier_solutions(SOLUTIONS[name])) == CORRECT_VERDICT


@pytest.mark.parametrize(("name", "body"), ALTERNATIVE_ANSWERS)
def test_check_accepts_alternative_answer(name, body, check_source):
    source = add_earlier_solutions(build_answer(name, body))
    assert check_source(name, source, EXPONENT=2) == CORRECT_VERDICT


@pytest.mark.slow
@pytest.mark.parametrize("name", ["one_step", "descend"])
@pytest.mark.parametrize(
    ("earlier", "body"), [pair for pair in ALTERNATIVE_ANSWERS if pair[0] == "gradient"]
)
def test_check_accepts_solution_built_on_accepted_answer(name, earlier, body, check_source):
    source = add_earlier_solutions(SOLUTIONS["descend"]) + build_answer(earlier, body)
    assert check_source(name, source) == CORRECT_VERDICT


@pytest.mark.parametrize(("name", "expression", "message", "conversion"), WRONG_TYPES)
def test_check_names_wrong_type_and_a_working_conversion(
    name, expression, message, conversion, check_source
):
    verdict = check_source(name, build_answer(name, f"return {expression}"))
    assert "values are right" in verdict and message in verdict and conversion in verdict
    converted = build_answer(name, f"return {conversion.replace('...', expression)}")
    assert check_source(name, converted) == CORRECT_VERDICT


@pytest.mark.parametrize("name", SOLUTIONS)
def test_check_rejects_list_in_place_of_array_or_number(name, check_source):
    source = f"""{add_earlier_solutions(SOLUTIONS[name])}
solution = {name}
def {name}(*arguments):
    result = solution(*arguments)
    to_list = lambda value: np.atleast_1d(value).tolist()
    return (to_list(result[0]), result[1]) if isinstance(result, tuple) else to_list(result)
"""
    assert "not a Python list" in check_source(name, source)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("residuals", "- predicted", "- predicted,", "Delete any comma"),
        (
            "pick_degree",
            "argmin(held_out_errors)",
            "where(held_out_errors == min(held_out_errors))",
            "After np.where",
        ),
        ("gradient", "np.mean(errors)", "(np.mean(errors),)", "second result must be a float"),
        ("gradient", ", np.mean(errors)", "", "Return two results"),
        ("fit_exponential", "np.exp(b), rate", "rate, np.exp(b)", "wrong order"),
        ("typical_miss", "return np", "return '%s' % np", "Actual result:\n  '"),
    ],
)
def test_check_names_wrong_structure(name, old, new, message, check_source):
    assert message in check_source(name, SOLUTIONS[name].replace(old, new))


def test_check_shows_inputs_and_expected_and_actual_results(check_source):
    verdict = check_source("residuals", build_answer("residuals", "return predicted - actual"))
    assert verdict.splitlines() == [
        "Not yet. The sign is flipped. A residual is actual minus predicted.",
        "With these inputs:",
        "  actual = [4.8 3.2 7.7]",
        "  predicted = [-3.8 -3.  -3.5]",
        "Expected result:",
        "  [ 8.6  6.2 11.2]",
        "Actual result:",
        "  [ -8.6  -6.2 -11.2]",
    ]


@pytest.mark.parametrize(
    "result", ["{}", "'text'", "(v for v in X)", "[X, [1, [2]]]", "np.nan, None", "1j", "np", "()"]
)
@pytest.mark.parametrize("name", ["cost", "gradient"])
def test_check_gives_verdict_for_non_numeric_result(name, result, check_source):
    assert "Actual result:" in check_source(name, build_answer(name, f"return {result}"))


def test_check_rejects_descend_that_fails_at_the_lessons_iteration_count(check_source):
    body = """if iterations == 0: return w, b
    return descend(X, y, *one_step(X, y, w, b, learning_rate), learning_rate, iterations - 1)"""
    source = add_earlier_solutions(build_answer("descend", body))
    assert "Use a for loop" in check_source("descend", source)


@pytest.mark.parametrize(
    "body",
    ["return ...", "e = X @ w + b - y; return list(X.T @ e / len(y)), e.mean()", "return w, b"],
)
def test_check_blames_earlier_exercise_only_if_called(body, check_source):
    earlier = SOLUTIONS["one_step"] + build_answer("gradient", body)
    assert "calls your `gradient`" in check_source("descend", earlier + SOLUTIONS["descend"])
    unrelated = check_source("descend", earlier + build_answer("descend", "return w, b"))
    assert "`gradient`" not in unrelated
    stub = check_source("descend", earlier + build_answer("descend", "return ..."))
    assert stub.startswith("Not started yet.")


def test_check_shows_print_output_once(check_source):
    source = build_answer("residuals", "print('here'); return actual - predicted")
    assert check_source("residuals", source) == "here\n" + CORRECT_VERDICT


def test_verdict_displays_nothing_in_a_notebook(capsys):
    def residuals(actual, predicted):
        return ...

    assert DisplayFormatter().format(ck.check(residuals)) == ({}, {})
    expected = "Not started yet. Put your answer in place of the three dots in `residuals`.\n"
    assert capsys.readouterr().out == expected


def test_check_imports_only_numpy():
    script = """import sys, numpy.random
before = set(sys.modules)
import coursekit as ck
def residuals(actual, predicted): return actual - predicted
assert ck.check(residuals)
print(*{name.split(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert set(output.splitlines()[-1].split()) <= {"coursekit", "numpy"}


@pytest.mark.parametrize(("value", "shown"), [(3.5, "3.5"), (build_answer, "'build_answer'")])
def test_check_raises_for_non_exercise(value, shown):
    with pytest.raises(ValueError, match=f"function is {shown}, .* no brackets"):
        ck.check(value)


def test_check_propagates_keyboard_interrupt(check_source):
    with pytest.raises(KeyboardInterrupt):
        check_source("residuals", build_answer("residuals", "raise KeyboardInterrupt"))
