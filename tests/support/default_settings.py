"""A pytest plugin that gives the tests and their kernels matplotlib's and IPython's defaults.

The lessons' stored outputs were made with those. A user's matplotlibrc or IPython profile can
change a plain pyplot figure's text, or print warnings, and nbval would report either as a failure.
"""

import os
import tempfile
from pathlib import Path

import pytest

# A matplotlibrc in the kernel's working directory takes precedence over $MATPLOTLIBRC.
KERNEL_STARTUP = "__import__('matplotlib').rcdefaults()\n"


def pytest_configure(config: pytest.Config) -> None:
    ipython_directory, patch = (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True),
        pytest.MonkeyPatch(),
    )
    config.add_cleanup(ipython_directory.cleanup)
    config.add_cleanup(patch.undo)
    startup_directory = Path(ipython_directory.name, "profile_default", "startup")
    startup_directory.mkdir(parents=True)
    (startup_directory / "matplotlib_defaults.py").write_text(KERNEL_STARTUP, encoding="utf-8")
    patch.setenv("IPYTHONDIR", ipython_directory.name)
    patch.setenv("MATPLOTLIBRC", os.devnull)
    patch.delenv("MPLBACKEND", raising=False)
