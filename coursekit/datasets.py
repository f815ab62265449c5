"""The course's data. Credits and licences for the real sets are in data/README.md."""

from pathlib import Path

import numpy as np

from ._errors import InputError
from ._validation import MAX_CELLS, MAX_SEED, Array, check_integer, check_scalar


def delivery_orders() -> tuple[Array, Array]:
    """Return six made-up orders, generated from 5 + 2x + 0.5x².

    Returns
    -------
    distance, minutes : ndarray
        The distance in kilometres, and the delivery time.

    Examples
    --------
    >>> import coursekit as ck
    >>> distance, minutes = ck.delivery_orders()
    >>> print(distance[0], minutes[0])
    2.0 11.0
    """
    distance = np.arange(2.0, 13.0, 2.0)
    return distance, 5 + 2 * distance + 0.5 * distance**2


def true_quadratic(x: Array) -> Array:
    """Evaluate the curve behind `noisy_quadratic`.

    Parameters
    ----------
    x : float or ndarray

    Returns
    -------
    float or ndarray
        0.5x² − x + 1.

    Examples
    --------
    >>> import coursekit as ck
    >>> print(ck.true_quadratic(4))
    5.0
    """
    return 0.5 * np.square(x) - x + 1


def noisy_quadratic(
    seed: int = 0, n_train: int = 20, n_test: int = 200, noise: float = 1.0
) -> tuple[Array, Array, Array, Array]:
    """Generate `true_quadratic(x)` plus normal noise, with x evenly spaced from −3 to 3.

    Parameters
    ----------
    seed : int
        The seed of the noise.
    n_train, n_test : int
        The numbers of training and test points.
    noise : float
        The standard deviation of the noise.

    Returns
    -------
    x_train, y_train, x_test, y_test : ndarray

    Examples
    --------
    >>> import coursekit as ck
    >>> x_train, y_train, x_test, y_test = ck.noisy_quadratic()
    >>> len(x_train), len(x_test)
    (20, 200)
    """
    rng = np.random.default_rng(check_integer(seed, "seed", 0, MAX_SEED))
    noise = check_scalar(noise, "noise")
    if noise < 0:
        raise InputError(f"noise must be 0 or more, not {noise:g}.")

    def draw_sample(point_count: int, name: str) -> tuple[Array, Array]:
        x = np.linspace(-3, 3, check_integer(point_count, name, 1, MAX_CELLS))
        return x, true_quadratic(x) + rng.normal(0, noise, len(x))

    return *draw_sample(n_train, "n_train"), *draw_sample(n_test, "n_test")


def auto_mpg() -> tuple[Array, Array]:
    """Load 392 real cars (Quinlan 1993, CC BY 4.0).

    Returns
    -------
    horsepower, mpg : ndarray
        The engine's power, and miles per gallon.

    Examples
    --------
    >>> import coursekit as ck
    >>> horsepower, mpg = ck.auto_mpg()
    >>> print(len(mpg), horsepower[0], mpg[0])
    392 130.0 18.0
    """
    return _load_column("auto_mpg.csv", 0), _load_column("auto_mpg.csv", 1)


def car_weights() -> Array:
    """Load the weight of each car of `auto_mpg`, in the same order.

    Returns
    -------
    ndarray
        The weights in pounds.

    Examples
    --------
    >>> import coursekit as ck
    >>> print(ck.car_weights()[0])
    3504.0
    """
    return _load_column("auto_mpg.csv", 2)


def mauna_loa_co2() -> tuple[Array, Array]:
    """Load the yearly mean CO₂ at Mauna Loa (Keeling and Whorf 2004).

    Returns
    -------
    year, co2 : ndarray
        1959 to 2001, and the concentration in parts per million.

    Examples
    --------
    >>> import coursekit as ck
    >>> year, co2 = ck.mauna_loa_co2()
    >>> print(f"{year[-1]:.0f}: {co2[-1]:.1f} ppm")
    2001: 370.9 ppm
    """
    return _load_column("mauna_loa_co2.csv", 0), _load_column("mauna_loa_co2.csv", 1)


def _load_column(file_name: str, column_index: int) -> Array:
    """Read one column of a bundled table."""
    path = Path(__file__).parent / "data" / file_name
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=column_index, encoding="utf-8")
