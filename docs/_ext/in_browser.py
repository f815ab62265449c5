"""Runs a reader's code inside Pyodide. The build copies this file, and never imports it."""

import ast
import builtins
import contextlib
import functools
import io
import json
import linecache
import sys
import traceback
from collections.abc import Iterator
from typing import Any

import numpy as np
from pyodide.code import eval_code

import coursekit as ck

Namespace = dict[str, Any]

MAX_OUTPUT_LENGTH = 10_000  # characters; a print in a long loop would otherwise freeze the page
READER_FILENAME_PREFIX = "your "  # a traceback then reads: File "your gradient", line 2
# What a lesson can use in the installed course, but not in the browser.
UNAVAILABLE_NAMES = {"input", "plots", "plt"}
UNAVAILABLE_PACKAGES = {
    "IPython",
    "PIL",
    "anywidget",
    "chardet",
    "dateutil",
    "ipywidgets",
    "matplotlib",
    "python_calamine",
    "sklearn",
}


class UnavailableInBrowser(BaseException):
    """Code used the given name or package. `ck.check` would report an Exception as a mistake."""


class UnavailablePackageFinder:
    """An import hook that raises UnavailableInBrowser for UNAVAILABLE_PACKAGES."""

    def find_spec(self, name: str, *_: object) -> None:
        if name in UNAVAILABLE_PACKAGES:
            raise UnavailableInBrowser(name)


class BrowserBuiltins(dict):
    """Built-in names that raise UnavailableInBrowser, not NameError, for UNAVAILABLE_NAMES."""

    def __missing__(self, name: str) -> None:
        raise UnavailableInBrowser(name) if name in UNAVAILABLE_NAMES else KeyError(name)


class TruncatedOutput(io.StringIO):
    """A text buffer that discards everything after about MAX_OUTPUT_LENGTH characters."""

    def write(self, text: str) -> int:
        if self.tell() < MAX_OUTPUT_LENGTH:
            super().write(text[:MAX_OUTPUT_LENGTH])
            if self.tell() >= MAX_OUTPUT_LENGTH:
                super().write("\n(The rest of what was printed is left out.)\n")
        return len(text)


@contextlib.contextmanager
def redirect_output(buffer: TruncatedOutput) -> Iterator[None]:
    with contextlib.redirect_stdout(buffer), contextlib.redirect_stderr(buffer):
        yield


@functools.cache
def run_lesson_cells(sources: tuple[str, ...]) -> tuple[Namespace, Namespace]:
    """Return the namespace that `sources` define, and a copy from which to reset it.

    The browser has no matplotlib and no data files. A statement that needs either is skipped, and
    so is one that needs its result.
    """
    available = {name: value for name, value in vars(builtins).items() if name != "input"}
    namespace = {"__builtins__": BrowserBuiltins(available), "__name__": "__main__"}
    namespace.update(np=np, ck=ck)
    with redirect_output(TruncatedOutput()):
        for statement in ast.parse("\n".join(sources)).body:
            with contextlib.suppress(Exception, UnavailableInBrowser):
                exec(compile(ast.Module([statement], []), "<lesson>", "exec"), namespace)
    return namespace, namespace.copy()


def execute_source(source: str, title: str, namespace: Namespace) -> Any:
    """Run `source` as a notebook cell, and return the value of its last expression."""
    filename = READER_FILENAME_PREFIX + title
    linecache.cache[filename] = len(source), None, source.splitlines(keepends=True), filename
    return eval_code(source, namespace, filename=filename)


def define_earlier_answers(answers: dict[str, str], namespace: Namespace) -> str:
    """Run the reader's earlier answers, and return a line of warning for each that fails."""
    warnings = ""
    for name, source in answers.items():
        try:
            with redirect_output(TruncatedOutput()):
                execute_source(source, name, namespace)
        except BaseException:  # includes SystemExit
            warnings += f"Your {name}, further up, has an error, so it was left out.\n"
    return warnings


def format_error(error: BaseException) -> str:
    """Return the error's message, with only the reader's own frames of its traceback."""
    if isinstance(
        error, ModuleNotFoundError
    ):  # Pyodide's notes recommend micropip, which is absent
        return f"There is no module named {error.name!r} here. This site has NumPy and coursekit."
    frames = traceback.extract_tb(error.__traceback__)
    reader_frames = [frame for frame in frames if frame.filename.startswith(READER_FILENAME_PREFIX)]
    lines = traceback.format_list(reader_frames[-2:]) + traceback.format_exception_only(error)
    return "".join(lines)


def handle_request(request_json: str) -> str:
    """Run one editor's code after the lesson and the answers above it, then check it."""
    request = json.loads(request_json)
    # The lesson's functions hold this namespace as their globals, so it is reset in place.
    namespace, initial_namespace = run_lesson_cells(tuple(request["lesson"]))
    namespace.clear()
    namespace.update(initial_namespace)
    warnings = define_earlier_answers(request["answers"], namespace)

    output, verdict, exercise = TruncatedOutput(), TruncatedOutput(), request["exercise"]
    response = {"passed": False, "needsInstall": False}
    try:
        with redirect_output(output):
            value = execute_source(request["code"], exercise or "code", namespace)
            if value is not None:
                print(repr(value))
        if exercise in namespace:
            with redirect_output(verdict):
                response["passed"] = bool(ck.check(namespace[exercise]))
        elif exercise:
            verdict.write(f"Not yet. Keep the function's name: {exercise}.")
    except UnavailableInBrowser as error:
        verdict.write(f"This code uses `{error}`, which needs the installed course.")
        response["needsInstall"] = True
    except BaseException as error:
        verdict.write(f"Python stopped with an error.\n{format_error(error)}")
    text = (warnings + output.getvalue() + verdict.getvalue()).rstrip()
    return json.dumps({"text": text or "It ran, and printed nothing.", **response})


sys.meta_path.append(UnavailablePackageFinder())
