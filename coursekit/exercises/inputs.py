"""The arguments that answers are tested with. Each `make_*` takes a generator and a size.

They vary enough to expose a wrong answer, and avoid ties on which correct answers could differ.
"""

import numpy as np
from numpy.random import Generator

from .._validation import Array
from ..selection import degree_sweep
from .registry import Case

TENTHS = np.setdiff1d(np.arange(-40, 100), [0]) / 10
# With 41 fits, every quantile of the levels below is one fit's value under any interpolation.
BOOTSTRAP_FIT_COUNT, LEVELS = 41, [0.5, 0.8, 0.9, 0.95]
# As in lesson 03: an integer intercept, and more iterations than Python's recursion limit.
LONG_DESCENT = (np.eye(2), np.ones(2), np.zeros(2), 0, 0.1, 5000)


def draw_values(rng: Generator, *shape: int) -> Array:
    """Draw distinct non-zero numbers of either sign, with one decimal."""
    return np.asarray(rng.choice(TENTHS, shape, replace=False))


def draw_curve(rng: Generator, row_count: int) -> tuple[Array, Array]:
    """Draw unsorted noisy points on a polynomial of degree 1 to 4."""
    x = rng.choice(np.arange(-30, 31), row_count, replace=False) / 10
    truth = np.polyval(rng.normal(0, 2, rng.integers(2, 6)), x / 2)
    return x, (truth + rng.normal(0, 1, row_count)).round(1)


def make_vector_pair(rng: Generator, size: int) -> Case:
    return draw_values(rng, size), draw_values(rng, size)


def make_line(rng: Generator, size: int) -> Case:
    return *make_vector_pair(rng, size), *draw_values(rng, 2).tolist()


def make_powers(rng: Generator, size: int) -> Case:
    return draw_values(rng, size), int(rng.integers(2, 7))


def make_matrix_pair(rng: Generator, size: int) -> Case:
    column_count = int(rng.integers(2, 4))
    return draw_values(rng, size + 1, column_count), draw_values(rng, size - 1, column_count)


def make_linear_model(rng: Generator, size: int) -> Case:
    """Return X, y, w and b. X has 2 columns at the smallest size, and 1 to 3 at the others."""
    X = draw_values(rng, size + 1, (size + 1) % 3 + 1)
    return X, draw_values(rng, len(X)), draw_values(rng, X.shape[1]), draw_values(rng).item()


def make_step(rng: Generator, size: int) -> Case:
    return *make_linear_model(rng, size), int(rng.integers(1, 10)) / 1000


def make_descent(rng: Generator, size: int) -> Case:
    return *make_step(rng, size), int(rng.integers(1, size + 1))


def make_ridge_model(rng: Generator, size: int) -> Case:
    return *make_linear_model(rng, size), abs(draw_values(rng).item())


def make_scaled_model(rng: Generator, size: int) -> Case:
    w, mean, std = draw_values(rng, 3, size - 1)
    return w, draw_values(rng).item(), mean, abs(std)


def make_split(rng: Generator, size: int) -> Case:
    (x, y), split = draw_curve(rng, 2 * size + 6), size + 4
    return x[:split], y[:split], x[split:], y[split:], int(rng.integers(1, 5))


def make_degree_errors(rng: Generator, size: int) -> Case:
    """Return decreasing training errors, and higher held-out errors in random order."""
    train = np.sort(rng.choice(np.arange(1, 50), size + 1, replace=False))[::-1]
    return train / 10, rng.choice(np.arange(50, 99), size + 1, replace=False) / 10


def make_alpha_errors(rng: Generator, size: int) -> Case:
    train, validation = make_degree_errors(rng, size)
    return 10.0 ** (np.arange(size + 1) - rng.integers(1, 4)), train[::-1], validation


def make_folds(rng: Generator, size: int) -> Case:
    """The folds have equal sizes, so the mean over folds equals the mean over rows."""
    x, y = draw_curve(rng, (size - 1) * int(rng.integers(4, 8)))
    return x, y, np.split(rng.permutation(len(x)), size - 1), int(rng.integers(1, 4))


def make_standard_errors(rng: Generator, size: int) -> Case:
    """Multiples of 0.25 add exactly, so an error can equal the threshold."""
    errors = rng.choice(np.arange(8, 12 + 3 * size), size + 3, replace=False)
    return errors / 4, rng.integers(1, 8, size + 3) / 4


def make_scores(rng: Generator, size: int) -> Case:
    return abs(draw_values(rng, size)), abs(draw_values(rng, size))


def make_predictions(rng: Generator, size: int) -> Case:
    return (draw_values(rng, size, int(rng.integers(2, 7))),)


def make_predictions_and_truth(rng: Generator, size: int) -> Case:
    [predictions] = make_predictions(rng, size)
    return predictions, draw_values(rng, predictions.shape[1])


def make_train_and_new(rng: Generator, size: int) -> Case:
    """Two new values repeat training values, so some lie on an edge of the range."""
    x_train = draw_values(rng, size)
    return x_train, rng.permutation([*draw_values(rng, size), *rng.choice(x_train, 2)])


def make_time_series(rng: Generator, size: int) -> Case:
    """About half of the cutoffs equal one of the x values."""
    x, y = draw_curve(rng, size + 7)
    cutoff = np.sort(x)[rng.integers(5, size + 5)] + rng.choice([0, 0.05])
    return x, y, float(cutoff), int(rng.integers(1, 4))


def make_train_and_test(rng: Generator, size: int) -> Case:
    """Return a sample on which the one-standard-error rule and the paired rule agree."""
    while True:
        (x, y), max_degree = draw_curve(rng, 2 * size + 14), int(rng.integers(1, 7))
        sweep = degree_sweep(x[size:], y[size:], max_degree)
        threshold = (sweep.validation_mse + sweep.standard_error)[sweep.best_degree]
        if np.argmax(sweep.validation_mse <= threshold) == sweep.simplest_good_degree:
            return x[size:], y[size:], x[:size], y[:size], max_degree


def make_bootstrap_predictions(rng: Generator, size: int) -> Case:
    return draw_values(rng, BOOTSTRAP_FIT_COUNT, size // 6 + 2), float(rng.choice(LEVELS))


def make_intervals(rng: Generator, size: int) -> Case:
    """The values are integers, so some lie on an edge of their interval."""
    actual, low, width = rng.integers(1, 6, (3, size)).astype(float)
    return actual, low, low + width


def make_exponential(rng: Generator, size: int) -> Case:
    x = draw_values(rng, size)
    return x, (20 * np.exp(rng.uniform(-0.3, 0.3) * x + rng.normal(0, 0.3, size))).round(2)


def make_knots(rng: Generator, size: int) -> Case:
    return draw_values(rng, size + 1), np.sort(draw_values(rng, int(rng.integers(1, 5))))


def make_polynomial(rng: Generator, size: int) -> Case:
    return draw_values(rng, size // 2 + 1), draw_values(rng, size)


def make_domain(rng: Generator, size: int) -> Case:
    return draw_values(rng, size), *np.sort(draw_values(rng, 2)).tolist()


def make_negated_scores(rng: Generator, size: int) -> Case:
    """Return degrees that differ from their indices, and a row of fold scores for each."""
    scores = -rng.uniform(0.5, 9, (size + 1, size)).round(3)
    return np.arange(size + 1) + rng.integers(1, 4), scores


def make_test_rows(rng: Generator, size: int) -> Case:
    X = draw_values(rng, size + 3, int(rng.integers(2, 4)))
    return X, np.sort(rng.choice(len(X), size // 2 + 1, replace=False))
