// Run by qbank/site/compiling.py, in a folder that holds the runtime and the site's Python.
import { writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide/pyodide.mjs";

let packages;
const python = await loadPyodide({
  env: { PYTHONHASHSEED: "0" }, // the same order gives the same files
  fsInit: (FS, { sitePackages }) => FS.mount(FS.filesystems.NODEFS, { root: "python" }, (packages = sitePackages)),
});
const engine = python.pyimport("qbank.site.engine").Engine(packages, "/history");
for (const page of process.argv.slice(2)) engine.pages.get_template(page);
engine.handle('{"method": "GET", "route": "today"}');

const start = python.pyimport("sitecustomize");
start.save();
writeFileSync("compiled", python.FS.readFile(start.KEPT));
const under = (place) => [...start.compiled].flatMap((path) => path.split(place).slice(1));
writeFileSync("sources.json", JSON.stringify([under(`${packages}/`), under(".zip/")]));
