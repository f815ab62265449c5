"""`read_columns` on a made-up sheet, as LibreOffice saves it in three languages' settings.

Those workbooks have two more sheets: "Plan", which shares two column names, and an empty one.
typed.* has merged cells, durations, a hidden row, numbers stored as text, and a hidden sheet.
"""

import re
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from python_calamine import CalamineWorkbook

import coursekit as ck
from coursekit._errors import InputError
from coursekit._units import get_unit
from tests.support.tables import to_years

EXPORTS = Path(__file__).parent / "exports"
WORKBOOKS = ["english.xlsx", "german.xls", "french.ods"]
TYPED = [EXPORTS / f"typed.{suffix}" for suffix in ("xlsx", "xls", "ods")]
DAYS = ["2023-01-14", "2023-02-03", "2023-03-28", "2023-07-09", "2024-02-29"]
MONTHS = ["2023-02", "2023-03", "2023-08", "2023-12", "2024-01"]


@pytest.mark.parametrize("name", ["english.csv", "german.csv", "french.csv", *WORKBOOKS])
def test_read_columns_reads_same_sheet_from_every_export(name, capsys):
    path = EXPORTS / name
    for column, dates in ("day", DAYS), ("month", MONTHS):
        when, takings = ck.read_columns(path, column, "takings")
        assert get_unit(when).kind == "date"
        assert when.tolist() == to_years(*dates)
        assert takings.tolist() == [1200.5, -80, 410, 15300.25, 99.9]
    assert "a total or summary of other rows (line 9)" in capsys.readouterr().out
    opens, visitors = ck.read_columns(path, "opens", "visitors")
    assert [opens.tolist(), visitors.tolist()] == [[6.5, 9.25, 18.75, 23], [950, 1200, 12480, 3075]]
    assert "no number for 'visitors' (line 6)" in capsys.readouterr().out
    assert ck.read_columns(path, 3, "durée")[1].tolist() == [1.125, 2, 2.5, 3.375, 4.25]


@pytest.mark.parametrize("name", WORKBOOKS)
def test_read_columns_selects_sheet_that_has_both_columns(name, capsys):
    ck.read_columns(EXPORTS / name, "opens", "takings")
    assert f"from {name}, sheet 'Stalls':" in capsys.readouterr().out
    visitors, takings = ck.read_columns(EXPORTS / name, 1, 2, sheet="Plan")
    assert [visitors.tolist(), takings.tolist()] == [[950, 400], [1.125, 2.375]]


@pytest.mark.parametrize("name", WORKBOOKS)
def test_read_columns_stops_if_several_sheets_have_both_columns(name):
    with pytest.raises(InputError, match="'Stalls', 'Plan'") as error:
        ck.read_columns(EXPORTS / name, "visitors", "takings")
    advised = re.search(r"sheet='(.+?)'", str(error.value))[1]
    for sheet, expected in (advised, [950, 1200, 12480, 3075]), ("Plan", [950, 400]):
        visitors, _ = ck.read_columns(EXPORTS / name, "visitors", "takings", sheet=sheet)
        assert visitors.tolist() == expected


def test_read_columns_lists_columns_and_sheets_for_wrong_name():
    with pytest.raises(InputError, match="(?s)Sheet 'Stalls'.*'opens'.*Sheet 'Plan'.*'shift'"):
        ck.read_columns(EXPORTS / "english.xlsx", "profit", "takings")
    with pytest.raises(InputError, match="no sheet 'Costs'.*'Stalls', 'Plan'"):
        ck.read_columns(EXPORTS / "english.xlsx", "day", "takings", sheet="Costs")


@pytest.mark.parametrize("name", WORKBOOKS)
def test_read_columns_explains_damaged_workbook(name, tmp_path):
    (tmp_path / name).write_bytes((EXPORTS / name).read_bytes()[:3000])
    with pytest.raises(InputError, match="does not open.*CSV"):
        ck.read_columns(tmp_path / name, 0, 1)


def test_read_columns_limits_unpacked_size(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("sheet.xml", "0" * 2_000_000)
    monkeypatch.setattr("coursekit._io.workbook.MAX_BYTES", 1_000_000)
    with pytest.raises(InputError, match="limit of 1 MB"):
        ck.read_columns(tmp_path / "big.xlsx", 0, 1)


def read_lists(path, x, y, **options):
    return [column.tolist() for column in ck.read_columns(path, x, y, **options)]


def rewrite_part(source, target, part, pattern, replacement):
    """Copy a zipped workbook, with a substitution in one of its parts."""
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            if name == part:
                content, count = re.subn(pattern.encode(), replacement.encode(), content)
                assert count
            new.writestr(name, content)
    return target


@pytest.mark.parametrize("path", TYPED, ids=lambda path: path.suffix)
def test_read_columns_keeps_cell_types_and_fills_merged_cells(path):
    masses = [1.125, 2.375, 4.625, 9.875]
    assert read_lists(path, "dose", "mass", decimal=",") == [[5, 5, 20, 20], masses]
    assert read_lists(path, "mixed", "share") == [[1.125, 2.5, 3.375, 4.75], [0.45, 0.5, 0.62, 0.7]]
    for hours in ck.read_columns(path, "elapsed", "clock"):
        assert (hours.tolist(), get_unit(hours).kind) == ([1.5, 23.25, 24, 125.75], "duration")


@pytest.mark.parametrize("path", TYPED, ids=lambda path: path.suffix)
def test_read_columns_reads_hidden_sheet_only_by_name(path):
    assert read_lists(path, "dose", "mass")[0] == [5, 5, 20, 20]
    assert read_lists(path, "dose", "mass", sheet="Old") == [[1, 3], [7, 8]]


@pytest.mark.parametrize("name", ["typed.xlsx", "typed.ods"])
def test_read_columns_reports_hidden_rows(name, capsys):
    ck.read_columns(EXPORTS / name, "dose", "mass")
    assert "Included rows that the sheet hides (line 4)." in capsys.readouterr().out


SHEET_1, SHEET_2 = "xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"
FAR_CELL = '<row r="1048576"><c r="CQ1048576"><v>1</v></c></row></sheetData>'


@pytest.mark.parametrize(
    ("name", "part", "pattern", "replacement"),
    [
        ("typed.xlsx", SHEET_1, "</f><v>[^<]*</v>", "</f><v></v>"),
        ("typed.xlsx", SHEET_1, "</f><v>[^<]*</v>", "</f>"),
        ("typed.xlsx", SHEET_1, "</f><v>[^<]*</v>", "</f><v>0</v>"),
        ("typed.ods", "content.xml", '(table:formula="[^"]*").*?</table:table-cell>', r"\1/>"),
    ],
)
def test_read_columns_asks_to_save_formulas_without_values(
    name, part, pattern, replacement, tmp_path
):
    assert read_lists(EXPORTS / name, "mass", "double")[1] == [2.25, 4.75, 9.25, 19.75]
    path = rewrite_part(EXPORTS / name, tmp_path / name, part, pattern, replacement)
    with pytest.raises(InputError, match="no stored values.*save it again"):
        ck.read_columns(path, "mass", "double")
    assert read_lists(path, "dose", "mass")[0] == [5, 5, 20, 20]


def test_read_columns_loads_only_the_named_sheet(tmp_path):
    path = rewrite_part(TYPED[0], tmp_path / "far.xlsx", SHEET_2, "</sheetData>", FAR_CELL)
    assert read_lists(path, "dose", "mass", sheet="Trial")[0] == [5, 5, 20, 20]


@pytest.fixture
def forbid_loading(monkeypatch):
    """Fail, in place of exhausting memory, if calamine is asked for a sheet's cells."""

    def open_workbook(file):
        assert "content.xml" not in zipfile.ZipFile(file).namelist()
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        return SimpleNamespace(sheet_names=book.sheet_names, sheets_metadata=book.sheets_metadata)

    stub = SimpleNamespace(from_filelike=open_workbook)
    monkeypatch.setattr("coursekit._io.workbook.CalamineWorkbook", stub)


def test_read_columns_refuses_distant_cell_before_loading(tmp_path, forbid_loading):
    path = rewrite_part(TYPED[0], tmp_path / "far.xlsx", SHEET_1, "</sheetData>", FAR_CELL)
    with pytest.raises(InputError, match="1,048,576 rows × 95 columns.*10,000,000 cells"):
        ck.read_columns(path, 0, 1)


def test_read_columns_refuses_repeated_string_before_loading(tmp_path, forbid_loading):
    long = rewrite_part(
        TYPED[0], tmp_path / "long.xlsx", "xl/sharedStrings.xml", "dose", "a" * 32_000
    )
    rows = "".join(f'<row r="{n}"><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(9, 4000))
    path = rewrite_part(
        long, tmp_path / "many.xlsx", SHEET_1, "</sheetData>", f"{rows}</sheetData>"
    )
    with pytest.raises(InputError, match="limit of 100 MB"):
        ck.read_columns(path, 0, 1)


@pytest.mark.parametrize(
    ("column_count", "text", "pattern"),
    [(90, "a", "10,000,000 cells"), (1, "a" * 500, "100 MB")],
    ids=["cells", "text"],
)
def test_read_columns_refuses_repeated_ods_cells_before_loading(
    column_count, text, pattern, tmp_path, forbid_loading
):
    row = (
        '<table:table-row table:number-rows-repeated="500000"><table:table-cell '
        f'table:number-columns-repeated="{column_count}" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell></table:table-row></table:table>"
    )
    path = rewrite_part(TYPED[2], tmp_path / "many.ods", "content.xml", "</table:table>", row)
    with pytest.raises(InputError, match=pattern):
        ck.read_columns(path, 0, 1)
