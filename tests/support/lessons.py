"""Parse the lesson notebooks, and execute their code in this process.

A lesson is identified by `number`, the two digits that start its file name.
"""

import ast
import contextlib
import functools
import io
import re
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
LESSON_NUMBERS = [path.name[:2] for path in LESSONS]


def read_lesson(number):
    path = LESSONS[LESSON_NUMBERS.index(number)]
    return nbformat.v4.reads(path.read_text(encoding="utf-8"))


def get_code_cells(number):
    return [cell for cell in read_lesson(number).cells if cell.cell_type == "code"]


def get_tags(cell):
    return set(cell.metadata.get("tags", []))


def find_cell_source(number, text):
    """Return the source of the one code cell that contains `text`."""
    [source] = [cell.source for cell in get_code_cells(number) if text in cell.source]
    return source


def find_python_blocks(markdown):
    return re.findall(r"```python\n(.*?)```", markdown, re.S)


def get_question_kind(cell):
    """Return "Predict" or "Judge" for a question cell, and None for any other."""
    match = re.search(r"^> \*\*(Predict|Judge)\.\*\*", cell.source, re.M)
    return match and match[1]


def find_details(cell):
    """Return `(summary, body)` for each `<details>` element of `cell`."""
    return re.findall(r"<details><summary>(.*?)</summary>\s*(.*?)\s*</details>", cell.source, re.S)


def find_answers(cell):
    """Return `(summary, explanation)` for each lettered answer of a question cell."""
    return [
        (summary, body) for summary, body in find_details(cell) if re.match(r"[A-Z]\. ", summary)
    ]


def is_correct_answer(explanation):
    return bool(re.match(r"Right[.,]", explanation))


@functools.cache
def get_solutions(number):
    """Map each exercise's name to the source of its solution, in lesson order."""
    sources = [
        find_python_blocks(body)[0]
        for cell in read_lesson(number).cells
        for summary, body in find_details(cell)
        if summary == "Solution"
    ]
    return {get_function_name(source): source for source in sources}


def get_function_name(source):
    return re.search(r"^def (\w+)", source, re.M)[1]


def run_cell(source, namespace):
    """Execute `source` in `namespace`, and return the value of a final expression, if any."""
    module = ast.parse(source)
    expression = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<cell>", "exec"), namespace)
    return expression and eval(compile(ast.Expression(expression), "<cell>", "eval"), namespace)


@functools.cache
def run_lesson(number):
    """Return the lesson's final namespace, with each exercise stub replaced by its solution.

    Cells tagged `needs-sklearn` are omitted, because scikit-learn is optional.
    """
    namespace = {}
    with contextlib.chdir(ROOT / "notebooks"), contextlib.redirect_stdout(io.StringIO()):
        for cell in get_code_cells(number):
            if "exercise" in get_tags(cell):
                exec(get_solutions(number)[get_function_name(cell.source)], namespace)
            elif "needs-sklearn" not in get_tags(cell):
                exec(cell.source, namespace)
    return namespace


@functools.cache
def build_slider(number, text):
    """Return the explorer that is created by the cell that contains `text`."""
    return run_cell(find_cell_source(number, text), dict(run_lesson(number)))
