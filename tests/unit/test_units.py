"""`get_unit`, `Unit` and the parser of dates, times of day and durations."""

import copy
import pickle
from datetime import UTC, date, datetime, time, timedelta, timezone

import numpy as np
import pytest
from pytest import approx

from coursekit._units import Unit, get_unit, to_datetimes, to_decimal_years
from tests.support.dependencies import import_optional

DAYS = np.datetime64("2024-03-01") + np.arange(60)


def parse_value(unit, value):
    return unit.parse_values(np.asarray(value)).item()


def to_year(text):
    return to_decimal_years(np.array(text, "datetime64[us]")).item()


@pytest.mark.parametrize(
    "value",
    [
        *["2024-04-01", "2024-04", "2024/4/1 00:00", "2024.04.01", "2024M04", "04.2024", "4/2024"],
        *["2024-04-01T02:00+02:00", "2024-04-01 02:00 UTC+02:00", "2024-03-31T20:30:00-0330"],
        *["1 April 2024", "Apr 1, 2024", "Monday, April 1st, 2024", "01-APR-24", "01Apr2024"],
        *["Mon Apr 1 00:00:00 2024", "1. April 2024", "lundi 1 avril 2024", "avr.-24", "Apr-24"],
        *["2024 Apr", "2024Q2", "Q2 2024", "20240401", "202404", "202404010000", "31/3/24 24:00"],
        *[20240401, 20240401.0, 202404, date(2024, 4, 1), datetime(2024, 4, 1)],
        datetime(2024, 4, 1, tzinfo=UTC),
        datetime(2024, 3, 31, 19, tzinfo=timezone(timedelta(hours=-5))),
        np.datetime64("2024-04-01T00:00:00.000000000"),
    ],
    ids=str,
)
def test_parse_values_accepts_every_date_notation(value):
    assert parse_value(Unit("date"), value) == to_year("2024-04-01")


@pytest.mark.parametrize(
    ("unit", "value", "expected"),
    [
        (Unit("date"), 2021.5, 2021.5),
        (Unit("date"), "2021.5", 2021.5),
        (Unit("date"), "1/31/21", to_year("2021-01-31")),
        (Unit("date"), "2021-01-31 3:45\u202fPM", to_year("2021-01-31T15:45")),
        (Unit("date", day_first=True), "03/04/2021", to_year("2021-04-03")),
        (Unit("date", day_first=False), "03/04/2021", to_year("2021-03-04")),
        (Unit("date", short_years=True), "April 15", to_year("2015-04-01")),
        (Unit("time"), "14:00", 14),
        (Unit("time"), "3:45\u202fPM", 15.75),
        (Unit("time"), "12 a.m.", 0),
        (Unit("time"), "12:00 UTC+02:00", 10),
        (Unit("time"), "01:00+02:00", 23),
        (Unit("time"), time(9, 30), 9.5),
        (Unit("time"), 14, 14),
        (Unit("time", day_start=12), "00:30", 24.5),
        (Unit("time", day_start=12), "23:00", 23),
        (Unit("duration"), "25:15", 25.25),
        (Unit("duration"), "-0:30", -0.5),
        (Unit("duration"), "2 days 01:30:00", 49.5),
        (Unit("duration"), timedelta(days=1, minutes=30), 24.5),
        (Unit("duration"), timedelta(minutes=-30), -0.5),
        (Unit("duration"), np.timedelta64(90, "m"), 1.5),
        (Unit("duration"), np.timedelta64(36 * 10**11, "ns"), 1),
        (Unit("percentage"), "50%", 50),
        (Unit("percentage"), "12,5\u00a0%", 12.5),
        (Unit("percentage"), 50, 50),
        (Unit(year_spans=True), "2008-09", 2008),
        (Unit(), "20210131", 20210131),
    ],
    ids=str,
)
def test_parse_values_converts_to_the_unit(unit, value, expected):
    assert parse_value(unit, value) == expected


@pytest.mark.parametrize(
    ("unit", "values"),
    [
        (Unit("date"), ["01/04/2024", "April", "April 15", "1200,5", "1200 m", "2024-13-45"]),
        (Unit("date"), ["14:00", "50%", 44227, 20241301, "2024-04-01 10:00 CET", "2024-00"]),
        (Unit("date"), [np.timedelta64(1, "h"), np.datetime64("NaT", "s"), "1 Apr 2024 1:00 EST"]),
        (Unit("date", day_first=True), ["1/31/21"]),
        (Unit("time"), ["2024-04-01", "9:75", "09:00-10:00", "50%", DAYS[0]]),
        (Unit("percentage"), ["14:00", "1,200%", "%", DAYS[0]]),
        (Unit(), ["2024-04-01", "14:00", "50%", "2008-09", None, DAYS[0], timedelta(1)]),
    ],
)
def test_parse_values_gives_nan_for_ambiguous_value_or_wrong_kind(unit, values):
    assert [value for value in values if not np.isnan(parse_value(unit, value))] == []


def test_parse_values_gives_nan_for_array_with_another_unit():
    hours = Unit("time").attach(np.array([14.0]))
    assert np.isnan(Unit("percentage").parse_values(hours)).all()
    assert Unit("duration").parse_values(hours) == Unit().parse_values(hours) == 14


def test_parse_values_keeps_shape_and_input():
    values = np.array([[20240401.0, 2021.5]])
    assert Unit("date").parse_values(values).tolist() == [[to_year("2024-04-01"), 2021.5]]
    assert values[0, 0] == 20240401


def test_parse_values_refuses_indistinct_times_with_working_advice():
    x = np.datetime64("2024-03-01T12:00") + np.arange(200) * np.timedelta64(1, "us")
    with pytest.raises(ValueError, match="too close together") as error:
        Unit("date").parse_values(x)
    assert eval(str(error.value).split(": ")[1].rstrip(".")) == approx(np.arange(200) / 1e6)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        *[(values, Unit()) for values in ([1, 2], range(10**12), [], 3.5, [[1], [2, 3]], None)],
        *[([text], Unit()) for text in ("2024", "-2024", "1e-2024", "20210131", "1.2021", "abc")],
        *[(values, Unit("date")) for values in (DAYS, list(DAYS), date(2024, 4, 1), ["2021Q1"])],
        (["01/02/2021", "13/02/2021"], Unit("date", day_first=True)),
        (["01/02/2021", "02/13/2021"], Unit("date", day_first=False)),
        (["14:00", "15:30"], Unit("time")),
        ([time(14)], Unit("time")),
        (["14:00", "25:30"], Unit("duration")),
        (np.diff(DAYS), Unit("duration")),
        ([timedelta(hours=1)], Unit("duration")),
        (["45%"], Unit("percentage")),
    ],
)
def test_get_unit_infers_from_type_or_text(values, expected):
    assert get_unit(values) == expected


@pytest.mark.slow
def test_get_unit_and_parse_values_accept_pandas_types():
    pd = import_optional("pandas")
    zoned = pd.Timestamp("2024-04-01 09:00", tz="Asia/Tokyo")
    periods = [pd.Period("2024-04"), pd.Period("2024Q2")]
    for value in pd.Timestamp("2024-04-01"), zoned, pd.Series([zoned]), *periods:
        assert parse_value(get_unit(value), value) == to_year("2024-04-01")
    for value in pd.Timedelta(hours=36), pd.Series([pd.Timedelta(hours=36)]), pd.Series(["36:00"]):
        assert (get_unit(value), parse_value(get_unit(value), value)) == (Unit("duration"), 36)
    assert np.isnan(Unit("date").parse_values(np.asarray(pd.Series([zoned, pd.NaT])))[1])


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("date", to_year("2024-04-01"), "2024-04-01"),
        ("date", 2021.5, "2021-07-02 12:00"),
        ("time", 9.5, "09:30"),
        ("time", 12 + 10 / 3600, "12:00:10"),
        ("duration", 125.25, "125:15"),
        ("duration", -1.5 / 3600, "-00:00:01.5"),
        ("percentage", 45, "45%"),
        ("number", 0.1 + 0.2, "0.3"),
    ],
)
def test_format_value_gives_text_that_parses_back(kind, value, expected):
    assert Unit(kind).format_value(np.float64(value)) == expected
    assert parse_value(Unit(kind), expected) == approx(value, abs=1e-12)


def test_attach_survives_selection_and_pickling():
    unit = Unit("date", day_first=True)
    x = unit.attach(to_decimal_years(DAYS))
    copies = [x.copy(), copy.deepcopy(x), *(pickle.loads(pickle.dumps(x, p)) for p in (2, 5))]
    for result in x[::2], x[x > 2024.2], x[[3, 1]], x[:, None], np.sort(x), np.unique(x), *copies:
        assert get_unit(result) == unit
    assert all((to_datetimes(result) == DAYS).all() for result in copies)


def test_attach_does_not_survive_arithmetic():
    x = Unit("time").attach(np.array([9.0, 12.0, 14.0]))
    shifted = x.copy()
    shifted -= 9
    results = [x - 9, 60 * x, -x, np.log(x), np.diff(x), np.gradient(x), x.cumsum(), x.argsort()]
    for result in *results, shifted, np.zeros_like(x):
        assert get_unit(result) == Unit()
    assert type(x.min()) is type(x.mean()) is np.float64
