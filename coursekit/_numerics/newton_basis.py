"""Least squares for every degree at once, in the Newton basis on Leja points.

The monomials 1, x, x², … are so ill-conditioned that round-off error dominates a fit. The Newton
basis spans the same polynomials and is well-conditioned:

    1,   (x − z₀)/s₀,   (x − z₀)(x − z₁)/(s₀s₁),   …

Each node z is the data point at which the previous basis function is largest, and each scale s
brings the next function's maximum near 1. Only differences of x appear, so a large offset such as
a year or a timestamp costs no accuracy. A basis function is a plain product, as accurate at a
distant or new x as anywhere else. Degree d uses the first d + 1 functions, so one factorisation
serves every degree. Cholesky QR orthonormalises the basis B on the data: Q = inverse_factor @ B.

Every basis matrix here has one row per function and one column per point, which is faster.
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._errors import InputError
from .._validation import MAX_DEGREE, ROUND_OFF, Array, check_integer, check_size

# One pass of Cholesky QR loses about log10 of this many digits. Above it, a second pass runs.
MAX_VARIANCE_INFLATION = 1e3
# Residuals closer than this differ only by round-off: relative to the standard deviation of y,
# plus units in the last place of its mean. Both are far above the error that the tests observe.
RELATIVE_TOLERANCE, TOLERANCE_ULPS = 1e-10, 64


class NewtonFit(NamedTuple):
    """One fitted polynomial, without its data. `truncate` gives the fit of any lower degree."""

    nodes: Array
    scales: Array
    inverse_factor: Array  # row and column 0 are zero if the intercept is fixed
    coefficients_by_degree: Array  # of the Newton basis, one row per degree
    train_mse: Array  # weighted sum of squared residuals / row_count, per degree
    row_count: int
    x_range: tuple[float, float]

    @property
    def degree(self) -> int:
        return len(self.nodes)

    @property
    def newton_coefficients(self) -> Array:
        return np.asarray(self.coefficients_by_degree[-1])

    @property
    def residual_dof(self) -> int:
        """The number of rows minus the number of estimated coefficients."""
        return self.row_count - int(np.count_nonzero(self.inverse_factor.diagonal()))

    def truncate(self, degree: int) -> "NewtonFit":
        """Return the least-squares fit of a lower `degree` to the same data."""
        size = degree + 1
        return self._replace(
            nodes=self.nodes[:degree],
            scales=self.scales[:degree],
            inverse_factor=self.inverse_factor[:size, :size],
            coefficients_by_degree=self.coefficients_by_degree[:size, :size],
            train_mse=self.train_mse[:size],
        )

    def rescale(self, origin: float, factor: float) -> "NewtonFit":
        """Return the same polynomial as a function of (x − origin) × factor."""
        low, high = ((limit - origin) * factor for limit in self.x_range)
        nodes = (self.nodes - origin) * factor
        return self._replace(nodes=nodes, scales=self.scales * factor, x_range=(low, high))

    def iterate_basis(self, x: Array) -> Iterator[Array]:
        """Yield each basis function's values at `x`."""
        values = np.ones(x.shape)
        yield values
        for node, scale in zip(self.nodes, self.scales, strict=True):
            values = (x - node) * values / scale
            yield values

    @np.errstate(over="ignore", invalid="ignore")
    def evaluate(self, x: Array) -> Array:
        total = np.zeros(x.shape)
        for coefficient, values in zip(
            self.newton_coefficients, self.iterate_basis(x), strict=True
        ):
            total += coefficient * values
        return total

    @np.errstate(over="ignore", invalid="ignore")
    def evaluate_orthonormal_basis(self, x: Array) -> Array:
        """Return the functions that are orthonormal on the weighted data, at a 1-D `x`."""
        check_size(x.size, self.degree + 1)
        return np.asarray(self.inverse_factor @ np.array(list(self.iterate_basis(x))))

    def compute_leverage(self, x: Array) -> Array:
        """Return the fitted value's variance at `x`, relative to the noise at weight 1."""
        orthonormal = self.evaluate_orthonormal_basis(x.ravel())
        return np.asarray(np.einsum("kn,kn->n", orthonormal, orthonormal)).reshape(x.shape)

    def estimate_noise(self) -> float:
        """Return the residual standard error: the noise's standard deviation at weight 1."""
        if self.residual_dof == 0:
            raise InputError(
                "The curve has a coefficient for every point, so no residuals are left to "
                "estimate the noise from. Use a lower degree, or more points."
            )
        return math.sqrt(self.train_mse[-1] * self.row_count / self.residual_dof)

    def compute_coefficients(self, centre: float = 0.0) -> Array:
        """Return the coefficients of the powers of (x − centre), constant first."""
        return self._convert_to_monomials(self.newton_coefficients, centre)

    def compute_standard_errors(self) -> Array:
        """Return the standard error of each coefficient of the powers of x."""
        orthonormal = [self._convert_to_monomials(row, 0.0) for row in self.inverse_factor]
        return np.asarray(self.estimate_noise() * np.hypot.reduce(np.abs(orthonormal), axis=0))

    def _convert_to_monomials(self, newton_coefficients: Array, centre: float) -> Array:
        """Expand the nested product by Horner's scheme."""
        coefficients = newton_coefficients[-1:].copy()
        try:
            with np.errstate(over="raise", under="raise"):
                for k in reversed(range(self.degree)):
                    scaled = coefficients / self.scales[k]
                    shifted = np.append((self.nodes[k] - centre) * scaled, 0)
                    coefficients = np.append(newton_coefficients[k], scaled) - shifted
        except FloatingPointError:
            raise InputError(
                "In the units of x, the coefficients are too large or too small for a float. "
                "Use predict, or rescale x."
            ) from None
        return coefficients


class NestedLeastSquares:
    """The fits of degree 0 to `self.degree`, with the factorisation that cross-validation reuses.

    `self.degree` is `degree`, or the highest that the distinct x values allow. `weights` are
    1 / variance, and `intercept` fixes the value at x = 0. Each point of `basis` and `centred_y`
    is multiplied by the square root of its weight.
    """

    def __init__(
        self,
        x: Array,
        y: Array,
        degree: int,
        weights: Array | None = None,
        intercept: float | None = None,
    ) -> None:
        check_size(len(x), degree + 1)
        self.x, self.y, self.weights, self.intercept = x, y, weights, intercept
        first_node = 0.0 if intercept is not None else _choose_first_node(x, weights)
        nodes, scales, self.basis = _build_leja_basis(x, degree, weights, first_node)
        self.degree = len(nodes)

        # With a first node of 0, only the constant function is non-zero at x = 0.
        free = slice(0 if intercept is None else 1, None)
        inverse = np.zeros((self.degree + 1, self.degree + 1))
        inverse[free, free] = _orthonormalise(self.basis[free])
        offset = float(np.average(y, weights=weights)) if intercept is None else intercept
        self.centred_y = y - offset if weights is None else (y - offset) * self.basis[0]

        # In an orthonormal basis, each coefficient is one dot product. One step of iterative
        # refinement recovers the digits that were lost to round-off.
        self.projections = inverse @ (self.basis @ self.centred_y)
        residuals = self.centred_y - (self.projections @ inverse) @ self.basis
        self.projections += inverse @ (self.basis @ residuals)

        coefficients = np.cumsum(self.projections[:, None] * inverse, axis=0)
        coefficients[:, 0] += offset
        # Dropping a function adds its squared projection, so the MSE cannot rise with the degree.
        increments = np.append(self.projections[1:] ** 2, residuals @ residuals)
        train_mse = np.cumsum(increments[::-1])[::-1] / len(x)
        x_range = float(x.min()), float(x.max())
        self.highest = NewtonFit(nodes, scales, inverse, coefficients, train_mse, len(x), x_range)
        y_deviation = math.sqrt(train_mse[0] / (1 if weights is None else weights.mean()))
        self.round_off = RELATIVE_TOLERANCE * y_deviation + TOLERANCE_ULPS * math.ulp(offset)

    def predict_all(self, x: Array, max_degree: int) -> Array:
        """Return the predictions at `x`, one row per degree; infinity above `self.degree`."""
        check_size(len(x), max_degree + 1)
        predicted = np.full((max_degree + 1, len(x)), np.inf)
        basis = np.array(list(self.highest.iterate_basis(x)))
        predicted[: self.degree + 1] = self.highest.coefficients_by_degree @ basis
        return predicted


def fit_nested(
    x: Array,
    y: Array,
    degree: int,
    name: str = "degree",
    weights: Array | None = None,
    intercept: float | None = None,
) -> NestedLeastSquares:
    """Fit degrees 0 to `degree`, refusing a `degree` that the data does not determine."""
    degree = check_integer(degree, name, 0, MAX_DEGREE)
    fits = NestedLeastSquares(x, y, degree, weights, intercept)
    if fits.degree < degree:
        included = "" if intercept is None else ", counting the fixed intercept at x = 0"
        raise InputError(
            f"x has {fits.degree + 1} distinct value(s){included}, which allow degree "
            f"{fits.degree} at most, but {name} is {degree}. Lower it, or add data at other x "
            "values."
        )
    return fits


def invert_cholesky(gram: Array) -> Array:
    """Return L⁻¹ for gram = LLᵀ. Inverting Lᵀ needs no pivoting, so the zeros stay exact."""
    upper = np.linalg.cholesky(gram).swapaxes(-1, -2)
    return np.asarray(np.linalg.inv(upper).swapaxes(-1, -2), dtype=float)


def _orthonormalise(basis: Array) -> Array:
    """Return the lower-triangular matrix that makes the rows of `basis` orthonormal."""
    gram = basis @ basis.T
    inverse = invert_cholesky(gram)
    if (inverse**2 @ gram.diagonal()).max(initial=0) > MAX_VARIANCE_INFLATION:
        first_pass = inverse @ basis
        inverse = invert_cholesky(first_pass @ first_pass.T) @ inverse
    return inverse


def _choose_first_node(x: Array, weights: Array | None) -> float:
    """Return the x with the largest weight or, without weights, the x nearest the mean."""
    return float(x[np.abs(x - x.mean()).argmin() if weights is None else weights.argmax()])


def _build_leja_basis(
    x: Array, degree: int, weights: Array | None, first_node: float
) -> tuple[Array, Array, Array]:
    """Return the nodes, the scales and the weighted basis, up to the degree that `x` allows."""
    nodes, scales, basis = [first_node], np.empty(degree), np.empty((degree + 1, len(x)))
    basis[0] = 1 if weights is None else np.sqrt(weights)
    for k in range(degree):
        values = np.subtract(x, nodes[k], out=basis[k + 1])
        values *= basis[k]
        peak_index = np.abs(values).argmax()
        if values[peak_index] == 0:  # every distinct x is already a node
            break
        nodes.append(float(x[peak_index]))
        scales[k] = math.ldexp(1, math.frexp(values[peak_index])[1])  # a power of 2 divides exactly
        values /= scales[k]

    # Values that differ only by round-off, such as 0.1 + 0.2 and 0.3, count as one x.
    for low, high in pairwise(sorted(nodes)):
        if high - low <= ROUND_OFF * abs(high):
            first_node = low if first_node == high else first_node
            return _build_leja_basis(np.where(x == high, low, x), degree, weights, first_node)
    return np.array(nodes[:-1]), scales[: len(nodes) - 1], basis[: len(nodes)]
