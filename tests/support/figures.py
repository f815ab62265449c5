"""Sample data for figures, and helpers that read back what a figure or a slider shows."""

import numpy as np
from matplotlib.colors import to_rgb

import coursekit as ck
from coursekit import plots
from coursekit.plots.display import to_image

X, Y, X_TEST, Y_TEST = ck.noisy_quadratic()
MODEL = ck.fit_polynomial(X, Y, 2)
STEPS = ck.descent_steps(np.column_stack([X, X**2]), Y, [0, 0], 0, 0.05, 20)

# One call of each figure function. Each takes the `ax` argument.
FIGURES = {
    "curves": lambda ax=None: plots.curves(
        X, Y, MODEL, held_out=(X_TEST, Y_TEST), bands=MODEL.interval, ax=ax
    ),
    "residuals": lambda ax=None: plots.residuals(X, Y - MODEL.predict(X), ax=ax),
    "lines": lambda ax=None: plots.lines(X, {"y": Y}, ax=ax),
    "sweep": lambda ax=None: plots.sweep(ck.degree_sweep(X, Y, 6), ax=ax),
    "contours": lambda ax=None: plots.contours(np.hypot, (0, 1), (0, 2), ax=ax),
    "descent_path": lambda ax=None: plots.descent_path(
        lambda a, b: (a + b) ** 2 + (b - 1) ** 2, STEPS, ax=ax
    ),
    "folds": lambda ax=None: plots.folds(X, {"halves": [range(10), range(10, 20)]}, ax=ax),
}

# Each is a kind of matplotlibrc that people really keep.
USER_SETTINGS = {
    "large": {"figure.figsize": "10, 6", "figure.dpi": 150, "font.size": 14, "lines.linewidth": 3},
    "paper": {
        "text.usetex": True,
        "font.family": "No Such Font",
        "figure.autolayout": True,
        "axes.formatter.use_mathtext": True,
    },
    "dark": {
        "axes.facecolor": "black",
        "figure.facecolor": "black",
        "text.color": "white",
        "axes.titlelocation": "left",
        "axes.xmargin": 0,
        "lines.marker": "o",
    },
}


def get_axes(picture):
    """Return the only panel of `picture`."""
    [axes] = picture.figure.axes
    return axes


def find_artists(axes, name):
    """Return the lines and collections labelled `name` or `_name`."""
    return [a for a in [*axes.lines, *axes.collections] if a.get_label().lstrip("_") == name]


def get_points(axes, name):
    """Return the vertices of the artists labelled `name`, as a row of x and a row of y."""
    arrays = []
    for artist in find_artists(axes, name):
        paths = [artist.get_path()] if artist in axes.lines else artist.get_paths()
        arrays += [path.vertices for path in paths]
    return np.vstack(arrays).T


def get_legend_labels(picture):
    [legend] = picture.figure.legends
    return [text.get_text() for text in legend.get_texts()]


def has_color_at(picture, color, *points):
    """Return whether the image has `color` at each of `points`, in data coordinates."""
    pixels = np.asarray(to_image(picture.figure))
    columns, rows = get_axes(picture).transData.transform(points).astype(int).T
    return np.allclose(pixels[-rows - 1, columns] / 255, to_rgb(color), atol=0.05)
