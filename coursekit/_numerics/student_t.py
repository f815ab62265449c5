"""Quantiles of Student's t distribution, on NumPy alone.

With t = √ν tan θ, the density of θ is proportional to cos^(ν−1) θ on (−π/2, π/2). That is
smooth, so Gauss-Legendre quadrature gives its tail to full precision, and Newton's method
inverts it.
"""

import math
from functools import lru_cache

import numpy as np

from .._errors import InputError
from .._validation import Array, check_scalar

QUADRATURE_NODES, QUADRATURE_WEIGHTS = np.polynomial.legendre.leggauss(48)
MAX_ITERATIONS = 100  # each iteration divides a far tail by about e, and the smallest is 1e-16
TOLERANCE = 1e-12  # of the tail probability, relative
TAIL_WIDTH = 10  # in standard deviations of θ: the density falls by a factor of e⁵⁰ over it


def compute_t_interval(
    predicted: Array, standard_error: Array, dof: int, level: float
) -> tuple[Array, Array]:
    """Return the two-sided interval round `predicted` that has coverage `level`."""
    half_width = compute_t_critical(level, dof) * standard_error
    return predicted - half_width, predicted + half_width


def compute_t_critical(level: float, dof: int) -> float:
    """Return the t for which −t to t has probability `level`, with `dof` degrees of freedom."""
    level = check_scalar(level, "level")
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, such as 0.95 for 95%, not {level:g}.")
    return _invert_tail(level, dof)


@lru_cache(maxsize=1024)
def _invert_tail(level: float, dof: int) -> float:
    target = (1 - level) * _integrate_tail(0.0, dof)
    angle = 0.0  # the tail is convex, so the iterates rise to the root and never pass it
    for _ in range(MAX_ITERATIONS):
        error = _integrate_tail(angle, dof) - target
        angle += error / float(_compute_density(angle, dof))
        if error <= TOLERANCE * target:
            break
    return math.sqrt(dof) * math.tan(angle)


def _integrate_tail(start: float, dof: int) -> float:
    """Integrate the unnormalised density of θ upwards from `start`."""
    width = min(math.pi / 2 - start, TAIL_WIDTH / math.sqrt(dof))
    angles = start + width * (QUADRATURE_NODES + 1) / 2
    return float(QUADRATURE_WEIGHTS @ _compute_density(angles, dof)) * width / 2


def _compute_density(angles: Array | float, dof: int) -> Array:
    return np.asarray(np.exp(-(dof - 1) / 2 * np.log1p(np.tan(angles) ** 2)))
