import pytest
from hypothesis import settings

from tests.support.browser import CHROMIUM, launch_chromium
from tests.support.dependencies import import_optional, require_dependency

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """Tests picked by name run in this process, where `-s` and `--pdb` work."""
    return 0 if config.args_source == config.ArgsSource.ARGS else None


@pytest.fixture
def page():
    require_dependency(CHROMIUM, "no Chromium on PATH or in $CHROMIUM")
    import_optional("playwright")
    with launch_chromium() as page:
        yield page
