"""The browser's `sitecustomize`: compile only what is used, once, and keep it for the next visit.

Compiling is most of the time to start. Only Pyodide can do it beforehand (see compiling.py), since
the Python that builds a site is seldom the browser's.
"""

import gc
import marshal
import sys
from importlib import machinery
from types import ModuleType
from zipimport import zipimporter

_SHIPPED = f"{__file__}.compiled"
KEPT = "/tmp/compiled"  # by this browser
# Imported but seldom used, and with much behind them: each runs when it is first asked for a name.
_SELDOM_USED = {
    *("asyncio.sslproto", "csv", "ipaddress", "latex2mathml", "locale"),
    *("msgspec.inspect", "qbank.catalogue", "ssl", "urllib.request"),
}


def _read(path: str) -> dict[str, bytes]:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib is not compiled yet)
            return dict(marshal.loads(file.read()))
    except (OSError, EOFError, ValueError):
        return {}


_shipped = _read(_SHIPPED)
compiled = _read(KEPT)
_saved = len(compiled)


def save() -> bool:
    """Says whether there was anything new."""
    global _saved
    if _saved == len(compiled):
        return False
    with open(KEPT, "wb") as kept:  # noqa: PTH123
        marshal.dump(compiled, kept)
    _saved = len(compiled)
    return True


def _run(loader: zipimporter | machinery.SourceFileLoader, module: ModuleType) -> None:
    def run() -> None:
        path = loader.get_filename(module.__name__)
        if not (code := _shipped.get(path) or compiled.get(path)):
            source = loader.get_data(path)
            code = compiled[path] = marshal.dumps(compile(source, path, "exec", optimize=2))
        exec(marshal.loads(code), vars(module))

    def run_for(name: str) -> object:
        if name == "__path__":  # every import asks for it, and a package has it already
            raise AttributeError(name)
        del vars(module)["__getattr__"]
        run()
        return getattr(module, name)

    if module.__name__ in _SELDOM_USED:
        vars(module)["__getattr__"] = run_for
    else:
        run()


class _Zipped(zipimporter):
    exec_module = _run

    def get_filename(self, fullname: str) -> str:
        """The library's own compiles the module to find this out."""
        ending = "/__init__.py" if self.is_package(fullname) else ".py"
        return f"{self.archive}/{self.prefix}{fullname.rpartition('.')[2]}{ending}"


class _Loose(machinery.SourceFileLoader):
    exec_module = _run


if sys.platform == "emscripten":
    gc.set_threshold(50_000)  # importing makes many objects, and little garbage
    _extensions = machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES
    sys.path_hooks[:] = [_Zipped, machinery.FileFinder.path_hook(_extensions, (_Loose, [".py"]))]
    sys.path_importer_cache.clear()
