"""The Python that the browser runs: our own, its libraries as installed here, and the pages."""

import json
import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from email import message_from_bytes
from importlib import import_module, metadata
from pathlib import Path, PurePosixPath

import jinja2
import msgspec

from qbank.grader.errors import InputError
from qbank.practice.views import page_environment
from qbank.site import runtime
from qbank.site.engine import CONTENTS, PAGES
from qbank.site.stock import Contents
from qbank.templates import TEMPLATES

_OURS = ("catalogue", "document", "files", "grader", "practice", "site", "writers")
_LIBRARIES = (
    *("fsrs", "jinja2", "latex2mathml", "markdown-it-py", "markupsafe"),
    *("mdit-py-plugins", "mdurl", "typing-extensions"),
)
_CREDITS = ("Author", "License", "Project-URL", "Home-page")
_RUNTIME_NOTICE = f"""\
This site runs on Pyodide {runtime.VERSION}, under the Mozilla Public License 2.0
(https://mozilla.org/MPL/2.0/). It is unchanged, though its Python may come compiled.
Its source is at https://github.com/pyodide/pyodide.
Pyodide contains CPython, under the Python Software Foundation License; that and the notices of the
libraries within it are at https://docs.python.org/3.14/license.html.

The site also contains these libraries, unchanged.
"""


def site_pages(template_folders: tuple[Path, ...]) -> jinja2.Environment:
    """The app's templates, but for those of the same name in templates/site."""
    pages = page_environment(template_folders)
    assert pages.loader
    own = jinja2.FileSystemLoader(TEMPLATES / "site")
    return pages.overlay(loader=jinja2.ChoiceLoader([own, pages.loader]))


def python_files(contents: Contents, pages: jinja2.Environment, wheel: Path) -> dict[str, bytes]:
    """By their paths in the browser's site-packages."""
    files = dict(_ours()) | dict(_libraries(wheel)) | dict(_compiled(pages))
    files["sitecustomize.py"] = files["qbank/site/quick_start.py"]
    files[CONTENTS] = msgspec.msgpack.encode(contents)
    return dict(sorted(files.items()))


def archive(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each path and size, then the contents. A script unpacks it at once."""
    index = json.dumps([[path, len(data)] for path, data in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def licences(files: Mapping[str, bytes]) -> str:
    """What each library says of its authors and terms, and the licence files that it comes with."""
    notices = []
    for folder in sorted({path.split("/")[0] for path in files if ".dist-info/" in path}):
        about = message_from_bytes(files[f"{folder}/METADATA"])
        notices += ["=" * 79, folder.removesuffix(".dist-info"), ""]
        notices += [f"{name}: {text}" for name, text in about.items() if name.startswith(_CREDITS)]
        own = (path for path in files if path.startswith(folder))
        notices += [f"\n{files[path].decode()}" for path in own if _is_licence(PurePosixPath(path))]
    return "\n".join([_RUNTIME_NOTICE, *notices])


def _ours() -> Iterator[tuple[str, bytes]]:
    for name in ("qbank", "qbank.templates", *(f"qbank.{package}" for package in _OURS)):
        folder = Path(import_module(name).__path__[0])
        for path in folder.rglob("*.py") if name[6:] in _OURS else folder.glob("__init__.py"):
            inner = path.relative_to(folder).as_posix()
            yield f"{name.replace('.', '/')}/{inner}", path.read_bytes()


def _libraries(wheel: Path) -> Iterator[tuple[str, bytes]]:
    for name in _LIBRARIES:
        paths = metadata.files(name)
        if not paths:
            raise InputError(f"the files of {name} cannot be listed: install it with pip")
        yield from ((path.as_posix(), path.read_binary()) for path in paths if _is_portable(path))
    with zipfile.ZipFile(wheel) as unpacked:
        for name in unpacked.namelist():
            if name.endswith(".so") or _is_portable(PurePosixPath(name)):
                yield name, unpacked.read(name)


def _is_portable(path: PurePosixPath) -> bool:
    """MarkupSafe does without its compiled part. latex2mathml reads a table and its version."""
    if path.parts[0].endswith(".dist-info"):
        return path.name == "METADATA" or _is_licence(path)
    return path.parts[0] != ".." and (path.suffix in (".py", ".txt") or _is_licence(path))


def _is_licence(path: PurePosixPath) -> bool:
    return path.name.upper().startswith(("LICENSE", "LICENCE", "COPYING"))


def _compiled(pages: jinja2.Environment) -> Iterator[tuple[str, bytes]]:
    """As Python source, which spares the browser Jinja's parser."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            pages.compile_templates(folder, extensions=["html"], zip=None, ignore_errors=False)
        except jinja2.TemplateSyntaxError as error:
            raise InputError(f"{error.filename}, line {error.lineno}: {error.message}") from error
        yield from ((f"{PAGES}/{path.name}", path.read_bytes()) for path in Path(folder).iterdir())
