"""A matplotlib renderer that writes compact SVG elements, for a browser to lay over an image."""

from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox

from .._validation import Array
from ..plots.decimation import CELL_SIZE

UNITS_PER_POINT = 10  # coordinates are integers, so a tenth of a point is the resolution
CLIP_PADDING = 20 * UNITS_PER_POINT  # keeps the cut end of a thick line out of sight
NAN_POINT = np.full(2, np.nan)  # separates subpaths
PATH_COMMANDS = str.maketrans({chr(Path.MOVETO): "m%d %d", chr(Path.LINETO): "l%d %d"})


class SvgRenderer(RendererBase):
    """Collects one SVG element per draw call. The origin is the figure's top left corner."""

    def __init__(self) -> None:
        super().__init__()
        self.elements: list[str] = []

    def points_to_pixels(self, points: Any) -> Any:
        return UNITS_PER_POINT * points

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        """Write `path` without its collinear vertices and, if unfilled, clipped to the axes."""
        clip = _get_clip_box(gc).padded(CLIP_PADDING).extents if rgbFace is None else None
        path.simplify_threshold = 1
        self._write_path(gc, path.cleaned(transform, True, clip, simplify=True), rgbFace)

    def draw_markers(
        self, gc: Any, marker: Any, marker_trans: Any, path: Any, trans: Any, rgbFace: Any = None
    ) -> None:
        """Write all the markers whose centres are inside the clip box as one path."""
        centres, box = trans.transform(path.vertices), _get_clip_box(gc).padded(1)
        centres = centres[((box.p0 <= centres) & (centres <= box.p1)).all(axis=1)].round()
        if marker is Path.unit_circle() and rgbFace == gc.get_rgb():
            radius = marker_trans.transform([1, 0])[0]
            gc.set_linewidth(gc.get_linewidth() + 2 * radius / UNITS_PER_POINT)
            vertices, rgbFace = _to_dot_strokes(centres), None
        else:
            polygons = marker.to_polygons(marker_trans + Affine2D().scale(1, -1), closed_only=False)
            outline = np.vstack([np.vstack([polygon, NAN_POINT]) for polygon in polygons])
            vertices = centres[:, None] + outline
        self._write_path(gc, Path(vertices.reshape(-1, 2)).cleaned(remove_nans=True), rgbFace)

    def _write_path(self, gc: Any, path: Path, fill: Any) -> None:
        """Append a cleaned `path` in relative commands, inside a viewport that clips it."""
        vertices, codes = np.asarray(path.vertices)[:-1], np.asarray(path.codes)[:-1]  # drop STOP
        deltas = np.diff(np.vstack([[0, 0], vertices.round()]), axis=0).astype(int)
        data = codes.tobytes().decode().translate(PATH_COMMANDS) % tuple(deltas.ravel().tolist())
        x, y, width, height = map(round, _get_clip_box(gc).bounds)
        dashes = " ".join(f"{UNITS_PER_POINT * length:g}" for length in gc.get_dashes()[1] or [])
        self.elements.append(
            f'<svg x="{x}" y="{y}" width="{width}" height="{height}" '
            f'viewBox="{x} {y} {width} {height}"><path stroke="{to_hex(gc.get_rgb(), True)}" '
            f'stroke-width="{UNITS_PER_POINT * gc.get_linewidth():g}" '
            + (f'stroke-dasharray="{dashes}" ' if dashes else 'stroke-linecap="round" ')
            + f'fill="{"none" if fill is None else to_hex(fill, True)}" '
            f'stroke-linejoin="round" d="{data}"/></svg>'
        )


def _get_clip_box(gc: Any) -> Bbox:
    """Return the clip rectangle with its corners in increasing order."""
    return Bbox(np.sort(gc.get_clip_rectangle().get_points(), axis=0))


def _to_dot_strokes(centres: Array) -> Array:
    """Return filled circles as short strokes with round caps, which a browser paints faster.

    A run of dots in adjacent cells of one decimation column becomes a single vertical stroke.
    """
    dx, dy = np.diff(np.vstack([NAN_POINT, centres, NAN_POINT]), axis=0).T
    is_break = ~((dx == 0) & (dy <= 0) & (-dy <= CELL_SIZE * UNITS_PER_POINT + 1))
    starts, ends = centres[is_break[:-1]], centres[is_break[1:]]
    return np.stack([starts, ends + [0, 1], starts * np.nan], axis=1)
