import pytest

from coursekit import plots
from coursekit.plots.display import ignore_missing_glyphs, to_image
from coursekit.plots.style import FONT_FAMILY
from coursekit.plots.text import set_axis_labels, set_literal_text
from tests.support.figures import MODEL, X, Y, get_axes, get_legend_labels

ENGLISH = "Mean concentration of dissolved organic carbon in the upper layer of the lake (mg/l)"
JAPANESE = "湖の表層の溶存有機炭素濃度"


@ignore_missing_glyphs()
def assert_text_fits(figure):
    """Assert that titles, labels and the legend are inside the figure and do not overlap."""
    to_image(figure)
    artists = list(figure.legends)
    for axes in figure.axes:
        artists += [t for t in (axes.title, axes.xaxis.label, axes.yaxis.label) if t.get_text()]
        assert axes.bbox.height > 0.4 * figure.bbox.height
    boxes = [artist.get_window_extent() for artist in artists if artist.get_visible()]
    entries = [text.get_window_extent() for legend in figure.legends for text in legend.get_texts()]
    assert all(entry.count_overlaps(entries) == 1 for entry in entries)
    for box in boxes:
        assert figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1)
        assert box.count_overlaps(boxes) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("repeat_count", [1, 3])
@pytest.mark.parametrize(
    "name", [ENGLISH, ENGLISH.upper(), ENGLISH.replace(" ", "_"), JAPANESE * 4]
)
def test_set_axis_labels_and_add_legend_fit_long_names(name, repeat_count):
    name *= repeat_count
    assert_text_fits(plots.curves(X, Y, {name: MODEL}, labels=(name, name)).figure)
    assert_text_fits(plots.residuals(X, {name: Y, f"{name}!": Y}, labels=(name, name)).figure)


@pytest.mark.slow
def test_add_legend_uses_several_rows_for_many_entries():
    picture = plots.lines(X, {f"series number {index}": Y for index in range(6)})
    assert len(get_legend_labels(picture)) == 6
    assert_text_fits(picture.figure)


@pytest.mark.parametrize("name", [ENGLISH, JAPANESE * 3])
def test_set_axis_labels_wraps_without_losing_characters(name):
    [axes] = plots.panels(1)
    set_axis_labels(axes, (name, name))
    assert "\n" in axes.get_ylabel()
    for label in axes.get_xlabel(), axes.get_ylabel():
        assert "".join(label.split()) == "".join(name.split())


def test_set_axis_labels_rejects_string_as_pair():
    with pytest.raises(ValueError, match="labels must be a pair"):
        set_axis_labels(plots.panels(1)[0], "xy")


def test_set_literal_text_truncates_after_max_lines():
    text = plots.panels(1)[0].title
    set_literal_text(text, ENGLISH, 200, max_lines=2)
    assert text.get_text().count("\n") == 1 and text.get_text().endswith("…")


def test_set_literal_text_adds_font_for_character_missing_from_default():
    text = plots.panels(1)[0].title
    set_literal_text(text, "x² in °C", 1000)
    assert text.get_fontfamily() == [FONT_FAMILY]
    set_literal_text(text, "\N{MATHEMATICAL FRAKTUR CAPITAL A}", 1000)  # matplotlib's STIX has it
    assert len(text.get_fontfamily()) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", [r"$\nosuch$ <b> 50%", "気温 อุณหภูมิ 🌡 \U0010fffd"])
def test_set_literal_text_renders_any_name_without_warning(name, caplog):
    picture = plots.curves(X, Y, {name: MODEL}, labels=(name, name))
    to_image(picture.figure)
    assert get_axes(picture).get_xlabel() == name and name in get_legend_labels(picture)
    assert not caplog.records
