// Adjusts Sphinx's pages for screen readers and narrow screens.
(() => {
  const MIN_FIGURE_WIDTH = 540; // px; at this width a figure's text is about 10 px high
  const WIDE_FIGURE_SELECTOR = ".cell_output :is(.ck-picture, img:not(picture *, .ck-picture *))";
  const SCROLLABLE_SELECTOR = "article :is(pre, .formula, .table-wrapper, .wide)";

  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // Makes a figure scroll horizontally, instead of shrinking until its text is illegible.
  function wrapWideFigure(figure) {
    const container = createElement("div", { className: "wide" });
    figure.style.minWidth = `${MIN_FIGURE_WIDTH}px`;
    (figure.closest("a") ?? figure).replaceWith(container); // Sphinx links an image to its file
    container.append(figure);
  }

  function createZoomButton(container, label) {
    const button = createElement("button", { type: "button" });
    const setShrunk = (isShrunk) => {
      label.hidden = container.classList.toggle("shrunk", isShrunk);
      button.textContent = isShrunk ? "Enlarge" : "Shrink to fit";
    };
    button.addEventListener("click", () => setShrunk(!label.hidden));
    setShrunk(Boolean(container.closest(".ck-slider"))); // every moving part must start in view
    return button;
  }

  // Labels a container that overflows, and makes it scrollable from the keyboard.
  function addScrollCue(container) {
    const text = "Scroll sideways for the rest →";
    const label = createElement("span", { textContent: text, ariaHidden: true });
    const cue = createElement("div", { className: "scroll-cue" });
    cue.append(label);
    if (container.matches(".wide")) cue.prepend(createZoomButton(container, label));
    container.after(cue);

    const updateCue = () => {
      const overflows = container.scrollWidth > container.clientWidth + 1;
      const canEnlarge = container.matches(".shrunk") && container.clientWidth < MIN_FIGURE_WIDTH;
      container.tabIndex = overflows ? 0 : -1;
      cue.hidden = !overflows && !canEnlarge;
    };
    // The observer's first call can come after the browser has scrolled to the URL's fragment, and
    // a cue that appeared then would move the target.
    updateCue();
    new ResizeObserver(updateCue).observe(container);
  }

  // Sphinx gives the table of contents' captions the heading role, but no level.
  for (const caption of document.querySelectorAll('.caption[role="heading"]')) {
    caption.setAttribute("aria-level", 2);
  }
  // Sphinx's search highlighter calls getBBox on the parent of any match inside an SVG, and throws
  // if that element is not rendered, like the titles of the theme's icons.
  for (const element of document.querySelectorAll("svg *")) {
    if (!element.getBBox) element.classList.add("nohighlight");
  }
  document.querySelectorAll(WIDE_FIGURE_SELECTOR).forEach(wrapWideFigure);
  document.querySelectorAll(SCROLLABLE_SELECTOR).forEach(addScrollCue);
})();
