"""Tests of `find_unsupported_numbers`, on a consistent lesson and on mutations of it."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.support.prose import find_unsupported_numbers

# A string is a Markdown cell. A tuple is a code cell's source and its printed output.
CELL_CONTENTS = [
    "Twenty points, <!-- 60 minutes in an hour --> one every 60 minutes, with a 95% band.",
    ("fit(points=20, level=0.95, degrees=[3, 5])", "by hand: 24.91, slope -13.34\n392 cars"),
    "The error is 24.9, and the slope is −13.3. That is more than 20, from about 400 cars.",
    """> **Predict.** How many degrees will win?

<details><summary>A. All 9</summary>

Tempting, but 9 is too many.

</details>

<details><summary>B. About 6</summary>

Right. Shuffle 7 decides.

</details>""",
    ("shuffle()", "shuffle 7: degree 3 wins\nshuffle 8: degree 6 wins\n5 degrees won"),
    "Five degrees take a turn. Two cautions remain.",
    ("report()", "test error 20.7, training RMSE 4.6 mpg\n<Figure>\n  curve: mean 19.5"),
    ("draw()", "<Figure>"),
    "On all 392 cars the training RMSE is 4.6 miles per gallon.",
    """> **Judge.** A report claims an error of 0.14. Do you believe it?

<details><summary>A. No</summary>

Right. That 0.14 is far below our 20.7.

</details>""",
    "## Recap\n\nWe began at 24.91.",
]


def build_notebook(old="", new=""):
    """Build the lesson, with `old` replaced by `new` in its Markdown."""

    def build_cell(content):
        if isinstance(content, str):
            return new_markdown_cell(content.replace(old, new))
        source, output = content
        return new_code_cell(source, outputs=[new_output("stream", text=output)])

    return new_notebook(cells=[build_cell(content) for content in CELL_CONTENTS])


def test_find_unsupported_numbers_accepts_consistent_build_notebook():
    assert find_unsupported_numbers(build_notebook()) == []


@pytest.mark.parametrize(
    ("old", "new", "expected_number"),
    [
        ("RMSE is 4.6", "RMSE is 20.7", "20.7"),  # from the same line of output
        ("RMSE is 4.6", "RMSE is 5", "5"),  # a code literal
        ("Five degrees", "Three degrees", "Three"),  # a code literal, and printed too
        ("Twenty points", "Twenty-one points", "Twenty-one"),
        ("Twenty points", "Two hundred points", "Two hundred"),
        ("is 24.9", "is 24.8", "24.8"),
        ("is 24.9", "is 25", "25"),
        ("is 24.9", "is 4.6", "4.6"),  # from a later output
        ("per gallon", "per gallon, or 24.91", "24.91"),  # from an earlier one
        ("per gallon", "per gallon, or 19.5", "19.5"),  # from a figure description
        ("per gallon", "per gallon, or 60", "60"),  # explained in another cell
        ("−13.3", "13.3", "13.3"),
        ("about 400", "about 500", "500"),
        ("more than 20", "more than 4000", "4000"),
        ("all 392", "all 393", "393"),
        ("95%", "90%", "90"),
        ("About 6", "About 11", "11"),
        ("but 9", "but 12", "12"),
        ("our 20.7", "our 21.7", "21.7"),
        ("began at 24.91", "began at 24.19", "24.19"),
    ],
)
def test_find_unsupported_numbers_reports_changed_number(old, new, expected_number):
    [message] = find_unsupported_numbers(build_notebook(old, new))
    assert message.startswith(f"{expected_number} in ")


def test_find_unsupported_numbers_accepts_slider_caption_but_not_description():
    description = (
        "<Slider>\nw = 5\nMSE 3.85\nw: 17 values, 0 to 8\nPanel: y [0, 9] / x [0, 1]\n  fit: 44"
    )
    slider = new_code_cell("", outputs=[new_output("display_data", {"text/plain": description})])
    notebook = new_notebook(cells=[slider, new_markdown_cell("3.85, then 17, then 44.")])
    assert [message[:2] for message in find_unsupported_numbers(notebook)] == ["17", "44"]


def test_find_unsupported_numbers_checks_alt_text():
    notebook = build_notebook()
    notebook.cells[7].metadata = {"mystnb": {"image": {"alt": "Eleven points on a curve."}}}
    [message] = find_unsupported_numbers(notebook)
    assert message.startswith("Eleven in ")
