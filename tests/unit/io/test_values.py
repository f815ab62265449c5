"""`read_columns` gives each column one format."""

import re

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from coursekit._errors import InputError
from coursekit._units import Unit, get_unit
from tests.support.tables import format_column, parse_advice, to_years


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        ("1,200|3,000,500", ",", [1200, 3000500]),
        ("1.200|3.000.500", ";", [1200, 3000500]),
        ("1.200|950,5", ";", [1200, 950.5]),
        ("1,200|2,300|4,100|950.5", ",", [1200, 2300, 4100, 950.5]),
        ("0.125|950", ";", [0.125, 950]),
        ("1.200|3.125", "\t", [1.2, 3.125]),
        ("0|2.125|3.250", ",", [0, 2.125, 3.25]),
        ("₹1,20,000.50|₹950", ",", [120000.5, 950]),
        ("CHF 1'200.50|CHF -3", ";", [1200.5, -3]),
        ("Rs.500|Rs.75", ",", [500, 75]),
        ("1 200,5 kr|-3 kr", ";", [1200.5, -3]),
        ("80 m2|95 m2", ",", [80, 95]),
        ("1 inch|2 inches", ",", [1, 2]),
        ("１２|3.5e-2|0.1234567890123456789", ",", [12, 0.035, 0.1234567890123456789]),
        ("3:45\u202fPM|12:00 UTC+02:00", ",", [15.75, 10]),
        ("1 days 02:00:00|0 days 00:30:00", ",", [26, 0.5]),
        ("Week 1|Week 2", ",", [1, 2]),
        ("(£5.50)|£(2)|£ -|£7", ",", [-5.5, -2, 0, 7]),
        ("-   €|12,50 €|(3,00) €", ";", [0, 12.5, -3]),
        ("(45)|12|+3|.5|7.", ",", [-45, 12, 3, 0.5, 7]),
        ("7:30|12:00:36|25:15", ",", [7.5, 12.01, 25.25]),
        ("12:30 AM|12:30 pm|6:45PM", ",", [0.5, 12.5, 18.75]),
        ("1998/99|1999/00|2000/01", ",", [1998, 1999, 2000]),
        ("2018–2019|2019–2020", ",", [2018, 2019]),
        ("2020.05|2020.10|2020.15", ",", [2020.05, 2020.1, 2020.15]),
        ("1.2001|1.1998|1.2013", ",", [1.2001, 1.1998, 1.2013]),
        ("19501012|19874566|20311987", ",", [19501012, 19874566, 20311987]),
    ],
)
def test_read_columns_parses_number_formats(cells, delimiter, expected, read_text):
    assert read_text(format_column(cells, delimiter))[1] == approx(expected, rel=1e-15)


def test_read_columns_infers_decimal_from_measurements_but_not_versions(read_text):
    assert read_text('1.5,"1,200"\n2,950')[1] == [1200, 950]
    assert read_text("1,5;1,200\n2;950")[1] == [1.2, 950]
    assert read_text("1,5;1.200\n2;950")[1] == [1200, 950]
    assert read_text('1,"1,200",0.5\n2,950,1.5')[1] == [1200, 950]
    assert read_text("1;1.200;0,5\n2;950;1,5")[1] == [1200, 950]
    for delimiter in ";,\t":
        with pytest.raises(InputError, match="ambiguous"):
            read_text("1 3.400 2.1\n2 875 2.2".replace(" ", delimiter))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2021-02-01|2020-07-02T02:00:00+02:00", ["2021-02-01", "2020-07-02"]),
        (
            "2021-02-01 10:00:00.25Z|2021-02-01 00:00-03:30",
            ["2021-02-01T10:00:00.25", "2021-02-01T03:30"],
        ),
        ("2021/2/1|2020.07.02", ["2021-02-01", "2020-07-02"]),
        ("01/02/2021|13/01/2021", ["2021-02-01", "2021-01-13"]),
        ("01/02/2021|1/13/2021 6:30 PM", ["2021-01-02", "2021-01-13T18:30"]),
        ("01.01.2020|01.01.2021", ["2020-01-01", "2021-01-01"]),
        ("30.12.99|31.12.99|01.01.00", ["1999-12-30", "1999-12-31", "2000-01-01"]),
        ("1 Feb 2021|July 2, 2020|03-MAR-2019", ["2021-02-01", "2020-07-02", "2019-03-03"]),
        ("3. März 2021|14 juillet 2020", ["2021-03-03", "2020-07-14"]),
        ("Monday, February 1, 2021|Thu 2 Jul 2020", ["2021-02-01", "2020-07-02"]),
        ("Mittwoch, 3. März 2021|mardi 14 juillet 2020", ["2021-03-03", "2020-07-14"]),
        ("Mon 01/02/21|Wed 13/01/21", ["2021-02-01", "2021-01-13"]),
        ("Dec-98|Jan-99|Feb-99", ["1998-12", "1999-01", "1999-02"]),
        ("Feb 2021|2021 Mar|2021-04|5/2021", ["2021-02", "2021-03", "2021-04", "2021-05"]),
        ("2011-11|2011-12|2012-01", ["2011-11", "2011-12", "2012-01"]),
        ("2019M12|2020M01", ["2019-12", "2020-01"]),
        ("2019-Q4|Q1 2020|2020 q2", ["2019-10", "2020-01", "2020-04"]),
        ("19991231|20000229", ["1999-12-31", "2000-02-29"]),
        ("202101041030|20210104113015", ["2021-01-04T10:30", "2021-01-04T11:30:15"]),
        ("199912|200001", ["1999-12", "2000-01"]),
        ("09.2019|10.2019", ["2019-09", "2019-10"]),
    ],
)
def test_read_columns_parses_date_formats(cells, expected, read_text):
    assert read_text(format_column(cells))[1] == to_years(*expected)


def test_read_columns_joins_date_and_time_between_spaces(read_text):
    rows = "2021-01-01 06:00 5\n2021-01-02 18:00 7\n"
    assert read_text("when v\n" + rows, "when", "v")[0] == to_years(
        "2021-01-01T06", "2021-01-02T18"
    )
    assert read_text("day time v\n" + rows, "time", "v") == [[6, 18], [5, 7]]


@pytest.mark.parametrize(
    ("good", "typo"),
    [
        ("$1,100.00|$950.00|$2,400.50", "12oo"),
        ("$1,100.00|$950.00|$2,400.50", "1200"),
        ("$11|$95|$24", "€12"),
        ("5 kg|6 kg|7 kg", "12 g"),
        ("5 ms|6 ms|7 ms", "12 m"),
        ("5 m2|6 m2|7 m2", "12 m3"),
        ("1.5|2.5|3.5", "0,125"),
        ("0.5|0.25|1", "12%"),
        ("2.5|3.5|4.5", "4,5"),
        ("2,5|3,5|4,5", "4.5"),
        ("2.345|3.456|4.567", "3,45"),
        *[("1|2|4", typo) for typo in ("2.o", "1O.5", "<3", "10²", "1e999", "1_0", "3-", "1.2.3")],
        ("2021-01-05|2021-01-06|2021-01-07", "2021-02-30"),
        ("2021-01-05|2021-01-06|2021-01-07", "44227"),
        ("13/04/2021|14/04/2021|15/04/2021", "04/16/2021"),
        ("20210105|20210106|20210107", "20211307"),
        ("7:30|8:15|9:00", "9:75"),
    ],
)
def test_read_columns_names_the_cell_in_another_format(good, typo, read_text):
    for index in range(4):
        cells = good.split("|")
        cells.insert(index, typo)
        with pytest.raises(InputError, match=f'Line {index + 2}, .*: "{re.escape(typo)}"'):
            read_text(format_column("|".join(cells), ","))


@pytest.mark.parametrize("cells", ["100|100.125|101.375", "1.125|2|12.875|40"])
def test_read_columns_reads_three_decimals_beside_integers_of_similar_size(cells, read_text):
    assert read_text(format_column(cells, ","))[1] == [float(cell) for cell in cells.split("|")]


@pytest.mark.parametrize(
    ("cells", "delimiter", "expected"),
    [
        ("1,200|950", ",", [[1200, 950], [1.2, 950]]),
        ("870|1.450|23.900", ",", [[870, 1.45, 23.9], [870, 1450, 23900]]),
        ("870|1.451", "\t", [[870, 1.451], [870, 1451]]),
        ("1.200|3.125", ";", [[1.2, 3.125], [1200, 3125]]),
        ("1.2000|2.2000", ";", [[1.2, 2.2], to_years("2000-01", "2000-02")]),
        ("03/04/2021", ";", [to_years("2021-04-03"), to_years("2021-03-04")]),
        ("Sat 03/04/2021", ";", [to_years("2021-04-03"), to_years("2021-03-04")]),
        ("1/1/19|1/1/20", ";", [[2019, 2020], [2019, 2020]]),
    ],
)
def test_read_columns_gives_working_advice_on_ambiguous_format(
    cells, delimiter, expected, read_text
):
    text = format_column(cells, delimiter)
    with pytest.raises(InputError, match="ambiguous") as error:
        read_text(text)
    assert [read_text(text, **advice)[1] for advice in parse_advice(error.value)] == expected


@pytest.mark.parametrize(
    "cells",
    [
        "21-01-05|21-01-06|21-01-13",
        "Nov-20|Nov-21|Nov-22",
        "Jan 30|Jan 31|Feb 01",
        "13/04/39|14/05/40",
    ],
)
def test_read_columns_stops_at_ambiguous_short_year(cells, read_text):
    with pytest.raises(InputError, match="four-digit year"):
        read_text(format_column(cells))


def test_read_columns_names_the_decimal_mark_that_a_cell_contradicts(read_text):
    with pytest.raises(
        InputError, match='"12,5" is not a plain number with "." as the decimal mark'
    ):
        read_text(format_column("12,5|13,5"), decimal=".")


def test_read_columns_reads_digit_dates_as_numbers_with_decimal_point(read_text):
    assert read_text(format_column("20210131|20210201"), decimal=".")[1] == [20210131, 20210201]


def test_read_columns_rounds_decimals_as_float_does(read_text):
    rng = np.random.default_rng(0)
    cells = [f"{value:.{i % 15}f}" for i, value in enumerate(rng.normal(size=1000) * 1e3)]
    assert read_text(format_column("|".join(cells)), missing=[])[1] == list(map(float, cells))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("22:30|23:30|00:30|01:30", [22.5, 23.5, 24.5, 25.5]),
        ("01:30|00:30|23:30", [25.5, 24.5, 23.5]),
        ("06:00|18:00", [6, 18]),
        ("20:00|06:00|12:00", [20, 6, 12]),
        ("09:00|15:00|09:00|15:00", [9, 15, 9, 15]),
    ],
)
def test_read_columns_continues_times_that_pass_midnight_once(cells, expected, read_text):
    assert read_text(format_column(cells))[1] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("08:00|20:00|08:00|20:00", [8, 20, 32, 44]),
        ("00:00|08:00|16:00|00:00", [0, 8, 16, 24]),
        ("04:00|20:00|12:00|04:00|20:00", [52, 44, 36, 28, 20]),
    ],
)
def test_read_columns_stops_at_times_over_a_day_until_elapsed_is_given(cells, expected, read_text):
    text = format_column(cells)
    with pytest.raises(InputError, match="pass midnight.*elapsed=True.*elapsed=False"):
        read_text(text)
    assert read_text(text, elapsed=True)[1] == expected
    assert read_text(text, elapsed=False)[1] == [hours % 24 for hours in expected]


def test_read_columns_elapsed_overrides_inference_about_one_midnight(read_text):
    assert read_text(format_column("22:00|23:00|01:00"), elapsed=False)[1] == [22, 23, 1]
    assert read_text(format_column("20:00|06:00|12:00"), elapsed=True)[1] == [20, 30, 36]


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ("2020Q4|2021Q1|2021Q2", "date"),
        ("Dec 20|Jan 21|Feb 21", "date"),
        ("1/31/21|2/1/21|2/3/21", "date"),
        ("31/01/2021|01/02/2021|03/02/2021", "date"),
        ("20210131|20210201|20210203", "date"),
        ("12.2020|01.2021|02.2021", "date"),
        ("22:00|23:30|01:00", "time"),
        ("1:30|23:00|25:15", "duration"),
        ("45%|50,5%|62%", "percentage"),
        ("2008-09|2009-10|2010-11", "number"),
    ],
)
def test_predict_accepts_each_form_that_read_columns_read(cells, kind, tmp_path):
    (path := tmp_path / "table.csv").write_text(format_column(cells), encoding="utf-8")
    x, y = ck.read_columns(path, "v", "n")
    assert (get_unit(x).kind, get_unit(y)) == (kind, Unit())
    assert ck.fit_polynomial(x, y, 2).predict(cells.split("|")) == approx(y, abs=1e-6)
