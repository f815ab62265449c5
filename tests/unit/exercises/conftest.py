import linecache

import numpy as np
import pytest

import coursekit as ck


@pytest.fixture
def check_source(capsys):
    """Run `source` as a cell of a lesson that has `variables`, and return the printed verdict."""

    def check(name, source, **variables):
        filename = "cell"
        linecache.cache[filename] = len(source), None, source.splitlines(True), filename
        namespace = {"np": np, "ck": ck, **variables}
        exec(compile(source, filename, "exec"), namespace)
        verdict = ck.check(namespace[name])
        output = capsys.readouterr().out
        assert bool(verdict) == ("Correct, on all" in output)
        return output

    return check
