"""Reads two columns from a text table or a workbook, as people really save them."""

from collections.abc import Callable, Sequence
from functools import partial
from os import PathLike, fspath
from pathlib import Path

import numpy as np

from .._errors import InputError
from .._units import Floats
from .._validation import check_array, check_integer
from .grid import Grid
from .header import HeaderError, Key, find_header
from .selection import RowSelection, format_lines
from .table import Table
from .text import decode_text, split_text
from .values import ColumnParser, Values
from .workbook import MAX_BYTES, XLS_SIGNATURE, ZIP_SIGNATURE, Workbook, check_file_size


def read_columns(
    path: str | PathLike[str],
    x: str | int,
    y: str | int,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    sheet: str | None = None,
    missing: Sequence[float] | None = None,
    header_line: int | None = None,
    summary_lines: Sequence[int] | None = None,
    encoding: str | None = None,
    elapsed: bool | None = None,
) -> tuple[Floats, Floats]:
    """Read two columns of a text table or a workbook, and print what was read and left out.

    Each option overrides an inference, and is needed only if a message asks for it.

    Parameters
    ----------
    path : str or path
        A text file with any usual delimiter, or an .xlsx, .xls or .ods workbook.
    x, y : str or int
        Each column's name, in any letter case, or its position counted from 0.
    decimal : {".", ","}, optional
        The decimal separator of numbers that are stored as text.
    day_first : bool, optional
        Whether 03/04/2021 is 3 April.
    sheet : str, optional
        The name of the workbook's sheet.
    missing : sequence of float, optional
        The numbers that stand for a missing value. `[]` keeps every number.
    header_line : int, optional
        The line directly above the table, counted from 1. With 0, the first line is data.
    summary_lines : sequence of int, optional
        The lines that are totals or other summaries, counted from 1. `[]` keeps every row.
    encoding : str, optional
        The encoding of a text file, such as "cp1250".
    elapsed : bool, optional
        Whether times of day count on past each midnight, so that 01:00 on the next day is 25.

    Returns
    -------
    x, y : ndarray of float
        Dates are decimal years, and times of day and durations are hours. The arrays carry these
        units to a fit and to a figure.

    Raises
    ------
    ValueError
        If the file has no such table, is ambiguous, has a faulty cell or is past a size limit.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import coursekit as ck
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "orders.csv")
    ...     _ = path.write_text("km,minutes\\n2,11\\n4,21\\nTotal,32\\n", encoding="utf-8")
    ...     km, minutes = ck.read_columns(path, "km", "minutes")
    Read 2 rows from orders.csv: 'km' from 2 to 4, 'minutes' from 11 to 21.
    Left out 1 row: a total or summary of other rows (line 4).
    >>> minutes
    array([11., 21.])
    """
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal must be "." or ",", not {decimal!r}.')
    for name, flag in ("day_first", day_first), ("elapsed", elapsed):
        if flag not in (None, True, False):
            raise InputError(f"{name} must be True or False, not {flag!r}.")
    x, y = (
        key if isinstance(key, str) else check_integer(key, f"The position {name}", 0, MAX_BYTES)
        for name, key in (("x", x), ("y", y))
    )
    if header_line is not None:
        header_line = check_integer(header_line, "header_line", 0, MAX_BYTES)
    listed = [] if summary_lines is None else np.ravel(summary_lines).tolist()
    listed = [check_integer(line, "Each of summary_lines", 1, MAX_BYTES) for line in listed]
    codes = None
    if missing is not None:
        codes = check_array(missing, "missing").ravel() if np.size(missing) else np.empty(0)

    find_table = partial(Table, keys=(x, y), header_line=header_line, summary_lines=listed)
    table, source = _load_table(path, (x, y), find_table, sheet, encoding)
    neighbours = [cell for row in table.body for cell in row] if table.grid.delimiter else []
    columns = [
        ColumnParser(
            column, table.get_title(index), table.rows, neighbours, decimal, day_first, elapsed
        ).parse_values()
        for index, column in enumerate(table.columns)
    ]
    selection = RowSelection(table, columns, codes, find_summaries=summary_lines is None)
    if not selection.is_kept.any():
        raise InputError(
            f"No row has a number in both {table.get_title(0)} and {table.get_title(1)}."
        )
    _print_summary(source, selection)
    x_values, y_values = (column.unit.attach(column.array[selection.is_kept]) for column in columns)
    return x_values, y_values


def _load_table(
    path: str | PathLike[str],
    keys: tuple[Key, Key],
    find_table: Callable[[Grid], Table],
    sheet: str | None,
    encoding: str | None,
) -> tuple[Table, str]:
    """Return the table that has both columns, and the name of its file and sheet."""
    file = Path(path).expanduser()
    if not file.is_file():
        raise InputError(
            f"There is no file at {fspath(path)!r}. Check its name, and drag it into the lesson's "
            'folder. A Windows path needs an r in front: r"C:\\data\\table.csv".'
        )
    check_file_size(file.stat().st_size)
    raw = file.read_bytes()
    if raw.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
        table, name = _search_sheets(Workbook(raw), sheet, find_table)
        return table, f"{file.name}, sheet {name!r}"
    # Only a name can confirm a less likely delimiter or encoding.
    names = [key for key in keys if isinstance(key, str)]
    grids = split_text(
        decode_text(raw, encoding, names),
        lambda top: bool(names) and find_header(top, keys) is not None,
    )
    errors = []
    for grid in grids:
        try:
            return find_table(grid), file.name
        except HeaderError as error:
            errors.append(str(error))
    raise InputError(errors[0])


def _search_sheets(
    workbook: Workbook, sheet: str | None, find_table: Callable[[Grid], Table]
) -> tuple[Table, str]:
    """Return the table of the only sheet that has both columns, and that sheet's name."""
    results: dict[str, Table | InputError] = {}
    errors = []
    for name in workbook.select_sheets(sheet):
        try:
            results[name] = find_table(workbook.load_grid(name))
        except HeaderError as error:
            errors.append(f"Sheet {name!r}: {error}")
        except InputError as error:
            results[name] = InputError(f"Sheet {name!r}: {error}")
    if not results:
        raise InputError("\n".join(errors))
    name = min(results, key=lambda name: isinstance(results[name], InputError))
    if len(results) > 1:
        raise InputError(
            f"Sheets {list(results)} may all have these columns. Add sheet={name!r}, or name "
            "another."
        )
    if isinstance(table := results[name], InputError):
        raise table
    return table, name


def _print_summary(source: str, selection: RowSelection) -> None:
    """Print the ranges that were read, the lines that were left out, and any hidden rows."""
    table, is_kept = selection.table, selection.is_kept
    ranges = [
        f"{table.get_title(index)} {_format_range(column, column.array[is_kept])}"
        for index, column in enumerate(selection.columns)
    ]
    print(f"Read {_format_row_count(is_kept.sum())} from {source}: {', '.join(ranges)}.")
    if count := sum(map(len, selection.left_out.values())):
        reasons = [f"{why} ({format_lines(lines)})" for why, lines in selection.left_out.items()]
        print(f"Left out {_format_row_count(count)}: {'; '.join(reasons)}.")
    lines = table.grid.lines
    if len(hidden := lines[is_kept & np.isin(lines, table.grid.hidden_lines)]):
        print(f"Included rows that the sheet hides ({format_lines(hidden)}).")


def _format_range(column: Values, values: Floats) -> str:
    """Format the range of `values`, and how they were read."""
    low, high = (column.unit.format_value(end) for end in (values.min(), values.max()))
    return f"from {low} to {high}" + (f" ({column.note})" if column.note else "")


def _format_row_count(count: int) -> str:
    """Format `count` as "1 row" or "1,200 rows"."""
    return f"{count:,} row{'s' * int(count != 1)}"
