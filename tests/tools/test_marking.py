"""The marking workflow of docs/teachers.md, run through nbgrader itself."""

import csv
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from tests.support.assignments import (
    LESSONS_WITH_EXERCISES,
    SCRIPT_PATH,
    get_notebook_path,
    make_assignments,
)
from tests.support.dependencies import import_optional
from tests.support.lessons import LESSONS, ROOT, find_python_blocks, get_solutions, get_tags

pytestmark = pytest.mark.slow

TEACHERS_PAGE = (ROOT / "docs" / "teachers.md").read_text(encoding="utf-8")
DOCUMENTED_LESSON = LESSONS[3]
# It sleeps so that waiting for nbgrader's timeout costs no CPU time.
INFINITE_LOOP = """\
def cost(X, y, w, b):
    import time
    while True:
        time.sleep(0.1)"""
each_lesson = pytest.mark.parametrize(
    "lesson_path", LESSONS_WITH_EXERCISES, ids=lambda path: path.name[:2]
)


@pytest.fixture(scope="module", autouse=True)
def require_nbgrader():
    import_optional("nbgrader")


def run_python(*arguments, cwd):
    command = [sys.executable, *arguments]
    # nbgrader runs `alembic`, which is on PATH only if this environment has been activated.
    env = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    process = subprocess.run(command, cwd=cwd, env=env, capture_output=True, errors="replace")
    assert process.returncode == 0, process.stderr


def run_documented_command(pattern, cwd):
    """Run the teachers' page's command that matches `pattern`, in this Python environment."""
    [command] = re.findall(rf"(?m)^uv run --group marking (.*{pattern})$", TEACHERS_PAGE)
    program, *arguments = shlex.split(command)
    if program == "python":
        assert ROOT / arguments[0] == SCRIPT_PATH
        run_python(SCRIPT_PATH, *arguments[1:], cwd=cwd)
    else:
        run_python("-m", program, *arguments, cwd=cwd)


def read_notebook(directory, lesson_path):
    return nbformat.read(get_notebook_path(directory, lesson_path), 4)


def get_grade_id(cell):
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def fill_in_answers(handout, answers):
    """Return a copy of `handout` with `answers`, by grade_id, in place of those cells' sources."""
    notebook = deepcopy(handout)
    for cell in notebook.cells:
        cell.source = answers.get(get_grade_id(cell), cell.source)
    return notebook


def submit_notebook(notebook, course_directory, student_id, lesson_path):
    path = get_notebook_path(course_directory / "submitted" / student_id, lesson_path)
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def read_scores(course_directory, lesson_path):
    """Return each student's score and maximum score in grades.csv."""
    with (course_directory / "grades.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == lesson_path.stem]
    return {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in rows}


def add_documented_exercise(source_path):
    """Append the page's example exercise, with the metadata that Create Assignment gives it."""
    answer, tests = (block for block in find_python_blocks(TEACHERS_PAGE) if "### BEGIN" in block)
    notebook = nbformat.read(source_path, 4)
    for source, fields in [
        (answer, {"grade_id": "own", "solution": True, "grade": False, "locked": False}),
        (tests, {"grade_id": "own_tests", "solution": False, "grade": True, "locked": True}),
    ]:
        metadata = {"schema_version": 3, **fields, **({"points": 1} if fields["grade"] else {})}
        notebook.cells.append(new_code_cell(source, metadata={"nbgrader": metadata}))
    nbformat.write(notebook, source_path)
    return answer


def test_documented_commands_mark_each_kind_of_submission(tmp_path):
    course_directory = tmp_path / "marking"
    run_documented_command("--output-directory marking", tmp_path)
    run_documented_command(r"generate_assignment \w+", course_directory)
    source_path = get_notebook_path(course_directory / "source", DOCUMENTED_LESSON)
    solutions = {**get_solutions("03"), "own": add_documented_exercise(source_path)}
    run_documented_command(r"generate_assignment \w+ --force", course_directory)

    handout = read_notebook(course_directory / "release", DOCUMENTED_LESSON)
    assert handout.cells[-2].source.rstrip().endswith('"""\n    return ...')
    assert handout.cells[-1].source.count("assert") == 1
    half_right = {name: solutions[name] for name in ("cost", "gradient", "one_step")}
    half_right["own"] = "def mean_absolute_error(actual, predicted):\n    return 2"
    half_right["check_descend"] = "assert True"
    submissions = {
        "right": fill_in_answers(handout, solutions),
        "blank": handout,
        "half_right": fill_in_answers(handout, half_right),
        "looping": fill_in_answers(handout, {**solutions, "cost": INFINITE_LOOP}),
        "scratch_cell": fill_in_answers(handout, solutions),
    }
    # This learner has also deleted a check cell.
    cells = [c for c in submissions["scratch_cell"].cells if get_grade_id(c) != "check_gradient"]
    submissions["scratch_cell"].cells = [new_code_cell("1 / 0"), *cells]
    for student_id, notebook in submissions.items():
        submit_notebook(notebook, course_directory, student_id, DOCUMENTED_LESSON)

    run_documented_command(r"autograde \w+", course_directory)
    run_documented_command("export", course_directory)
    assert read_scores(course_directory, DOCUMENTED_LESSON) == {
        "right": (6, 6),
        "blank": (0, 6),
        "half_right": (3, 6),
        "looping": (5, 6),
        "scratch_cell": (6, 6),
    }


@pytest.fixture(scope="module")
def marked_course(tmp_path_factory):
    """A course directory in which every lesson's handout is marked, both solved and blank."""
    directory = tmp_path_factory.mktemp("course")
    make_assignments(*LESSONS, output_directory=directory)
    run_python("-m", "nbgrader", "generate_assignment", "*", cwd=directory)
    for lesson_path in LESSONS_WITH_EXERCISES:
        handout = read_notebook(directory / "release", lesson_path)
        solved = fill_in_answers(handout, get_solutions(lesson_path.name[:2]))
        submit_notebook(handout, directory, "blank", lesson_path)
        submit_notebook(solved, directory, "solved", lesson_path)
    run_python("-m", "nbgrader", "autograde", "*", cwd=directory)
    run_python("-m", "nbgrader", "export", cwd=directory)
    return directory


@each_lesson
def test_autograde_gives_solutions_full_marks_and_handout_none(marked_course, lesson_path):
    mark_count = len(get_solutions(lesson_path.name[:2]))
    expected = {"solved": (mark_count, mark_count), "blank": (0, mark_count)}
    assert read_scores(marked_course, lesson_path) == expected


@each_lesson
def test_handout_has_the_lessons_stubs_in_place_of_solutions(marked_course, lesson_path):
    def get_stubs(notebook):
        return [cell.source for cell in notebook.cells if "exercise" in get_tags(cell)]

    handout = read_notebook(marked_course / "release", lesson_path)
    assert get_stubs(handout) == get_stubs(nbformat.read(lesson_path, 4))


@each_lesson
@pytest.mark.parametrize("student_id", ["blank", "solved"])
def test_handout_runs_with_no_error_but_unsolved_checks(marked_course, lesson_path, student_id):
    notebook = read_notebook(marked_course / "autograded" / student_id, lesson_path)
    if any("needs-sklearn" in get_tags(cell) for cell in notebook.cells):
        import_optional("sklearn")
    errors = [
        (get_grade_id(cell), output.ename)
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
    unsolved = get_solutions(lesson_path.name[:2]) if student_id == "blank" else []
    assert errors == [(f"check_{name}", "AssertionError") for name in unsolved]
