// The editors: stores a reader's code, sends it to python-worker.js and shows the response.
(() => {
  const workerUrl = new URL("python-worker.js", document.currentScript.src);
  const downloadUrl = new URL("../download.html", document.currentScript.src);
  const editors = [...document.querySelectorAll(".editor")];
  const getTextarea = (editor) => editor.querySelector("textarea");
  // Readers' code is stored under these keys, as plain text. A change of either would lose it.
  const getStorageKey = (editor) => `polynomial-regression/${editor.dataset.key}`;
  const INDENT = "    ";
  let worker = null;
  let runningEditor = null;

  function showStatus(editor, text, passed = false) {
    const result = editor.querySelector(".result");
    result.textContent = text;
    result.classList.toggle("passed", passed);
  }

  function appendDownloadLink(editor) {
    const link = document.createElement("a");
    Object.assign(link, { href: downloadUrl, textContent: "Install the course" });
    editor.querySelector(".result").append("\n", link);
  }

  // Execution

  function getUnavailableReason() {
    if (!document.querySelector('meta[name="has-python"]')) {
      return "This copy of the site was built without Python. To run code here, build it again " +
        "with npm installed and a network. Or install the course.";
    }
    if (location.protocol === "file:") {
      return "A page opened from disk cannot run code. In the site's directory, run " +
        "python -m http.server --bind 127.0.0.1 and open the address that it prints.";
    }
    return "";
  }

  function setRunningEditor(editor) {
    const hadFocus = runningEditor?.querySelector(".stop") === document.activeElement;
    if (hadFocus) runningEditor.querySelector(".run").focus();
    runningEditor = editor;
    for (const other of editors) {
      other.querySelector(".stop").hidden = other !== runningEditor;
      other.querySelector("progress").hidden = true;
      getTextarea(other).readOnly = other === runningEditor;
    }
  }

  function terminateWorker(reason) {
    worker.terminate();
    worker = null;
    if (runningEditor) showStatus(runningEditor, reason);
    setRunningEditor(null);
  }

  function handleWorkerMessage({ progress, running, result, failure }) {
    if (failure) {
      terminateWorker(`Python could not load, or crashed. Try again. (${failure})`);
      return;
    }
    if (!runningEditor) return;
    const progressBar = runningEditor.querySelector("progress");
    progressBar.hidden = !progress;
    if (progress) progressBar.value = progress;
    if (running) showStatus(runningEditor, "Running…");
    if (result) {
      showStatus(runningEditor, result.text, result.passed);
      if (result.needsInstall) appendDownloadLink(runningEditor);
      runningEditor.querySelector(".stored")?.remove();
      setRunningEditor(null);
    }
  }

  function runEditor(editor) {
    if (editor === runningEditor || getUnavailableReason()) return;
    if (runningEditor) terminateWorker("Stopped, to run other code.");
    setRunningEditor(editor);
    if (!worker) {
      showStatus(editor, "Loading Python. The first time, this is a download of about 19 MB.");
      worker = new Worker(workerUrl, { type: "module" });
      worker.onmessage = ({ data }) => handleWorkerMessage(data);
      worker.onerror = (error) =>
        handleWorkerMessage({ failure: error.message ?? "no connection" });
    }
    const precedingEditors = editors.slice(0, editors.indexOf(editor));
    const answers = precedingEditors
      .filter((other) => other.dataset.exercise)
      .map((other) => [other.dataset.exercise, getTextarea(other).value]);
    const getSources = (other) => JSON.parse(other.dataset.precedingSources);
    worker.postMessage({
      lesson: [...precedingEditors, editor].flatMap(getSources),
      answers: Object.fromEntries(answers),
      exercise: editor.dataset.exercise,
      code: getTextarea(editor).value,
    });
  }

  // Storage

  function setCode(editor, code) {
    if (getTextarea(editor).value !== code) getTextarea(editor).value = code;
    getTextarea(editor).rows = code.split("\n").length + 1;
    showStatus(editor, getUnavailableReason()); // clears the verdict on the previous code
  }

  function withStorage(editor, callback) {
    try {
      callback(localStorage, getStorageKey(editor));
    } catch {
      showStatus(editor, "This browser will not keep your code. Copy it before you leave.");
    }
  }

  function restoreCode(editor) {
    const { defaultValue } = getTextarea(editor);
    withStorage(editor, (storage, key) => setCode(editor, storage[key] ?? defaultValue));
  }

  function saveCode(editor) {
    setCode(editor, getTextarea(editor).value);
    withStorage(editor, (storage, key) => storage.setItem(key, getTextarea(editor).value));
  }

  function resetCode(editor) {
    if (!confirm("Throw away your code in this box?")) return;
    if (editor === runningEditor) terminateWorker("");
    setCode(editor, getTextarea(editor).defaultValue);
    withStorage(editor, (storage, key) => storage.removeItem(key));
  }

  // Keyboard

  // Unlike setting the value, this can be undone with Ctrl + Z.
  const insertText = (text) => document.execCommand("insertText", false, text);

  function addKeyBindings(editor) {
    const textarea = getTextarea(editor);
    let tabIndents = false; // until the reader edits here, Tab moves the focus
    textarea.addEventListener("input", () => (tabIndents = true));
    textarea.addEventListener("click", () => (tabIndents = true));
    textarea.addEventListener("blur", () => (tabIndents = false));
    textarea.addEventListener("keydown", (event) => {
      if (event.isComposing) return;
      const { value, selectionStart: start, selectionEnd: end } = textarea;
      const line = value.slice(0, start).split("\n").at(-1);
      if (event.key === "Escape") {
        tabIndents = false;
        return;
      } else if (event.key === "Enter" && event.shiftKey) {
        runEditor(editor);
      } else if (textarea.readOnly) {
        return;
      } else if (event.key === "Enter") {
        insertText("\n" + line.match(/^ */)[0] + (line.trimEnd().endsWith(":") ? INDENT : ""));
      } else if (event.key === "Tab" && tabIndents && !event.shiftKey) {
        if (start < end) textarea.selectionStart = start - line.length;
        insertText(value.slice(textarea.selectionStart, end).replace(/^(?=.)|^$(?<!\n)/gm, INDENT));
      } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(line)) {
        textarea.selectionStart = start - INDENT.length;
        return; // the default action deletes the selected indent
      } else {
        return;
      }
      event.preventDefault();
    });
  }

  for (const editor of editors) {
    const getButton = (name) => editor.querySelector(`button.${name}`);
    getButton("run").disabled = Boolean(getUnavailableReason());
    getButton("run").addEventListener("click", () => runEditor(editor));
    getButton("stop").addEventListener("click", () =>
      terminateWorker("Stopped. Look for a loop that never ends, here or in your answers above."));
    getButton("reset").addEventListener("click", () => resetCode(editor));
    getTextarea(editor).addEventListener("input", () => saveCode(editor));
    // Follow changes from other tabs: editing a stale copy would overwrite them.
    addEventListener("storage", ({ key }) => {
      if (key === getStorageKey(editor)) restoreCode(editor);
    });
    addKeyBindings(editor);
    restoreCode(editor);
  }
})();
