"""Settings that apply to the notebooks as well as to tests/."""

import pytest

from tests.support.dependencies import import_optional

pytest_plugins = ["tests.support.default_settings"]


def pytest_runtest_setup(item: pytest.Item) -> None:
    """Skip a cell tagged `needs-sklearn` without scikit-learn, or fail it in CI."""
    cell = getattr(item, "cell", None)  # nbval makes one item of each code cell
    if cell and "needs-sklearn" in cell.metadata.get("tags", []):
        import_optional("sklearn")
