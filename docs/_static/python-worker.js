// Runs Python in a web worker, so that an infinite loop can be terminated. See _ext/runtime.py.
const runtimeUrl = new URL("../python/", location);

function postFailure(error) {
  postMessage({ failure: String(error) });
}

// Pyodide reports no progress, so wrap fetch and count the bytes of each response.
function trackDownloadProgress(totalBytes) {
  const originalFetch = self.fetch.bind(self);
  let loadedBytes = 0;
  const write = (chunk) => postMessage({ progress: (loadedBytes += chunk.length) / totalBytes });
  self.fetch = async (...request) => {
    const response = await originalFetch(...request).catch(postFailure);
    if (!response.ok) postFailure(`${response.status} for ${response.url}`);
    response.clone().body.pipeTo(new WritableStream({ write })).catch(postFailure);
    return response;
  };
}

async function loadRequestHandler() {
  const fetchLatest = (name) => fetch(new URL(name, runtimeUrl), { cache: "no-cache" });
  const contents = await (await fetchLatest("contents.json")).json();
  const packageArchive = await (await fetchLatest("course.zip")).arrayBuffer();
  trackDownloadProgress(contents.bytes);
  const { loadPyodide } = await import(`${runtimeUrl}${contents.pyodide}pyodide.mjs`);
  const pyodide = await loadPyodide({ packages: [`${runtimeUrl}${contents.numpy}`] });
  pyodide.unpackArchive(packageArchive, "zip");
  return pyodide.pyimport("in_browser").handle_request;
}

let handlerPromise;
onmessage = async ({ data }) => {
  try {
    const handleRequest = await (handlerPromise ??= loadRequestHandler());
    postMessage({ running: true });
    postMessage({ result: JSON.parse(handleRequest(JSON.stringify(data))) });
  } catch (error) {
    postFailure(error);
  }
};
