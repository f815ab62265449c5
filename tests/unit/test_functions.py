"""Cloning a function with the variables that it uses."""

import numpy as np

from coursekit._functions import snapshot_function

NOTEBOOK = """
x = np.array([1, 2])
offsets = [10]
def add_offset(value): return value + offsets[0]
def make_function(scale):
    def compute(extra=offsets): return [add_offset(v * scale[0]) + extra[0] for v in x]
    return compute
scale = [2]
compute = make_function(scale)
def factorial(n): return n * factorial(n - 1) if n else np.int64(1)
"""


def run_notebook():
    namespace = {"np": np}
    exec(NOTEBOOK, namespace)
    return namespace


def test_snapshot_function_ignores_later_changes_to_globals_defaults_and_closure():
    namespace = run_notebook()
    clone = snapshot_function(namespace["compute"])
    exec("x *= 0; offsets[0] = 0; scale[0] = 0; add_offset = None", namespace)
    assert clone() == [22, 24]


def test_snapshot_function_clones_recursion_and_shares_modules():
    clone = snapshot_function(run_notebook()["factorial"])
    assert clone(4) == 24
    assert clone.__globals__["factorial"] is clone and clone.__globals__["np"] is np
