"""The text of a report."""

import textwrap
from typing import NamedTuple

import numpy as np

from .._numerics.equation import format_equation
from .curve import Curve
from .diagnostics import Diagnosis
from .model_selection import ROUND_OFF
from .problem import Problem

LINE_WIDTH = 84
MAX_LISTED_OUTLIERS = 20  # more would bury the rest of the text
MIN_STATED_OPTIMISM = 1.02  # a smaller widening does not show in the printed digits
SHAPES = {0: "a flat line", 1: "a straight line", 2: "a quadratic", 3: "a cubic"}

# For each reason code: the finding, and what to do about it.
MESSAGES = {
    "outliers": (
        "{outlier_count} far from the curve through the others",
        "Only you can tell a mistake from a real event. Correct each mistake in your data; if "
        "the rows are real, pass keep_strays=True to ck.report. The results below leave them out.",
    ),
    "mixture": (
        "{outlier_count} far from the curve through the others",
        "That is too many to be mistakes, so the curve below includes them. They may be a second "
        "group, or lie past a step or a sharp bend. Fit each part separately, or pass "
        "keep_strays=True to accept one curve.",
    ),
    "binary_y": (
        "{y} has only two values",
        "That is classification, which needs logistic regression, not a polynomial.",
    ),
    "too_few_rows": (
        "there are too few rows, or too few distinct values of {x}, to select a degree",
        "Collect more, or pass degree= if theory gives one.",
    ),
    "x_gap": (
        "there is a gap with no data for {x} between {gap}",
        "Nothing supports the curve there. Check the values of {x} beside the gap, then fill it "
        "or fit each side separately.",
    ),
    "lack_of_fit": (
        "the residuals show curvature that this degree misses (lack of fit)",
        "To follow that shape, {shape_advice}",
    ),
    "autocorrelation": (
        "the rows may not be independent (autocorrelation at lag {lag})",
        "Noise that carries over from row to row, or a cycle, explains the data better than this "
        "curve alone. Consider a time-series model. If the rows are independent, the curve may "
        "have the wrong shape: {shape_advice}",
    ),
    "step": (
        "a step in {y} fits the data better than this curve does",
        "A polynomial cannot jump. Fit each side of the step separately.",
    ),
}


class Findings(NamedTuple):
    """Everything that the text and the figure show."""

    curve: Curve
    diagnosis: Diagnosis
    rmse: float
    outliers: Problem
    x_name: str
    y_name: str


def format_report(findings: Findings) -> str:
    """Return the verdict, the model, its equation and its accuracy."""
    verdicts = [_format_verdict(findings, code) for code in findings.diagnosis.reasons]
    remarks = [
        f"Remark: {_format_message(findings, code)[0]}. The pattern is tiny beside the range of "
        f"{findings.y_name}, and matters only if you need more precision than the RMSE."
        for code in findings.diagnosis.remarks
    ]
    equation = "    " + format_curve_equation(findings.curve, "python")
    before = map(_wrap_text, [*verdicts, _format_model(findings)])
    return "\n\n".join([*before, equation, _format_accuracy(findings), *map(_wrap_text, remarks)])


def format_warning(findings: Findings) -> str:
    """Return the reasons not to trust the curve, in one sentence."""
    causes = [
        f"{_format_message(findings, code)[0]} [{code}]" for code in findings.diagnosis.reasons
    ]
    return f"This report is not trusted: {'; '.join(causes)}. Print the report for what to do."


def format_curve_equation(curve: Curve, language: str) -> str:
    """Return the equation in the units of x and y."""
    offset = curve.transform.y_offset
    return format_equation(
        curve.fit, curve.predictor, language, offset is not None, offset or 0.0, curve.curve_bounds
    )


def format_r_squared(findings: Findings) -> str:
    """Return R² with the name of its scale."""
    curve = findings.curve
    qualifiers = ["weighted"] * (curve.problem.sigma is not None) + ["uncentred"] * (
        curve.intercept is not None
    )
    if curve.transform.y_offset is not None:
        qualifiers.append(f"of {_format_log(findings.y_name, curve.transform.y_offset)}")
    value = curve.model.r_squared
    text = "above 0.9999" if value > 0.9999 else f"{value:.{4 if value > 0.999 else 3}f}"
    return text + (f" ({', '.join(qualifiers)})" if qualifiers else "")


def format_range(findings: Findings) -> str:
    """Return the range of x in its own unit."""
    predictor = findings.curve.predictor
    return (
        f"{findings.x_name} from {' to '.join(map(predictor.unit.format_value, predictor.x_range))}"
    )


def format_size(value: float, curve: Curve) -> str:
    """Return a quantity in the units of y to three digits. Round-off is 0."""
    return _format_number(value if value > ROUND_OFF * np.abs(curve.problem.y).max() else 0)


def _format_log(name: str, offset: float | None) -> str:
    """Return the name of a variable on the scale of the fit."""
    return name if offset is None else f"log({name} + {offset:.6g})" if offset else f"log({name})"


def _format_number(value: float) -> str:
    return f"{_round_to_digits(value, 3):,.12g}" if np.isfinite(value) else "too large to compute"


def _round_to_digits(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def _format_message(findings: Findings, code: str) -> list[str]:
    """Return the finding and the advice for a reason code."""
    problem, count = findings.curve.problem, len(findings.outliers.x)
    fields = {
        "x": findings.x_name,
        "y": findings.y_name,
        "outlier_count": "1 row is" if count == 1 else f"{count:,} rows are",
        "gap": " and ".join(map(problem.unit.format_value, findings.diagnosis.gap)),
        "lag": findings.diagnosis.lag,
        "shape_advice": (
            "collect more rows, or consider a spline (lesson 11)."
            if problem.degree is None
            else "raise the degree, or omit degree= so that the report selects it."
        ),
    }
    return [template.format(**fields) for template in MESSAGES[code]]


def _format_verdict(findings: Findings, code: str) -> str:
    finding, advice = _format_message(findings, code)
    if code not in ("outliers", "mixture"):
        return f"DO NOT TRUST THIS CURVE: {finding}. {advice}"
    outliers = findings.outliers
    rows = [
        f"{findings.x_name} = {outliers.unit.format_value(x)}, {findings.y_name} = {y:.12g}"
        for x, y in zip(outliers.x[:MAX_LISTED_OUTLIERS], outliers.y, strict=False)
    ]
    if len(outliers.x) > len(rows):
        rows.append(f"and {len(outliers.x) - len(rows):,} more")
    listing = "".join(f"\n    {row}" for row in rows)
    opening = (
        "CHECK THESE ROWS before you use the curve"
        if code == "outliers"
        else "DO NOT TRUST THIS CURVE"
    )
    return f"{opening}: {finding}.{listing}\n{advice}"


def _format_model(findings: Findings) -> str:
    """Describe the degree, the logs and the fitting method."""
    curve, problem = findings.curve, findings.curve.problem
    degree, names = curve.fit.degree, (findings.x_name, findings.y_name)
    x_term, y_term = map(_format_log, names, curve.transform)
    origin = "selected by cross-validation" if problem.degree is None else "as requested"
    weighting = "the variance is not constant" if problem.sigma is None else "there are error bars"
    shifted = " and ".join(
        name for name, offset in zip(names, curve.transform, strict=True) if offset
    )
    variables = f"y is {names[1]}" + f" and x is {names[0]}" * (not curve.predictor.is_short_record)
    sentences = {
        f"Fitted to {len(problem.x):,} rows: {SHAPES.get(degree, 'a polynomial')} "
        f"(degree {degree}, {origin}) for {y_term} against {x_term}.": True,
        f"A constant is added to {shifted} because zero has no log.": shifted,
        f"It uses weighted least squares, because {weighting}.": curve.is_weighted,
        "The intercept is fixed.": problem.intercept is not None,
        "Replicates share an error, so they count as fewer rows.": curve.selection.has_shared_error,
        "These rows show no clear trend, which does not prove that there is none.": (
            degree == 0 and problem.degree is None
        ),
        f"Here {variables}.": names != ("x", "y"),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def _format_accuracy(findings: Findings) -> str:
    """List the RMSE, R², the prediction interval and the range."""
    rmse = format_size(findings.rmse, findings.curve)
    lines = [
        f"RMSE: {rmse} (cross-validated, in the units of {findings.y_name})",
        f"R²: {format_r_squared(findings)}",
        f"95% prediction interval: {_format_interval(findings)}",
        f"Range: {format_range(findings)}",
    ]
    return _wrap_text("\n".join(lines), indent="    ")


def _format_interval(findings: Findings) -> str:
    """Describe the prediction interval: its median, or its extremes if the variance changes."""
    curve, problem = findings.curve, findings.curve.problem
    x = problem.x[problem.group_starts]
    low, high = curve.compute_fit_interval(curve.predictor.transform(x))
    half_widths = (high - low) / 2
    if curve.is_exact or (curve.selection.variance_degree == 0 and problem.sigma is None):
        text = f"about {_format_half_width(float(np.median(half_widths)), curve)}"
    else:
        text = ", and ".join(
            f"{_format_half_width(half_widths[index], curve)} "
            f"at {findings.x_name} = {problem.unit.format_value(x[index])}"
            for index in sorted({half_widths.argmin(), half_widths.argmax()})
        )
    if offset := curve.transform.y_offset:
        text += f", on {findings.y_name} + {offset:.6g}"
    if (ratio := curve.selection.optimism_ratio) >= MIN_STATED_OPTIMISM and not curve.is_exact:
        text += f" (widened by {ratio - 1:.0%}, because the same rows selected the degree)"
    return text


@np.errstate(over="ignore")
def _format_half_width(half_width: float, curve: Curve) -> str:
    """Return ± a size, or a factor if the fit is in log y."""
    if curve.transform.y_offset is None:
        return f"±{format_size(half_width, curve)}"
    factor = np.exp(half_width)
    text = f"{1 + _round_to_digits(factor - 1, 2):.8g}" if factor < 2 else _format_number(factor)
    return f"a factor of {text} either way"


def _wrap_text(text: str, indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(LINE_WIDTH, subsequent_indent=indent, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.split("\n")))
