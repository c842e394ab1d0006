"""R as an independent source of right answers."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

needs_r = pytest.mark.skipif(shutil.which("Rscript") is None, reason="R is not installed")

_WRAPPER = """
files <- commandArgs(trailingOnly = TRUE)
input <- jsonlite::fromJSON(files[2], simplifyDataFrame = FALSE)
result <- source(files[1], encoding = "UTF-8")$value
jsonlite::write_json(result, files[3], auto_unbox = TRUE, digits = NA, na = "null", null = "null")
"""


def run_r(script, data=None):
    """Run a script that finds `data` in `input`, and return the value of its last expression.

    Lists of numbers arrive as vectors, lists of equal rows as matrices and dicts as named lists.
    A vector of length one comes back as a scalar unless it is wrapped in I(). Starting R is slow,
    so send all cases in one call.
    """
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("run.R", "script.R", "in.json", "out.json")]
        payload = json.dumps(data, default=lambda value: value.tolist(), allow_nan=False)
        for file, text in zip(files, (_WRAPPER, script, payload), strict=False):
            file.write_text(text, encoding="utf-8")
        done = subprocess.run(["Rscript", "--vanilla", *files], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(files[-1].read_text(encoding="utf-8"))
