"""The source notebooks that tools/make_assignment.py writes, and nbgrader's handouts of them."""

import runpy

from tests.support.lessons import LESSONS, ROOT, get_solutions

SCRIPT_PATH = ROOT / "tools" / "make_assignment.py"
LESSONS_WITH_EXERCISES = [path for path in LESSONS if get_solutions(path.name[:2])]


def make_assignments(*lessons, output_directory):
    """Run the script's command line in this process."""
    main = runpy.run_path(str(SCRIPT_PATH))["main"]
    main([*map(str, lessons), "--output-directory", str(output_directory)])


def get_notebook_path(directory, lesson_path):
    """Return the lesson's path inside one of nbgrader's directories, such as source or release."""
    return directory / lesson_path.stem / lesson_path.name
