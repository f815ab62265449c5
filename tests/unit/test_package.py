"""The package's public names and its import graph."""

import ast
import graphlib
import importlib.util
import inspect
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import coursekit as ck

PACKAGE = Path(ck.__file__).parent
LAYERS = [  # lowest first
    {"_errors", "_functions", "_units", "_validation", "_predictor"},
    {"datasets", "_io"},
    {"_numerics"},
    {"features", "descent", "least_squares", "selection"},
    {"plots"},
    {"_cli", "exercises", "explorers", "reports"},
    {"__init__"},
]
FUNCTION_NAMES = [name for name in ck.__all__ if name not in ("plots", "Scaler")]


def find_imported_files(path):
    """Yield each file of the package that `path` imports, under TYPE_CHECKING or not."""
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            source = "." * getattr(node, "level", 0) + (getattr(node, "module", "") or "")
            base = importlib.util.resolve_name(source, package) if source else ""
            for alias in node.names:
                target = PACKAGE.parent.joinpath(*base.split("."), *alias.name.split("."))
                modules = (target, target.parent)
                files = [f for m in modules for f in (m.with_suffix(".py"), m / "__init__.py")]
                yield from [f for f in files if f.is_relative_to(PACKAGE) and f.is_file()][:1]


def get_layer(path):
    name = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    [index] = [index for index, names in enumerate(LAYERS) if name in names]
    return index


def test_imports_run_downwards_with_no_cycle():
    graph = {path: set(find_imported_files(path)) for path in PACKAGE.rglob("*.py")}
    assert PACKAGE / "least_squares.py" in graph[PACKAGE / "selection.py"]
    upwards = [(a, b) for a in graph for b in graph[a] if get_layer(b) > get_layer(a)]
    assert upwards == []
    graphlib.TopologicalSorter(graph).prepare()  # raises CycleError


def test_import_loads_numpy_alone():
    code = "import sys, numpy; old = {*sys.modules}; import coursekit; print(*{*sys.modules} - old)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    packages = {name.split(".")[0] for name in modules} - sys.stdlib_module_names
    assert packages <= {"coursekit", "numpy"}


def test_star_import_includes_the_lazy_names():
    namespace = {}
    exec("from coursekit import *", namespace)
    assert {"report", "read_columns", "explorer", "check", "plots"} <= namespace.keys()


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_static_analysis_finds_the_signature(name):
    script = jedi.Script(
        f"import coursekit as ck\nck.{name}(", project=jedi.Project(PACKAGE.parent)
    )
    [signature] = script.get_signatures()
    expected = list(inspect.signature(getattr(ck, name)).parameters)
    assert [parameter.name for parameter in signature.params] == expected


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_docstring_has_parameters_returns_and_an_example(name):
    function = getattr(ck, name)
    assert "Returns\n" in function.__doc__ and ">>> " in function.__doc__
    assert "Parameters\n" in function.__doc__ or not inspect.signature(function).parameters
