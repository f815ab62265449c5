"""The figure of a report: the data, curve and prediction band, the residuals, and a caption."""

import numpy as np
from matplotlib.figure import Figure

from .. import plots
from ..plots.artists import draw_points
from ..plots.display import CourseFigure
from ..plots.limits import set_limits
from ..plots.style import INK, ORANGE, style_axes
from ..plots.text import set_literal_text
from .formatting import Findings, format_curve_equation, format_r_squared, format_range, format_size

FIGURE_HEIGHT = 5.3  # inches
MIN_SHIFTED_RATIO = 30  # of the largest x to c; a linear axis is legible below it
MARGIN = 0.03  # of the width of the figure
MAX_CAPTION_LINES = 12  # enough for the equation of a high degree at full precision
OUTLIER_STYLE = {"color": ORANGE, "marker": "X", "ms": 9, "clip_on": False}


def draw_report(findings: Findings) -> Figure:
    """Draw `findings` as one figure that can be read without the text."""
    curve, outliers, reasons = findings.curve, findings.outliers, findings.diagnosis.reasons
    problem, (x_offset, y_offset) = curve.problem, curve.transform
    # Where log(x + c) spreads out a dilution series, so does a log axis of x + c.
    shift = x_offset if x_offset and problem.x[-1] > MIN_SHIFTED_RATIO * x_offset else 0.0
    x, outlier_x = problem.unit.attach(problem.x + shift), outliers.x + shift
    x_label = f"{findings.x_name} + {shift:.6g}" if shift else findings.x_name
    log = "x" * (x_offset == shift) + "y" * (y_offset == 0)
    fits = {f"degree {curve.fit.degree}": lambda grid: curve.evaluate(grid - shift)}
    band = {"95% prediction band": lambda grid: curve.compute_interval(grid - shift)}
    bands = band if set(reasons) <= {"outliers"} else {}  # any other fault invalidates the band

    figure = CourseFigure(FIGURE_HEIGHT)
    top, bottom = map(style_axes, figure.subplots(2, height_ratios=[5, 2]))
    plots.curves(x, problem.y, fits, labels=("", findings.y_name), bands=bands, log=log, ax=top)
    residuals = np.zeros(len(x)) if curve.is_exact else curve.residuals
    residual_label = "residual" if y_offset is None else "residual (log)"
    plots.residuals(x, residuals, labels=(x_label, residual_label), ax=bottom)
    top.tick_params(labelbottom=False)
    top.xaxis.offsetText.set_visible(False)
    for axes in top, bottom:
        set_limits(axes, "x", np.append(x, outlier_x), log="x" in log, margin=0.04)
    if "outliers" in reasons:  # one beyond the y limits is drawn on the edge
        outlier_y = np.clip(outliers.y, *top.get_ylim())
        draw_points(top, outlier_x, outlier_y, "outlier, left out", OUTLIER_STYLE)
    _draw_caption(figure, _build_caption(findings))
    return plots.finish(top).figure


def _draw_caption(figure: Figure, paragraphs: list[str]) -> None:
    """Write `paragraphs` under the panels, each wrapped to the width of the figure."""
    caption = figure.supxlabel("", x=MARGIN, ha="left", fontsize=9, color=INK, linespacing=1.4)
    wrapped, width = [], (1 - 2 * MARGIN) * figure.bbox.width
    for paragraph in paragraphs:
        set_literal_text(caption, paragraph, width, MAX_CAPTION_LINES)
        wrapped.append(caption.get_text())
    caption.set_text("\n".join(wrapped))


def _build_caption(findings: Findings) -> list[str]:
    """Return the verdict if it is negative, the equation, and the figures of merit."""
    reasons = findings.diagnosis.reasons
    verdict = [f"NOT TRUSTED: {', '.join(reasons).replace('_', ' ')}"] if reasons else []
    rmse = format_size(findings.rmse, findings.curve)
    summary = f"R² {format_r_squared(findings)};  RMSE {rmse};  {format_range(findings)}"
    return [*verdict, format_curve_equation(findings.curve, "python"), summary]
