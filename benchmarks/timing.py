"""Time whole processes."""

import os
import subprocess
import sys
import tempfile
import time
from typing import Any, NamedTuple

QGEN = (sys.executable, "-m", "qbank")


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process, on Linux

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s {self.megabytes:5.0f} MB"


def run(*command: object) -> Cost:
    """Run in an empty folder, which is then removed."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        quiet: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(list(map(str, command)), cwd=folder, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def median_run(*command: object, times: int = 5) -> Cost:
    return sorted(run(*command) for _ in range(times))[times // 2]
