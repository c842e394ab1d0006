"""Start the site's Python once under Node.js, and ship the code that this compiles."""

import io
import json
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path
from zipfile import ZipFile

from qbank.templates import TEMPLATES

_LIBRARY = "python_stdlib.zip"
_PATIENCE = 300  # seconds

Files = Mapping[str, bytes]


def compiled(python: Files, pyodide: Files) -> tuple[Files, Files] | None:
    """Both, with code in place of source. Nothing if that cannot be done: browsers then compile."""
    if not (pyodide and (node := shutil.which("node"))):
        return None
    pages = [path.name for path in sorted((TEMPLATES / "practice").glob("*.html"))]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for inner, files in {"python": python, "pyodide": pyodide}.items():
            for path, data in files.items():
                (folder / inner / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / inner / path).write_bytes(data)
        script = shutil.copy(TEMPLATES / "site" / "compile.mjs", folder)
        command = [node, script, *pages, "question.html", "practice-parts.html"]
        try:
            subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=_PATIENCE)
        except (OSError, subprocess.SubprocessError):  # such as a Node.js that is too old
            return None
        code = {"sitecustomize.py.compiled": (folder / "compiled").read_bytes()}
        ours, standard = json.loads((folder / "sources.json").read_bytes())
    # An empty file still tells the importer that the module is there.
    library = {_LIBRARY: _emptied(pyodide[_LIBRARY], standard)}
    return {**python, **dict.fromkeys(ours, b""), **code}, {**pyodide, **library}


def _emptied(archive: bytes, names: Collection[str]) -> bytes:
    with ZipFile(io.BytesIO(archive)) as whole, ZipFile(result := io.BytesIO(), "w") as lighter:
        for entry in whole.infolist():
            lighter.writestr(entry, b"" if entry.filename in names else whole.read(entry))
    return result.getvalue()
