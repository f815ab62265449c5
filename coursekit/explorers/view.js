// Caches and displays an explorer's frames. Shared by notebook.js and the site's sliders.js.

// The number of values on each side of the current one to prefetch, for every control.
const PREFETCH_RADIUS = 100;

class FrameView {
  #frames = new Map();
  #pendingKey = null; // The current frame's key when the pending request was sent, if there is one.
  #container;
  #controls;
  #rows;
  #valueIndices;
  #requestFrames;

  /**
   * @param {Element} container Holds one .ck-row per control, then FrameSource.render_html's HTML.
   * @param {{name: string, labels: string[], initial_index: number}[]} controls
   *   The result of Control.to_dict for each control.
   * @param {(frameKeys: string[], isWaiting: boolean) => void} requestFrames Requests uncached
   *   frames, nearest first. `isWaiting` means that the first is the current frame. The caller
   *   responds with any number of calls to addFrames, then one to finishRequest.
   */
  constructor(container, controls, requestFrames) {
    this.#container = container;
    this.#controls = controls;
    this.#rows = container.querySelectorAll(".ck-row");
    this.#valueIndices = controls.map((control) => control.initial_index);
    this.#requestFrames = requestFrames;
    for (const type of ["pointerenter", "focusin"]) {
      container.addEventListener(type, () => this.#prefetch());
    }
  }

  /** Label one control with its new value, and display the frame as soon as it is cached. */
  setValueIndex(controlIndex, valueIndex) {
    this.#renderLabels(controlIndex, valueIndex);
    if (valueIndex === this.#valueIndices[controlIndex]) return;
    this.#valueIndices[controlIndex] = valueIndex;
    this.#renderFrame();
    // Fast path: a move of the first control to a cached frame sends no request.
    if (controlIndex > 0 || !this.#frames.has(this.#getKey())) this.#prefetch();
  }

  /** Cache a batch from pack_frames. */
  addFrames(batch) {
    for (const [key, frame] of Object.entries(batch.frames)) {
      this.#frames.set(key, { ...frame, marks: frame.marks.map((index) => batch.marks[index]) });
    }
    this.#renderFrame();
  }

  /** End the pending request. Send another if a control has moved or the frame is still missing. */
  finishRequest() {
    const hasMoved = this.#pendingKey !== null && this.#pendingKey !== this.#getKey();
    this.#pendingKey = null;
    if (hasMoved || !this.#frames.has(this.#getKey())) this.#prefetch();
  }

  /** Request the uncached frames within one control's move, unless a request is pending. */
  #prefetch() {
    if (this.#pendingKey !== null) return;
    const missingKeys = [...this.#getNearbyKeys()].filter((key) => !this.#frames.has(key));
    if (missingKeys.length === 0) return;
    this.#pendingKey = this.#getKey();
    this.#requestFrames(missingKeys, !this.#frames.has(this.#pendingKey));
  }

  /** FrameSource.ravel_index, as a string because it can exceed Number.MAX_SAFE_INTEGER. */
  #getKey(valueIndices = this.#valueIndices) {
    const addControl = (frameIndex, valueIndex, controlIndex) =>
      frameIndex * BigInt(this.#controls[controlIndex].labels.length) + BigInt(valueIndex);
    return String(valueIndices.reduceRight(addControl, 0n));
  }

  #getNearbyKeys() {
    const keys = new Set();
    for (let distance = 0; distance <= PREFETCH_RADIUS; distance++) {
      this.#valueIndices.forEach((currentIndex, controlIndex) => {
        for (const valueIndex of [currentIndex + distance, currentIndex - distance]) {
          if (!(valueIndex in this.#controls[controlIndex].labels)) continue;
          keys.add(this.#getKey(this.#valueIndices.with(controlIndex, valueIndex)));
        }
      });
    }
    return keys;
  }

  /** Set the text that view.css shows in a row, and the text that screen readers announce. */
  #renderLabels(controlIndex, valueIndex) {
    const { name, labels } = this.#controls[controlIndex];
    const row = this.#rows[controlIndex];
    const handle = row.querySelector("input, [role=slider]");
    row.dataset.name = handle.ariaLabel = name;
    row.dataset.label = handle.ariaValueText = labels[valueIndex];
  }

  #renderFrame() {
    const key = this.#getKey();
    const frame = this.#frames.get(key);
    const root = this.#container.querySelector(".ck-view");
    const svg = root.querySelector(".ck-picture > svg");
    const isDisplayed = svg.dataset.frame === key;
    root.classList.toggle("ck-waiting", !frame && !isDisplayed);
    if (!frame || isDisplayed) return;

    svg.dataset.frame = key;
    while (svg.children.length > frame.marks.length) svg.lastChild.remove();
    frame.marks.forEach((mark, index) => {
      if (!svg.children[index]) svg.insertAdjacentHTML("beforeend", "<g></g>");
      const group = svg.children[index];
      // A mark that is unchanged from the previous frame is not parsed again.
      if (group.mark !== mark) group.innerHTML = group.mark = mark;
    });
    root.querySelector(".ck-caption").textContent = frame.caption;
    root.classList.toggle("ck-failed", frame.failed);
  }
}
