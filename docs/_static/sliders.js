// Connects view.js to the range inputs and the frame files that _ext/sliders.py generates.

const FRAME_RETRY_DELAY_MS = 2000;

/** Load one frame file, and resolve to its batch. */
function loadFrameBatch(url) {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = url;
    script.onload = () => resolve(script.batch);
    script.onerror = reject;
    document.head.append(script);
  });
}

function initializeSlider(container) {
  const { controls, frames: urlPrefix, framesPerFile } = container.dataset;
  const view = new FrameView(container, JSON.parse(controls), requestFrames);

  async function requestFrames(frameKeys) {
    const fileIndices = new Set(frameKeys.map((key) => Math.floor(key / framesPerFile)));
    const urls = [...fileIndices].map((fileIndex) => `${urlPrefix}-${fileIndex}.js`);
    const results = await Promise.allSettled(
      urls.map(async (url) => view.addFrames(await loadFrameBatch(url))),
    );
    const hasFailed = results.some((result) => result.status === "rejected");
    setTimeout(() => view.finishRequest(), hasFailed ? FRAME_RETRY_DELAY_MS : 0);
  }

  container.querySelector(".ck-note").textContent = "Loading this picture…";
  container.querySelectorAll(".ck-row > input").forEach((input, controlIndex) => {
    const updateView = () => view.setValueIndex(controlIndex, input.valueAsNumber);
    input.addEventListener("input", updateView);
    updateView();
  });
}

document.querySelectorAll(".ck-slider").forEach(initializeSlider);
