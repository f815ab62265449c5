"""Make the README's animation from the degree slider's frames: `python tools/animate_slider.py`."""

from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont

import coursekit as ck
from coursekit.explorers.explorer import Explorer
from coursekit.plots.style import BLUE, FONT_FAMILY, INK

OUTPUT_PATH = Path(__file__).parent.parent / "docs" / "_static" / "slider.gif"
MAX_DEGREE = 17
# (degree, milliseconds). It pauses on an underfit, a good fit and an overfit, and rewinds quickly.
PAUSES = {1: 1200, 2: 1500, MAX_DEGREE: 1800}
FRAMES = [(degree, PAUSES.get(degree, 260)) for degree in range(1, MAX_DEGREE + 1)]
FRAMES += [(degree, 80) for degree in range(MAX_DEGREE - 3, 1, -3)]
CONTROL_HEIGHT, TRACK_LEFT, TRACK_RIGHT, HANDLE_RADIUS = 64, 130, 620, 13  # pixels


def render_frame(slider: Explorer, degree: int) -> Image.Image:
    """Return the slider's picture at `degree`, under a drawing of its control."""
    marks, caption = slider.record_marks(degree)
    picture = slider.renderer.render_image(marks, [caption])
    image = Image.new("RGB", (picture.width, picture.height + CONTROL_HEIGHT), "white")
    image.paste(picture, (0, CONTROL_HEIGHT))
    draw, font = ImageDraw.Draw(image), ImageFont.truetype(findfont(FONT_FAMILY), 22)
    x, y = TRACK_LEFT + (TRACK_RIGHT - TRACK_LEFT) * degree / MAX_DEGREE, CONTROL_HEIGHT / 2
    draw.text((16, y), "degree", INK, font, anchor="lm")
    draw.line([(TRACK_LEFT, y), (TRACK_RIGHT, y)], "#bdbdbd", width=6)
    draw.ellipse([x - HANDLE_RADIUS, y - HANDLE_RADIUS, x + HANDLE_RADIUS, y + HANDLE_RADIUS], BLUE)
    draw.text((TRACK_RIGHT + 28, y), str(degree), INK, font, anchor="lm")
    return image


def main() -> None:
    x, y, x_test, y_test = ck.noisy_quadratic()
    slider = ck.degree_explorer(
        x, y, validation=(x_test, y_test), max_degree=MAX_DEGREE, truth=ck.true_quadratic
    )
    images = [render_frame(slider, degree) for degree, _ in FRAMES]
    # With one palette for all frames, each stores only the pixels that have changed.
    palette = images[MAX_DEGREE - 1].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations = [duration for _, duration in FRAMES]
    first.save(OUTPUT_PATH, save_all=True, append_images=rest, duration=durations, loop=0)
    print(f"Wrote {OUTPUT_PATH.name}: {len(images)} frames, {OUTPUT_PATH.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
