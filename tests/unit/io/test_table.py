"""`read_columns` finds the table in a text file, and its header."""

import pytest

from coursekit._errors import InputError
from tests.support.tables import parse_advice

VALUES = [[0.5, 2, 7.25], [1200.5, -3, 40]]
PLAIN = "size,coût\n0.5,1200.5\n2,-3\n7.25,40\n"
SPACED = PLAIN.replace(",", " ")
SAME_TABLE = {
    "plain": PLAIN,
    "label before names": "Data columns: " + SPACED,
    "title of numbers": "2021-05-04,10:30\n" + PLAIN,
    "old line ends": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "padding and case": " SIZE , Cou\u0302t \n0.5 , 1200.5\n\n2, −3\n,\n7.25,4e1,\n",
    "decimal commas": "size;coût\n0,5;1.200,5\n2;-3\n7,25;40\n",
    "space thousands": "sep=;\nsize;coût\n0,5;1\u202f200,5\n2;-3\n7,25;40\n",
    "quoted": '"size","coût"\n"0.5","1,200.5"\n"2","-3"\n"7.25","40"\n',
    "currency": 'size,coût\n0.5%,"$1,200.50"\n2%,-$3.00\n7.25%,$40.00\n',
    "title and details": "Report 7, 2021\nExported,2021-05-04\n\n" + PLAIN,
    "title with the names": "size,coût\nof the spring sales\n\n" + PLAIN,
    "title with an open quote": '"Spring sales\n' + PLAIN + 'pipes of 3" and up\n',
    "units with digits": PLAIN.replace("coût\n", "coût\nm2,(1000 EUR)\n"),
    "units in the cells": "size,coût\n0.5 °C,1200.5kg\n2 °C,-3 kg\n7.25 °C,40 kg\n",
    "footer": PLAIN + "Source: office 12\nend\n",
    "footer with numbers": PLAIN + "Printed,2021-05-04\nRows,3\nPage 1 of 2,table 4\n2021-05-04\n",
    "footer between spaces": SPACED + "Source: office 12, table 4\nPage 1 of 2\n",
    "footnotes": PLAIN + "\nNotes\n1,estimated\n2,revised\n",
    "names again": PLAIN.replace("2,-3", "size,coût\n2,-3"),
    "section headings": "size,coût\nNorth,\n0.5,1200.5\n\nSouth,\n2,-3\n\nZone 3\n7.25,40\n",
    "summary beside": "size,coût\n0.5,1200.5,,Total,1237.5\n2,-3,,Mean,412.5\n7.25,40\n,,,Max,9\n",
    "table beside": "size,coût,,a,b\n0.5,1200.5,,1,2\n2,-3,,3,4\n7.25,40,,5,6\n,,,7,8\n",
    "remarks": "size coût\n0.5 1200.5 checked 3 times\n2 -3\n7.25 40 ?\n",
    "remarks on most rows": "size,coût\n0.5,1200.5,new\n2,-3,old\n7.25,40\n",
    "notes": 'size,coût,note\n0.5,1200.5,"a;b\n3,4"\n2,-3\n7.25,40,route 66 north\n',
    "numbers in notes": "size,coût,note\n0.5,1200.5,a 1 2 b\n2,-3,c 3 4 5\n7.25,40,d 66 7\n",
    "stray quotes": 'size,coût,note\n0.5,1200.5,"open\n2,-3,a "b" c\n7.25,40,5 ft\n',
    "comments": "# made in 2020\n# size coût\n0.5 1200.5\n# 9 9\n2 -3 # odd\n7.25 40\n",
    "comments with commas": "# 1, 2\n#size,coût\n0.5,1200.5\n# 9,9\n#so,then\n2,-3\n7.25,40\n",
    "aligned": "size    coût  the place\n 0.5  1200.5  North gate\n"
    "   2      -3  Dock\n7.25      40  Old mill\n",
    "aligned tightly": "size   coût\n 0.5 1200.5\n   2     -3\n7.25     40\n",
    "aligned commas": "size coût\n0,5 1200,5\n2 -3\n7,25 40\n",
    "missing": "size,coût\n?,1\n0.5,1200.5\n3,\nN/A,N/A\n2,-3\n#N/A,4\n4,#DIV/0!\n7.25,40\n",
    "missing in words": PLAIN.replace("2,-3", "\nNA,not measured\nshut,shut\n2,-3"),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_read_columns_finds_same_table_in_every_layout(text, read_text):
    for columns in ("size", "coût"), (0, 1), ("size", 1):
        assert read_text(text, *columns) == VALUES


SECOND_TABLES = {
    "second table": PLAIN + "\nage,height\n" + "30,170\n" * 40,
    "second table with a title": PLAIN + 'Table 2: "staff\nage,height,pay\n30,170,5\n31,160,6\n',
    "second table of dates": PLAIN + ",\nday,CO2\n" + "2021-01-01,$5\n" * 9,
    "second table under years": PLAIN + "\n1990,2020\n3,4\n5,6\n",
}


@pytest.mark.parametrize("text", SECOND_TABLES.values(), ids=SECOND_TABLES)
def test_read_columns_ignores_second_table_by_name_and_stops_by_position(text, read_text):
    assert read_text(text, "size", "coût") == VALUES
    with pytest.raises(InputError, match="two tables") as error:
        read_text(text)
    first, second = (read_text(text, **advice) for advice in parse_advice(error.value))
    assert first == VALUES != second


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("a,b\n1,2\n\nLast year\na,b\n3,4\n", ("a", "b"), [[[1], [2]], [[3], [4]]]),
        ("a,b\n1,2\n\nb,a\n3,4\n", ("a", "b"), [[[1], [2]], [[4], [3]]]),
        ("a,b\n1,2\nage,height\n3,4\n", ("a", "b"), [[[1], [2]]]),
        ("5 9\n6 8\n\nt v\n1 2\n3 7\n", (0, 1), [[[5, 6], [9, 8]], [[1, 3], [2, 7]]]),
        ("A,1990,2020\nB,1500,2600\n", (1, 2), [[[1500], [2600]], [[1990, 1500], [2020, 2600]]]),
        ("0,1\n1.5,2.5\n", (0, 1), [[[1.5], [2.5]], [[0, 1.5], [1, 2.5]]]),
        ("n,v\n1,5,0\n2,7,0\n", ("n", "v"), [[[1, 2], [5, 7]], [[5, 7], [0, 0]]]),
        ("k,8,9\nm,6,5\n\n1,2,3\n4,7,8", (1, 2), [[[8, 6], [9, 5]], [[2, 7], [3, 8]]]),
        ("1,5\n2,7\n", ("n", "v"), [[[1, 2], [5, 7]]]),
    ],
)
def test_read_columns_gives_working_advice_on_ambiguous_header(text, keys, expected, read_text):
    arguments = dict(zip("xy", keys, strict=True))
    with pytest.raises(InputError) as error:
        read_text(text, **arguments)
    assert [read_text(text, **arguments | each) for each in parse_advice(error.value)] == expected


def test_read_columns_uses_header_line(read_text):
    assert read_text("10,20\n1,2\n3,5", header_line=1) == [[1, 3], [2, 5]]
    assert read_text("10,20\n1,2\n3,5", "20", "10", header_line=1) == [[2, 5], [1, 3]]
    assert read_text("off,1,2\n7,3,5", 1, 2, header_line=0) == [[1, 3], [2, 5]]


ROWS = "{},40,95\n{},55,130\n{},70,160\n"


@pytest.mark.parametrize(
    ("text", "x", "y"),
    [
        ("tag,a,b\n" + ROWS.format("#B-7", "# 12", "#red"), "a", "b"),
        ("tag,a,b\n" + ROWS.format("# 1", "# 2", "# 3"), 1, 2),
        ("tag,a,b\n" + ROWS.format(1, "#2", 3), "a", "b"),
        ("#,# sold,b\n" + ROWS.format(1, 2, 3), "# sold", "b"),
        ("# a b\n1 40 95\n2 55 130\n3 70 160\n", "a", "b"),
        ("firm,2005,2015\n" + ROWS.format("A", "B", "C"), 1, 2),
        ("firm,2005,2015\n" + ROWS.format("A", "B", "C"), "2005", "2015"),
        (",2005,2015\n" + ROWS.format("A", "B", "C"), 1, 2),
        ("depth,10,20\n" + ROWS.format(1, 2, 3), 1, 2),
        ("firm,2005-01-01,2015-01-01\n" + ROWS.format("A", "B", "C"), 1, 2),
        (",0,1\n" + ROWS.format(0, 1, 2), 1, 2),
        ("firm,2005年,2015年\n" + ROWS.format("A", "B", "C"), 1, 2),
        ("id,x1,y1\n" + ROWS.format(1, 2, 3), 1, 2),
        ('k,"floor\narea",b\n' + ROWS.format(1, 2, 3), "floor area", "b"),
    ],
)
def test_read_columns_accepts_unusual_names_and_labels(text, x, y, read_text):
    assert read_text(text, x, y) == [[40, 55, 70], [95, 130, 160]]


def test_read_columns_continues_past_empty_lines(read_text):
    rows = [(n, n + 70) for n in range(0, 3000, 50)]
    text = "a,b,c,d\n" + "".join(
        f"{a},{b},{'off,shut' if a == 2000 else '1,2'}\n\n" for a, b in rows
    )
    assert list(zip(*read_text(text), strict=True)) == rows


def test_read_columns_keeps_first_row_that_resembles_years(read_text):
    assert read_text("2019,1950\n2020,3000") == [[2019, 2020], [1950, 3000]]
    assert read_text("A,1950,2050\nB,1800,2600", 1, 2) == [[1950, 1800], [2050, 2600]]
    assert read_text("a,b\n2000,1900\n3000,2800") == [[2000, 3000], [1900, 2800]]


def test_read_columns_lists_names_that_it_accepts(read_text):
    name = "mean daily flow at the upper gauge, corrected for drift and for the sensor's offset"
    text = f"Gauge log\nday;{name}\nd;m3/s\n1;2\n3;5\n"
    with pytest.raises(InputError, match="no column 'flow'") as error:
        read_text(text, "day", "flow")
    assert str(error.value).endswith(f"line 2 are 'day', {name!r}.")
    assert read_text(text, "day", name) == [[1, 3], [2, 5]]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[(e, "größe °C µm² año€ coût") for e in ("utf-8", "utf-8-sig", "utf-16", "cp1252")],
        ("cp1252", "Price(£) m³ µg/L Å Ø"),
        ("cp1250", "Ł"),
        ("cp932", "面積;価格"),
        ("cp1250", "długość"),
        ("cp1251", "площадь цена"),
        ("gbk", "销售额"),
    ],
)
def test_read_columns_detects_encoding(encoding, names, read_text):
    for name in names.split():
        assert read_text(f"{name},y\r\n1,2\r\n".encode(encoding), name, "y") == [[1], [2]]


def test_read_columns_decodes_no_break_space_in_windows_code_page(read_text):
    content = "a;b\n1;1\xa0200,5\n2;980,5\n".encode("cp1252")
    assert read_text(content, "a", "b") == [[1, 2], [1200.5, 980.5]]


def test_read_columns_lists_every_name_of_wide_table(read_text):
    text = ",".join(f"name{index}" for index in range(80)) + "\n" + ",".join("1" * 80)
    with pytest.raises(InputError, match="'name79'"):
        read_text(text, "name0", "absent")


def test_read_columns_uses_encoding(read_text):
    content = "größe,y\n1,2\n".encode("mac_roman")
    with pytest.raises(InputError, match="encoding="):
        read_text(content, "größe", "y")
    assert read_text(content, "größe", "y", encoding="mac_roman") == [[1], [2]]
    for encoding in "utf-8", "no such codec":
        with pytest.raises(InputError, match=f"cannot be decoded as '{encoding}'"):
            read_text(content, encoding=encoding)


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("1,2.o\n3,4", 'Line 1.*"2.o"'),
        ("x,y\n1,2\n,4o\n5,6", 'Line 3.*"4o"'),
        ("x,y\n1,2\n~3,~4", 'Line 3.*"~3"'),
        ("x,y\n1,2\n3;4\n5,6", 'Line 3.*"3;4"'),
        ("x,y\n1,2o", "2o"),
        ("x,y\n1,5-\n3,12-", "column 1"),
        ("x,y\n1,950\n2,1,200\n3,800", "Line 3 has 3 cells"),
        ("x,y,note\n1,950,a\n2,1,200,b\n3,800,c", "Line 3 has 4 cells"),
        ("a b c\n1 2 3\n4 6\n7 8 9", "Line 3 has 2 cells"),
        ("a b c d\n1 2 3 p\n4 6 q\n7 8 9 r", "Line 3 has 3 cells"),
        ("2021-01-01 10:00 CET,5\n2021-01-01 11:00 CET,6", "No row has a number"),
        ("", "empty"),
        (bytes(range(256)), "No row has a number"),
    ],
)
def test_read_columns_explains_unreadable_table(text, pattern, read_text):
    with pytest.raises(InputError, match=pattern):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "x", "pattern"),
    [
        ("Title\n" + PLAIN, "area", "no column 'area'.*'size', 'coût'"),
        ("# a log\n# size coût\n1 2\n", "area", "no column 'area'.*'size', 'coût'"),
        ("size,size\n1,2", "size", "all called"),
        (PLAIN, 5, "column 5"),
        (PLAIN, -1, "position"),
        ("name,y\nAda,2\nBo,3", "name", "No row has a number.* both 'name' and column 1"),
        ("name,y\n", "name", "No row has a number"),
    ],
)
def test_read_columns_explains_wrong_column(text, x, pattern, read_text):
    with pytest.raises(InputError, match=pattern):
        read_text(text, x)
