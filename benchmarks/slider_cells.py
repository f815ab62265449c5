"""The sliders that benchmarks/notebooks.py displays: explorers, and their `@interact` peers."""

import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import IntSlider, SelectionSlider, interact
from numpy.polynomial import Polynomial

import coursekit as ck

GRID = np.linspace(-3, 3, 600)
MAX_DEGREE = 15
SMALL_DATA, LARGE_DATA = ck.noisy_quadratic(), ck.noisy_quadratic(n_train=100_000)
SAMPLES = [ck.noisy_quadratic(seed)[:2] for seed in range(30)]


def create_degree_explorer(x, y, *validation):
    return ck.degree_explorer(x, y, validation=validation)


def display_degree_interact(*data):
    errors = _compute_errors_by_degree(*data)
    interact(
        lambda degree: _draw_three_panels(degree, errors, *data),
        degree=IntSlider(1, 0, MAX_DEGREE),
    )


def display_sample_interact():
    def draw_sample(degree, noise, points, sample):
        data = ck.noisy_quadratic(sample - 1, points, noise=noise)
        _draw_three_panels(degree, _compute_errors_by_degree(*data), *data)

    interact(
        draw_sample,
        degree=IntSlider(1, 0, MAX_DEGREE),
        noise=SelectionSlider(options=[0.25, 0.5, 1, 1.5, 2, 3], value=1),
        points=SelectionSlider(options=[20, 30, 50, 100, 200, 500]),
        sample=IntSlider(1, 1, 6),
    )


def create_curve_explorer(curve_count):
    def show(degree):
        return _fit_samples(curve_count, degree), f"Fits of degree {degree}"

    return ck.curve_explorer(*SAMPLES[0], show, "degree", range(1, 13), truth=ck.true_quadratic)


def display_curve_interact(curve_count):
    def draw_curves(degree):
        predictions = np.array([model.predict(GRID) for model in _fit_samples(curve_count, degree)])
        _, axes = plt.subplots(figsize=(7.6, 3.6), layout="constrained")
        axes.plot(*SAMPLES[0], "ko", label="training data")
        axes.plot(GRID, ck.true_quadratic(GRID), "--", label="truth")
        axes.plot(GRID, predictions.T, "C0", lw=0.5)
        axes.plot(GRID, predictions.mean(axis=0), label="fit")
        axes.set(xlabel="x", ylabel="y", ylim=(-3, 10))
        axes.legend(loc="upper right")
        plt.show()
        print(f"Fits of degree {degree}")

    interact(draw_curves, degree=IntSlider(1, 1, 12))


def _fit_samples(sample_count, degree):
    return [ck.fit_polynomial(*sample, degree) for sample in SAMPLES[:sample_count]]


def _compute_errors_by_degree(x, y, x_validation, y_validation):
    """Return the training and validation MSE of each degree."""
    models = [Polynomial.fit(x, y, degree) for degree in range(MAX_DEGREE + 1)]
    return [
        [np.mean((y - model(x)) ** 2), np.mean((y_validation - model(x_validation)) ** 2)]
        for model in models
    ]


def _draw_three_panels(degree, errors, x, y, x_validation, y_validation):
    """Draw the panels of `ck.degree_explorer` with pyplot, and print its caption."""
    model = Polynomial.fit(x, y, degree)
    _, panels = plt.subplot_mosaic("dde;dde;rre", figsize=(7.6, 4.2), layout="constrained")
    data_axes, residual_axes, error_axes = (panels[key] for key in "dre")
    data_axes.plot(x, y, ".", label="training data")
    data_axes.plot(x_validation, y_validation, ".", label="held-out data")
    data_axes.plot(GRID, model(GRID), label="fit")
    data_axes.set(ylabel="y", ylim=(-7, 15))
    data_axes.legend(loc="upper right")
    residual_axes.plot(x, y - model(x), ".")
    residual_axes.set(xlabel="x", ylabel="residual")
    error_axes.semilogy(errors, "o-")
    error_axes.axvline(degree)
    error_axes.set(xlabel="degree", ylabel="MSE")
    plt.show()
    train_mse, validation_mse = errors[degree]
    print(f"Degree {degree}: training MSE {train_mse:.4g}, validation MSE {validation_mse:.4g}.")
