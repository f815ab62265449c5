"""Regression problems with ordinary and ill-conditioned distributions of x."""

import numpy as np
from hypothesis import strategies as st

X_DISTRIBUTIONS = {
    "uniform": lambda rng, count: rng.uniform(-1, 1, count),
    "years": lambda rng, count: 2000 + rng.integers(0, 25, count),
    "timestamps": lambda rng, count: 1.7e9 + 3600 * rng.integers(0, 99, count),
    "replicates": lambda rng, count: rng.integers(0, 5, count),
    "long tail": lambda rng, count: rng.lognormal(0, 2.5, count),
    "outlier": lambda rng, count: np.append(rng.uniform(0, 1, count - 1), 1e4),
    "two clusters": lambda rng, count: rng.uniform(0, 1, count) + 1e5 * rng.integers(0, 2, count),
}
OUTLIER_X = np.append(np.arange(59) / 64, 50)
OUTLIER_Y = np.round(np.sin(3 * OUTLIER_X) + np.random.default_rng(0).normal(0, 0.1, 60), 3)


@st.composite
def draw_problem(draw, max_rows=30, max_degree=8):
    """Draw x, y and a degree that x allows. x is a multiple of 2⁻¹⁰, so shifting it is exact."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    row_count = draw(st.integers(4, max_rows))
    distribution = X_DISTRIBUTIONS[draw(st.sampled_from(list(X_DISTRIBUTIONS)))]
    x = np.round(distribution(rng, row_count) * 1024.0) / 1024
    degree = min(draw(st.integers(0, max_degree)), len(set(x)) - 1)
    return x, rng.normal(size=row_count).round(2), degree
