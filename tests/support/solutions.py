"""A correct answer to each exercise, which the checker's tests edit to make mistakes.

These do not change when a lesson does. Learners keep their copies of a lesson, so an exercise
keeps its name and parameters, and goes on accepting the solution that was published with it.
"""

import numpy as np

import coursekit as ck


def residuals(actual, predicted):
    return actual - predicted


def line_error(x, y, w, b):
    predicted = w * x + b
    return np.mean((y - predicted) ** 2)


def power_columns(x, degree):
    columns = []
    for power in range(1, degree + 1):
        columns.append(x**power)
    return np.column_stack(columns)


def scale_new(X_train, X_new):
    return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0)


def cost(X, y, w, b):
    errors = X @ w + b - y
    return np.sum(errors**2) / (2 * len(y))


def gradient(X, y, w, b):
    errors = X @ w + b - y
    return X.T @ errors / len(y), np.mean(errors)


def one_step(X, y, w, b, learning_rate):
    gradient_w, gradient_b = gradient(X, y, w, b)
    return w - learning_rate * gradient_w, b - learning_rate * gradient_b


def descend(X, y, w, b, learning_rate, iterations):
    for _ in range(iterations):
        w, b = one_step(X, y, w, b, learning_rate)
    return w, b


def original_units(w, b, mean, std):
    raw_w = w / std
    return raw_w, b - np.sum(raw_w * mean)


def held_out_error(x_train, y_train, x_held, y_held, degree):
    model = ck.fit_polynomial(x_train, y_train, degree)
    return ck.mse(y_held, model.predict(x_held))


def pick_degree(train_errors, held_out_errors):
    return np.argmin(held_out_errors)


def cross_validate(x, y, folds, degree):
    errors = []
    for held in folds:
        model = ck.fit_polynomial(np.delete(x, held), np.delete(y, held), degree)
        errors.append(ck.mse(y[held], model.predict(x[held], extrapolate=True)))
    return np.mean(errors)


def simplest_good(errors, standard_errors):
    best = np.argmin(errors)
    threshold = errors[best] + standard_errors[best]
    for degree in range(len(errors)):
        if errors[degree] <= threshold:
            return degree


def gap_error(scores, best_scores):
    differences = scores - best_scores
    return np.std(differences) / np.sqrt(len(differences) - 1)


def variance_of(predictions):
    average_fit = predictions.mean(axis=0)
    return np.mean((predictions - average_fit) ** 2)


def bias_squared_of(predictions, true_values):
    average_fit = predictions.mean(axis=0)
    return np.mean((average_fit - true_values) ** 2)


def outside_range(x_train, x_new):
    return (x_new < x_train.min()) | (x_new > x_train.max())


def forecast_error(x, y, cutoff, degree):
    past, future = x <= cutoff, x > cutoff
    model = ck.fit_polynomial(x[past], y[past], degree)
    return ck.mse(y[future], model.predict(x[future], extrapolate=True))


def ridge_objective(X, y, w, b, alpha):
    residuals = y - (X @ w + b)
    return np.sum(residuals**2) + alpha * np.sum(w**2)


def pick_alpha(alphas, train_errors, validation_errors):
    return alphas[np.argmin(validation_errors)]


def honest_report(x_train, y_train, x_test, y_test, max_degree):
    degree = ck.degree_sweep(x_train, y_train, max_degree).simplest_good_degree
    model = ck.fit_polynomial(x_train, y_train, degree)
    return degree, ck.mse(y_test, model.predict(x_test, extrapolate=True))


def typical_miss(actual, predicted):
    return np.sqrt(np.mean((actual - predicted) ** 2))


def middle_band(predictions, level):
    tail = (1 - level) / 2
    low = np.quantile(predictions, tail, axis=0)
    high = np.quantile(predictions, 1 - tail, axis=0)
    return low, high


def coverage(actual, low, high):
    return np.mean((low <= actual) & (actual <= high))


def r_squared(actual, predicted):
    flat_error = np.mean((actual - actual.mean()) ** 2)
    return 1 - np.mean((actual - predicted) ** 2) / flat_error


def fit_exponential(x, y):
    b, rate = ck.fit_polynomial(x, np.log(y), 1).coefficients
    return np.exp(b), rate


def hinge_columns(x, knots):
    hinges = [np.maximum(x - knot, 0) for knot in knots]
    return np.column_stack([x] + hinges)


def evaluate_polynomial(coefficients, x):
    return np.polyval(coefficients[::-1], x)


def map_to_window(x, low, high):
    centre, half_width = (low + high) / 2, (high - low) / 2
    return (x - centre) / half_width


def pick_from_scores(degrees, scores):
    errors = -scores.mean(axis=1)
    best = np.argmin(errors)
    return degrees[best], errors[best]


def split_and_scale(X, test_rows):
    X_train, X_test = np.delete(X, test_rows, axis=0), X[test_rows]
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    return (X_train - mean) / std, (X_test - mean) / std
