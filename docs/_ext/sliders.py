"""Sliders that need no kernel: every frame is rendered when the site is built."""

import json
import shutil
from html import escape
from pathlib import Path

from sphinx.application import Sphinx

from coursekit.explorers.explorer import Explorer
from coursekit.explorers.frames import pack_frames
from coursekit.explorers.widget import ASSET_DIRECTORY
from coursekit.plots.display import quantize_image

FRAMES_PER_FILE = 100  # A page downloads only the files near the controls' current values.


def render_slider_html(explorer: Explorer, output_directory: Path, stem: str, alt: str) -> str:
    """Write the background and frames to `output_directory`; return HTML for a page beside it."""
    output_directory.mkdir(parents=True, exist_ok=True)
    quantize_image(explorer.renderer.background).save(output_directory / f"{stem}.png")
    _write_frames(explorer, output_directory, stem)
    url_prefix = f"{output_directory.name}/{stem}"
    controls = escape(json.dumps([control.to_dict() for control in explorer.controls]))
    rows = "".join(
        '<div class="ck-row"><input type="range" autocomplete="off" '
        f'max="{len(control.values) - 1}" value="{control.initial_index}"></div>'
        for control in explorer.controls
    )
    return (
        f'<div class="ck-slider" data-controls="{controls}" data-frames="{url_prefix}" '
        f'data-frames-per-file="{FRAMES_PER_FILE}">'
        f"{rows}{explorer.render_html(f'{url_prefix}.png', alt)}</div>"
    )


def _write_frames(explorer: Explorer, output_directory: Path, stem: str) -> None:
    """Write every frame, in scripts rather than JSON, which a file:// page cannot fetch."""
    for file_index, start in enumerate(range(0, explorer.frame_count, FRAMES_PER_FILE)):
        stop = min(start + FRAMES_PER_FILE, explorer.frame_count)
        batch = pack_frames({index: explorer.render_frame(index) for index in range(start, stop)})
        script = f"document.currentScript.batch = {json.dumps(batch, separators=(',', ':'))};"
        (output_directory / f"{stem}-{file_index}.js").write_text(script, encoding="utf-8")


def copy_view_assets(app: Sphinx) -> None:
    """Copy the script and stylesheet that the site shares with the notebook widget."""
    static_directory = Path(app.outdir) / "_static"
    static_directory.mkdir(parents=True, exist_ok=True)
    for file_name in "view.js", "view.css":
        shutil.copyfile(ASSET_DIRECTORY / file_name, static_directory / file_name)


def setup(app: Sphinx) -> None:
    """Register the extension with Sphinx."""
    app.connect("builder-inited", copy_view_assets)
    for stem in "view", "sliders":
        app.add_js_file(f"{stem}.js", loading_method="defer")
        app.add_css_file(f"{stem}.css")
