"""Start the site's Python once under Node.js, and ship the code that this compiles."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from qbank.templates import TEMPLATES

_PATIENCE = 300  # seconds


def compiled(python: Mapping[str, bytes], pyodide: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files of `python` that change; none if it cannot be done, and then browsers compile."""
    if not (pyodide and (node := shutil.which("node"))):
        return {}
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
            return {}
        # An empty file still tells the importer that the module is there.
        spared = dict.fromkeys(json.loads((folder / "sources.json").read_bytes()), b"")
        return spared | {"sitecustomize.py.compiled": (folder / "compiled").read_bytes()}
