"""Infers the one format of a column, and converts its cells to floats."""

import re
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._units import (
    CLOCK,
    DAY_AND_MONTH,
    SHORT_YEAR,
    Floats,
    Unit,
    infer_day_first,
    parse_datetime,
    parse_year_span,
)
from .cells import DIGITS, Format, find_decimal_separators, has_digit, split_number
from .column import Column
from .grid import Indices, join_slices

SAMPLE_SIZE = 300  # this many cells settle a question about the format
MAJORITY = 0.7  # the share of them that must agree on a format that has another reading
BLOCK_SIZE = 100_000  # cells that are Python strings at one time
MAX_TIME_STEP = 12  # hours; across a longer step, the clock may have gone backwards instead
MAX_EXACT_DIGITS = 15  # a float holds every integer of this many digits
NON_DIGITS = bytes(set(range(256)) - set(b"0123456789\n"))
# How to convert the cells of one shape. The sign is NaN if they are not numbers. The digits are an
# integer over the divisor, or else `float` must parse the `length` bytes from `start`.
LAYOUT = [("sign", "f8"), ("divisor", "f8"), ("start", "i4"), ("length", "i4")]
CLASHING_DECIMAL = {";": ".", ",": ","}  # the decimal separator that is unusual with a delimiter
DIGIT_DATE_SHAPE = re.compile(r"1{6}(11(1111(11)?)?)?|1?[01]\.1111")  # 20210131, 01.2021


@dataclass
class Values:
    """A column's floats, with NaN outside the table and where a cell is not in the format."""

    array: Floats
    resolution: Floats  # the value of each cell's last printed digit
    unit: Unit
    note: str  # how the cells were read, for the printed summary
    expected: str  # what a cell must be, for an error message


@dataclass
class ColumnParser:
    """Parses the `rows` of a `column`. `neighbours` are cells from the table's other columns."""

    column: Column
    name: str
    rows: Indices
    neighbours: list[str]
    decimal: str | None
    day_first: bool | None
    elapsed: bool | None

    def parse_values(self) -> Values:
        """Convert the cells that have the column's commonest format."""
        column_format, has_format = self.column.match_commonest_format(self.rows)
        rows = self.rows[has_format[self.rows]]
        if column_format.kind == "time":
            return self._parse_times(rows)
        if column_format.kind == "date" or self._has_digit_dates(rows):
            return self._parse_dates(rows)
        return self._parse_numbers(rows, column_format)

    def _parse_texts(self, rows: Indices, unit: Unit, note: str, noun: str) -> Values:
        """Convert dates or times with `unit`."""
        array = np.full(len(self.column.grid), np.nan)
        for block in np.array_split(rows, 1 + len(rows) // BLOCK_SIZE):
            array[block] = unit.parse_texts(self.column.get_cells(block))
        example = "".join(self.column.get_cells(rows[np.isfinite(array[rows])][:1]))
        expected = f'{noun} like "{example}"' if example else noun
        return Values(array, np.zeros(len(array)), unit, note, expected)

    def _parse_times(self, rows: Indices) -> Values:
        """Convert times of day or durations to hours."""
        values = self._parse_texts(rows, Unit("time"), "times of day, as hours", "a time")
        is_time = np.isfinite(values.array)
        hours = values.array[is_time]
        elapsed = _unwrap_days(hours)
        has_days = self.column.map_shapes(lambda shape: "day" in shape)[rows]
        if has_days.any() or ((hours < 0) | (hours > 24)).any():
            values.unit, values.note = Unit("duration"), "durations, as hours"
        elif self.elapsed is False or (elapsed == hours).all():
            return values
        elif day_start := _find_day_start(hours) or _find_day_start(hours[::-1]):
            note = f"{values.note}; they pass midnight, so 01:00 is 25"
            return self._parse_texts(rows, Unit("time", day_start=day_start), note, "a time")
        elif self.elapsed:
            values.array[is_time] = elapsed
            values.unit, values.note = Unit("duration"), "hours from the start of the first day"
        elif np.ptp(elapsed) >= 24 and np.abs(np.diff(elapsed)).max() <= MAX_TIME_STEP:
            raise InputError(
                f"In {self.name}, the times pass midnight and span a day or more. Add elapsed=True "
                "to count on, so that 01:00 on the next day is 25, or elapsed=False to start each "
                "day at 0."
            )
        return values

    def _has_digit_dates(self, rows: Indices) -> bool:
        """Return whether numbers such as 20210131 or 01.2021 are dates."""
        if self.decimal == "." and self.day_first is None:
            return False
        rows = rows[:SAMPLE_SIZE]
        if self.column.map_shapes(DIGIT_DATE_SHAPE.fullmatch)[rows].sum() <= MAJORITY * len(rows):
            return False
        cells = self.column.get_cells(rows)
        dates = [
            cell
            for cell in cells
            if (when := parse_datetime(cell, None)) and 1900 <= when.year < 2100
        ]
        if len(dates) <= max(1, MAJORITY * len(cells)):
            return False
        months = {cell.partition(".")[0] for cell in dates}
        if "." not in dates[0] or min(months).startswith("0"):
            return True
        if len(months) == 1 or np.isfinite(self._get_typed_numbers()[rows]).any():
            return False
        if self.day_first is None:
            raise InputError(
                f'In {self.name}, "{dates[0]}" is ambiguous. Add decimal="." if it is a number, '
                "or day_first=True if it is a month."
            )
        return True

    def _parse_dates(self, rows: Indices) -> Values:
        """Convert dates to decimal years, and spans of two years to the first."""
        cells = self.column.get_cells(rows[:SAMPLE_SIZE])
        if (
            self.day_first is None
            and np.isfinite(list(map(parse_year_span, cells))).mean() > MAJORITY
        ):
            note = "spans of years, each taken as its first"
            return self._parse_texts(rows, Unit(year_spans=True), note, "a span of years")
        short_years = self._check_short_years(cells)
        day_first = self._infer_day_first(rows)
        order = {None: "", True: ", day first", False: ", month first"}[day_first]
        unit = Unit("date", day_first, short_years)
        return self._parse_texts(rows, unit, f"dates{order}", f"a date{order and order + ','}")

    def _check_short_years(self, cells: list[str]) -> bool:
        """Return whether years have two digits. Raise if they may be days, or of either century."""
        matches = (SHORT_YEAR.match(CLOCK.sub("", cell).rstrip("T ,")) for cell in cells)
        dates = [(match[1][:3], int(match[2])) for match in matches if match]
        start_changes, year_changes = (
            sum(a[i] != b[i] for a, b in pairwise(dates)) for i in (0, 1)
        )
        may_be_days = year_changes > start_changes and all(year <= 31 for _, year in dates)
        if self.day_first is None and (may_be_days or {3, 4} <= {year // 10 for _, year in dates}):
            raise InputError(
                f'In {self.name}, the year of "{cells[0]}" is ambiguous. Save the dates with '
                "four-digit years. Or, if each ends in a year from 1940 to 2039, add "
                "day_first=True for day/month/year, or day_first=False for month/day/year."
            )
        return bool(dates)

    def _infer_day_first(self, rows: Indices) -> bool | None:
        """Return the order of day and month, or None if no date depends on it."""
        rows = rows[self.column.map_shapes(DAY_AND_MONTH.match)[rows]]
        if self.day_first is not None:
            return self.day_first if len(rows) else None
        for block in np.array_split(rows, 1 + len(rows) // SAMPLE_SIZE):
            if (day_first := infer_day_first(self.column.get_cells(block))) is not None:
                return day_first
        for cell in self.column.get_cells(rows):
            if not parse_datetime(cell, None) and parse_datetime(cell, True):
                raise InputError(
                    f'In {self.name}, "{cell}" is ambiguous: day and month cannot be told apart. '
                    "Add day_first=True for day/month/year, or day_first=False for month/day/year."
                )
        return None

    def _get_typed_numbers(self) -> Floats:
        """Return the numbers that a workbook stores as numbers, with NaN for every other cell."""
        numbers = np.full(len(self.column.grid), np.nan)
        cells = (row[self.column.position] for row in self.column.grid.typed_rows)
        typed = [cell if type(cell) in (int, float) else np.nan for cell in cells]
        numbers[: len(typed)] = typed
        return numbers

    def _parse_numbers(self, rows: Indices, column_format: Format) -> Values:
        """Convert numbers, without their prefix and suffix. A typed number is taken as it is."""
        column, array = self.column, self._get_typed_numbers()
        if column_format != Format("number"):
            array[:] = np.nan
        is_typed = np.isfinite(array)
        rows = rows[~is_typed[rows]]
        decimal = self.decimal or self._infer_decimal(rows)
        thousands = "," if decimal == "." else "."
        layouts = np.array([_get_layout(shape, decimal) for shape in column.shapes], dtype=LAYOUT)
        array[rows] = _convert_digits(column, layouts, thousands)[rows]
        array[np.isinf(array)] = np.nan

        example = split_number("".join(column.get_cells(rows[-1:])))
        affixes = f"{example.prefix} {example.suffix}".strip() if example else ""
        notes = [f"in {affixes}"] if affixes else []
        separator = f'with "{decimal}" as the decimal mark'
        if column.map_shapes(lambda shape: "," in shape or thousands in shape)[rows].any():
            notes.append(separator)
        expected = f"a number in {affixes}" if affixes else "a plain number"
        resolution = (1 / layouts["divisor"])[column.shape_ids]
        resolution[is_typed] = [
            10.0 ** -len(str(n).partition(".")[2].rstrip("0")) for n in array[is_typed].tolist()
        ]
        unit = Unit("percentage" if affixes == "%" else "number")
        return Values(array, resolution, unit, ", ".join(notes), f"{expected} {separator}")

    def _infer_decimal(self, rows: Indices) -> str:
        """Return the decimal separator that most cells prove: 1.5 does, but 1,200 does not."""
        counts = self.column.count_shapes(rows, _get_decimal_evidence)
        points, commas = counts["."], counts[","]
        if not points and commas == 1 and counts["ambiguous ."] > 2:
            commas = 0  # one 3,45 among many like 2.345 may be a typo
        if points or commas or not counts["ambiguous ."] + counts["ambiguous ,"]:
            return "." if points >= commas else ","
        # Other columns help, unless they clash with the delimiter. Points there may be versions.
        delimiter = self.column.grid.delimiter
        clues = set(map(_get_decimal_evidence, self.neighbours)) & {".", ","}
        clues -= {CLASHING_DECIMAL.get(delimiter)}
        if clues == {","} or (clues == {"."} and counts["ambiguous ,"]):
            return clues.pop()
        has_mark = self.column.map_shapes(_get_decimal_evidence)[rows]
        marked = self.column.get_cells(rows[has_mark][:SAMPLE_SIZE])
        ambiguous = [cell for cell in marked if _get_decimal_evidence(cell) != ","]
        integers = self.column.get_cells(rows[~has_mark][:SAMPLE_SIZE])
        if not counts["ambiguous ,"] and delimiter != ";" and _are_comparable(ambiguous, integers):
            return "."
        raise InputError(
            f'In {self.name}, the mark in "{ambiguous[0]}" is ambiguous: it may separate thousands '
            'or decimals. Add decimal="." if this file writes a half as 0.5, or decimal="," if it '
            "writes 0,5."
        )


def _unwrap_days(hours: Floats) -> Floats:
    """Add 24 hours at each midnight, to times of day that are listed oldest or newest first."""
    order = -1 if len(hours) > 2 and (-np.diff(hours) % 24 < MAX_TIME_STEP).all() else 1
    is_new_day = np.diff(hours[::order], prepend=-np.inf) < 0
    return np.asarray(hours + 24 * is_new_day.cumsum()[::order])


def _find_day_start(hours: Floats) -> float:
    """Return an hour that no time is near, if ascending times pass midnight once; otherwise 0."""
    steps = np.diff(hours)
    if np.count_nonzero(steps < 0) != 1 or steps.max() <= 0 or hours[-1] >= hours[0]:
        return 0
    # If midnight lies in the longest interval without a time, the rows are merely out of order.
    if steps.min() + 24 > max(steps.max(), hours[0] - hours[-1]):
        return 0
    return float(hours[0] + hours[-1]) / 2


def _get_decimal_evidence(text: str) -> str:
    """Return the separator that `text` proves, "ambiguous " and its one mark, or ""."""
    number, decimals = split_number(text), find_decimal_separators(text)
    if not number or len(decimals) < 2:
        return "".join(decimals)
    return next((f"ambiguous {mark}" for mark in ".," if mark in number.digits), "")


def _get_layout(shape: str, decimal: str) -> tuple[float, float, int, int]:
    """Return the fields of LAYOUT for one shape."""
    number = split_number(shape)
    if not number or not (match := DIGITS[decimal].fullmatch(number.digits)):
        return 0 if number and number.digits == "-" else np.nan, np.inf, 0, 0  # "$ -" is zero
    divisor = np.inf if match["exponent"] else 10.0 ** len(match["fraction"] or "")
    if len(number.digits) > MAX_EXACT_DIGITS or match["exponent"] or has_digit(number.suffix):
        return number.sign, divisor, len(shape[: number.offset].encode()), len(number.digits)
    return number.sign, divisor, 0, 0


def _convert_digits(column: Column, layouts: NDArray[Any], thousands: str) -> Floats:
    """Convert every cell to a float, given the layout of each of the column's shapes."""
    ids = column.shape_ids
    # Integers parse 10 times as fast as floats, and an exact integer ÷ 10ⁿ is correctly rounded.
    integers = (b"0" + column.data.translate(None, NON_DIGITS))[:-1].replace(b"\n", b"\n0")
    magnitudes = np.fromstring(integers, np.int64, sep="\n") / layouts["divisor"][ids]
    if layouts["length"].any():
        rows = np.flatnonzero(layouts["length"][ids])
        starts = column.offsets[rows] + layouts["start"][ids[rows]]
        digits = join_slices(column.data, starts, starts + layouts["length"][ids[rows]])
        digits = digits.translate(bytes.maketrans(b",", b"."), f"{thousands}' ".encode())
        magnitudes[rows] = np.fromiter(map(float, BytesIO(digits)), float)
    return np.asarray(layouts["sign"][ids] * magnitudes)


def _are_comparable(decimals: list[str], integers: list[str]) -> bool:
    """Return whether one column could hold both: 2 and 1.125, not 950 and 1.125 or 2 and 1.200."""
    decimal_digits, integer_digits = (
        [number.digits for number in map(split_number, cells) if number]
        for cells in (decimals, integers)
    )
    largest = max((int(re.sub(r"\D", "", f"0{digits}")) for digits in integer_digits), default=0)
    smallest = min(int(digits.partition(".")[0]) for digits in decimal_digits)
    is_padded = any(digits.endswith("0") for digits in decimal_digits)
    return not largest or (not is_padded and largest < 100 * smallest)
