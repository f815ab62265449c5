"""The web site's pages, built from the committed lessons and opened in Chromium."""

import io
import re
import zipfile

import pytest

from tests.support.dependencies import import_optional
from tests.support.lessons import LESSON_NUMBERS, LESSONS, ROOT, read_lesson
from tests.support.site import DESKTOP_VIEWPORT, LESSON_PAGES, PAGES, PHONE_VIEWPORT, site

__all__ = ["site"]  # a fixture
pytestmark = pytest.mark.browser

EXPAND_DETAILS = "document.querySelectorAll('details').forEach(details => details.open = true)"
FIND_OVERFLOW_WITHOUT_CUE = """
[...document.querySelectorAll("article :not(textarea, math *, svg *)")]
  .filter(element => getComputedStyle(element).overflowX !== "visible")
  .filter(element => element.scrollWidth > element.clientWidth + 1)
  .filter(element => !element.nextElementSibling?.matches(".scroll-cue:not([hidden])"))
  .map(element => element.outerHTML.slice(0, 80))"""
DESCRIBE_IMAGES = "images => images.map(image => [image.alt, image.currentSrc, image.clientWidth])"
WAIT_TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
ANIMATIONS_FINISHED = "document.getAnimations().every(({playState}) => playState !== 'running')"
WAIT_UNTIL_SCROLL_ENDS = """async () => {
  for (let stableFrameCount = 0, previous; stableFrameCount < 10; previous = scrollY) {
    await new Promise(requestAnimationFrame);
    stableFrameCount = scrollY === previous ? stableFrameCount + 1 : 0;
  }
}"""
MEASURE_TARGET_HEADING = """() => ({
  top: document.querySelector(":target > :is(h1, h2, h3)").getBoundingClientRect().top,
  headerHeight: document.querySelector(".mobile-header").offsetHeight,
  isAtPageEnd: scrollY + innerHeight >= document.documentElement.scrollHeight - 1,
})"""
MAX_HEADING_OFFSET = 80  # px below the header: the theme's scroll margin plus the heading's own


@pytest.mark.parametrize(
    ("viewport", "color_scheme"), [(DESKTOP_VIEWPORT, "light"), (PHONE_VIEWPORT, "dark")]
)
def test_every_page_is_self_contained_legible_and_accessible(site, page, viewport, color_scheme):
    axe = import_optional("axe_playwright_python.sync_playwright").Axe()
    problems = []
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=color_scheme)
    page.on("request", lambda r: r.url.startswith((site, "blob:")) or problems.append(r.url))
    page.on("response", lambda r: r.status < 400 or problems.append(r.url))
    page.on("pageerror", lambda error: problems.append(error))
    for name in PAGES:
        page.goto(site + name)
        page.evaluate(EXPAND_DETAILS)
        page.evaluate(WAIT_TWO_FRAMES)
        page.wait_for_function(ANIMATIONS_FINISHED)  # text has low contrast while it fades in
        for violation in axe.run(page).response["violations"]:
            if violation["impact"] in ("serious", "critical"):
                problems.append((name, violation["id"], violation["nodes"][0]["failureSummary"]))
        problems += [(name, "overflow", html) for html in page.evaluate(FIND_OVERFLOW_WITHOUT_CUE)]
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"], name
        for button in page.get_by_role("button", name="Enlarge").element_handles():
            button.click()
        for alt, url, width in page.locator(".cell_output img").evaluate_all(DESCRIBE_IMAGES):
            assert len(alt) > 40 and ".png" not in alt, name
            assert width >= (300 if "-phone" in url else 540), f"{url} is too small to read"
    assert not problems, "\n".join(map(str, problems))


@pytest.mark.parametrize("number", LESSON_NUMBERS)
def test_lesson_page_collapses_answers_and_omits_jupyterlab_instructions(site, page, number):
    page.goto(site + LESSON_PAGES[number])
    tags = [tag for cell in read_lesson(number).cells for tag in cell.metadata.get("tags", [])]
    outputs = page.locator("details:has(> .cell_output)", has_text="Show the result")
    inputs = page.locator("details:has(> .cell_input)", has_text="Show the code")
    assert outputs.count() == tags.count("hide-output")
    assert inputs.count() == tags.count("hide-input")
    assert page.locator(".ck-slider").count() == tags.count("slider")
    assert not page.locator("article details[open]").count()
    assert "three dots" not in "".join(page.locator(".editor").all_inner_texts())

    page.evaluate(EXPAND_DETAILS)
    page.evaluate("document.querySelectorAll('code, pre').forEach(code => code.remove())")
    prose = "\n".join(page.locator("article :is(p, li, td, summary)").all_inner_texts())
    jupyterlab_instruction = r".*(?:Shift \+ Enter|Run All|Kernel →|[Rr]un (?:the|this) cell).*"
    assert not re.findall(jupyterlab_instruction, prose)
    assert not re.findall(r".*(?:\$|\*\*|\]\().*", prose), "unrendered Markdown"


def test_index_lists_every_lesson_in_order(site, page):
    page.goto(site)
    links = page.locator('article .toctree-wrapper a[href^="notebooks/"]').all()
    assert [link.get_attribute("href") for link in links] == list(LESSON_PAGES.values())


@pytest.mark.parametrize("number", ["00", "09"])
def test_install_link_in_site_instructions_leads_to_download(site, page, number):
    page.goto(site + LESSON_PAGES[number])
    page.locator("article").get_by_role("link", name="install the course").click()
    assert page.url == site + "download.html"


def test_lesson_page_renders_mathml_and_links_to_next_lesson(site, page):
    page.goto(site + LESSON_PAGES["01"])
    assert page.locator("math").count()
    page.locator("article").get_by_role("link", name="02 · ").last.click()
    page.wait_for_url(site + LESSON_PAGES["02"])


def test_glossary_term_links_to_section_that_uses_it(site, page):
    page.goto(site + "glossary.html")
    links = page.locator("article tbody td:first-child a").evaluate_all(
        "links => links.map(link => [link.href, link.innerText])"
    )
    assert len(links) > 50
    for url, term in sorted(links):
        page.goto(url)
        section_text = page.locator("section:target").text_content().lower()
        stem = re.escape(term.lower().removesuffix("e"))  # so that "scale" matches "scaling"
        assert re.search(rf"\b{stem}(e?[sd]?|ing)\b", section_text), term


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT], ids=["desktop", "phone"])
def test_glossary_link_scrolls_heading_to_top_of_viewport(site, page, viewport):
    page.set_viewport_size(viewport)
    page.goto(site + "glossary.html")
    links = page.locator("article tbody td:first-child a").all()
    hrefs = sorted({link.get_attribute("href") for link in links})
    assert len(hrefs) > 30
    misplaced = {}
    for href in hrefs[::2]:  # every lesson, at half the cost
        page.goto(site + "glossary.html")
        page.locator(f'article a[href="{href}"]').first.click()
        page.wait_for_url(site + href)
        page.evaluate(WAIT_UNTIL_SCROLL_ENDS)
        heading = page.evaluate(MEASURE_TARGET_HEADING)
        offset = heading["top"] - heading["headerHeight"]
        if offset < 0 or (offset > MAX_HEADING_OFFSET and not heading["isAtPageEnd"]):
            misplaced[href] = round(offset)
    assert not misplaced


def test_glossary_meanings_fit_phone_viewport(site, page):
    page.set_viewport_size(PHONE_VIEWPORT)
    page.goto(site + "glossary.html")
    right_edges = page.locator("article td").evaluate_all(
        "cells => cells.map(cell => cell.getBoundingClientRect().left + cell.scrollWidth)"
    )
    assert max(right_edges) <= PHONE_VIEWPORT["width"]
    assert not page.locator(".scroll-cue:visible").count()


def test_reference_has_straight_quotes_and_parsed_docstring_sections(site, page):
    page.goto(site + "reference.html")
    text = page.locator("article").inner_text()
    assert '"' in text and not re.search("[“”‘’]", text)
    assert page.locator("article .field-list", has_text="Parameters").count()


def test_downloads_contain_exactly_the_course_files(site, page):
    page.goto(site + "download.html")
    links = page.locator("article a[download]")
    wheel_url, zip_url = links.evaluate_all("links => links.map(link => link.href)")
    assert f"pip install {wheel_url.rpartition('/')[2]}" in page.locator("article").inner_text()
    expected = {path.name for path in [*LESSONS, *(ROOT / "notebooks").glob("*.csv")]}
    for url, prefix in (wheel_url, "coursekit/lessons/"), (zip_url, "lessons/"):
        with zipfile.ZipFile(io.BytesIO(page.request.get(url).body())) as archive:
            names = [name for name in archive.namelist() if name.startswith(prefix)]
            assert {name.removeprefix(prefix) for name in names} == expected
            assert archive.read(prefix + LESSONS[1].name) == LESSONS[1].read_bytes()
