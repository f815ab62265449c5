import pytest

import coursekit as ck


@pytest.fixture(scope="session")
def read_text(tmp_path_factory):
    """Save text or bytes as a file, and return its two columns as lists."""
    path = tmp_path_factory.mktemp("my files") / "table.csv"

    def read_text(content, x=0, y=1, **options):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [column.tolist() for column in ck.read_columns(path, x, y, **options)]

    return read_text
