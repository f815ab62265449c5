"""The styles of marks and axes. They are set on each artist, so `rcParams` is never changed."""

from typing import Any, Literal

from matplotlib.axes import Axes
from matplotlib.collections import FillBetweenPolyCollection
from matplotlib.text import Text

Style = dict[str, Any]
MarkKind = Literal["curve", "bundle", "dots", "sticks", "band"]

FONT_FAMILY = "DejaVu Sans"  # ships with matplotlib, so every computer has it
# Hues from Okabe and Ito's colour-blind-safe palette. Each is paired with a marker or dash pattern.
INK, GREY = "#222222", "#777777"
BLUE, ORANGE, GREEN, PURPLE = "#0072B2", "#D55E00", "#009E73", "#CC79A7"
CURVE_COLORS = [BLUE, GREEN, PURPLE, ORANGE, "#56B4E9", "#E69F00"]
CURVE_DASHES = ["-", "-.", (0, (1, 1)), (0, (4, 1)), (0, (3, 1, 1, 1, 1, 1)), (0, (7, 2))]
BAND_ALPHA = 0.25
BAND_STYLES: list[Style] = [
    {"facecolor": (BLUE, BAND_ALPHA), "edgecolor": GREY, "lw": 0, "ls": "-"},
    {"facecolor": (GREEN, 0.1), "edgecolor": GREEN, "lw": 0.9, "ls": "--"},
    {"facecolor": (PURPLE, 0.1), "edgecolor": PURPLE, "lw": 1.2, "ls": ":"},
]

# Every property that `rcParams` would otherwise supply.
DEFAULT_STYLE: Style = dict(
    color=BLUE, lw=2, ls="-", marker="", ms=4.5, mew=1, mfc="auto", mec="auto"
)
HELD_OUT_STYLE: Style = {"color": ORANGE, "lw": 1.5, "ls": "--", "marker": "s", "mfc": "none"}
ROLE_STYLES: dict[str, Style] = {  # keyed by the prefix of a mark's name
    "training": {"color": INK, "lw": 1.5, "ls": "-", "marker": "o"},
    "validation": HELD_OUT_STYLE,
    "held": HELD_OUT_STYLE,
    "test": HELD_OUT_STYLE | {"marker": "D"},
    "truth": {"color": GREY, "lw": 1.5, "ls": "--"},
}

MAX_CURVE_MARKERS = 30  # more markers than this hide the line that joins them
MAX_OPAQUE_DOTS = 100  # more dots than this overlap, so they are small, translucent and behind
MAX_SPARSE_DOTS = 2000  # more dots than this overlap many times, so they are fainter still


def is_legend_label(name: str) -> bool:
    """Apply matplotlib's rule: an empty label, or one that starts with "_", has no legend entry."""
    return name[:1] not in ("", "_")


def select_style(axes: Axes, kind: MarkKind, name: str) -> Style:
    """Return the base style for `name`: that of its role, or one that the figure does not use."""
    if kind == "band":
        return _select_band_style(axes, name)
    in_use = [(ln.get_color(), ln.get_linestyle()) for ln in axes.lines if ln.get_label() != name]
    for prefix, style in ROLE_STYLES.items():
        is_available = kind != "curve" or (style["color"], style["ls"]) not in in_use
        if name.lstrip("_").startswith(prefix) and is_available:
            return style
    if kind == "dots" and not is_legend_label(name):
        return ROLE_STYLES["training"]
    return {"color": GREY} if kind == "sticks" else _select_curve_style(axes, name)


def build_style(base: Style, kind: MarkKind, point_count: int, **overrides: Any) -> Style:
    """Return the artist properties for a mark of this `kind` and size, from its `base` style."""
    if kind == "band":
        color = overrides.pop("color", None)
        colors = {} if color is None else {"facecolor": (color, BAND_ALPHA), "edgecolor": color}
        return base | colors | overrides
    kind_styles: dict[str, Style] = {
        "curve": {"marker": ""} if point_count > MAX_CURVE_MARKERS else {},
        "bundle": {"marker": "", "lw": 0.6, "ls": "-", "alpha": 0.55},
        "sticks": {"marker": "", "lw": 1.3, "ls": "-"},
        "dots": {"marker": base.get("marker", "o"), "ls": "", "zorder": 3},
    }
    style = DEFAULT_STYLE | base | kind_styles[kind]
    if kind == "dots" and point_count > MAX_OPAQUE_DOTS:
        alpha = 0.55 if point_count <= MAX_SPARSE_DOTS else 0.3
        style |= {"ms": 3, "mew": 0.7, "alpha": alpha, "zorder": 1.5}
    return style | overrides


def style_axes(axes: Axes) -> Axes:
    """Give new axes the course's spines, grid and fonts."""
    axes.set(facecolor="white", axisbelow=True, xmargin=0.05, ymargin=0.05)
    axes.spines[:].set(color=INK, linewidth=0.8)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#ececec", linestyle="-", linewidth=0.8)
    axes.tick_params(colors=INK, labelfontfamily=FONT_FAMILY, labelsize=10)
    axes.ticklabel_format(useOffset=False, scilimits=(-3, 6))
    font = {"color": INK, "family": FONT_FAMILY, "size": 10, "usetex": False}
    for axis in axes.xaxis, axes.yaxis:  # later ticks copy the properties of the first
        for text in axis.label, axis.offsetText, axis.majorTicks[0].label1:
            text.update(font)
    for title in (child for child in axes.get_children() if isinstance(child, Text)):
        title.update(font | {"size": 10.5, "weight": "bold"})
    return axes


def _select_curve_style(axes: Axes, name: str) -> Style:
    """Return the palette colour that `name` has in any panel, or else the least used one."""
    colors = {str(ln.get_label()): ln.get_color() for ax in axes.figure.axes for ln in ax.lines}
    in_use = [color for label, color in colors.items() if is_legend_label(label) and label != name]
    candidates = [color for color in CURVE_COLORS if color == colors.get(name)] or CURVE_COLORS
    color = min(candidates, key=in_use.count)
    # A colour that is reused takes the next dash pattern.
    dash_index = (CURVE_COLORS.index(color) + in_use.count(color)) % len(CURVE_DASHES)
    return {"color": color, "ls": CURVE_DASHES[dash_index]}


def _select_band_style(axes: Axes, name: str) -> Style:
    """Return the band style for the position of `name` among the figure's bands."""
    collections = [collection for panel in axes.figure.axes for collection in panel.collections]
    labels = [c.get_label() for c in collections if isinstance(c, FillBetweenPolyCollection)]
    names = list(dict.fromkeys([*labels, name]))
    return BAND_STYLES[names.index(name) % len(BAND_STYLES) if is_legend_label(name) else 0]
