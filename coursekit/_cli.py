"""The `coursekit` command: copy the lessons to the learner's directory and open JupyterLab."""

import argparse
import hashlib
import json
import os
import sys
import tomllib
from pathlib import Path

from jupyterlab.labapp import LabApp

PACKAGE_DIRECTORY = Path(__file__).resolve().parent
DEFAULT_DIRECTORY = Path("my-lessons")
EDITION_KEY = "coursekit_edition"  # in a notebook's metadata, which JupyterLab keeps on saving


def list_course_files() -> list[Path]:
    """List the lessons and their data: those in the wheel, or those that a clone would ship."""
    if (PACKAGE_DIRECTORY / "lessons").is_dir():
        return sorted((PACKAGE_DIRECTORY / "lessons").glob("[!.]*.*"))
    root = PACKAGE_DIRECTORY.parent
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    shipped = project["tool"]["hatch"]["build"]["only-include"]
    return sorted(path for path in root.glob("notebooks/*") if f"notebooks/{path.name}" in shipped)


def resolve_output_directory(requested: Path | None) -> Path:
    """Choose the directory for the lessons. Inside an existing copy, choose that copy."""
    default = (requested or DEFAULT_DIRECTORY).expanduser().absolute()
    files = list_course_files()
    for ancestor in Path.cwd(), *Path.cwd().parents:
        file_count = sum(os.path.lexists(ancestor / file.name) for file in files)
        is_copy = ancestor.name == DEFAULT_DIRECTORY.name or file_count > len(files) / 2
        if is_copy and ancestor != files[0].parent and requested in (None, Path(ancestor.name)):
            return ancestor
        if os.path.lexists(default):
            break
        if ancestor == PACKAGE_DIRECTORY.parent and requested is None:  # anywhere in a clone
            return ancestor / DEFAULT_DIRECTORY
    return default


def copy_lessons(output_directory: Path, add_newer: bool) -> None:
    """Add the missing files, and list the lessons that have a newer edition. Never overwrite."""
    output_directory.mkdir(parents=True, exist_ok=True)
    added_count, outdated = 0, []
    for source in list_course_files():
        target, (content, edition) = output_directory / source.name, _stamp_edition(source)
        if edition and os.path.lexists(target) and _read_edition(target) != edition:
            newer_target = target.with_stem(f"{target.stem}_edition_{edition}")
            target = newer_target if add_newer else target
            if not os.path.lexists(newer_target):
                outdated.append(target.name)
        if not os.path.lexists(target):
            _write_atomically(target, content)
            added_count += 1
    print(f"Your lessons are in {output_directory} (files added: {added_count}).")
    if outdated and add_newer:
        print("These newer editions are now beside yours:", *outdated, sep="\n  ")
    elif outdated:
        print("The course has a newer edition of:", *outdated, sep="\n  ")
        print("To get each beside your own, give the same command again with --newer at the end.")


def _stamp_edition(source: Path) -> tuple[bytes, str | None]:
    """Return the content to copy and its edition, a hash of the cells. A data file has none."""
    if source.suffix != ".ipynb":
        return source.read_bytes(), None
    notebook = json.loads(source.read_bytes())
    cell_sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    edition = hashlib.sha256(repr(cell_sources).encode()).hexdigest()[:6]
    notebook["metadata"][EDITION_KEY] = edition
    return json.dumps(notebook, indent=1).encode(), edition


def _read_edition(path: Path) -> object:
    """Return the edition that a notebook was copied from, or None if it cannot be read."""
    try:
        return json.loads(path.read_bytes())["metadata"][EDITION_KEY]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _write_atomically(target: Path, content: bytes) -> None:
    """Write to a temporary file, and rename it to `target` once it is all on the disk."""
    temporary = target.with_name(f".{target.name}.{os.getpid()}")
    try:
        with temporary.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        temporary.rename(target)
    finally:
        temporary.unlink(missing_ok=True)


def join_option_values(arguments: list[str]) -> list[str]:
    """Rewrite "--port 9000" as "--port=9000", so that 9000 is not parsed as the directory."""
    joined: list[str] = []
    for argument in arguments:
        option = joined[-1] if joined else ""
        is_flag = option.lstrip("-") in {"copy-only", "newer", "h", "help", *LabApp.flags}
        if option.startswith("-") and "=" not in option and not is_flag and argument[:1] != "-":
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    """Return this command's own arguments, and the options to pass to JupyterLab."""
    parser = argparse.ArgumentParser(
        prog="coursekit",
        description="Copy the lessons to your own directory and open them. Nothing is overwritten.",
        epilog="Other options, such as --port 9000 or --no-browser, go to JupyterLab.",
        allow_abbrev=False,
    )
    parser.add_argument("directory", nargs="?", type=Path, help=f"default: {DEFAULT_DIRECTORY}")
    parser.add_argument("--copy-only", action="store_true", help="do not open JupyterLab")
    parser.add_argument("--newer", action="store_true", help="add newer editions beside yours")
    arguments, options = parser.parse_known_args(join_option_values(sys.argv[1:]))
    if extra := [option for option in options if not option.startswith("-")]:
        parser.error(f"unexpected {extra[0]!r}. Put a directory name that has spaces in quotes.")
    return arguments, options


def _launch_jupyterlab(root_directory: Path, options: list[str]) -> None:
    """Run JupyterLab in `root_directory`, at the first lesson."""
    os.chdir(root_directory)
    # The kernel must be this environment's, even if the learner has another called python3.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    LabApp.serverapp_config |= {"allow_root": True, "root_dir": str(root_directory)}
    default_url = f"--LabApp.default_url=/lab/tree/{list_course_files()[0].name}"
    LabApp.launch_instance([default_url, *options])  # type: ignore[no-untyped-call]


def main() -> None:
    """Run the command."""
    arguments, options = _parse_arguments()
    output_directory = resolve_output_directory(arguments.directory)
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    try:
        copy_lessons(output_directory, arguments.newer)
    except OSError as error:
        sys.exit(f"Cannot put the lessons in {output_directory}: {error.strerror}.")
    if not arguments.copy_only:
        _launch_jupyterlab(output_directory, options)
