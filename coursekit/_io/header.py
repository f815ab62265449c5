"""Finds the header, and the positions of the requested columns in it."""

import re
import unicodedata
from statistics import mode

from .._errors import InputError
from .cells import Row, detect_format, get_cell, is_comment, is_name, is_value
from .grid import Grid

Key = str | int  # a column's name or position

MAX_HEADER_LINE = 1000
LABEL = re.compile(r"\W+|.*:")  # before space-delimited names: "# x y" or "Data: x y"
YEAR = re.compile(r"(18|19|20)\d\d")
NEAR_YEAR = re.compile(r"[123]\d{3}$|(1[5-9]|2[0-4])\d\d[.,]")


class HeaderError(InputError):
    """The grid lacks the requested columns, so another sheet or delimiter may be the right one."""


def find_header(grid: Grid, keys: tuple[Key, Key]) -> int | None:
    """Return the index of the last row that has both names before any values, or None."""
    header = None
    for index in range(min(len(grid), MAX_HEADER_LINE)):
        row = grid.get_row(index)
        if has_keys(row, keys):
            header = index if header is None or not is_comment(row[0]) else header
        elif header is not None and sum(map(is_value, row)) > 1 and not is_comment(row[0]):
            break
    return header


def has_keys(names: Row, keys: tuple[Key, Key]) -> bool:
    """Return whether `names` has both columns."""
    return all(_match_key(names, key) for key in keys)


def guess_header(grid: Grid, start: int, stop: int) -> int:
    """Return the index of the row that looks most like the names of row `stop`, or -1."""
    rows = {index: grid.get_row(index) for index in range(start, stop)[-MAX_HEADER_LINE:]}
    if grid.delimiter == " ":  # a longer row is a sentence
        rows = {index: row for index, row in rows.items() if len(row) <= grid.widths[stop] + 1}
    counts = {index: sum(map(is_name, row)) for index, row in rows.items()}
    best = max(counts, key=lambda index: (counts[index], index), default=-1)
    if not counts.get(best):
        return -1
    has_units = counts.get(best - 1) == counts[best] and _is_unit_row(rows[best], rows[best - 1])
    return best - 1 if has_units else best


def get_names(grid: Grid, header: int) -> Row:
    """Return the names in the row at `header`, which is -1 if there are none."""
    names = grid.get_row(header) if header >= 0 else []
    widths = grid.widths[header + 1 :][~grid.is_blank[header + 1 :]][:MAX_HEADER_LINE]
    if grid.delimiter == " " and len(widths):
        surplus = len(names) - mode(widths.tolist())
        labels = [i for i, name in enumerate(names[: max(0, surplus)]) if LABEL.fullmatch(name)]
        return names[1 + max(labels, default=-1) :]
    return names


def get_position(grid: Grid, header: int | None, key: Key) -> int:
    """Return the position of `key` in the row at `header`, or in the likeliest row if None."""
    if isinstance(key, int):
        return key
    if header is None:
        rows = map(grid.get_row, range(min(len(grid), MAX_HEADER_LINE)))
        counts = [sum(map(is_value, row)) * (not is_comment(row[0])) for row in rows]
        typical = mode([count for count in counts if count] or [0])
        header = guess_header(grid, 0, counts.index(typical) if typical else min(1, len(grid) - 1))
    names = get_names(grid, header)
    positions = _match_key(names, key)
    if len(positions) == 1:
        return positions[0]
    if positions:
        raise InputError(f"Columns {positions} are all called {key!r}. Give its position instead.")
    if not names:
        raise HeaderError("The file has no column names. Give positions instead: x=0, y=1.")
    listed = ", ".join(repr(" ".join(name.split())) for name in names if name)
    advice = ' If they are garbled, name the encoding, as in encoding="cp1252".'
    raise HeaderError(
        f"There is no column {key!r}. The columns on line {grid.lines[header]} are {listed}."
        + advice * (bool(grid.delimiter) and not listed.isascii())
    )


def is_numeric_header(row: Row, body: list[Row], positions: list[int]) -> bool | None:
    """Return whether a first row with values at `positions` names `body`, or None if in doubt."""
    if not body:
        return False
    columns = [[get_cell(other, position) for other in body] for position in range(len(row))]
    is_label = list(map(_is_label, row, columns))
    if is_label[0] or (not row[0] and all(columns[0]) and all(map(is_value, row[1:]))):
        return True  # the corner of a cross-table, or of a pandas index
    chosen = [(row[position], columns[position]) for position in positions]
    if all(detect_format(cell) not in map(detect_format, column) for cell, column in chosen):
        return True
    if all(
        YEAR.fullmatch(cell) and not all(map(YEAR.fullmatch, column)) for cell, column in chosen
    ):
        return True if get_near_year_share(body, positions) < 0.5 else None
    is_enumeration = row == list(map(str, range(len(row))))
    has_integers = any(all(map(str.isdigit, column)) for _, column in chosen)
    return None if any(is_label) or (is_enumeration and not has_integers) else False


def get_near_year_share(rows: list[Row], positions: list[int]) -> float:
    """Return the share of the cells at `positions` among which a year would not stand out."""
    cells = [get_cell(row, position) for row in rows for position in positions]
    return sum(bool(NEAR_YEAR.match(cell)) for cell in cells) / max(1, len(cells))


def _is_label(cell: str, column: list[str]) -> bool:
    """Return whether `cell` is a word above a `column` of values that has no other word."""
    is_numeric = 2 * sum(map(is_value, column)) > len(column)
    return is_name(cell) and is_numeric and not any(map(is_name, column))


def _is_unit_row(row: Row, names: Row) -> bool:
    """Return whether `row` looks like the units of `names`."""
    is_short = len("".join(row)) < len("".join(names)) or all(
        cell[0] in "([" for cell in row if cell
    )
    return is_short and not names[0].endswith(":") and not {"x", "y"} & set(map(str.lower, row))


def _match_key(names: Row, key: Key) -> list[int]:
    """Return the positions that `key` could mean. The exact spelling wins over other cases."""
    if isinstance(key, int):
        return [key] if key < len(names) else []
    exact = [position for position, name in enumerate(names) if name == key.strip()]
    normalized = _normalize_name(key)
    return exact or [i for i, name in enumerate(names) if _normalize_name(name) == normalized]


def _normalize_name(name: str) -> str:
    """Remove differences of case, spacing and Unicode form, and a leading comment mark."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).lstrip("# ")
