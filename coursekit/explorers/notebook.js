// The anywidget module: connects view.js to the kernel, and to the ipywidgets sliders beside it.
//
// A move sends no message to the kernel, because handling one takes CPU time from the paint. The
// frame therefore follows the handle's ARIA value, and not a jsdlink, which syncs every change.

const WAITING_MESSAGE =
  "Waiting for Python. If you have restarted or stopped it, run the cells again.";
// The change in a slider's value for each key of the ARIA slider pattern.
const KEY_STEPS = {
  ArrowLeft: -1, ArrowDown: -1, PageDown: -5, Home: -Infinity,
  ArrowRight: 1, ArrowUp: 1, PageUp: 5, End: Infinity,
};

function render({ model, el }) {
  el.innerHTML = model.get("html");
  el.querySelector(".ck-note").textContent = WAITING_MESSAGE;
  const abortController = new AbortController();
  // Not awaited: anywidget may wait for render to return before it attaches `el`.
  connectSliders(model, el, abortController.signal);
  return () => abortController.abort();
}

async function connectSliders(model, el, signal) {
  const controls = model.get("controls");
  const sliderModels = await Promise.all(
    controls.map((control) => model.widget_manager.get_model(control.slider_id)),
  );
  await waitForLayout(el);

  const container = el.closest(".ck-slider");
  const handles = [...container.querySelectorAll("[role=slider]")];
  // Async, so that the exception from `send` after a kernel restart does not reach the view.
  const view = new FrameView(container, controls, async (frameKeys, isWaiting) => {
    model.send({ frame_keys: frameKeys, is_waiting: isWaiting });
  });
  view.addFrames(model.get("batch"));
  model.on("change:batch", () => view.addFrames(model.get("batch")));
  model.on("msg:custom", (batch) => {
    view.addFrames(batch);
    if (batch.is_last) view.finishRequest();
  });

  handles.forEach((handle, controlIndex) => {
    const updateView = () => view.setValueIndex(controlIndex, Number(handle.ariaValueNow));
    new MutationObserver(updateView).observe(handle, { attributeFilter: ["aria-valuenow"] });
    updateView();
  });
  // With text selected, a drag of a handle would start drag-and-drop, and lose its mouseup.
  container.addEventListener("dragstart", (event) => event.preventDefault());
  handleSliderKeys(container, handles, sliderModels, signal);
}

/** Resolve once `element` is in the document and laid out. */
function waitForLayout(element) {
  return new Promise((resolve) => {
    const observer = new ResizeObserver(() => {
      if (!element.isConnected) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });
}

/**
 * Apply KEY_STEPS to the slider whose row has the focus, or else to the first slider.
 * Other keys, such as Shift+Enter, reach the notebook.
 */
function handleSliderKeys(container, handles, sliderModels, signal) {
  const rows = [...container.querySelectorAll(".ck-row")];
  // Otherwise a click on a label or the picture focuses the cell, where Left collapses the section.
  for (const element of [container, ...rows]) element.tabIndex = -1;

  const moveSlider = (event) => {
    if (!(event.key in KEY_STEPS) || !event.composedPath().includes(container)) return;
    event.preventDefault();
    event.stopPropagation();
    const controlIndex = Math.max(0, rows.indexOf(event.target.closest(".ck-row")));
    const sliderModel = sliderModels[controlIndex];
    const value = sliderModel.get("value") + KEY_STEPS[event.key];
    // Without save_changes(), the new value stays in the browser.
    sliderModel.set("value", Math.max(0, Math.min(value, sliderModel.get("max"))));
    handles[controlIndex].focus({ preventScroll: true });
  };
  // Notebook 7 captures the arrow keys on the document. Only the window's listeners run earlier.
  window.addEventListener("keydown", moveSlider, { capture: true, signal });
}

export default { render };
