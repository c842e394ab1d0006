// Runs the app's Python, off the page's thread, and fetches what it asks for.
const tell = (name, detail) => postMessage([name, detail]);
const network = fetch.bind(self);
const PACK_PATIENCE = 60_000; // ms
let site, home, storage, python, engine, history;

class Gone extends Error {}

async function download(file, signal) {
  const address = new URL(file.url, home);
  const options = { integrity: file.integrity, referrerPolicy: "no-referrer", signal };
  try {
    return new Uint8Array(await (await network(address, options)).arrayBuffer());
  } catch {
    // A failed checksum looks like a cut network, and so does the page of a missing file.
    const again = await network(address, { ...options, integrity: "", cache: "reload", method: "HEAD" });
    if (again.status === 404) throw new Gone();
    return new Uint8Array(await (await network(address, { ...options, cache: "reload" })).arrayBuffer());
  }
}

async function load(name, file, signal) {
  let bytes = await storage.read(name, file.integrity);
  if (!bytes) storage.keep(name, file.integrity, (bytes = await download(file, signal))).then(reportKept);
  if (!file.gzipped) return bytes;
  return new Uint8Array(await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function keptPacks() {
  const all = { ...site.start, ...site.packs };
  const names = (await storage.kept()).filter(([name, version]) => all[name]?.integrity === version).map(([name]) => name);
  names.sort(new Intl.Collator("en", { numeric: true }).compare);
  return Object.keys(site.start).every((name) => names.includes(name)) ? names.filter((name) => name in site.packs) : null;
}

const reportKept = () => keptPacks().then((names) => names && tell("kept", names));

async function keep(names) {
  try {
    for (const name of names) await load(name, site.packs[name]);
  } catch (error) {
    tell("notKept", whyNot("the rest", error));
  }
}

function whyNot(what, error) {
  if (!(error instanceof Gone)) return `Could not download ${what}: check your connection, and try again.`;
  tell("outdated");
  return `Could not download ${what}: the site has been changed, or is still being uploaded. Reload this page.`;
}

// A promise for each file, so that Pyodide is compiled while the rest arrives.
function loadStart() {
  const entries = Object.entries(site.start);
  const total = entries.reduce((sum, [, file]) => sum + file.size, 0);
  let done = 0;
  tell("loading", { stage: `Loading. A first visit downloads about ${Math.round(total / 1e6)} MB; later ones need no network.` });
  return Object.fromEntries(
    entries.map(([name, file]) => {
      const loading = load(name, file).catch((error) => Promise.reject(new Error(whyNot(`the site’s program from ${new URL(file.url, home).host}`, error))));
      return [name, loading.then((bytes) => (tell("loading", { share: (0.7 * (done += file.size)) / total }), bytes))];
    }),
  );
}

function unpack(FS, folder, archive) {
  let at = archive.indexOf(10) + 1;
  for (const [path, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, at)))) {
    FS.mkdirTree(`${folder}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${folder}/${path}`, archive.subarray(at, (at += size)));
  }
}

// Pyodide is handed its files, so it matters neither where they came from nor with what MIME type.
async function startPython(files, compiled) {
  const script = async (name) => import(URL.createObjectURL(new Blob([await files[name]], { type: "text/javascript" })));
  self.fetch = async (address) => new Response(await files[String(address).split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(script));
  let packages;
  python = await loadPyodide({
    indexURL: home,
    createPyodideModule,
    lockFileContents: new TextDecoder().decode(await files["pyodide-lock.json"]),
    async fsInit(FS, { sitePackages }) {
      unpack(FS, (packages = sitePackages), await files.python);
      if (await compiled) FS.writeFile("/tmp/compiled", await compiled);
    },
  });
  return packages;
}

async function start(settings) {
  ({ site, home } = settings);
  storage = new Storage(home);
  const release = site.start.python.integrity;
  const files = loadStart();
  const loaded = Promise.all(Object.values(files)).then(() => tell("loading", { share: 0.75, stage: "Starting the marker…" }));
  const [, packages] = await Promise.all([loaded, startPython(files, storage.read("compiled", release))]);
  self.fetch = network;
  tell("loading", { share: 0.9 });
  python.FS.mkdirTree("/history");
  engine = python.pyimport("qbank.site.engine").Engine(packages, "/history");
  history = new History(storage, python.FS, engine, release);
  reportKept();
  // What worked offline before a new upload does so after it.
  storage.kept().then((kept) => keep(kept.filter(([name, version]) => site.packs[name] && site.packs[name].integrity !== version).map(([name]) => name)));
}

async function addPack(name) {
  python.FS.writeFile("/tmp/pack", await load(name, site.packs[name], AbortSignal.timeout(PACK_PATIENCE)));
  engine.add_pack(name, "/tmp/pack");
}

// While a page is read. Whatever fails here fails again when it is asked for, and is reported then.
async function workAhead() {
  if (python.pyimport("sitecustomize").save()) storage.keep("compiled", history.release, python.FS.readFile("/tmp/compiled"));
  await Promise.all(JSON.parse(engine.look_ahead()).map(addPack));
}

async function answer(text) {
  const outOfReach = {};
  const handle = () => {
    try {
      return engine.handle(text, JSON.stringify(outOfReach));
    } catch (error) {
      console.error(error);
      return JSON.stringify({ error: `qgen could not do that (${error.type ?? error.message}).` });
    }
  };
  for (;;) {
    const reply = await history.during(handle);
    tell("stored", history.isStored);
    if (reply) return reply;
    await Promise.all(
      JSON.parse(engine.needs).map(async (name) => {
        try {
          await addPack(name);
        } catch (error) {
          // The others would fail too, each after its own wait.
          const kept = (await keptPacks()) ?? [];
          const others = kept.length ? ` Meanwhile you can practise ${kept.map((other) => site.packs[other].label).join(", ")}: pick a question under Progress.` : "";
          for (const [other, { label }] of Object.entries(site.packs)) if (other === name || !kept.includes(other)) outOfReach[other] = whyNot(label, error) + others;
        }
      }),
    );
  }
}

let turn;
const orders = {
  start: (settings) => (turn = start(settings)),
  request: ({ id, text }) => (turn = turn.then(() => answer(text)).then((reply) => tell("reply", { id, text: reply }))),
  workAhead: () => turn.then(workAhead).catch(console.warn),
  keepAll: () => keep(Object.keys(site.packs)),
};
onmessage = ({ data: [name, detail] }) => orders[name](detail).catch((error) => (console.error(error), tell("failure", error.type ? `The site could not start (${error.type}).` : error.message)));
