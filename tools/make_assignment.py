"""Write nbgrader source notebooks from lessons: one assignment a lesson, one mark an exercise.

docs/teachers.md has the commands that lead from there to handouts and a table of marks.
"""

import argparse
import dis
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

LESSON_DIRECTORY = Path(__file__).resolve().parents[1] / "notebooks"
STUB_BODY = "return ..."
NBGRADER_CONFIG = f"""\
c = get_config()

# The lessons tell learners to replace the three dots.
c.ClearSolutions.code_stub = {{"python": "{STUB_BODY}"}}
# Restore a check cell that a learner has deleted, so that the exercise is still marked.
c.OverwriteCells.add_missing_cells = True
# Seconds after which a cell is interrupted.
c.Execute.timeout = 30
"""

SOLUTION_PATTERN = re.compile(r"<details><summary>Solution</summary>.*?</details>", re.DOTALL)
PYTHON_BLOCK_PATTERN = re.compile(r"```python\n(.*?)```", re.DOTALL)
# A function's signature, its docstring if it has one, and its body.
FUNCTION_PATTERN = re.compile(r'def (\w+)\(.*?\):\n(?: +""".*?"""\n)?(?P<body>.*)', re.DOTALL)
CHECK_PATTERN = re.compile(r"ck\.check\((\w+)\)")
# A link to another file of the course, which is not handed out.
RELATIVE_LINK_PATTERN = re.compile(r"\[([^\[\]]+)\]\([\w./]+\.(?:ipynb|md)(?:#[^)]*)?\)")

INSTRUCTIONS = (
    "**This lesson is set as an assignment.** Each exercise earns one mark when the check below it "
    "passes, and the solutions are left out. Write each answer in the cell provided. Save this "
    "notebook, and hand it in under the same file name."
)
WORKED_SOLUTION_NOTICE = "*The code here gives away an exercise, so this handout leaves it out.*"
DEPENDENT_CELL_NOTICE = "*This cell needs code that this handout leaves out, so you cannot run it.*"


def get_tags(cell: NotebookNode) -> list[str]:
    """Return the cell's tags."""
    return cell.metadata.get("tags", [])


def find_solution_bodies(cells: list[NotebookNode]) -> dict[str, str]:
    """Return the function body in each collapsed solution, by exercise name."""
    markdown = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    sources = PYTHON_BLOCK_PATTERN.findall("\n".join(SOLUTION_PATTERN.findall(markdown)))
    matches = filter(None, map(FUNCTION_PATTERN.match, sources))
    return {match[1]: match["body"] for match in matches}


def create_nbgrader_metadata(grade_id: str, **fields: bool | int) -> dict:
    """Return a cell's nbgrader metadata, with `fields` overriding the defaults."""
    defaults = {"grade": False, "locked": False, "solution": False, "task": False}
    return {"schema_version": 3, "grade_id": grade_id, **defaults, **fields}


def convert_to_answer_cell(cell: NotebookNode, solution_bodies: dict[str, str]) -> None:
    """Replace the stub's last line with its solution, between nbgrader's markers."""
    match = FUNCTION_PATTERN.match(cell.source)
    if not (match and match[1] in solution_bodies and cell.source.endswith(STUB_BODY)):
        raise ValueError(
            f"The exercise {cell.source.splitlines()[0]!r} must be a function that ends in "
            f"{STUB_BODY!r} and has a collapsed Solution. Use the lesson as the course ships it."
        )
    header, body = cell.source[: match.start("body")], solution_bodies[match[1]]
    cell.source = f"{header}    ### BEGIN SOLUTION\n{body}    ### END SOLUTION"
    cell.metadata.nbgrader = create_nbgrader_metadata(match[1], solution=True)


def convert_to_test_cell(cell: NotebookNode, exercise_name: str) -> None:
    """Turn a `ck.check` cell into a locked assertion that is worth one mark."""
    cell.source = f"assert {cell.source}"
    cell.metadata.tags = ["raises-exception"]  # so that Run All continues past a failed check
    cell.metadata.nbgrader = create_nbgrader_metadata(
        f"check_{exercise_name}", grade=True, locked=True, points=1
    )


def iterate_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode of `code`, and then that of the functions that it defines."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iterate_instructions(constant)


def find_global_names(source: str) -> tuple[set[str], set[str]]:
    """Return the global names that `source` reads before assigning them, and those it assigns."""
    read_names, assigned_names = set(), set()
    for instruction in iterate_instructions(compile(source, "<lesson>", "exec")):
        name = instruction.argval
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL"):
            assigned_names.add(name)
        elif instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL") and name not in assigned_names:
            read_names.add(name)
    return read_names, assigned_names


def convert_to_markdown(cell: NotebookNode) -> NotebookNode:
    """Return a Markdown cell that shows the stored output of a code cell that cannot be run."""
    tags = get_tags(cell)
    paragraphs = [WORKED_SOLUTION_NOTICE if "worked-solution" in tags else DEPENDENT_CELL_NOTICE]
    if "worked-solution" not in tags and "hide-input" not in tags:
        paragraphs.append(f"```python\n{cell.source}\n```")

    results, attachments = [], {}
    for index, output in enumerate(cell.outputs):
        data = output.get("data", {"text/plain": output.get("text", "")})
        if "image/png" in data:
            name = f"{cell.id}-{index}.png"
            attachments[name] = {"image/png": data["image/png"]}
            results.append(f"![{cell.metadata.mystnb.image.alt}](attachment:{name})")
        else:
            results.append(f"```text\n{data['text/plain'].rstrip()}\n```")
    if results and "hide-output" in tags:
        paragraphs += ["<details><summary>Its saved result</summary>", *results, "</details>"]
    elif results:
        paragraphs += ["*Its saved result:*", *results]
    return new_markdown_cell("\n\n".join(paragraphs), id=cell.id, attachments=attachments)


def remove_worked_solutions(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """Yield `cells` without the code tagged "worked-solution" or the code that depends on it.

    Their stored outputs stay, because the prose discusses them.
    """
    undefined_names: set[str] = set()
    for cell in cells:
        is_worked_solution = "worked-solution" in get_tags(cell)
        if cell.cell_type != "code":
            if not is_worked_solution:
                yield cell
            continue
        read_names, assigned_names = find_global_names(cell.source)
        if is_worked_solution or read_names & undefined_names:
            undefined_names |= assigned_names
            yield convert_to_markdown(cell)
        else:
            undefined_names -= assigned_names
            yield cell


def create_source_notebook(lesson_path: Path) -> NotebookNode:
    """Return the lesson as an nbgrader source notebook, with solutions only between markers."""
    notebook = nbformat.read(lesson_path, as_version=4)
    solution_bodies = find_solution_bodies(notebook.cells)
    cells = [new_markdown_cell(INSTRUCTIONS, id="instructions")]
    for cell in remove_worked_solutions(notebook.cells):
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            if "exercise" in get_tags(cell):
                convert_to_answer_cell(cell, solution_bodies)
            elif match := CHECK_PATTERN.fullmatch(cell.source):
                convert_to_test_cell(cell, match[1])
        else:
            markdown = SOLUTION_PATTERN.sub("", cell.source)
            cell.source = RELATIVE_LINK_PATTERN.sub(r"\1", markdown).strip()
        if cell.source:
            cells.append(cell)
    notebook.cells = cells
    return notebook


def resolve_lesson_path(lesson: str) -> Path:
    """Return the path of `lesson`, which is a lesson's number or a notebook's path."""
    matches = LESSON_DIRECTORY.glob(f"{lesson:0>2}_*.ipynb") if lesson.isdigit() else []
    path = next(iter(matches), Path(lesson))
    if path.suffix != ".ipynb" or not path.is_file():
        raise ValueError(f"LESSON is {lesson!r}. Give a number such as 03, or a notebook's path.")
    return path


def write_assignment(notebook: NotebookNode, lesson_path: Path, directory: Path) -> None:
    """Write the source notebook to `directory`, with the data files that its code names."""
    directory.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, directory / lesson_path.name)
    for data_path in lesson_path.parent.glob("*.csv"):
        is_used = any(data_path.name in cell.source for cell in notebook.cells)
        if is_used and not (directory / data_path.name).exists():
            shutil.copyfile(data_path, directory / data_path.name)


def write_assignments(lessons: list[str], output_directory: Path) -> None:
    """Write an nbgrader course directory. No existing file is overwritten."""
    notebooks = {path: create_source_notebook(path) for path in map(resolve_lesson_path, lessons)}
    output_directory.mkdir(parents=True, exist_ok=True)
    config_path = output_directory / "nbgrader_config.py"
    if not config_path.exists():
        config_path.write_text(NBGRADER_CONFIG, encoding="utf-8")

    for lesson_path, notebook in notebooks.items():
        source_path = output_directory / "source" / lesson_path.stem / lesson_path.name
        mark_count = sum(
            cell.metadata.get("nbgrader", {}).get("points", 0) for cell in notebook.cells
        )
        if not mark_count:
            print(f"Skipped {lesson_path.name}: it has no exercises.")
        elif source_path.exists():
            print(f"Kept {source_path}, which already exists. To write it again, delete it.")
        else:
            write_assignment(notebook, lesson_path, source_path.parent)
            print(f"Wrote {source_path}, worth {mark_count} marks.")


def main(argv: list[str] | None = None) -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "lessons", nargs="+", metavar="LESSON", help="a number such as 03, or a notebook's path"
    )
    parser.add_argument(
        "--output-directory",
        type=Path,
        required=True,
        metavar="DIR",
        help="nbgrader's course directory, which is created if it does not exist",
    )
    arguments = parser.parse_args(argv)
    try:
        write_assignments(arguments.lessons, arguments.output_directory)
    except (OSError, ValueError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
