"""The `coursekit` command, and what is shipped."""

import errno
import os
import re
import shutil
import sys
import tarfile
from zipfile import ZipFile

import nbformat
import pytest

from coursekit import _cli
from coursekit._cli import join_option_values, list_course_files, main
from tests.support.browser import open_notebook, start_jupyterlab
from tests.support.dependencies import import_optional
from tests.support.lessons import LESSONS, ROOT

FILE_NAMES = [path.name for path in list_course_files()]
LESSON = LESSONS[1].name
UNSHIPPED_FILES = ["marks.csv", "12_my_notes.ipynb", LESSON.replace(".ipynb", "-Copy1.ipynb")]


@pytest.fixture
def run_coursekit(tmp_path, monkeypatch, capsys):
    def run(*arguments, cwd=tmp_path):
        monkeypatch.chdir(cwd)
        monkeypatch.setattr(sys, "argv", ["coursekit", "--copy-only", *arguments])
        main()
        return capsys.readouterr().out

    return run


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A clone that also holds files that are not part of the course."""
    clone = tmp_path / "clone"
    for directory in "coursekit", "notebooks":
        shutil.copytree(ROOT / directory, clone / directory)
    for name in "pyproject.toml", "README.md", ".gitignore":
        shutil.copy(ROOT / name, clone)
    for name in UNSHIPPED_FILES:
        shutil.copy(LESSONS[0], clone / "notebooks" / name)
    monkeypatch.setattr(_cli, "PACKAGE_DIRECTORY", clone.resolve() / "coursekit")
    return clone


def read_files(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


def edit_notebook(path, cell_type):
    """Change the first cell of `cell_type` and add another, then save as JupyterLab does."""
    notebook = nbformat.read(path, as_version=4)
    next(cell for cell in notebook.cells if cell.cell_type == cell_type).source += " # changed"
    notebook.cells.append(nbformat.v4.new_markdown_cell("A note."))
    nbformat.write(notebook, path)


def test_main_adds_missing_files_and_keeps_existing_ones(run_coursekit, tmp_path):
    run_coursekit()
    directory = tmp_path / "my-lessons"
    for shipped in LESSONS:
        assert nbformat.read(directory / shipped.name, 4).cells == nbformat.read(shipped, 4).cells
    edit_notebook(directory / LESSON, "code")
    edit_notebook(directory / LESSON, "markdown")
    (directory / "notes.txt").write_bytes(b"my notes")
    (directory / "bike_hires.csv").write_bytes(b"my data")
    before = read_files(directory)
    (directory / LESSONS[2].name).unlink()
    assert run_coursekit("--newer") == f"Your lessons are in {directory} (files added: 1).\n"
    assert read_files(directory) == before


@pytest.mark.parametrize("cell_type", ["code", "markdown"])
def test_main_lists_newer_edition_then_adds_it_with_newer(
    cell_type, run_coursekit, clone, tmp_path
):
    run_coursekit()
    directory = tmp_path / "my-lessons"
    edit_notebook(directory / LESSON, "code")
    edit_notebook(clone / "notebooks" / LESSON, cell_type)
    before, output = read_files(directory), run_coursekit()
    assert re.findall(r"\S+\.ipynb", output) == [LESSON] and read_files(directory) == before

    output = run_coursekit(*re.findall(r"--\w+", output))
    [newer] = read_files(directory).keys() - before.keys()
    assert newer in output and before.items() <= read_files(directory).items()
    assert nbformat.read(directory / newer, 4).cells[-1].source == "A note."
    edit_notebook(directory / newer, "code")
    before = read_files(directory)
    assert (
        "newer edition" not in run_coursekit() + run_coursekit("--newer")
        and read_files(directory) == before
    )


@pytest.mark.parametrize(
    "content",
    [LESSONS[1].read_bytes(), b'{"cells": [', b"[]", b"\xff"],
    ids=["unmarked", "truncated", "list", "binary"],
)
def test_main_never_overwrites_notebook_without_edition(content, run_coursekit, tmp_path):
    (tmp_path / LESSON).write_bytes(content)
    assert re.findall(r"\S+\.ipynb", run_coursekit(".")) == [LESSON]
    [newer] = re.findall(r"\S+\.ipynb", run_coursekit(".", "--newer"))
    assert (tmp_path / newer).exists() and (tmp_path / LESSON).read_bytes() == content


def test_main_stamps_edition_in_the_released_format(run_coursekit, clone, tmp_path):
    cells = [nbformat.v4.new_markdown_cell("# x²\nText"), nbformat.v4.new_code_cell("1 + 1")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), clone / "notebooks" / LESSON)
    run_coursekit()
    metadata = nbformat.read(tmp_path / "my-lessons" / LESSON, 4).metadata
    assert metadata["coursekit_edition"] == "771746"


def test_main_leaves_no_partial_file_on_full_disk(run_coursekit, tmp_path, monkeypatch):
    def simulate_full_disk(descriptor):
        if (tmp_path / "my-lessons" / FILE_NAMES[0]).exists():
            os.ftruncate(descriptor, 100)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="No space left"):
        patch.setattr(os, "fsync", simulate_full_disk)
        run_coursekit()
    assert list(read_files(tmp_path / "my-lessons")) == FILE_NAMES[:1]
    assert "newer edition" not in run_coursekit(cwd=tmp_path / "my-lessons")
    assert sorted(read_files(tmp_path / "my-lessons")) == FILE_NAMES


@pytest.mark.parametrize("name", ["my-lessons", "my course"])
def test_resolve_output_directory_reuses_enclosing_copy(name, run_coursekit, tmp_path):
    run_coursekit(name)
    directory = tmp_path / name
    (directory / "data").mkdir()
    for cwd in directory, directory / "data":
        for arguments in [], [name]:
            assert f"in {directory} (files added: 0)" in run_coursekit(*arguments, cwd=cwd)
    assert f"in {directory / 'again'} " in run_coursekit("again", cwd=directory)


def test_resolve_output_directory_ignores_single_downloaded_lesson(run_coursekit, tmp_path):
    shutil.copy(LESSONS[0], tmp_path)
    assert f"in {tmp_path / 'my-lessons'} " in run_coursekit()


def test_main_copies_only_shipped_files_from_anywhere_in_clone(run_coursekit, clone):
    for cwd in clone / "notebooks", clone:
        assert f"in {clone / 'my-lessons'} " in run_coursekit(cwd=cwd)
    assert sorted(read_files(clone / "my-lessons")) == FILE_NAMES


def test_list_course_files_has_every_lesson_and_its_data():
    text = "".join(lesson.read_text(encoding="utf-8") for lesson in LESSONS)
    referenced = [path.name for path in (ROOT / "notebooks").iterdir() if path.name in text]
    assert {*referenced, *(lesson.name for lesson in LESSONS)} == set(FILE_NAMES)


@pytest.mark.slow
def test_wheel_and_sdist_contain_only_the_course(run_coursekit, clone, tmp_path, monkeypatch):
    build = import_optional("hatchling.build")
    run_coursekit("class of 2027", cwd=clone)
    with (
        ZipFile(tmp_path / build.build_wheel(str(tmp_path))) as wheel,
        tarfile.open(tmp_path / build.build_sdist(str(tmp_path))) as sdist,
    ):
        listings = wheel.namelist(), sdist.getnames()
        wheel.extractall(tmp_path / "installed")
    for listing in listings:
        names = [name.rpartition("/")[2] for name in listing]
        assert sorted(name for name in names if name in FILE_NAMES + UNSHIPPED_FILES) == FILE_NAMES
    scripts = {path.relative_to(clone).as_posix() for path in clone.glob("coursekit/**/*.js")}
    assert scripts and scripts <= set(listings[0])
    monkeypatch.setattr(_cli, "PACKAGE_DIRECTORY", tmp_path / "installed" / "coursekit")
    run_coursekit()
    assert read_files(tmp_path / "my-lessons") == read_files(clone / "class of 2027")


def test_main_does_not_parse_option_value_as_directory(run_coursekit, tmp_path):
    run_coursekit("--port", "9000", "--no-browser", "--newer", "my course")
    assert [path.name for path in tmp_path.iterdir()] == ["my course"]
    assert join_option_values(["a", "--port", "9000", "--ip=::1"]) == [
        "a",
        "--port=9000",
        "--ip=::1",
    ]


def test_main_reports_directory_that_cannot_be_created(run_coursekit, tmp_path):
    (tmp_path / "taken").write_bytes(b"mine")
    with pytest.raises(SystemExit, match="Cannot put the lessons"):
        run_coursekit("taken")
    assert (tmp_path / "taken").read_bytes() == b"mine"


@pytest.mark.browser
def test_main_opens_first_lesson_and_saving_keeps_edition(page, run_coursekit, tmp_path):
    directory = tmp_path / "my lessons"
    with start_jupyterlab(directory) as server:
        assert server["hostname"] in ("localhost", "127.0.0.1") and server["token"]
        open_notebook(page, server)
        assert "Start here" in page.locator(".jp-Notebook h1").inner_text()
        page.evaluate(
            """async () => {
                const {context} = jupyterapp.shell.currentWidget;
                context.model.sharedModel.getCell(0).setSource("My own title");
                await context.save();
            }"""
        )
    assert nbformat.read(directory / FILE_NAMES[0], 4).cells[0].source == "My own title"
    assert "newer edition" not in run_coursekit(str(directory))
