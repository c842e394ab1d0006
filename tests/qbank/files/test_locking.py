import os
import subprocess
import sys
import tempfile

from qbank.files.publishing import locked

COUNT = """
import sys, time
from pathlib import Path
from qbank.files.publishing import locked

tally = Path(sys.argv[1])
for _ in range(15):
    with locked(tally.parent):
        with locked(tally.parent):
            seen = int(tally.read_text())
        time.sleep(0.002)
        tally.write_text(str(seen + 1))
"""


def test_runs_take_turns_and_leave_no_lock_file(tmp_path):
    (tally := tmp_path / "tally").write_text("0")
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", COUNT, tally]
    runs = [subprocess.Popen(command, env=environment) for _ in range(3)]
    assert [run.wait() for run in runs] == [0, 0, 0]
    assert (tally.read_text(), list(tmp_path.iterdir())) == ("45", [tally])


def test_another_user_has_another_lock_file(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with locked(tmp_path / "exam"):
        monkeypatch.setattr(os, "getuid", lambda: -1)
        with locked(tmp_path / "exam"):
            assert len(list(tmp_path.glob("*.lock"))) == 2
