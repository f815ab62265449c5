"""Sphinx configuration of the web site: `uv run --group docs sphinx-build -W docs site`."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = html_title = "Polynomial regression"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
extensions += ["downloads", "lesson_pages", "mathml", "runtime", "search", "sliders"]  # in _ext

# Not `language = "en_GB"`: that Sphinx locale lacks a plural form, so every search throws.
html_context = {"language": "en-GB"}
smartquotes = False  # curly quotes would break code that is copied from a docstring

nb_execution_mode = "off"  # the pages show the committed outputs, which nbval checks
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
default_role = "code"
autodoc_member_order = "bysource"
autodoc_typehints = "none"

html_theme = "furo"
html_math_renderer = "mathml"
html_static_path = ["_static"]
html_css_files = ["course.css", "editors.css"]
html_js_files = [("course.js", {"defer": "defer"}), ("editors.js", {"defer": "defer"})]
html_copy_source = html_show_copyright = False
pygments_style = "a11y-high-contrast-light"
pygments_dark_style = "a11y-high-contrast-dark"
