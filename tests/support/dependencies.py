"""Optional tools and libraries: a test skips without them, except in CI."""

import importlib.util
import os

import pytest


def require_dependency(available, reason):
    """Skip for want of an optional tool, except in CI, where nothing may be skipped."""
    if not available:
        if os.environ.get("CI"):
            pytest.fail(reason)
        pytest.skip(reason, allow_module_level=True)


def import_optional(module):
    """Import a library that the default install leaves out, or skip for want of it."""
    package = module.partition(".")[0]
    require_dependency(
        importlib.util.find_spec(package), f"{package} is not installed: use --all-groups"
    )
    return importlib.import_module(module)
