"""The web site's search, in Chromium."""

import pytest

from tests.support.site import DESKTOP_VIEWPORT, LESSON_PAGES, PHONE_VIEWPORT, site

__all__ = ["site"]  # a fixture
pytestmark = pytest.mark.browser


@pytest.fixture(autouse=True)
def fail_on_script_error(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error.message))
    yield
    assert not errors


def search_site(site, page, query):
    """Return the relative URL of each result, best first."""
    page.goto(f"{site}search.html?q={query}")
    page.get_by_text("Search finished").wait_for()
    return [link.get_attribute("href") for link in page.locator("#search-results li > a").all()]


def test_search_finds_page_for_names_as_readers_type_them(site, page):
    for query, expected_url in {
        "ck.fit_polynomial": "reference.html#coursekit.fit_polynomial",
        "model.interval": "reference.html#coursekit.least_squares.Polynomial.interval",
        "plots.curves": "reference.html#coursekit.plots.curves",
        "numpy.polyfit": LESSON_PAGES["12"],
        "GridSearchCV": LESSON_PAGES["12"],
        "RMSE": LESSON_PAGES["01"],
        "cross validation": LESSON_PAGES["05"],
        "bias-variance": LESSON_PAGES["06"],
        "regularisation": LESSON_PAGES["08"],
        "regularization": "glossary.html",
        "CO2": LESSON_PAGES["07"],
        "CO₂": LESSON_PAGES["07"],
    }.items():
        assert any(url.startswith(expected_url) for url in search_site(site, page, query)), query


@pytest.mark.parametrize(
    ("query", "term", "lesson_number"),
    [
        ("k-fold", "k-fold", "05"),
        ("Runge's", "runge", "07"),
        ("np.argmin", "argmin", "04"),
        ("leave-one-out", "leave-one-out", "05"),
    ],
)
def test_search_lists_only_pages_that_contain_punctuated_term(
    site, page, query, term, lesson_number
):
    urls = {url.partition("#")[0] for url in search_site(site, page, query)}
    assert LESSON_PAGES[lesson_number] in urls
    for url in urls:
        page.goto(site + url)
        assert term in page.locator("article").text_content().lower(), url


@pytest.mark.parametrize("viewport", [DESKTOP_VIEWPORT, PHONE_VIEWPORT], ids=["desktop", "phone"])
def test_search_result_highlights_term_that_is_also_in_an_icon_title(site, page, viewport):
    page.set_viewport_size(viewport)
    search_site(site, page, "mode")
    assert page.locator("svg title", has_text="Light mode").count()
    page.locator("#search-results li > a").first.click()
    page.locator("article .highlighted").first.wait_for(state="attached", timeout=10_000)
