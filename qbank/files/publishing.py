"""The one way to put finished files into a folder: nothing stale stays, nothing edited is lost.

Files are written to a hidden staging folder on the same disk, and moved in when all are ready.
A record of checksums tells qgen's own files from those that the user has added or edited.
"""

import glob
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from qbank.files.disk import replace_file
from qbank.grader.errors import InputError

UNFINISHED = "UNFINISHED.txt"
_SCRATCH = ".pieces"

# The checksums that each file has had as we wrote it, by its path within the folder.
_Record = dict[str, list[str]]


class Published(NamedTuple):
    files: list[Path]
    kept: list[Path]  # edited by the user, and left in place of our version
    moved: list[Path]  # edited by the user but outdated: where they are now


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes other qgen processes that would write to `folder` wait. It can be nested."""
    from filelock import FileLock

    # Users may share the temporary folder, and even a home, but cannot open each other's files.
    user = os.getuid() if hasattr(os, "getuid") else ""
    name = hashlib.sha256(os.fsencode(f"{user}\0{os.path.realpath(folder)}")).hexdigest()
    path = Path(tempfile.gettempdir(), f"qgen-{name[:32]}.lock")
    with FileLock(path, is_singleton=True) as lock:
        try:
            yield
        finally:
            if lock.lock_counter == 1:  # removed while it is held, so a waiting run makes another
                with suppress(OSError):  # Windows refuses, and there filelock removes it
                    path.unlink()


@contextmanager
def staging_folder(folder: Path) -> Iterator[Path]:
    try:
        with locked(folder):
            home, prefix = (folder, "") if folder.is_dir() else (folder.parent, f".{folder.name}")
            if home != folder and folder.exists():
                raise InputError(f"{folder} is a file, not a folder")
            for left_by_a_killed_run in home.glob(f"{glob.escape(prefix)}.qgen-partial-*"):
                shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
            staging = home / f"{prefix}.qgen-partial-{os.getpid()}"
            try:
                scratch_folder(staging).mkdir(parents=True)
                yield staging
            finally:
                shutil.rmtree(staging, ignore_errors=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror or error}") from error


def scratch_folder(staging: Path) -> Path:
    """Where a writer keeps its pieces. It is never published."""
    return staging / _SCRATCH


def unused_name(folder: Path, stem: str) -> Path:
    return next(path for n in count(1) if not os.path.lexists(path := folder / f"{stem}-{n}"))


def publish(
    staging: Path,
    folder: Path,
    record: str,
    *,
    still_holds: Callable[[str], bool] = lambda name: False,
    is_for_editing: Callable[[str], bool] = lambda name: False,
    vital: str = "",
) -> Published:
    """Replace what an earlier run wrote by what is staged. Names are paths within the folder.

    Earlier files that are not staged again go, unless `still_holds`. One that the user has edited
    stays if it `is_for_editing`, and is otherwise moved aside. Every old file goes before any new
    one comes, so that a killed run leaves no mixture; only the `vital` one is swapped in one step.
    """
    shutil.rmtree(scratch_folder(staging))
    staged = {p.relative_to(staging).as_posix(): p for p in staging.rglob("*") if p.is_file()}
    fresh = {name: [_checksum(staged[name])] for name in sorted(staged)}
    if not folder.exists():
        (staging / record).write_text(json.dumps(fresh))
        staging.rename(folder)
        return Published([folder / name for name in fresh], [], [])

    old = _read_record(folder / record)
    carried = {name: sums for name, sums in old.items() if name not in fresh and still_holds(name)}
    ours = {name: old.get(name, []) + fresh.get(name, []) for name in old | fresh}
    (folder / record).parent.mkdir(exist_ok=True)
    (folder / UNFINISHED).write_text("qgen was stopped half-way. Run the same command again.\n")
    replace_file(folder / record, json.dumps(ours).encode())

    archive, kept, moved = unused_name(folder, "edited"), [], []
    for name, checksums in ours.items():
        path = folder / name
        if name in carried or name == vital or not os.path.lexists(path):
            continue
        if path.is_file() and _checksum(path) in checksums:
            path.unlink()
        elif is_for_editing(name):
            kept.append(name)
        else:
            (archive / name).parent.mkdir(parents=True, exist_ok=True)
            moved.append(path.rename(archive / name))
    for emptied in sorted({(folder / name).parent for name in old} - {folder}, reverse=True):
        with suppress(OSError):
            emptied.rmdir()
    placed = [name for name in fresh if name not in kept]
    for name in sorted(placed, key=lambda name: name != vital):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        staged[name].replace(folder / name)
    replace_file(folder / record, json.dumps(dict(sorted((carried | fresh).items()))).encode())
    (folder / UNFINISHED).unlink()
    return Published([folder / name for name in placed], [folder / name for name in kept], moved)


def published_names(record: Path) -> set[str]:
    return set(_read_record(record))


def _read_record(path: Path) -> _Record:
    try:
        record = msgspec.json.decode(path.read_bytes(), type=dict[str, str | list[str]])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}  # every file then counts as the user's
    return {
        name: [checksums] if isinstance(checksums, str) else checksums
        for name, checksums in record.items()
        if Path(name).name and not Path(name).anchor and ".." not in Path(name).parts
    }


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
