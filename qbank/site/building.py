"""Write a site's folder.

Its names suit any host: none that is served starts with a dot or an underscore, and no ending
needs a MIME type to be set up. Whatever is large is named by its content, and so never goes stale.
"""

import base64
import gzip
import hashlib
import json
import os
from pathlib import Path
from typing import Any, NamedTuple

from qbank.catalogue import Catalogue
from qbank.catalogue.modules import MODULES
from qbank.files.publishing import publish, published_names, staging_folder
from qbank.grader.errors import InputError
from qbank.practice.app import SCRIPTS
from qbank.site import bundle, compiling, icons, runtime
from qbank.site.stock import module_pack, preset_pack
from qbank.site.stocking import Order, Progress, draw_stock

RECORD = ".qgen-site.json"
_ICONS = {f"icon-{size}.png": size for size in (192, 512)}
_FIXED_NAMES = ("index.html", "offline.js", "manifest.json", "licences.txt", *_ICONS)


class Built(NamedTuple):
    generators: int
    modules: int
    presets: list[str]
    size: int  # bytes
    moved: list[Path]  # files that the user had edited: where they are now
    is_compiled: bool


def build_site(
    order: Order,
    out: Path,
    *,
    title: str = "qgen practice",
    pyodide: Path | None = None,
    jobs: int = 1,
    progress: Progress = lambda shelves, total: shelves,
) -> Built:
    order.cards()  # a slip is reported before anything is fetched or drawn
    local: compiling.Files = runtime.local_copy(pyodide) if pyodide else {}
    with staging_folder(out) as staging:
        _refuse_to_replace_others(out)
        wheel = runtime.msgspec_wheel(pyodide)
        pages = bundle.site_pages(Catalogue(order.bank).template_folders)
        contents, packs = draw_stock(order, jobs, progress)
        python: compiling.Files = bundle.python_files(contents, pages, wheel)
        compiled = compiling.compiled(python, local)
        python, local = compiled or (python, local)

        (staging / "files").mkdir()
        files = {"python": _stage(staging, "python", bundle.archive(python), gzipped=True)}
        for name, (checksum, size) in runtime.FILES.items():
            hosted = _address(runtime.CDN + name, bytes.fromhex(checksum), size)
            files[name] = _stage(staging, name, local[name], gzipped=True) if local else hosted
        modules = sorted({card.module for card in contents.cards})
        labels = {module_pack(number): f"module {number}" for number in modules}
        labels |= {preset_pack(name): f"the {name.upper()} papers" for name in contents.presets}
        staged = {n: _stage(staging, n, packs[n]) | {"label": labels[n]} for n in labels}

        context = {
            "title": title,
            "colour": icons.COLOUR,
            "site": {"start": files, "packs": staged},
            "modules": {number: MODULES[number][1] for number in modules},
            "app_script": "\n".join(pages.get_template(name).render() for name in SCRIPTS),
        }
        texts = {n: pages.get_template(n).render(context) for n in ("index.html", "offline.js")}
        texts |= {"manifest.json": _manifest(title), "licences.txt": bundle.licences(python)}
        for name, text in texts.items():
            (staging / name).write_bytes(text.encode(errors="replace"))
        for name, size in _ICONS.items():
            (staging / name).write_bytes(icons.icon(size))
        written = publish(staging, out, RECORD)
    size = sum(path.stat().st_size for path in written.files)
    generators = len({card.generator for card in contents.cards})
    return Built(
        generators, len(modules), list(contents.presets), size, written.moved, bool(compiled)
    )


def _refuse_to_replace_others(out: Path) -> None:
    ours = published_names(out / RECORD)
    for name in _FIXED_NAMES:
        if name not in ours and os.path.lexists(out / name):
            advice = f"choose a folder of its own, such as {out / 'practice'}"
            raise InputError(f"{out / name} was not written by qgen site: {advice}")


def _stage(staging: Path, name: str, data: bytes, gzipped: bool = False) -> dict[str, Any]:
    """The browser undoes the gzip itself, since many hosts compress nothing."""
    data = gzip.compress(data, 6, mtime=0) if gzipped else data
    digest = hashlib.sha256(data).digest()
    path = f"files/{name.replace('.', '-')}-{digest.hex()[:12]}.bin"
    (staging / path).write_bytes(data)
    return _address(path, digest, len(data)) | {"gzipped": gzipped}


def _address(url: str, digest: bytes, size: int) -> dict[str, Any]:
    return {"url": url, "integrity": f"sha256-{base64.b64encode(digest).decode()}", "size": size}


def _manifest(title: str) -> str:
    sized = [
        {"src": name, "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for name, size in _ICONS.items()
        for purpose in ("any", "maskable")
    ]
    place = {"start_url": "./", "scope": "./", "display": "standalone"}
    colours = {"theme_color": icons.COLOUR, "background_color": "#ffffff"}
    return json.dumps({"name": title, **place, **colours, "icons": sized}, indent=1)
