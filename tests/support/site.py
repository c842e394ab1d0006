"""Build a site with a local Pyodide, and serve it as the plainest of hosts would."""

import base64
import gzip
import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgspec
import pytest

from qbank.practice import merging
from qbank.practice.database import FILE_NAME, Database
from qbank.site import runtime
from qbank.site.engine import CONTENTS
from qbank.site.stock import Stock, variants_on
from support.cli import qgen


def pyodide():
    """Where .ci/run installs it. Tests fetch nothing."""
    folder = runtime.cache_folder() / "node_modules" / "pyodide"
    if not (folder.is_dir() and (runtime.cache_folder() / runtime.WHEEL).is_file()):
        pytest.skip("Pyodide is not installed: see .ci/run")
    return folder


def build(out, *options):
    return qgen("site", "--out", out, "--runtime", pyodide(), "--jobs", 1, *options)


class _Handler(SimpleHTTPRequestHandler):
    def guess_type(self, path):
        known = {".html": "text/html", ".js": "text/javascript", ".png": "image/png"}
        return known.get(Path(path).suffix, "application/octet-stream")

    def send_head(self):
        if self.server.is_cut:
            return self.connection.close()
        self.server.asked.append(self.path)
        if "/." in self.path or "/_" in self.path:  # as on GitHub Pages
            return self.send_error(404)
        del self.headers["If-Modified-Since"]  # its seconds are too coarse for a test's uploads
        return super().send_head()

    def send_header(self, keyword, value):
        if keyword == "Content-Length" and self.command == "GET":
            self.server.sent += int(value)
        super().send_header(keyword, value)

    def end_headers(self):
        self.send_header("Cache-Control", self.server.caching)
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, *_):
        pass


class Host(ThreadingHTTPServer):
    """Compresses nothing, and knows three MIME types."""

    request_queue_size = 64

    def __init__(self, folder, path="", caching="no-store"):
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/{path}"
        self.asked, self.sent, self.is_cut, self.caching = [], 0, False, caching
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser hangs up when its page is closed."""

    def cut(self):
        self.is_cut = True

    def restore(self):
        self.is_cut = False

    restart = restore  # a static host has no state to lose


def ask(page, method, route, **body):
    """A request through the page's own transport."""
    request = json.dumps({"method": method, "route": route, "body": body})
    reply = json.loads(page.evaluate("(text) => transport(text)", request))
    assert "error" not in reply, reply
    return reply


def add_history(page, database):
    data = base64.b64encode(merging.saved(database)).decode()
    ask(page, "POST", "history/add", file={"name": "prepared", "data": data})


def history_of(page, folder):
    folder.mkdir(parents=True, exist_ok=True)
    data = base64.b64decode(ask(page, "POST", "history/save")["file"]["data"])
    (folder / FILE_NAME).write_bytes(data)
    return Database(folder)


def shelves(site):
    """Each generator's variants, from a site's files."""
    packs = (path.read_bytes() for path in sorted(site.glob("files/module-*")))
    return {
        generator: variants_on(shelf)
        for pack in packs
        for generator, shelf in msgspec.msgpack.decode(pack).items()
    }


def python_of(site):
    archive = gzip.decompress(next(site.glob("files/python-*")).read_bytes())
    index, _, rest = archive.partition(b"\n")
    contents = io.BytesIO(rest)
    return {path: contents.read(size) for path, size in json.loads(index)}


def stock_of(site):
    """The source of questions that the site's own Python has, with every module loaded."""
    stock = Stock(python_of(site)[CONTENTS])
    for path in site.glob("files/module-*"):
        stock.add(path.stem.rpartition("-")[0], path.read_bytes())
    return stock
