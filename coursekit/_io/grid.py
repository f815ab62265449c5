"""The one in-memory form of a text file or a sheet: UTF-8 bytes, with a tab between the cells."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import Row

Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

LINE_BREAK = "\x1e"  # stands for a line break inside a cell, and counts as white space
TAB, NEWLINE, SPACE = b"\t\n "


class Grid:
    """Rows of cells, indexed by byte offsets so that no Python object is made for each cell."""

    def __init__(self, chunks: Iterable[str], delimiter: str) -> None:
        """Index `chunks` of whole lines. `delimiter` is " " for any spaces, and "" in a sheet."""
        self.delimiter = delimiter
        self.data = b"".join([b"\n", *(f"{chunk}\n".encode(errors="replace") for chunk in chunks)])
        codes = np.frombuffer(self.data, np.uint8)
        # Cell i lies between the bytes at bounds[i] and bounds[i + 1].
        self.bounds = np.flatnonzero((codes == TAB) | (codes == NEWLINE)).astype(np.int32)
        self.first_cells = np.flatnonzero(codes[self.bounds] == NEWLINE).astype(np.int32)
        self.widths = np.diff(self.first_cells)
        self.offsets = self.bounds[self.first_cells] + 1
        self.is_blank = np.maximum.reduceat(codes, self.offsets[:-1]) <= SPACE
        self.lines: Indices = np.arange(1, len(self.widths) + 1, dtype=np.int32)
        if LINE_BREAK.encode() in self.data:
            breaks = np.flatnonzero(codes == ord(LINE_BREAK))
            self.lines += np.searchsorted(breaks, self.offsets[:-1])
        # Only a sheet has these.
        self.typed_rows: Sequence[Sequence[Any]] = []
        self.hidden_lines: list[int] = []
        self.uncomputed_columns: set[int] = set()

    def __len__(self) -> int:
        return len(self.widths)

    def get_row(self, index: int | np.integer[Any]) -> Row:
        """Return the stripped cells of one row."""
        line = self.data[self.offsets[index] : self.offsets[index + 1]].decode()
        return [cell.strip() for cell in line.split("\t")]

    def get_column(self, position: int) -> bytes:
        """Return one column, with a line for each row."""
        cells = self.first_cells[:-1] + np.minimum(position, self.widths - 1)
        stops = self.bounds[cells + 1]
        starts = np.where(position < self.widths, self.bounds[cells] + 1, stops)
        return join_slices(self.data, starts, stops)


def join_slices(data: bytes | memoryview, starts: NDArray[Any], stops: NDArray[Any]) -> bytes:
    """Return the slices of `data`, each with a line break. They must be in order and not touch."""
    edges = np.zeros(2 * len(starts) + 1, dtype=np.int32)
    edges[1::2], edges[2::2] = starts, stops + 1
    is_selected = np.repeat(np.tile([False, True], len(starts)), np.diff(edges))
    joined = np.frombuffer(data, np.uint8, len(is_selected))[is_selected]
    joined[np.cumsum(stops - starts + 1) - 1] = NEWLINE
    return bytes(joined.data)
