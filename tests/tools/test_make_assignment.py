"""tools/make_assignment.py on its own. test_marking.py runs its output through nbgrader."""

import ast
import contextlib
import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.support.assignments import LESSONS_WITH_EXERCISES, get_notebook_path, make_assignments
from tests.support.lessons import LESSONS, get_solutions

STUB = 'def double(x):\n    """Twice x."""\n    return ...'
SOLUTION = """\
<details><summary>Hint</summary>

Multiply.

</details>

<details><summary>Solution</summary>

```python
def double(x):
    return 2 * x
```

</details>"""
OPERATION_TYPES = (ast.BinOp, ast.Call, ast.Compare, ast.Subscript)
MIN_OPERATION_COUNT = 3  # a shorter expression, such as np.argmin(errors), is an everyday idiom


def create_code_cell(source, *tags, stdout=""):
    outputs = [new_output("stream", text=stdout)] if stdout else []
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


def convert_cells(tmp_path, *cells, stub=STUB):
    """Convert a lesson of one exercise followed by `cells`, and return all but the first cell."""
    exercise = [create_code_cell(stub, "exercise"), create_code_cell("ck.check(double)")]
    lesson_path = tmp_path / "lesson.ipynb"
    nbformat.write(
        new_notebook(cells=[*exercise, new_markdown_cell(SOLUTION), *cells]), lesson_path
    )
    make_assignments(lesson_path, output_directory=tmp_path)
    return nbformat.read(get_notebook_path(tmp_path / "source", lesson_path), 4).cells[1:]


def find_expression_patterns(source):
    """Return each expression of `source` that has several operations, with its variables as _."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in ("ck", "np"):
            node.id = "_"
    return {
        ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, OPERATION_TYPES)
        and sum(isinstance(child, OPERATION_TYPES) for child in ast.walk(node))
        >= MIN_OPERATION_COUNT
    }


def find_code(cell):
    """Return a code cell's source, or the fenced and inline code in a Markdown cell."""
    if cell.cell_type == "code":
        return [cell.source]
    return ["".join(groups) for groups in re.findall(r"(?s)```\w*\n(.*?)```|`(.*?)`", cell.source)]


def test_make_assignment_puts_solution_between_markers_and_keeps_hint(tmp_path):
    answer, check, hint = convert_cells(tmp_path)
    body = "### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    assert answer.source == STUB.replace("return ...", body)
    assert (check.source, check.metadata.nbgrader.points) == ("assert ck.check(double)", 1)
    assert "Multiply." in hint.source and "Solution" not in hint.source


def test_make_assignment_replaces_worked_solution_and_dependents_with_their_output(tmp_path):
    cells = convert_cells(
        tmp_path,
        new_markdown_cell("It is `2 * x`.", metadata={"tags": ["worked-solution"]}),
        create_code_cell("y = 2 * 4\nprint(y)", "worked-solution", stdout="8\n"),
        create_code_cell("def get_y():\n    return y"),
        create_code_cell("print(get_y() + 1)", "hide-output", stdout="9\n"),
        create_code_cell("for y in [3]:\n    print(y)", stdout="3\n"),
        create_code_cell("print(y)"),
    )
    worked, direct, indirect, reassigning, independent = cells[3:]
    assert "2 *" not in worked.source
    assert {cell.cell_type for cell in (worked, direct, indirect)} == {"markdown"}
    assert "```text\n8\n```" in worked.source and "def get_y" in direct.source
    assert re.search(r"(?s)<details>.*\n9\n.*</details>", indirect.source)
    assert (reassigning.cell_type, reassigning.outputs) == ("code", [])
    assert independent.cell_type == "code"


def test_make_assignment_unlinks_files_that_are_not_handed_out(tmp_path):
    links = "[Next](02_next.ipynb#a), [terms](../docs/glossary.md), [web](https://numpy.org/a.md)"
    cell = convert_cells(tmp_path, new_markdown_cell(links))[-1]
    assert cell.source == "Next, terms, [web](https://numpy.org/a.md)"


def test_make_assignment_rejects_lesson_with_solved_stub(tmp_path, capsys):
    with pytest.raises(SystemExit):
        convert_cells(tmp_path, stub=STUB.replace("...", "x + x"))
    assert "'def double(x):' must be a function that ends in" in capsys.readouterr().err


@pytest.mark.parametrize("lesson", ["99", "missing.ipynb", __file__], ids=["number", "path", "py"])
def test_make_assignment_rejects_unknown_lesson_before_writing(tmp_path, capsys, lesson):
    with pytest.raises(SystemExit):
        make_assignments("01", lesson, output_directory=tmp_path)
    assert f"LESSON is {lesson!r}" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_make_assignment_never_overwrites_teachers_edits(tmp_path, capsys):
    make_assignments("9", output_directory=tmp_path)
    paths = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert {path.name for path in paths} == {
        "nbgrader_config.py",
        LESSONS[9].name,
        "bike_hires.csv",
    }
    for path in paths:
        path.write_bytes(b"edited")
    make_assignments("00", "09", output_directory=tmp_path)
    assert {path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == {b"edited"}
    assert re.search(r"Skipped 00.*no exercises.\nKept ", capsys.readouterr().out)


def test_find_expression_patterns_matches_renamed_solution():
    solution = find_expression_patterns("np.mean((y - predicted) ** 2)")
    assert solution & find_expression_patterns("print(np.mean((minutes - guess) ** 2))")
    assert not solution & find_expression_patterns("print(np.sum((minutes - guess) ** 2))")


@pytest.mark.parametrize("lesson_path", LESSONS_WITH_EXERCISES, ids=lambda path: path.name[:2])
def test_make_assignment_leaves_no_solution_outside_markers(tmp_path, lesson_path):
    make_assignments(lesson_path, output_directory=tmp_path)
    cells = nbformat.read(get_notebook_path(tmp_path / "source", lesson_path), 4).cells
    solutions = "\n".join(get_solutions(lesson_path.name[:2]).values())
    solution_patterns = find_expression_patterns(solutions)
    return_statements = re.findall(r"return .*", solutions)

    leaks = []
    for cell in cells:
        assert not cell.get("outputs") and "<summary>Solution" not in cell.source
        cell.source = re.sub(r"(?s)### BEGIN SOLUTION.*### END SOLUTION", "...", cell.source)
        leaks += [
            (cell.id, line) for line in return_statements if f"{line}\n" in cell.source + "\n"
        ]
        for source in find_code(cell):
            with contextlib.suppress(SyntaxError):  # inline code and output need not be Python
                patterns = find_expression_patterns(source) & solution_patterns
                leaks += [(cell.id, pattern) for pattern in patterns]
    assert not leaks, 'Tag these cells "worked-solution".'
