"""Small tables for the tests of `read_columns`, and a parser of the advice in its messages."""

import ast
import csv
import io
import re

import numpy as np

from coursekit._units import to_decimal_years

ARGUMENT = r"""\w+=(?:\[.*?\]|".+?"|'.+?'|True|False|\d+)"""


def format_column(cells, delimiter=";"):
    """Return a table whose column 1 holds `cells`, which have bars between them."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("n", "v"), *enumerate(cells.split("|"))])
    return text.getvalue()


def to_years(*dates):
    """Convert ISO dates to a list of decimal years."""
    return to_decimal_years(np.array(dates, "datetime64[us]")).tolist()


def parse_advice(error):
    """Return the keyword arguments of each alternative that a message gives."""
    calls = re.findall(rf"{ARGUMENT}(?:, {ARGUMENT})*", str(error))
    keywords = (ast.parse(f"f({call})").body[0].value.keywords for call in calls)
    return [{each.arg: ast.literal_eval(each.value) for each in call} for call in keywords]
