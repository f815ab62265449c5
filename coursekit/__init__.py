"""The helper package of the polynomial regression course: `import coursekit as ck`.

The lessons' mathematics is in features.py (lesson 02), descent.py (03), least_squares.py (04 and
10) and selection.py (05). Importing the package loads NumPy alone: the subpackages load on first
use, so that the mathematics and the exercises also run in a browser.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .datasets import (
    auto_mpg,
    car_weights,
    delivery_orders,
    mauna_loa_co2,
    noisy_quadratic,
    true_quadratic,
)
from .descent import descent_steps, gradient_descent, largest_stable_rate
from .features import Scaler, polynomial_features
from .least_squares import fit_polynomial, mse
from .selection import degree_sweep

if TYPE_CHECKING:  # editors and type checkers do not run __getattr__
    from . import plots
    from ._io import read_columns
    from .exercises import check
    from .exercises.mysteries import mystery
    from .explorers.explorer import explorer
    from .explorers.presets import curve_explorer, degree_explorer, sample_explorer
    from .reports import report

__all__ = [
    "Scaler",
    "auto_mpg",
    "car_weights",
    "check",
    "curve_explorer",
    "degree_explorer",
    "degree_sweep",
    "delivery_orders",
    "descent_steps",
    "explorer",
    "fit_polynomial",
    "gradient_descent",
    "largest_stable_rate",
    "mauna_loa_co2",
    "mse",
    "mystery",
    "noisy_quadratic",
    "plots",
    "polynomial_features",
    "read_columns",
    "report",
    "sample_explorer",
    "true_quadratic",
]

_LAZY_MODULES = {
    "check": "exercises",
    "curve_explorer": "explorers.presets",
    "degree_explorer": "explorers.presets",
    "explorer": "explorers.explorer",
    "mystery": "exercises.mysteries",
    "plots": "plots",
    "read_columns": "_io",
    "report": "reports",
    "sample_explorer": "explorers.presets",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(f"module 'coursekit' has no attribute {name!r}")
    module = import_module(f".{_LAZY_MODULES[name]}", __name__)
    return module if name == "plots" else getattr(module, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
