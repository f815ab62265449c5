"""The keys of the site's editors, which must not change when a lesson does."""

import runpy

import pytest

from tests.support.editor_keys import RELEASED_EDITOR_KEYS
from tests.support.lessons import ROOT, read_lesson

editors = runpy.run_path(str(ROOT / "docs" / "_ext" / "editors.py"))


@pytest.mark.parametrize("lesson_number", sorted({key[:2] for key in RELEASED_EDITOR_KEYS}))
def test_get_editor_key_returns_every_released_key_once(lesson_number):
    cells = filter(editors["has_editor"], read_lesson(lesson_number).cells)
    actual = [editors["get_editor_key"](cell, lesson_number) for cell in cells]
    expected = {key for key in RELEASED_EDITOR_KEYS if key.startswith(lesson_number)}
    assert expected <= set(actual), "Keep each exercise's name, and each editable cell's id."
    assert len(actual) == len(set(actual))
