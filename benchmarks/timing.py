"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

QGEN = (sys.executable, "-m", "qbank")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the process and its workers
    megabytes: float  # the peak of the largest process, on Linux

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s ({self.cpu_seconds:6.2f} of CPU) {self.megabytes:5.0f} MB"


def run(*command: object, folder: Path | None = None) -> Cost:
    """Without a `folder` it runs in an empty one, which is then removed."""
    with tempfile.TemporaryDirectory() as scratch:
        start = time.perf_counter()
        quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(list(map(str, command)), cwd=folder or scratch, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
