"""The advice that `check` gives for each common mistake, made by editing a correct answer."""

import pytest

from coursekit.exercises.registry import EXERCISES
from tests.support.answers import SOLUTIONS, add_earlier_solutions, build_answer

# exercise: [(text of the solution, its replacement, part of the expected advice)]
MISTAKES = {
    "residuals": [
        ("actual - predicted", "predicted - actual", "sign is flipped"),
        ("actual - predicted", "np.abs(actual - predicted)", "Keep the signs"),
        ("actual - predicted", "actual[0] - predicted[0]", "inside a loop"),
        ("actual - predicted", "np.mean(actual - predicted)", "one residual for each"),
        ("actual - predicted", "np.ones(3)", "same for every input"),
        ("actual - predicted", "(actual - predicted) / 60", "same factor"),
        ("return actual - predicted", "print(actual - predicted)", "needs a return"),
    ],
    "line_error": [
        ("(y - predicted)", "(y - w * x + b)", "brackets"),
        ("w * x + b", "w * x", "missing the intercept"),
        ("(y - predicted) ** 2", "y - predicted**2", "squared only the prediction"),
        ("w * x + b", "9 * x + b", "whatever `w` is"),
        ("** 2)", "** 2).round(2)", "rounded"),
    ],
    "power_columns": [
        ("degree + 1", "degree", "highest power is missing"),
        ("range(1, ", "range(", "Start at power 1"),
        ("column_stack", "array", "Each power is a row"),
        ("    return", "        return", "inside the loop"),
        ("columns.append(x**power)", "columns = [x**power]", "last column only"),
    ],
    "scale_new": [
        ("X_train.", "X_new.", "refitted the scaler"),
        ("axis=0", "", "whole matrix"),
        ("std(axis=0", "std(ddof=1, axis=0", "ddof=1"),
        (".std", ".var", "not by the variance"),
    ],
    "cost": [
        ("(2 * len(y))", "len(y)", "half of it"),
        ("(2 * len(y))", "2 * len(y)", "Write / (2 * m)"),
        ("(2 * len(y))", "2", "not divided by the number"),
        ("np.sum", "np.mean", "number of rows twice"),
        ("len(y)", "len(w)", "number of weights"),
        ("errors**2", "X @ w + b - y**2", "squared only y"),
        ("X @ w + b - y", "y - X @ w + b", "brackets"),
        ("np.sum(errors**2)", "np.sum(errors) ** 2", "squared the sum"),
        ("np.sum(errors**2)", "errors**2", "did not add them up"),
    ],
    "gradient": [
        ("X @ w + b - y", "y - X @ w - b", "sign is flipped"),
        ("X.T @ errors / len(y)", "np.mean(X.T @ errors)", "merges the weights' derivatives"),
        ("/ len(y)", "/ (2 * len(y))", "first result. Divide by m, not by 2m"),
        ("np.mean(errors)", "np.sum(errors) / (2 * len(y))", "second result. Divide by m, not"),
        ("np.mean(errors)", "np.mean(errors).round(4)", "rounded"),
    ],
    "one_step": [
        (" - learning_rate", " + learning_rate", "cost rises"),
        ("learning_rate * ", "", "by the learning rate"),
        ("b - learning_rate * gradient_b", "b", "intercept has to"),
    ],
    "descend": [
        ("    return", "        return", "inside the loop"),
        ("range(iterations)", "range(1, iterations)", "one step too few"),
        ("range(iterations)", "range(iterations + 1)", "one step too many"),
        ("range(iterations)", "range(50)", "whatever `iterations` is"),
        ("w, b = one_step", "one_step", "Store each step's result"),
    ],
    "original_units": [
        ("raw_w, b - np.sum(raw_w * mean)", "w, b", "still in scaled units"),
        (" - np.sum(raw_w * mean)", "", "take in the means"),
        ("raw_w * mean", "w * mean", "with the new weights"),
        ("w / std", "w * std", "you multiplied"),
        ("return raw_w", "return w * std", "first result. Divide the weights by std"),
        ("raw_w, b - np.sum(raw_w * mean)", "w * std, b", "Divide the weights by std"),
    ],
    "held_out_error": [
        ("y_held, model.predict(x_held)", "y_train, model.predict(x_train)", "training error"),
        ("l(x_train, y_train", "l(x_held, y_held", "fitted to the held-out"),
        ("(x_held))", "(x_held)) ** 0.5", "RMSE"),
        ("y_train, degree)\n", "y_train, 2)\n", "whatever `degree` is"),
        ("model.predict(x_held)", "model", "is a model"),
    ],
    "pick_degree": [
        ("argmin(held_out_errors)", "argmin(train_errors)", "by training error"),
        ("argmin", "min", "That is the lowest error"),
        ("argmin", "argmax", "highest error"),
        ("min(held_out_errors", "min(train_errors + held_out_errors", "training error out"),
        ("argmin(held_out_errors)", "argmax(np.diff([*held_out_errors, 99]) > 0)", "fall again"),
    ],
    "cross_validate": [
        ("np.delete(x, held), np.delete(y, held)", "x, y", "saw the held-out"),
        ("    return", "        return", "first fold only"),
        ("np.mean(errors)", "sum(errors) / 4", "sum over the folds"),
        ("np.mean(errors)", "np.sqrt(errors).mean()", "RMSE"),
        ("in folds:", "in [np.delete(np.arange(len(x)), fold) for fold in folds]:", "swapped"),
    ],
    "simplest_good": [
        ("return degree", "return best", "simpler one"),
        ("<= threshold", "<= errors[best] + standard_errors[degree]", "one threshold"),
        ("<= threshold", "< threshold", "exactly on the threshold"),
        ("standard_errors[best]", "standard_errors.mean()", "not the mean one"),
    ],
    "gap_error": [(" - 1", "", "not of n"), ("np.sqrt", "", "not by n − 1 itself")],
    "variance_of": [("axis=0", "", "whole matrix"), (" ** 2", "", "Square the differences")],
    "bias_squared_of": [
        ("(average_fit -", "(predictions -", "plus variance"),
        (" ** 2", "", "Square the biases"),
    ],
    "outside_range": [("|", "&", "both below and above"), ("x_new >", "x_new >=", "upper edge")],
    "forecast_error": [
        ("x[past], y[past]", "x, y", "saw the future"),
        ("x <= cutoff", "x < cutoff", "row at the cutoff"),
    ],
    "ridge_objective": [
        ("np.sum(residuals", "np.mean(residuals", "not their mean"),
        ("np.sum(w**2)", "(np.sum(w**2) + b**2)", "not penalised"),
        ("(X @ w + b)", "X @ w + b", "brackets"),
    ],
    "pick_alpha": [
        ("argmin(validation_errors)", "argmin(train_errors)", "by training error"),
        ("alphas[np.argmin(validation_errors)]", "np.argmin(validation_errors)", "an index"),
    ],
    "honest_report": [
        ("max_degree).", "max_degree, folds=5).", "k-fold"),
        ("simplest_good_degree", "best_degree", "simplest good"),
        ("max_degree).", "max_degree, validation=(x_test, y_test)).", "test data chose"),
        ("y_test, model.predict(x_test", "y_train, model.predict(x_train", "training error"),
        ("y_train, max_degree).", "y_train, 8).", "whatever `max_degree` is"),
        ("degree = ck", "degree = 2  # ck", "first result. The result is the same"),
        ("=True))", "=True)) ** 0.5", "RMSE"),
    ],
    "typical_miss": [
        ("np.sqrt", "", "its square root"),
        ("np.mean", "np.sum", "not divided by the number"),
    ],
    "middle_band": [
        (" / 2", "", "two tails"),
        ("(1 - level) / 2", "0.025", "whatever `level` is"),
    ],
    "coverage": [("<=", "<", "on an edge"), ("np.mean", "np.sum", "the count")],
    "r_squared": [
        ("1 - ", "", "unexplained"),
        ("1 - np.mean", "1 - np.sum", "not divided by the number"),
    ],
    "fit_exponential": [("np.exp(b)", "b", "Undo the log")],
    "hinge_columns": [("[x] + ", "", "first column")],
    "evaluate_polynomial": [("[::-1]", "", "order is backwards")],
    "map_to_window": [
        ("(high - low) / 2", "high - low", "half the width"),
        ("(x - centre) / half_width", "(x - low) / (high - low)", "from 0 to 1"),
    ],
    "pick_from_scores": [
        ("-scores", "scores", "negated errors"),
        ("argmin", "argmax", "negated errors"),
        ("errors[best]", "-errors[best]", "Negate it"),
        ("degrees[best]", "best", "an index"),
        ("axis=1", "axis=0", "axis=1"),
    ],
    "split_and_scale": [
        ("X_train.", "X.", "data leakage"),
        ("(X_test - mean) / std", "(X_test - X_test.mean(0)) / X_test.std(0)", "refitted"),
    ],
}
MSE_MISTAKES = [  # of the array e
    ("np.sum(e**2)", "not divided by the number"),
    ("np.mean(abs(e))", "absolute values"),
    ("np.mean(e)", "or they cancel"),
    ("np.mean(e * 2)", "A square is **2"),
    ("np.mean(e) ** 2", "squared the mean"),
    ("np.sqrt(np.mean(e**2))", "square root"),
    ("e**2", "one value for each row"),
]
GRADIENT_MISTAKES = [  # the gradient from the errors e and the row count m
    ("X.T @ e, e.sum()", "The 1/m is missing."),
    ("X.T @ e, e.mean()", "missing for the weights"),
    ("X.T @ e / m, e.sum()", "missing for the intercept"),
    ("X.T @ e / (2 * m), e.sum() / (2 * m)", "not by 2m"),
    ("X.T @ e / len(w), e.sum() / len(w)", "number of weights"),
    ("2 * X.T @ e / m, 2 * e.mean()", "twice too large"),
    ("X.T @ (e - b) / m, np.mean(e - b)", "missing the intercept"),
]
GRADIENT_TEMPLATES = {
    "gradient": "e, m = X @ w + b - y, len(y); return {}",
    "one_step": """e, m = X @ w + b - y, len(y); dw, db = {}
    return w - learning_rate * dw, b - learning_rate * db""",
    "descend": """for _ in range(iterations):
        e, m = X @ w + b - y, len(y); dw, db = {}
        w, b = w - learning_rate * dw, b - learning_rate * db
    return w, b""",
}


def get_advice(verdict):
    assert verdict.count("Not yet. ") == 1
    return verdict.partition("Not yet. ")[2].partition("With these inputs")[0]


def test_mistakes_cover_every_exercise():
    assert MISTAKES.keys() == EXERCISES.keys()


@pytest.mark.parametrize(
    ("name", "old", "new", "advice"),
    [(name, *mistake) for name, mistakes in MISTAKES.items() for mistake in mistakes],
)
def test_check_names_mistake(name, old, new, advice, check_source):
    assert old in SOLUTIONS[name]
    source = add_earlier_solutions(SOLUTIONS[name].replace(old, new))
    assert advice in get_advice(check_source(name, source))


@pytest.mark.parametrize(("expression", "advice"), MSE_MISTAKES)
@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("line_error", "e = y - (w * x + b); return {}"),
        ("cost", "e = X @ w + b - y; return {} / 2"),
        ("cost", "e = y - (X @ w + b); return {}"),
        (
            "held_out_error",
            "e = y_held - np.polyval(np.polyfit(x_train, y_train, degree), x_held); return {}",
        ),
    ],
)
def test_check_names_mse_mistake_in_each_exercise(name, template, expression, advice, check_source):
    assert advice in get_advice(check_source(name, build_answer(name, template.format(expression))))


@pytest.mark.parametrize(("expression", "advice"), GRADIENT_MISTAKES)
@pytest.mark.parametrize("name", GRADIENT_TEMPLATES)
def test_check_names_gradient_mistake_in_each_exercise(name, expression, advice, check_source):
    source = build_answer(name, GRADIENT_TEMPLATES[name].format(expression))
    assert advice in get_advice(check_source(name, source))
