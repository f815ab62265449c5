"""Cloning a function together with the variables that it uses.

A slider renders most frames after its cell has run, when another cell may have changed `x` or `y`,
so it calls a clone. The checker removes globals from a clone to find what an answer depends on.
"""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from types import CellType, CodeType, FunctionType
from typing import Any


def snapshot_function(function: Any) -> Any:
    """Clone `function` with deep copies of the globals, defaults and closure that it uses.

    Functions of the same module that it uses are cloned too, and all the clones share one new
    `__globals__`. A value that cannot be copied, such as a module or an open file, is shared.
    """
    source = getattr(function, "__globals__", {})
    namespace = {name: source[name] for name in ("__builtins__", "__name__") if name in source}
    clones: dict[FunctionType, FunctionType] = {}

    def copy_value(value: Any) -> Any:
        if isinstance(value, FunctionType) and value.__globals__ is source:
            return clones.get(value) or clone_function(value)
        if type(value) in (list, tuple):
            return type(value)(map(copy_value, value))
        if type(value) is dict:
            return {key: copy_value(item) for key, item in value.items()}
        with suppress(Exception):
            return deepcopy(value)
        return value

    def clone_function(original: FunctionType) -> FunctionType:
        cells = tuple(CellType() for _ in original.__closure__ or ())
        clone = clones[original] = FunctionType(original.__code__, namespace, closure=cells)
        clone.__defaults__ = copy_value(original.__defaults__)
        clone.__kwdefaults__ = copy_value(original.__kwdefaults__)
        for cell, original_cell in zip(cells, original.__closure__ or (), strict=True):
            with suppress(ValueError):  # the variable is unbound
                cell.cell_contents = copy_value(original_cell.cell_contents)
        for name in _iterate_names(original.__code__):
            if name in source and name not in namespace:
                namespace[name] = copy_value(source[name])
        return clone

    return copy_value(function)


def _iterate_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code` and in the code nested in it."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iterate_names(constant)
