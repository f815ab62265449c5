"""Decides which rows of a table are data, and records why each other line is left out.

The invariant: a line with a number in both columns is in the result, or is certainly not data, or
stops the read.
"""

import numpy as np

from .._errors import InputError
from .._units import Floats
from .cells import get_cell, has_digit, is_error_code
from .grid import Indices, Mask
from .missing import find_missing_codes
from .summaries import Verdict, classify_rows
from .table import Table
from .values import Values

MAX_PRINTED_LINES = 20


class RowSelection:
    """The mask `is_kept` over a grid's rows, and the lines that are left out, by reason."""

    def __init__(
        self, table: Table, columns: list[Values], missing: Floats | None, find_summaries: bool
    ) -> None:
        self.table, self.columns, grid = table, columns, table.grid
        self.left_out: dict[str, Indices] = {}
        indices = np.arange(len(grid), dtype=np.int32)
        self.is_kept = ~grid.is_blank & ((indices > table.header) | table.is_pair)
        self.is_kept &= indices != table.header
        verdicts = np.zeros(len(grid), dtype=np.int8)
        if find_summaries:
            verdicts[table.rows] = classify_rows(
                table,
                values=np.array([column.array[table.rows] for column in columns]),
                resolutions=np.array([column.resolution[table.rows] for column in columns]),
            )

        self._drop(indices < table.header, "above the table")
        self._drop(indices >= table.stop, "below the table")
        self._drop(table.is_listed, "listed in summary_lines")
        self._drop(table.is_comment, "a comment")
        self._drop(~table.is_row, "no values")
        self._drop(verdicts == Verdict.CERTAIN, "a total or summary of other rows")
        self._check_cells()
        self._check_summaries(verdicts)
        for index, column in enumerate(columns):
            self._drop(np.isnan(column.array), f"no number for {table.get_title(index)}")
        self._drop_missing_codes(missing)

    def _drop(self, mask: Mask, reason: str) -> None:
        """Leave out the rows in `mask` that are still kept."""
        if (mask := mask & self.is_kept).any():
            self.left_out[reason] = self.table.grid.lines[mask]
            self.is_kept &= ~mask

    def _check_cells(self) -> None:
        """Raise InputError at a shifted row, or at a cell with digits that is not in the format."""
        table = self.table
        has_digits = [
            column.map_shapes(lambda shape: has_digit(shape) and not is_error_code(shape))
            for column in table.columns
        ]
        # Below the last row that has digits in both columns, there is only a footer.
        last = np.flatnonzero(self.is_kept & has_digits[0] & has_digits[1]).max(initial=-1)
        rows = np.flatnonzero(self.is_kept[: last + 1])
        table.check_widths(rows)
        for index, column in enumerate(self.columns):
            for row in rows[(has_digits[index] & np.isnan(column.array))[rows]][:1]:
                cell = get_cell(table.grid.get_row(row), table.positions[index])
                raise InputError(
                    f'Line {table.grid.lines[row]}, {table.get_title(index)}: "{cell:.60}" is not '
                    f"{column.expected}. Correct it, or empty it."
                )

    def _check_summaries(self, verdicts: Indices) -> None:
        """Raise InputError if a row may or may not be a summary."""
        lines = self.table.grid.lines
        if not len(possible := lines[verdicts == Verdict.POSSIBLE]):
            return
        certain, every = lines[verdicts == Verdict.CERTAIN].tolist(), lines[verdicts > 0].tolist()
        row = self.table.grid.get_row(int(np.argmax(verdicts == Verdict.POSSIBLE)))
        raise InputError(
            f"There may be a total or summary of other rows on {format_lines(possible)}: "
            f"{row!s:.200}. If so, add summary_lines={every}, and put any other summary's line in "
            f"that list. If not, add summary_lines={certain}."
        )

    def _drop_missing_codes(self, missing: Floats | None) -> None:
        """Leave out the rows with a code in `missing`, or with an inferred one if that is None."""
        arrays = [np.where(self.is_kept, column.array, np.nan) for column in self.columns]
        found = [
            find_missing_codes(array) if missing is None else (missing.tolist(), [])
            for array in arrays
        ]
        certain = [code for codes, _ in found for code in codes]
        hint = ", which missing=[] would keep" if missing is None else ""
        for index, (codes, possible) in enumerate(found):
            title = self.table.get_title(index)
            if possible:
                lines = self.table.grid.lines[arrays[index] == possible[0]]
                every = sorted({*certain, *found[0][1], *found[1][1]})
                raise InputError(
                    f"In {title}, {possible[0]:g} on {format_lines(lines)} may be a missing-value "
                    f"code. If so, add missing={every}. If it is data, add "
                    f"missing={certain}."
                )
            for code in codes:
                self._drop(
                    arrays[index] == code, f"the missing-value code {code:g} for {title}{hint}"
                )


def format_lines(lines: Indices) -> str:
    """Format line numbers as "line 4" or "lines 4, 7", with a count in place of a long tail."""
    extra = len(lines) - MAX_PRINTED_LINES
    listed = ", ".join(map(str, lines[:MAX_PRINTED_LINES]))
    return f"line{'s' * (len(lines) > 1)} {listed}" + f" and {extra:,} more" * (extra > 0)
