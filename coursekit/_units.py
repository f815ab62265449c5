"""The unit that a column carries, and the one parser of dates, times of day and durations."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache, lru_cache
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Floats = NDArray[np.float64]
Datetimes = NDArray[np.datetime64]
Kind = Literal["number", "date", "time", "duration", "percentage"]

DESCRIPTIONS = {
    "number": "a finite number",
    "date": "a clear date such as '2024-04-01'",
    "time": "a time of day such as '14:30', or a number of hours",
    "duration": "a duration such as '25:15', or a number of hours",
    "percentage": "a percentage such as '45%' or 45",
}
HOUR_KINDS = {"time", "duration"}
ONE_YEAR = np.timedelta64(1, "Y")
EPOCH, MICROSECOND = datetime(1970, 1, 1), timedelta(microseconds=1)
FIRST_SHORT_YEAR = 1940  # a two-digit year is in the century that starts here
MAX_YEAR = 10_000  # a larger number is a compact date such as 20210131, or no date at all
MIN_DISTINCT_SHARE = 0.9  # decimal years resolve 7 µs; fewer distinct values means real loss
# NumPy functions that only select or reorder values. The result of any other has no unit.
UNIT_PRESERVING = {np.copy, np.delete, np.flip, np.ravel, np.reshape, np.sort, np.take, np.unique}

CLOCK = re.compile(
    r"(?<!\d)(?P<hour>\d{1,9})"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?|(?<!\d{3})(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<meridiem>[ap])\.?m\.?)?(?: ?(?P<zone>Z|UTC|GMT))?"
    r"(?: ?(?P<offset_sign>[-+])(?P<offset_hour>\d\d?)(?::?(?P<offset_minute>\d\d))?)?",
    re.IGNORECASE,
)
DURATION = re.compile(r"(?:(?P<days>-?\d+) days?,? \+?)?(?P<sign>-?)(?P<clock>.*)")
ISO_DURATION = re.compile(r"PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S")  # as .ods stores 24 hours or more
PERCENTAGE = re.compile(r"([-+]?\d*(?:\.\d*|,(?!\d{3}\b)\d+)?) ?%")
YEAR_SPAN = re.compile(r"([12]\d{3}) ?[-/–] ?(?:\d\d)?(\d\d)")
SHORT_YEAR = re.compile(r"^(?!.*\d{4})(.*\D)(\d\d)$")
MONTH_AND_SHORT_YEAR = re.compile(r"[^\W\d]+\.? \d\d")  # "April 15" may also be a day
DAY_NUMBER = re.compile(r"(?<!\d)\d\d?(?!\d)")
# The optional prefix is a weekday.
DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)\b")
COMPACT_DATE = re.compile(
    r"((?:19|20)\d\d)(0[1-9]|1[0-2])(?:([0-3]\d)(?:T?([0-2]\d)([0-5]\d)([0-5]\d)?Z?)?)?"
)
# dateutil rejects or misreads these forms, and is 30 times slower on the first.
NUMERIC_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:[^\W\d]+\.?,? )?(?P<year>\d{4})[-/.] ?(?P<month>\d\d?)[-/.] ?(?P<day>\d\d?)",
        r"(?P<year>[12]\d{3})[-/M](?P<month>\d\d?)",
        r"(?P<month>\d\d?)[-/.](?P<year>[12]\d{3})",
        r"(?P<year>[12]\d{3})[-/ ]?Q(?P<quarter>[1-4])",
        r"Q(?P<quarter>[1-4])[-/ ]?(?P<year>[12]\d{3})",
    )
]
ISO_LINES = re.compile(r"(?:\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?\n)*+")
MONTH_NAMES = [  # in English, German and French
    "jan january januar jän jänner janv janvier",
    "feb february februar fév févr février",
    "mar march mär märz mrz mars",
    "apr april avr avril",
    "may mai",
    "jun june juni juin",
    "jul july juli juil juillet",
    "aug august aoû août",
    "sep sept september septembre",
    "oct october okt oktober octobre",
    "nov november novembre",
    "dec december dez dezember déc décembre",
]
WEEKDAY_NAMES = [
    "mon monday mo montag lun lundi",
    "tue tues tuesday di dienstag mardi",
    "wed wednesday mi mittwoch mer mercredi",
    "thu thur thurs thursday do donnerstag jeu jeudi",
    "fri friday fr freitag ven vendredi",
    "sat saturday sa samstag sam samedi",
    "sun sunday so sonntag dim dimanche",
]
MONTH_WORDS = set(" ".join(MONTH_NAMES).split())


@dataclass(frozen=True)
class Unit:
    """What the floats of a column measure, and how the column wrote them.

    Attributes
    ----------
    kind : str
        A "date" is a decimal year: noon on 2 July 2021 is 2021.5. A "time" of day and a
        "duration" are hours. A "percentage" is the number as written, so 45% is 45.
    day_first : bool or None
        Whether 03/04/2021 is in April. With None, such a date is refused.
    short_years : bool
        Whether the column has two-digit years. If not, "April 15" is refused.
    year_spans : bool
        Whether 2008-09 is a span of two years, which counts as the first.
    day_start : float
        For times that pass midnight, the hour before which a time belongs to the next day.
    """

    kind: Kind = "number"
    day_first: bool | None = None
    short_years: bool = False
    year_spans: bool = False
    day_start: float = 0.0

    @property
    def description(self) -> str:
        """What `parse_values` accepts, for an error message."""
        return DESCRIPTIONS[self.kind]

    def parse_values(self, values: NDArray[Any]) -> Floats:
        """Convert `values` to floats in this unit, with NaN where that is not possible.

        A plain number is already in this unit. An ambiguous value, or one of another kind, is NaN.
        """
        if values.dtype.kind in "Mm" or isinstance(values, UnitArray):
            kinds = {self.kind, get_unit(values).kind}
            is_plain = "number" in kinds and values.dtype.kind not in "Mm"
            if len(kinds) > 1 and kinds != HOUR_KINDS and not is_plain:
                return np.full(values.shape, np.nan)
        if values.dtype.kind == "M":
            return _to_distinct_years(values)
        if values.dtype.kind == "m":
            return np.asarray(
                values.astype(np.result_type(values, "m8[s]")) / np.timedelta64(1, "h")
            )
        if values.dtype.kind in "fiub":
            numbers = np.asarray(values, dtype=float)
            if self.kind != "date" or not (np.abs(numbers) >= MAX_YEAR).any():
                return numbers
        texts = [str(value).removesuffix(".0") for value in values.flat]  # 20210131.0 is a date
        numbers = np.array([_parse_float(value) for value in values.flat])
        numbers[(np.abs(numbers) >= MAX_YEAR) & (self.kind == "date")] = np.nan
        parsed = self.parse_texts(texts)
        return np.where(np.isnan(parsed), numbers, parsed).reshape(values.shape)

    def parse_texts(self, texts: Sequence[str]) -> Floats:
        """Parse texts in this unit's own notation. Any other, a plain number included, is NaN."""
        if self.kind == "date":
            return _to_distinct_years(_parse_datetimes(texts, self))
        if self.kind in HOUR_KINDS:
            hours = np.array([parse_hours(text) for text in texts])
            return np.where(hours < self.day_start, hours + 24, hours) if self.day_start else hours
        if self.kind == "percentage":
            matches = (PERCENTAGE.fullmatch(_normalize_spaces(text)) for text in texts)
            return np.array(
                [_parse_float(match and match[1].replace(",", ".")) for match in matches]
            )
        return np.array([parse_year_span(text) if self.year_spans else np.nan for text in texts])

    def format_value(self, value: float) -> str:
        """Format one value as a person would write it, in a form that `parse_values` accepts."""
        if self.kind == "date" and 1 <= value < MAX_YEAR:
            return str(np.datetime_as_string(to_datetimes(value), unit="auto")).replace("T", " ")
        if self.kind in HOUR_KINDS and np.isfinite(value):
            minutes, seconds = divmod(round(abs(value) * 3600, 3), 60)
            text = f"{'-' * int(value < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}"
            return text + f":{seconds:06.3f}".rstrip("0").rstrip(".").removesuffix(":00")
        return f"{value:.12g}{'%' * (self.kind == 'percentage')}"

    def attach(self, values: Floats) -> Floats:
        """Return a view of `values` for which `get_unit` gives this unit."""
        if self == Unit():
            return np.asarray(values)
        array = np.asarray(values).view(UnitArray)
        array.unit = self
        return array


class UnitArray(np.ndarray[Any, np.dtype[np.float64]]):
    """Floats with a `unit`, which survives indexing, sorting and pickling, but not arithmetic."""

    unit: Unit

    def __array_finalize__(self, parent: Any) -> None:
        self.unit = getattr(parent, "unit", Unit()) if self.dtype.kind == "f" else Unit()

    def __array_wrap__(self, result: Any, *_: Any) -> Any:
        return np.asarray(result)[()]

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        is_derived = isinstance(result, UnitArray) and function not in UNIT_PRESERVING
        return np.asarray(result) if is_derived else result

    def __reduce__(self) -> tuple[Any, ...]:
        return self.unit.attach, (np.asarray(self),)


def get_unit(values: Any) -> Unit:
    """Return the unit that `values` carry, or that the type or text of the first value implies."""
    if isinstance(values, UnitArray):
        return values.unit
    is_sequence = isinstance(values, list | tuple | range)
    if is_sequence and values and not isinstance(values[0], str):
        return get_unit(values[0])
    array = np.asarray(values, dtype=object if is_sequence else None)
    if not array.size or array.dtype.kind in "fiub":
        return Unit()
    if isinstance(array.flat[0], timedelta | np.timedelta64):
        return Unit("duration")
    if isinstance(array.flat[0], date | np.datetime64):
        return Unit("date")
    kind = detect_kind(str(array.flat[0]))
    if kind == "time" and any(detect_kind(str(value)) == "duration" for value in array.flat):
        return Unit("duration")
    return Unit(kind, infer_day_first(map(str, array.flat)) if kind == "date" else None)


def detect_kind(text: str) -> Kind:
    """Return the kind whose notation `text` is in. Digits alone, and other text, are "number"."""
    if not np.isnan(_parse_float(text)):
        return "number"
    if not np.isnan(hours := parse_hours(text)):
        return "time" if 0 <= hours <= 24 and "day" not in text else "duration"
    if any(parse_datetime(text, day_first) for day_first in (True, False)):
        return "date"
    return "percentage" if text.rstrip().endswith("%") else "number"


def infer_day_first(texts: Iterable[str]) -> bool | None:
    """Return the order that most of the dates with a day above 12 prove, or None with no proof."""
    matches = filter(None, map(DAY_AND_MONTH.match, texts))
    votes = [(int(match[1]) > 12) - (int(match[2]) > 12) for match in matches]
    return sum(votes) >= 0 if any(votes) else None


def to_decimal_years(dates: Datetimes) -> Floats:
    """Convert datetimes to years with a fraction. NaT becomes NaN."""
    year = dates.astype("datetime64[Y]")
    start, end = year.astype("datetime64[us]"), (year + ONE_YEAR).astype("datetime64[us]")
    return np.asarray(1970 + year.astype(float) + (dates - start) / (end - start))


def to_datetimes(years: ArrayLike) -> Datetimes:
    """Invert `to_decimal_years`, to the nearest millisecond."""
    whole, fraction = np.divmod(np.asarray(years, dtype=float), 1)
    year = (whole - 1970).astype(int).astype("datetime64[Y]")
    start, end = year.astype("datetime64[ms]"), (year + ONE_YEAR).astype("datetime64[ms]")
    return np.asarray(start + np.round(fraction * (end - start).astype(float)).astype("m8[ms]"))


def parse_year_span(text: str) -> float:
    """Return the first of two consecutive years, as in 2008-09, or NaN."""
    match = YEAR_SPAN.fullmatch(text.strip())
    return int(match[1]) if match and int(match[2]) == (int(match[1]) + 1) % 100 else np.nan


@lru_cache(maxsize=2**12)
def parse_hours(text: str) -> float:
    """Return a time of day (in UTC if it has a zone) or a duration in hours, or NaN."""
    parts = DURATION.fullmatch(ISO_DURATION.sub(r"\1:\2:\3", _normalize_spaces(text)))
    clock = parts and CLOCK.fullmatch(parts["clock"])
    # Without a zone, 09:00-10:00 is a range of times and not an offset.
    if not parts or not clock or (clock["offset_sign"] == "-" and not clock["zone"]):
        return np.nan
    hours = _get_utc_hours(clock) % 24 if clock["offset_sign"] else _get_utc_hours(clock)
    return 24 * int(parts["days"] or 0) + (-hours if parts["sign"] else hours)


def parse_datetime(text: str, day_first: bool | None) -> datetime | None:
    """Return the start of the day, month or quarter, plus any time, in UTC; or None."""
    text = _normalize_spaces(text)
    with suppress(ValueError, OverflowError):
        if match := COMPACT_DATE.fullmatch(text):
            year, month, day, *time = match.groups()
            return datetime.fromisoformat(
                f"{year}-{month}-{day or '01'} {':'.join(part or '00' for part in time)}"
            )
        if not (clock := CLOCK.search(text)):
            return _parse_day(text, day_first)
        day = _parse_day(text[: clock.start()].rstrip("T ,") + text[clock.end() :], day_first)
        if day and int(clock["hour"]) <= 24:
            return day + timedelta(hours=_get_utc_hours(clock))
    return None


@lru_cache(maxsize=2**12)
def _parse_day(text: str, day_first: bool | None) -> datetime | None:
    """Parse a date that has no time. Raise ValueError if there is no such day."""
    if match := SHORT_YEAR.match(text):
        text = f"{match[1]}{FIRST_SHORT_YEAR + (int(match[2]) - FIRST_SHORT_YEAR) % 100}"
    if match := DAY_AND_MONTH.fullmatch(text):
        first, second, year = map(int, match.groups())
        if day_first is None and first != second and max(first, second) <= 12:
            return None
        day_first = first > 12 if day_first is None else day_first
        return datetime(year, second, first) if day_first else datetime(year, first, second)
    for pattern in NUMERIC_DATES:
        if match := pattern.fullmatch(text):
            parts = {name: int(digits) for name, digits in match.groupdict().items()}
            month = parts["month"] if "month" in parts else 3 * parts["quarter"] - 2
            return datetime(parts["year"], month, parts.get("day", 1))
    words = re.findall(r"[^\W\d]+", text.lower())
    if MONTH_WORDS.isdisjoint(words) or not re.search(r"(?<!\d)\d{4}(?!\d)", text):
        return None
    # dateutil is slow, so it parses each month once, with 1 in place of the day.
    day = DAY_NUMBER.search(text)
    return _parse_named_month(DAY_NUMBER.sub("1", text, 1)).replace(day=int(day[0]) if day else 1)


@lru_cache(maxsize=2**8)
def _parse_named_month(text: str) -> datetime:
    """Parse a date whose month is a word."""
    parsed: datetime = _get_dateutil_parser().parse(re.sub(r"[-/.,'\s]+", " ", text), default=EPOCH)
    return parsed


@cache
def _get_dateutil_parser() -> Any:
    """Return a dateutil parser that knows the month and weekday names of three languages."""
    from dateutil.parser import parser, parserinfo

    names = {"MONTHS": MONTH_NAMES, "WEEKDAYS": WEEKDAY_NAMES}
    attributes = {key: [tuple(line.split()) for line in lines] for key, lines in names.items()}
    return parser(type("ParserInfo", (parserinfo,), attributes)())


def _get_utc_hours(clock: re.Match[str]) -> float:
    """Convert a match of CLOCK to hours since midnight UTC, which may be negative."""
    parts = clock.groupdict("0")
    hour = int(parts["hour"])
    if clock["meridiem"]:
        hour = hour % 12 + 12 * (clock["meridiem"].lower() == "p")
    offset = 60 * int(parts["offset_hour"]) + int(parts["offset_minute"])
    minutes = (
        60 * hour + int(parts["minute"]) + (offset if clock["offset_sign"] == "-" else -offset)
    )
    return (60 * minutes + float(parts["second"].replace(",", "."))) / 3600


def _parse_datetimes(texts: Sequence[str], unit: Unit) -> Datetimes:
    """Parse dates, with NaT for each text that is not clearly one."""
    with suppress(ValueError):  # Fast path: NumPy parses ISO dates with no zone.
        if ISO_LINES.fullmatch("\n".join(texts) + "\n"):
            return np.array(texts, dtype="datetime64[us]")
    if not unit.short_years:
        texts = ["" if MONTH_AND_SHORT_YEAR.fullmatch(text) else text for text in texts]
    parsed = (parse_datetime(text, unit.day_first) for text in texts)
    # NumPy converts integers 5 times as fast as datetime objects. The lowest integer is NaT.
    return np.array(
        [(when - EPOCH) // MICROSECOND if when else -(2**63) for when in parsed], dtype=np.int64
    ).view("M8[us]")


def _to_distinct_years(dates: Datetimes) -> Floats:
    """Convert to decimal years, unless rounding would merge many distinct times."""
    years = to_decimal_years(dates)
    if len(np.unique(years)) < MIN_DISTINCT_SHARE * len(np.unique(dates.view(np.int64))):
        raise InputError(
            "The times in x are too close together to tell apart as dates. Use the seconds "
            "since the first. For NumPy datetimes, that is: (x - x[0]) / np.timedelta64(1, 's')."
        )
    return years


def _parse_float(value: Any) -> float:
    """Return `float(value)`, or NaN if `value` is not a number."""
    try:
        return np.nan if isinstance(value, np.datetime64 | np.timedelta64) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _normalize_spaces(text: str) -> str:
    """Strip `text`, and replace each run of white space (U+202F included) with one space."""
    return " ".join(text.split())
