"""Every frame of every slider in the lessons. nbval checks only the initial frame."""

import re

import pytest

from tests.support.frames import LESSONS_WITH_SLIDERS, build_lesson_sliders, get_frame_index

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("number", LESSONS_WITH_SLIDERS)]


def test_record_marks_returns_marks_and_caption_for_every_frame(number):
    for slider in build_lesson_sliders(number):
        for frame_index in range(slider.frame_count):
            marks, caption = slider.record_marks(frame_index)
            position = slider.format_position(frame_index)
            assert caption and not re.search(r"\b(nan|inf|None)\b", caption), position
            assert any(mark.y.size for mark in marks), position
            legend_names = {mark.name for mark in marks if mark.in_legend}
            assert legend_names <= slider.renderer.legend_styles.keys(), position


def test_render_frame_differs_between_ends_of_every_control(number):
    for slider in build_lesson_sliders(number):
        for control in slider.controls:
            first, last = (
                slider.render_frame(get_frame_index(slider, **{control.name: value}))
                for value in (control.values[0], control.values[-1])
            )
            assert first.marks != last.marks, control.name
