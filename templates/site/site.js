// The page's side of the site: `transport` hands each request to the worker, which runs the app.
const transport = (() => {
  const byId = (id) => document.getElementById(id);
  const megabytes = (bytes) => `${Math.max(0.1, bytes / 1e6).toFixed(1)} MB`;
  const refusal = (message) => async () => JSON.stringify({ error: message });
  if (location.protocol === "file:") {
    return refusal("This site must be opened from a web server, and not as a file. Upload its folder, or run “python -m http.server -b 127.0.0.1” in it and open http://127.0.0.1:8000.");
  }
  if (!(window.WebAssembly && window.Worker && window.DecompressionStream)) {
    return refusal("This site needs a newer browser, with WebAssembly switched on.");
  }
  byId("trouble").before(byId("notices").content);
  document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href: "manifest.json" }));

  const source = new Blob([byId("worker").textContent], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(source), { type: "module" });
  const waiting = new Map();
  let serial = 0;
  let failure;
  let hasAskedToPersist = false;
  // Browsers allow a service worker only over https.
  const opensOffline = navigator.serviceWorker?.register("offline.js").then(() => navigator.serviceWorker.ready).catch(() => false);

  async function showKept(kept) {
    if (!(await opensOffline)) return;
    const packs = Object.entries(SITE.packs);
    const left = packs.filter(([name]) => !kept.includes(name)).reduce((sum, [, pack]) => sum + pack.size, 0);
    const labels = kept.map((name) => SITE.packs[name].label);
    const listed = labels.join(", ").replaceAll(", module ", ", ").replace(/^module (\d+, \d)/, "modules $1");
    const [text, button] = byId("offline").children;
    text.textContent = !left ? "Everything works offline." : listed ? `Works offline: ${listed}.` : "A module works offline once you have begun it.";
    Object.assign(button, { hidden: !left, textContent: `Keep everything for offline use (${megabytes(left)})` });
    byId("offline").hidden = false;
  }

  const news = {
    reply({ id, text }) {
      waiting.get(id)(text);
      waiting.delete(id);
    },
    failure(message) {
      failure = refusal(message);
      waiting.forEach((give) => give(failure()));
    },
    loading({ share, stage }) {
      if (!byId("loading")) return;
      if (stage) byId("stage").textContent = stage;
      const bar = document.querySelector("#loading progress");
      share === undefined ? bar.removeAttribute("value") : (bar.value = share);
    },
    stored(isStored) {
      byId("unstored").hidden = isStored;
    },
    outdated() {
      byId("outdated").hidden = false;
    },
    kept: showKept,
    notKept(reason) {
      byId("offline").firstChild.textContent = reason;
    },
  };
  worker.onmessage = ({ data: [name, detail] }) => news[name](detail);
  worker.onerror = (event) => news.failure(`This browser could not start the site (${event.message ?? "it may be too old"}).`);
  worker.postMessage(["start", { site: SITE, home: new URL(".", location).href }]);

  byId("offline").querySelector("button").onclick = () => worker.postMessage(["keepAll"]);
  byId("outdated").querySelector("button").onclick = () => location.reload();
  document.addEventListener("page", () => worker.postMessage(["workAhead"]));
  addEventListener("beforeunload", (event) => byId("unstored").hidden || event.preventDefault());

  return (text) => {
    if (failure) return failure();
    // Once there is work to lose, ask the browser not to clear it when it is short of space.
    if (!hasAskedToPersist && text.includes('"action"')) hasAskedToPersist = navigator.storage?.persist?.().catch(() => {}) ?? true;
    worker.postMessage(["request", { id: ++serial, text }]);
    return new Promise((give) => waiting.set(serial, give));
  };
})();
