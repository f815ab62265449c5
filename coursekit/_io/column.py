"""One column of a grid, with its cells grouped by shape.

A cell's shape is its text with the digits replaced by 1, so $1,250.75 and $3,990.00 share one. A
column has few shapes. Each is classified once, and NumPy spreads the result to its cells.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from io import BytesIO
from itertools import count
from typing import Any

import numpy as np

from .cells import TO_ASCII, Format, detect_format
from .grid import Grid, Indices, Mask, join_slices

# Some digits stay in the shape: 0,125 cannot be a number of thousands, and m2 is not m3. A byte
# that UTF-8 never uses holds the place of each while the others are replaced.
KEPT_DIGITS = {b"0.": b"\xfd.", b"0,": b"\xfd,", b"m2": b"m\xfe", b"m3": b"m\xff"}
TO_SHAPE = bytes.maketrans(b"0123456789\xfd\xfe\xff", b"1111111111023")


class Column:
    """The cells at one position, in every row of a grid."""

    def __init__(self, grid: Grid, position: int) -> None:
        self.grid, self.position = grid, position
        self.data = grid.get_column(position)
        if not self.data.isascii():
            self.data = self.data.decode().translate(TO_ASCII).encode()
        shapes = self.data
        for text, placeholder in KEPT_DIGITS.items():
            if all(byte in shapes for byte in text):  # far quicker than a search for both together
                shapes = shapes.replace(text, placeholder)
        shapes = shapes.translate(TO_SHAPE)
        ids: dict[bytes, int] = defaultdict(count().__next__)
        self.shape_ids = np.fromiter(map(ids.__getitem__, BytesIO(shapes)), np.intp, len(grid))
        self.shapes = [shape.decode() for shape in ids]
        self.offsets = np.zeros(len(grid) + 1, dtype=np.int32)
        np.cumsum(np.array(list(map(len, ids)), np.int32)[self.shape_ids], out=self.offsets[1:])
        self.formats = self.count_shapes(np.s_[:], detect_format)
        self.has_value = self.map_shapes(self._is_value)

    def map_shapes(self, function: Callable[[str], Any]) -> Mask:
        """Return whether `function` is true of each row's shape."""
        return np.array([bool(function(shape.strip())) for shape in self.shapes]).take(
            self.shape_ids
        )

    def count_shapes(self, rows: Indices | slice, function: Callable[[str], Any]) -> Counter[Any]:
        """Count the results of `function` over the shapes of `rows`."""
        totals: Counter[Any] = Counter()
        counts = np.bincount(self.shape_ids[rows])
        for shape_id in np.flatnonzero(counts):
            totals[function(self.shapes[shape_id].strip())] += int(counts[shape_id])
        return totals

    def get_cells(self, rows: Indices) -> list[str]:
        """Return the stripped cells of `rows`, which must be in ascending order."""
        start = self.offsets[rows[0]] if len(rows) else 0
        starts, stops = self.offsets[rows] - start, self.offsets[rows + 1] - 1 - start
        joined = join_slices(memoryview(self.data)[start:], starts, stops)
        return list(map(str.strip, joined.decode().split("\n")[:-1]))

    def match_commonest_format(self, rows: Indices) -> tuple[Format, Mask]:
        """Return the format that most values in `rows` have, and which of all the cells have it."""
        counts = self.count_shapes(rows[self.has_value[rows]], detect_format)
        commonest = max(counts, key=counts.__getitem__, default=Format("number"))
        return commonest, self.map_shapes(lambda shape: detect_format(shape) == commonest)

    def _is_value(self, shape: str) -> bool:
        """Return whether `shape` is a value. Letters beside one number alone are not a unit."""
        cell_format = detect_format(shape)
        if not cell_format:
            return False
        has_letter = any(map(str.isalpha, cell_format.prefix + cell_format.suffix))
        return not has_letter or self.formats[cell_format] > 1
