"""Loads the sheets of a workbook as grids.

calamine allocates a sheet's whole rectangle and copies each repeated string, and it aborts the
process when memory runs out. So the sheet's XML is measured first. That scan also finds what
calamine does not report: hidden rows, formulas with no stored value, and the merged cells of .ods.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from functools import reduce
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .._errors import InputError
from .._units import Unit
from .grid import Grid
from .header import MAX_HEADER_LINE

CellRange = tuple[tuple[int, int], tuple[int, int]]

ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_BYTES = 100_000_000
MAX_CELLS = 10_000_000  # calamine takes 32 bytes for each
EXCEL_DAY_ZERO = datetime(1899, 12, 31)
DAMAGE = (CalamineError, BadZipFile, ZlibError, ElementTree.ParseError, LookupError, EOFError)

# A tag may have a namespace prefix. A cell that closes itself is empty.
XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\b(?:[^>]*?\br=["']([A-Z]+)(\d+))?[^>]*+(?<!/)>""")
XLSX_STRING = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d+)""")
XLSX_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]*hidden="[1t])[^>]*?\br="(\d+)')
XLSX_FORMULA = re.compile(
    rb'r="([A-Z]+)\d+"(?![^>]*t="str")[^>]*>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^<]*<[^>]*>)'
    rb"\s*(?:<(?:\w+:)?v>([^<]*))?"
)
ODS_ELEMENT = re.compile(
    rb"<table:(table|table-row)(\s[^>]*)?>"
    rb"|<table:(?:covered-)?table-cell\b([^>]*+)(?:(?<=/)>|>(.*?)</table:(?:covered-)?table-cell>)",
    re.DOTALL,
)
ODS_ATTRIBUTE = re.compile(rb"""([-\w]+)=["']([^"']*)""")


@dataclass
class SheetScan:
    """What a sheet's XML shows before the sheet is loaded. Indices count from 0."""

    height: int = 0
    width: int = 0
    text_bytes: int = 0
    hidden_lines: list[int] = field(default_factory=list)
    uncomputed_columns: set[int] = field(default_factory=set)
    merged_ranges: list[CellRange] = field(default_factory=list)


class Workbook:
    """An .xlsx, .xls or .ods file, from which one sheet is loaded at a time."""

    def __init__(self, raw: bytes) -> None:
        with _explain_damage():
            self.archive = ZipFile(BytesIO(raw)) if raw.startswith(ZIP_SIGNATURE) else None
            self.ods_scans = []
            if self.archive:
                check_file_size(sum(part.file_size for part in self.archive.infolist()))
            if self.archive and "content.xml" in self.archive.namelist():
                self.ods_scans = _scan_ods(self.archive.read("content.xml"))
                _check_limits(*self.ods_scans)  # calamine loads all the sheets of .ods at once
            self.book = CalamineWorkbook.from_filelike(BytesIO(raw))

    def select_sheets(self, sheet: str | None) -> list[str]:
        """Return `sheet` if it is given, and otherwise the names of the visible sheets."""
        if sheet is None:
            sheets = self.book.sheets_metadata
            return [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        if sheet not in self.book.sheet_names:
            raise InputError(
                f"There is no sheet {sheet!r}. The sheets are {self.book.sheet_names}."
            )
        return [sheet]

    def load_grid(self, name: str) -> Grid:
        """Load one sheet, with each merged cell filled downwards."""
        index, scan = self.book.sheet_names.index(name), SheetScan()
        with _explain_damage():
            if self.archive:
                scan = self.ods_scans[index] if self.ods_scans else _scan_xlsx(self.archive, index)
            _check_limits(scan)
            sheet = self.book.get_sheet_by_name(name, load_merged_cells=not self.ods_scans)
        _check_limits(SheetScan(sheet.total_height + 1, sheet.total_width + 1))
        rows = sheet.to_python(skip_empty_area=False)
        _fill_merged(rows, scan.merged_ranges if self.ods_scans else sheet.merged_cell_ranges)
        _restore_durations(rows)
        grid = Grid(("\t".join(map(_format_cell, row)) for row in rows), "")
        grid.typed_rows, grid.hidden_lines = rows, scan.hidden_lines
        grid.uncomputed_columns = scan.uncomputed_columns
        return grid


def check_file_size(byte_count: int) -> None:
    """Raise InputError if `byte_count` is over MAX_BYTES."""
    if byte_count > MAX_BYTES:
        raise InputError(
            f"The file is past the limit of {MAX_BYTES // 10**6} MB (a workbook counts as "
            "unpacked). Save a copy with only the columns that you need."
        )


def _check_limits(*scans: SheetScan) -> None:
    """Raise InputError if the sheets hold too many cells or too much text."""
    if sum(scan.height * scan.width for scan in scans) > MAX_CELLS:
        largest = max(scans, key=lambda scan: scan.height * scan.width)
        raise InputError(
            f"A sheet spans {largest.height:,} rows × {largest.width:,} columns, which is past "
            f"the limit of {MAX_CELLS:,} cells. Delete any stray cell far from the table, or copy "
            "the columns that you need to a new workbook."
        )
    check_file_size(sum(scan.text_bytes for scan in scans))


@contextmanager
def _explain_damage() -> Iterator[None]:
    """Turn the errors that a damaged workbook causes into InputError."""
    try:
        yield
    except DAMAGE as error:
        raise InputError(f"The workbook does not open ({error}). Save it as CSV.") from None


def _fill_merged(rows: list[list[Any]], ranges: list[CellRange]) -> None:
    """Copy each merged value down. Sideways, a heading such as 2021 would become a row of data."""
    for (top, left), (bottom, _) in ranges:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]


def _restore_durations(rows: list[list[Any]]) -> None:
    """Convert the dates in 1900 that Excel gives for 24 hours or more in a column of times."""
    top = rows[:MAX_HEADER_LINE]
    for position in {i for row in top for i, cell in enumerate(row) if isinstance(cell, time)}:
        for row in rows:
            if isinstance(row[position], date) and row[position].year == 1900:
                row[position] = datetime.fromisoformat(str(row[position])) - EXCEL_DAY_ZERO


def _format_cell(value: Any) -> str:
    """Write a cell as text. A date, time or duration gets a notation that has only one reading."""
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    if isinstance(value, timedelta):
        return f"0 days {Unit('duration').format_value(value / timedelta(hours=1))}"
    return " ".join(str(value).split())


def _scan_xlsx(archive: ZipFile, index: int) -> SheetScan:
    """Scan the sheet at `index`."""
    parts = {PurePosixPath(path).name.lower(): path for path in archive.namelist()}
    sheets = ElementTree.fromstring(archive.read(parts["workbook.xml"])).findall(".//{*}sheet")
    links = ElementTree.fromstring(archive.read(parts["workbook.xml.rels"]))
    targets = {link.get("Id"): PurePosixPath(link.attrib["Target"]).name.lower() for link in links}
    link_id = next(value for key, value in sheets[index].items() if key.endswith("}id"))
    xml = archive.read(parts[targets[link_id]])
    strings = archive.read(parts["sharedstrings.xml"]) if "sharedstrings.xml" in parts else b""
    lengths = list(map(len, re.split(rb"<(?:\w+:)?si\b", strings)[1:]))
    cells, formulas = XLSX_CELL.findall(xml), XLSX_FORMULA.findall(xml)
    # A library that writes formulas stores no value for them, or stores 0 for every one.
    placeholders = (
        {b"", b"0"} if len(formulas) > 1 and {v for _, v in formulas} == {b"0"} else {b""}
    )
    return SheetScan(
        height=max((int(row or 0) for _, row in cells), default=0),
        width=1 + max(map(_to_position, {letters for letters, _ in cells}), default=0),
        text_bytes=sum(lengths[int(string)] for string in XLSX_STRING.findall(xml)),
        hidden_lines=list(map(int, XLSX_HIDDEN_ROW.findall(xml))),
        uncomputed_columns={_to_position(key) for key, value in formulas if value in placeholders},
    )


def _to_position(letters: bytes) -> int:
    """Convert a column's letters to its position: A is 0 and AA is 26."""
    return reduce(lambda total, code: 26 * total + code - ord("A") + 1, letters, 0) - 1


def _scan_ods(xml: bytes) -> list[SheetScan]:
    """Scan every sheet, counting each repeated row and cell as often as it repeats."""
    scans: list[SheetScan] = []
    top = bottom = left = 0
    for tag, tag_attributes, cell_attributes, content in map(
        re.Match.groups, ODS_ELEMENT.finditer(xml)
    ):
        attributes = dict(ODS_ATTRIBUTE.findall(tag_attributes or cell_attributes or b""))
        if tag == b"table":
            scans.append(SheetScan())
            bottom = 0
        elif tag:
            top, bottom, left = bottom, bottom + int(attributes.get(b"number-rows-repeated", 1)), 0
            if attributes.get(b"visibility", b"visible") != b"visible":
                scans[-1].hidden_lines.append(top + 1)
        else:
            scan, count = scans[-1], int(attributes.get(b"number-columns-repeated", 1))
            if content or b"value-type" in attributes:
                scan.height, scan.width = bottom, max(scan.width, left + count)
                spaces = sum(map(int, re.findall(rb'text:c="(\d+)', content or b"")))
                size = len(content or b"") + len(attributes.get(b"string-value", b"")) + spaces
                scan.text_bytes += size * count * (bottom - top)
            elif b"formula" in attributes:
                scan.uncomputed_columns.add(left)
            if span := int(attributes.get(b"number-rows-spanned", 0)):
                scan.merged_ranges.append(((top, left), (top + span - 1, left)))
            left += count
    return scans
