"""Renders the HTML of an editor: a code cell that a reader can change and run with editors.js."""

import json
import re
from html import escape

from nbformat import NotebookNode


def has_editor(cell: NotebookNode) -> bool:
    """Return whether the site shows `cell` as an editor."""
    return not {"exercise", "editable"}.isdisjoint(cell.metadata.get("tags", []))


def get_exercise_name(cell: NotebookNode) -> str:
    """Return the name of the function in an exercise's stub, or "" for any other cell."""
    if "exercise" not in cell.metadata.get("tags", []):
        return ""
    return re.search(r"def (\w+)", cell.source)[1]


def get_editor_key(cell: NotebookNode, lesson_number: str) -> str:
    """Return the key of the editor's code in localStorage. A changed key loses readers' code."""
    return f"{lesson_number}-{get_exercise_name(cell) or cell.id}"


def render_editor(cell: NotebookNode, lesson_number: str, preceding_sources: list[str]) -> str:
    """Return the editor's HTML. `preceding_sources` is the lesson's code since the last editor."""
    key, exercise = escape(get_editor_key(cell, lesson_number)), get_exercise_name(cell)
    label, action = (f"Your code for {exercise}", "Check") if exercise else ("Code to try", "Run")
    return f"""<div class="editor" data-key="{key}" data-exercise="{exercise}"
 data-preceding-sources="{escape(json.dumps(preceding_sources))}">
<textarea aria-label="{label}" aria-describedby="keys-{key}"
 rows="{len(cell.source.splitlines()) + 1}" spellcheck="false" autocapitalize="off"
 autocorrect="off" autocomplete="off">{escape(cell.source)}</textarea>
<div class="actions">
<button type="button" class="run">{action}</button>
<button type="button" class="stop" hidden>Stop</button>
<button type="button" class="reset">Start again</button>
<small id="keys-{key}">Shift + Enter: {action.lower()}. Tab: indent.
Esc, then Tab: leave the box.</small>
</div>
<progress aria-label="Loading Python" hidden></progress>
<div class="result" role="status"></div>
{_render_stored_output(cell)}
<noscript>Running code here needs JavaScript.</noscript>
</div>"""


def _render_stored_output(cell: NotebookNode) -> str:
    """Return the HTML of what `cell` printed in the lesson, which the prose may discuss.

    The verdict on an unsolved stub is omitted: it refers to another editor, which the reader may
    have completed.
    """
    text = "".join(output.get("text", "") for output in cell.outputs)
    text = re.sub(r"(?m)^Not started yet\..*\n?", "", text)
    if not text:
        return ""
    return f'<div class="stored">Saved with the lesson:<pre>{escape(text)}</pre></div>'
