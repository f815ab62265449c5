"""The site's sliders, which have no kernel: in the built site, and in a page opened from disk."""

import importlib.util

import pytest

import coursekit as ck
from tests.support.browser import TIMEOUT_SECONDS
from tests.support.dependencies import import_optional
from tests.support.frames import (
    LESSONS_WITH_SLIDERS,
    build_lesson_sliders,
    create_square_axes,
    get_frame_index,
    locate_marker,
)
from tests.support.lessons import ROOT
from tests.support.site import LESSON_PAGES, PHONE_VIEWPORT, site

__all__ = ["site"]
expect = import_optional("playwright.sync_api").expect
expect.set_options(timeout=1000 * TIMEOUT_SECONDS)
pytestmark = pytest.mark.browser

GET_PATH_DATA_SCRIPT = "paths => paths.map(path => path.getAttribute('d'))"


def expect_frame(locator, frame):
    expect(locator.get_by_role("status")).to_have_text(frame.caption)
    expect(locator.locator(".ck-waiting")).to_have_count(0)
    expected = [mark.split(' d="')[1].split('"')[0] for mark in frame.marks]
    assert locator.locator(".ck-picture path").evaluate_all(GET_PATH_DATA_SCRIPT) == expected


def write_slider_page(slider, output_directory):
    """Write a page with only `slider`, through the Sphinx extension, and return its URL."""
    import_optional("sphinx")
    spec = importlib.util.spec_from_file_location("sliders", ROOT / "docs/_ext/sliders.py")
    spec.loader.exec_module(extension := importlib.util.module_from_spec(spec))
    html = extension.render_slider_html(slider, output_directory / "frames", "marker", "One marker")
    for stem in extension.ASSET_DIRECTORY / "view", ROOT / "docs/_static/sliders":
        html += f'<link rel="stylesheet" href="{stem.as_uri()}.css">'
        html += f'<script src="{stem.as_uri()}.js"></script>'
    path = output_directory / "page.html"
    path.write_text(f'<!doctype html><meta charset="utf-8">{html}', encoding="utf-8")
    return path.as_uri()


@pytest.mark.parametrize("number", LESSONS_WITH_SLIDERS)
def test_both_ends_of_every_lesson_control_show_frames_rendered_by_python(number, site, page):
    page.goto(site + LESSON_PAGES[number])
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    locators = page.locator(".ck-slider").all()
    for locator, slider in zip(locators, build_lesson_sliders(number), strict=True):
        expect_frame(locator, slider.initial_frame)
        position = {}
        handles = locator.get_by_role("slider").all()
        for control, handle in zip(slider.controls, handles, strict=True):
            expect(handle).to_have_accessible_name(control.name.replace("_", " "))
            for key, value_index in ("Home", 0), ("End", -1):
                handle.press(key)
                position[control.name] = control.values[value_index]
                expect_frame(locator, slider.render_frame(get_frame_index(slider, **position)))
                expect(handle).to_have_attribute("aria-valuetext", control.labels[value_index])


def test_label_and_caption_update_after_search_highlighting(site, page):
    page.goto(f"{site}{LESSON_PAGES['00']}?highlight=degree 1")
    locator = page.locator(".ck-slider").first
    locator.locator(".highlighted").first.wait_for(state="attached")
    locator.get_by_role("slider").press("End")
    expect(locator.locator(".ck-row")).to_have_attribute("data-label", "15")
    expect(locator.get_by_role("status")).to_contain_text("Degree 15:")


def test_slider_html_works_from_disk_and_fits_phone(page, tmp_path):
    slider = ck.explorer(
        create_square_axes(xlim=(0, 100)),
        lambda panel, a, b: panel.dots(a, b, "marker") or a * b,
        a=range(80),
        b=[2, 7],
    )
    page.goto(write_slider_page(slider, tmp_path))
    for handle in page.get_by_role("slider").all():
        handle.press("End")
    expect(page.get_by_role("status")).to_have_text("553")
    assert locate_marker(page) == pytest.approx((0.79, 0.7), abs=0.005)
    expect(page.get_by_role("img")).to_have_accessible_name("One marker")
    page.set_viewport_size(PHONE_VIEWPORT)
    assert page.get_by_role("slider").first.bounding_box()["width"] > 150
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]


def test_slider_html_shows_markup_in_names_and_values_as_text(page, tmp_path):
    name, value = "<b>\"$x$'", '<i>&amp;"</i>'
    slider = ck.explorer(
        create_square_axes(), lambda panel, **values: values[name], **{name: ["a", value]}
    )
    page.goto(write_slider_page(slider, tmp_path))
    page.get_by_role("slider", name=name).press("End")
    expect(page.get_by_role("status")).to_have_text(value)
    expect(page.locator(".ck-row")).to_have_attribute("data-label", value)
    assert page.locator("b, i").count() == 0
