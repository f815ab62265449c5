"""Finds the rows of a grid that form the requested table."""

from collections.abc import Callable, Iterator
from statistics import multimode

import numpy as np

from .._errors import InputError
from .cells import (
    Row,
    detect_format,
    get_cell,
    is_comment,
    is_name,
    is_number_like,
    is_value,
)
from .column import Column
from .grid import Grid, Indices, Mask
from .header import (
    YEAR,
    HeaderError,
    Key,
    find_header,
    get_names,
    get_near_year_share,
    get_position,
    guess_header,
    has_keys,
    is_numeric_header,
)

BODY_SIZE = 20  # this many rows show what a table looks like


class Table:
    """One block of a grid, and its two requested columns. A mask covers every row of the grid.

    A "pair" is a row that has a value in both columns.
    """

    def __init__(
        self, grid: Grid, keys: tuple[Key, Key], header_line: int | None, summary_lines: list[int]
    ) -> None:
        if grid.is_blank.all():
            raise HeaderError("The table is empty.")
        self.grid, self.keys = grid, keys
        self.is_named = any(isinstance(key, str) for key in keys)
        header = find_header(grid, keys) if self.is_named and header_line is None else None
        if header_line is not None:
            header = int(np.searchsorted(grid.lines, header_line, side="right")) - 1
        self.positions = [get_position(grid, header, key) for key in keys]
        if grid.uncomputed_columns.intersection(self.positions):
            raise InputError(
                "The formulas in these columns have no stored values. Open the workbook in a "
                "spreadsheet program, recalculate it, and save it again."
            )
        self.columns = [Column(grid, position) for position in self.positions]
        self.is_comment = self._find_comments()
        self.is_listed = np.isin(grid.lines, summary_lines)
        self.is_eligible = ~self.is_comment & ~self.is_listed
        self.is_pair = self.columns[0].has_value & self.columns[1].has_value & self.is_eligible
        self.header, self.stop = self._select_block(header, header_line is not None)
        self.names = get_names(grid, self.header)
        self.body = self._get_body(self.header + 1, self.stop)
        self.is_row = self._find_rows()
        self.rows = np.flatnonzero(self.is_row)
        self.width = self._get_width()

    def get_title(self, index: int) -> str:
        """Return what messages call x (`index` 0) or y (1)."""
        key = self.keys[index]
        if isinstance(key, str):
            return repr(key)
        name = " ".join(get_cell(self.names, key).split())
        return f"column {key} ({name!r})" if name else f"column {key}"

    def check_widths(self, rows: Indices) -> None:
        """Raise InputError if the cells of one of `rows` have shifted out of their columns."""
        widths = self.grid.widths[rows]
        rows = rows[widths != self.width if self.grid.delimiter == " " else widths > self.width]
        if not len(rows):
            return
        # A remark at the end is harmless. An extra delimiter pushes a value past the end, or into
        # a column of text. Between spaces, an empty cell pulls the last value out of its column.
        text_positions = [self.width, *self._select_positions(is_name)]
        last_value = max(self._select_positions(is_value), default=0)
        for index in rows:
            row = self.grid.get_row(index)
            is_pulled = len(row) < self.width and not is_value(get_cell(row, last_value))
            if is_pulled or (
                len(row) > self.width and any(is_value(row[i]) for i in text_positions)
            ):
                raise InputError(
                    f"Line {self.grid.lines[index]} has {len(row)} cells where the table has "
                    f"{self.width}. Look for a missing value or an extra separator."
                )

    def _select_positions(self, predicate: Callable[[str], bool]) -> list[int]:
        """Return the positions at which most of the body's cells satisfy `predicate`."""
        counts = (sum(predicate(get_cell(row, i)) for row in self.body) for i in range(self.width))
        return [position for position, count in enumerate(counts) if 2 * count > len(self.body)]

    def _find_comments(self) -> Mask:
        """Return which rows are comments. Before other delimiters, "# 12" may be a row's label."""
        if self.grid.delimiter != " " and 0 not in self.positions:
            return np.zeros(len(self.grid), dtype=bool)
        first = next((each for each in self.columns if each.position == 0), None)
        return (first or Column(self.grid, 0)).map_shapes(is_comment)

    def _get_body(self, start: int, stop: int) -> list[Row]:
        """Return the first pairs from `start` to `stop`."""
        indices = start + np.flatnonzero(self.is_pair[start:stop])[:BODY_SIZE]
        return list(map(self.grid.get_row, indices))

    def _select_block(self, header: int | None, is_forced: bool) -> tuple[int, int]:
        """Return the header (-1 if none) and the stop of the only block that can be the table."""
        start = 0 if header is None else header + 1
        pairs = start + np.flatnonzero(self.is_pair[start:])
        if not len(pairs):
            titles = (repr(key) if isinstance(key, str) else f"column {key}" for key in self.keys)
            example = self.grid.get_row(np.flatnonzero(~self.grid.is_blank)[:BODY_SIZE][-1])
            raise HeaderError(
                "No row has a number, or a date such as 2021-01-31, in both "
                f"{' and '.join(titles)}{' below header_line' * is_forced}. Columns count from 0, "
                f"and one row reads {example!s:.300}."
            )
        header = self._infer_header(pairs[0]) if header is None else header
        pairs = pairs[pairs > header]
        later = list(self._find_later_headers(header, pairs)) or self._find_layout_change(pairs)
        bounds = [header, *later, len(self.grid)]
        if later and not (self.is_named or is_forced) and self._is_title(*bounds[:2]):
            del bounds[0]
        for other in [] if is_forced else bounds[1:-1]:
            self._check_later_block(bounds[0], bounds[1], other)
        return bounds[0], bounds[1]

    def _infer_header(self, first: int) -> int:
        """Return the header of the block whose first pair is at `first`, which may be that pair."""
        header = guess_header(self.grid, 0, first)
        names = get_names(self.grid, header)
        has_names = all(is_name(get_cell(names, position)) for position in self.positions)
        if has_names and not self.grid.is_blank[first - 1]:
            return header
        row, *body = self._get_body(first, len(self.grid))
        if (is_header := is_numeric_header(row, body, self.positions)) is None:
            line = self.grid.lines[first]
            raise InputError(
                f"Line {line} may be the names of the columns. Add header_line={line} if it is, "
                f"or header_line={line - 1} if it is data."
            )
        return first if is_header else header

    def _find_later_headers(self, header: int, pairs: Indices) -> Iterator[int]:
        """Yield each new row of names that lies between two `pairs`, or that is a pair of years."""
        gaps = np.flatnonzero(np.diff(pairs) > 1)
        starts, stops = pairs[gaps] + 1, pairs[gaps + 1]
        is_names, is_years = self.is_eligible.copy(), np.ones_like(self.is_pair)
        for column in self.columns if len(gaps) else []:
            is_names &= column.map_shapes(is_name) & ~column.has_value
            is_years &= column.map_shapes(lambda shape: shape == "1111")
        name_rows = np.flatnonzero(is_names)
        has_names = np.searchsorted(name_rows, stops) > np.searchsorted(name_rows, starts)
        for gap in np.flatnonzero(has_names | is_years[stops]):
            index = guess_header(self.grid, starts[gap], stops[gap])
            row = self.grid.get_row(index) if has_names[gap] else []
            is_page_header = row == self.grid.get_row(header) and self.is_pair[index - 1]
            if len(set(filter(is_name, row))) > 1 and not is_page_header:
                yield index
            elif self._has_year_names(pairs, gaps[gap] + 1):
                yield stops[gap]

    def _find_layout_change(self, pairs: Indices) -> list[int]:
        """Return the line above an unnamed block whose values are in other columns than before."""
        gaps = 1 + np.flatnonzero(np.diff(pairs) > 1)
        if self.is_named or not len(gaps) or not 1 < gaps[0] < min(BODY_SIZE, len(pairs) - 1):
            return []
        before, after = (
            {tuple(np.flatnonzero(list(map(is_value, self.grid.get_row(i))))) for i in block}
            for block in np.split(pairs[: 2 * BODY_SIZE], gaps[:1])
        )
        line = pairs[gaps[0]] - 1
        is_change = (
            before.isdisjoint(after) and self.grid.is_blank[pairs[gaps[0] - 1] : line + 1].any()
        )
        return [line] if is_change else []

    def _has_year_names(self, pairs: Indices, rank: int) -> bool:
        """Return whether `pairs[rank]` is two years, among values that are nothing like them."""
        cells = {self.grid.get_row(pairs[rank])[position] for position in self.positions}
        if len(cells) < 2 or not all(map(YEAR.fullmatch, cells)) or rank == len(pairs) - 1:
            return False
        others = [*pairs[:rank][-BODY_SIZE:], *pairs[rank + 1 :][:BODY_SIZE]]
        return get_near_year_share(list(map(self.grid.get_row, others)), self.positions) == 0

    def _is_title(self, header: int, stop: int) -> bool:
        """Return whether the block below `header` is one line, unlike the rows after `stop`."""
        first, second = self._get_body(header + 1, stop), self._get_body(stop + 1, len(self.grid))
        formats = [list(map(detect_format, row)) for row in [*first, second[0]]]
        return len(first) == 1 and formats[0] != formats[1]

    def _check_later_block(self, header: int, stop: int, later: int) -> None:
        """Raise InputError if the block below `later` could be the table, or the rest of it."""
        top, line = (self.grid.lines[index + 1] - 1 for index in (header, later))
        if not self.is_named or has_keys(self.grid.get_row(later), self.keys):
            raise InputError(
                f"There are two tables, which start on line {top + 1} and on line {line + 1}. Add "
                f"header_line={top} to read the first, or header_line={line} to read the second. "
                "If they are one table, delete what lies between them."
            )
        if later == stop and self.is_pair[later - 1]:
            raise InputError(
                f"Line {line} may be the names of a second table. If so, add header_line={top}. "
                "If not, delete it."
            )

    def _find_rows(self) -> Mask:
        """Return which rows of the block have a value in its column's format, or a mistyped one."""
        block = np.arange(self.header + 1, self.stop)
        is_row = self.is_pair.copy()
        is_mistyped, is_filled = np.ones_like(is_row), np.zeros_like(is_row)
        for column in self.columns:
            is_row |= column.match_commonest_format(block)[1]
            is_mistyped &= column.map_shapes(lambda shape: not shape or is_number_like(shape))
            is_filled |= column.map_shapes(bool)
        is_row |= is_mistyped & is_filled
        is_row[: self.header + 1] = is_row[self.stop :] = False
        return is_row & self.is_eligible

    def _get_width(self) -> int:
        """Return the number of columns. Raise HeaderError if the names do not fit the rows."""
        is_spaced = self.grid.delimiter == " "
        width, name_count = min(multimode(map(len, self.body))), len(self.names)
        is_too_short = all(get_cell(row, name_count) for row in self.body)
        if self.is_named and (is_too_short or (is_spaced and width < name_count)):
            x, y = (position - (name_count - width) for position in self.positions)
            shifted = f", or x={x}, y={y} if the mismatch is at the left" * (min(x, y) >= 0)
            raise HeaderError(
                f"The header is too {'short' if is_too_short else 'long'}: line "
                f"{self.grid.lines[self.header]} has {name_count} names for rows such as "
                f"{self.body[0]!s:.300}. Give positions instead, counted from 0: "
                f"x={self.positions[0]}, y={self.positions[1]}{shifted}."
            )
        return width if is_spaced else max(width, name_count)  # a row may omit its empty end
