"""A fitted curve as source text for Python, C or a spreadsheet."""

from decimal import Decimal
from typing import NamedTuple

import numpy as np

from .._errors import InputError
from .._predictor import SECONDS_PER_DAY, SECONDS_PER_UNIT, Predictor
from .._units import to_datetimes, to_decimal_years
from .conversion import round_coefficients
from .newton_basis import NewtonFit

FLOAT_BITS = 53  # an integer power with more bits than a float is near the overflow of int64


class Syntax(NamedTuple):
    """The format strings of one language."""

    statement: str
    comment: str
    log: str
    exp: str
    maximum: str
    minimum: str


SYNTAX = {
    "python": Syntax(
        statement="y = {}",
        comment="  # {}",
        log="np.log({})",
        exp="np.exp({})",
        maximum="np.maximum({}, {})",
        minimum="np.minimum({}, {})",
    ),
    "c": Syntax(
        statement="y = {};",
        comment=" /* {} */",
        log="log({})",
        exp="exp({})",
        maximum="fmax({}, {})",
        minimum="fmin({}, {})",
    ),
    # The argument separator depends on the locale, so no function here takes two arguments.
    "excel": Syntax(
        statement="={}",
        comment="",
        log="LN({})",
        exp="EXP({})",
        maximum="({0} + {1} + ABS({0} - {1}))/2",
        minimum="({0} + {1} - ABS({0} - {1}))/2",
    ),
}
# A cell stores a date or a time in days, and 50% as 0.5. Arithmetic reads ISO 8601 text as a date.
_YEAR_START, _NEXT_YEAR_START = '(YEAR(A2)&"-01-01")', '((YEAR(A2)+1)&"-01-01")'
CELL_EXPRESSIONS = {
    "number": "A2",
    "date": f"(YEAR(A2)+(A2-{_YEAR_START})/({_NEXT_YEAR_START}-{_YEAR_START}))",
    "time": "(A2*24)",
    "duration": "(A2*24)",
    "percentage": "(A2*100)",
}
COMMENTS = {
    "number": "",
    "date": "x in decimal years",
    "time": "x in hours after midnight",
    "duration": "x in hours",
    "percentage": "x in per cent",
}


def format_equation(
    fit: NewtonFit,
    predictor: Predictor,
    language: str,
    log_y: bool = False,
    y_offset: float = 0.0,
    bounds: tuple[float, float] = (-np.inf, np.inf),
) -> str:
    """Return the equation of `fit`, a polynomial in `predictor.transform(x)`.

    With `log_y`, the polynomial gives log(y + y_offset). y is clipped to any finite `bounds`.
    """
    language = str(language).lower()
    if language not in SYNTAX:
        raise InputError(f'language must be "python", "c" or "excel", not {language!r}.')
    syntax, kind = SYNTAX[language], predictor.unit.kind
    variable, comment = CELL_EXPRESSIONS[kind] if language == "excel" else "x", COMMENTS[kind]
    if day_start := predictor.unit.day_start:  # the record passes midnight
        hours = f"(A2*24 + 24*(A2*24 < {_format_number(day_start, language)}))"
        variable = hours if language == "excel" else variable
        comment += ", plus 24 on the next day"
    if predictor.is_short_record:
        fit, variable, comment = _convert_to_elapsed_time(fit, predictor, language)
    if (offset := predictor.log_offset) is not None:
        variable = syntax.log.format(
            f"{variable} + {_format_number(offset, language)}" if offset else variable
        )

    if rounded := round_coefficients(fit):
        expression = _format_powers(fit, *rounded, variable, language)
    else:
        expression = _format_nested(fit, variable, language)
    if log_y:
        expression = syntax.exp.format(expression)
        expression += f" - {_format_number(y_offset, language)}" if y_offset else ""
    for template, bound in zip((syntax.maximum, syntax.minimum), bounds, strict=True):
        if np.isfinite(bound):
            expression = template.format(expression, _format_number(bound, language))
    statement = syntax.statement.format(expression)
    return statement + syntax.comment.format(comment) if comment else statement


def _convert_to_elapsed_time(
    fit: NewtonFit, predictor: Predictor, language: str
) -> tuple[NewtonFit, str, str]:
    """Return `fit` in the time since the record's first second, its variable and a comment."""
    start = to_datetimes(predictor.x_range[0]).astype("datetime64[s]")
    start_text = str(start).replace("T", " ").removesuffix(":00").removesuffix(" 00:00")
    name = predictor.elapsed_unit
    origin = float(predictor.transform(to_decimal_years(start)))
    fit = fit.rescale(origin, predictor.year_seconds / SECONDS_PER_UNIT[name])
    cell = f'(A2-"{start_text}")'
    if name != "days":
        cell = f"({cell}*{SECONDS_PER_DAY // SECONDS_PER_UNIT[name]})"
    return fit, cell if language == "excel" else name, f"{name} since {start_text}"


def _format_powers(
    fit: NewtonFit, centre: float, coefficients: list[float], variable: str, language: str
) -> str:
    """Format a sum of the powers of (variable − centre)."""
    base = _format_difference(variable, centre, language)
    # On an integer array, x**6 can overflow silently and x**6.0 cannot.
    largest_base = max(abs(limit - centre) for limit in fit.x_range)
    exponent_suffix = ".0" if fit.degree * np.log2(largest_base + 1) > FLOAT_BITS else ""
    terms = []
    for power, coefficient in enumerate(coefficients):
        if power < 2 or language == "c":
            factors = f"*{base}" * power
        else:  # a spreadsheet reads -A2^2 as (-A2)^2, so even a coefficient of -1 is written
            factors = (
                f"*{base}^{power}" if language == "excel" else f"*{base}**{power}{exponent_suffix}"
            )
        if coefficient != 0:
            terms.append(_format_number(coefficient, language) + factors)
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _format_nested(fit: NewtonFit, variable: str, language: str) -> str:
    """Format the Newton form at full precision, for a curve that powers cannot reproduce."""
    *coefficients, text = (_format_number(value, language) for value in fit.newton_coefficients)
    for k in reversed(range(fit.degree)):
        factor = _format_difference(variable, fit.nodes[k], language)
        text = f"{coefficients[k]} + {factor}*({text})/{_format_number(fit.scales[k], language)}"
    return text


def _format_difference(variable: str, centre: float, language: str) -> str:
    sign = "-" if centre > 0 else "+"
    return f"({variable} {sign} {_format_number(abs(centre), language)})" if centre else variable


def _format_number(value: float, language: str) -> str:
    """Format a float exactly. In a spreadsheet 1.125 is 1125E-3, which every locale reads alike."""
    text = repr(float(value)).removesuffix(".0")
    if language != "excel" or "." not in text:
        return text
    is_negative, digits, exponent = Decimal(text).as_tuple()
    return f"{'-' * is_negative}{''.join(map(str, digits))}E{exponent}"
