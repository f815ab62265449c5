"""Classifies the text of one cell: a number with its affixes, a date, a time, or a name."""

import re
from functools import lru_cache
from typing import NamedTuple

from .._units import YEAR_SPAN, detect_kind

Row = list[str]

# Typographic minus signs, spaces and apostrophes, and full-width digits.
TO_ASCII = str.maketrans("−–\u00a0\u202f\u2009’－．，０１２３４５６７８９", "--   '-.,0123456789")
AFFIX = r"[^-+()\d\s.,;:<>~*#\"][^-+()\d,;:|]{0,15}?"
PREFIX_END = r"(?:(?<=[^\W\d])\.|(?<!\.))(?!(?<=\w)-)"  # Rs.500 is not .500, and A-101 is not -101
NUMBER = re.compile(
    rf"\s*(?P<open>[-+(]?) *(?P<prefix>{AFFIX}{PREFIX_END})? *(?P<sign>[-+(]?)"
    r" *(?P<digits>[.,]?[0-9]+(?:[.,][0-9]+|[ '][0-9]{3})*\.?(?:[eE][-+]?[0-9]+)?|-)"
    rf"(?P<close>\)?) *(?P<suffix>{AFFIX}(?:(?<=m)[23])?)?(?P<end>\)?)\s*"
)
SIGNS = {"": 1, "+": 1, "-": -1, "()": -1}
DIGITS = {  # by decimal separator
    decimal: re.compile(
        rf"(?:\d*|[1-9]\d?\d?(?:[{group} ']\d\d\d?)*[{group} ']\d\d\d)"
        rf"(?:[{decimal}](?P<fraction>\d*))?(?P<exponent>[eE].*)?"
    )
    for decimal, group in (".,", ",.")
}
PLURAL_ENDING = re.compile(r"(?<=[^\W\d]{2})[ens]+$")  # weeks, inches, Tage; but ms is not m
MAX_VALUE_LENGTH = 200  # longer text is never a value, so no pattern has to backtrack through it

has_digit = re.compile(r"\d").search
is_comment = re.compile(r"#(\s|$)").match
is_error_code = re.compile(r"#DIV/\d!|Err:\d+").fullmatch
is_missing_word = re.compile(r"(?i)#.*|n\W?[ad]\W?|nan|null|none|missing|-?inf").fullmatch
is_number_like = re.compile(r"(?!.*[^\W\d]{3})\W*\d").match  # 19o0 and ~3, but not m2 or 3 notes


class Format(NamedTuple):
    """What all the cells of a column must share."""

    kind: str  # "number", "date" or "time"
    prefix: str = ""
    suffix: str = ""


class Number(NamedTuple):
    """The parts of a written number: $(80) has the sign -1, the digits "80" and the prefix "$"."""

    sign: int
    digits: str
    offset: int  # the index of the digits in the text
    prefix: str
    suffix: str


def get_cell(row: Row, position: int) -> str:
    """Return the cell at `position`, which is empty past the end of `row`."""
    return row[position] if position < len(row) else ""


@lru_cache(maxsize=2**10)
def split_number(text: str) -> Number | None:
    """Split a number into its parts, or return None if `text` is not one."""
    match = NUMBER.fullmatch(text.translate(TO_ASCII)) if len(text) <= MAX_VALUE_LENGTH else None
    sign = match and SIGNS.get("".join(match.group("open", "sign", "close", "end")))
    if not match or not sign:
        return None
    parts = match.groupdict("")
    return Number(sign, parts["digits"], match.start("digits"), parts["prefix"], parts["suffix"])


@lru_cache(maxsize=2**10)
def find_decimal_separators(text: str) -> list[str]:
    """Return the decimal separators with which `text` is a number: both for 1,200 and for 12."""
    number = split_number(text)
    return [decimal for decimal in DIGITS if number and DIGITS[decimal].fullmatch(number.digits)]


@lru_cache(maxsize=2**10)
def detect_format(text: str) -> Format | None:
    """Return the format of `text`, or None if it is not a value."""
    if not (has_digit(text) or "-" in text) or len(text) > MAX_VALUE_LENGTH:
        return None
    number = split_number(text)
    if number and not number.prefix + number.suffix:
        return Format("number") if find_decimal_separators(text) else _detect_temporal(text)
    if number and (find_decimal_separators(text) or _is_accounting_zero(number)):
        suffix = PLURAL_ENDING.sub("", number.suffix)
        return _detect_temporal(text) or Format("number", number.prefix, suffix)
    return _detect_temporal(text)


def is_value(text: str) -> bool:
    """Return whether `text` is a value in any context: "80 kg" is, but "Table 4" is not."""
    cell_format = detect_format(text)
    return bool(cell_format and not cell_format.prefix[-1:].isalpha())


def is_name(text: str) -> bool:
    """Return whether `text` could name a column."""
    has_letter = any(map(str.isalpha, text))
    return has_letter and not (is_missing_word(text) or is_number_like(text) or is_value(text))


def _detect_temporal(text: str) -> Format | None:
    """Return the format of a date, a span of years, a time of day or a duration."""
    kind = "date" if YEAR_SPAN.fullmatch(text) else detect_kind(text)
    return {"date": Format("date"), "time": Format("time"), "duration": Format("time")}.get(kind)


def _is_accounting_zero(number: Number) -> bool:
    """Return whether `number` is a dash beside a currency, as in "$ -", and not a word's hyphen."""
    affixes = (number.prefix + number.suffix).strip()
    return number.digits == "-" and len(affixes) <= len("CHF")
