"""The lessons' exercises, and `check`, which tests a learner's answer. They need only NumPy."""

from . import choosing, core, libraries, real_data  # noqa: F401 (each registers its exercises)
from .checker import check

__all__ = ["check"]
