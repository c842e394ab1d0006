"""The sheets that one command was given."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from qbank.collector import collector_paused
from qbank.files.key_file import StoredKey
from qbank.files.scanned_sheets import Pile, sort_pile
from qbank.files.scans import FOLDER, Scans, is_scans_folder
from qbank.files.sheets import read_sheets, roll_call
from qbank.files.submissions import Submissions
from qbank.grader.errors import InputError
from qbank.results.mark_log import MarkLog

AnyPath = str | os.PathLike[str]
# The most telling first.
_REFUSALS = (
    "unknown-student",
    "unknown-code",
    "foreign-page",
    "unreadable-page",
    "unreadable-file",
)


class Batch(NamedTuple):
    key: StoredKey
    paths: list[Path]
    read: Submissions
    is_class: bool

    @property
    def results_folder(self) -> Path:
        return self.key.exam_folder / "results"

    @property
    def scans_folder(self) -> Path:
        return self.key.exam_folder / FOLDER


@collector_paused()
def read_batch(exam_folder: AnyPath, sheets: AnyPath | Iterable[AnyPath]) -> Batch:
    """Raises if there are files, and none of them can be marked."""
    paths = [Path(sheets)] if isinstance(sheets, str | os.PathLike) else list(map(Path, sheets))
    key = StoredKey(Path(exam_folder))
    if not paths:
        return Batch(key, paths, Submissions([], []), is_class=True)
    read = _read(key, paths)
    refused = [problem for problem in read.problems if problem.kind in _REFUSALS]
    if not read.sheets:
        if not refused:
            raise InputError(f"no answer sheets in {', '.join(map(str, paths))}")
        first, *others = sorted(refused, key=lambda problem: _REFUSALS.index(problem.kind))
        more = f" (nor could {len(others):,} more)" if others else ""
        raise InputError(f"{first.source}: {first.message}{more}")
    sheet, *more_sheets = read.sheets
    is_class = bool(more_sheets) or any(path.is_dir() for path in paths)
    for problem in refused:
        if not is_class and (problem.kind, problem.student) == ("unknown-code", sheet.student):
            raise InputError(f"{problem.source}: {problem.message}")
    return Batch(key, paths, read, is_class or bool(refused))


def _read(key: StoredKey, paths: list[Path]) -> Submissions:
    students, read = list(key.students.values()), Submissions([], [])
    if typed := [path for path in paths if not is_scans_folder(path)]:
        read = read_sheets(typed, key.labels, students, key.codes, key.find_question)
    if typed == paths:
        return read
    sheets, problems = read.sheets, [p for p in read.problems if p.kind != "absent-student"]
    for folder in filter(is_scans_folder, {path.resolve(): path for path in paths}.values()):
        scanned = read_scans(folder, key)
        sheets, problems = sheets + scanned.sheets, problems + scanned.problems
    return replace(roll_call(sheets, problems, students), unclaimed=read.unclaimed)


def read_scans(folder: Path, key: StoredKey) -> Submissions:
    pile = scanned_pile(folder, key)
    return Submissions(
        [sheet.for_grading(key.labels, str(folder)) for sheet in pile.sheets],
        [replace(p, source=f"{folder} [{p.source}]") for p in pile.problems],
    )


def scanned_pile(folder: Path, key: StoredKey) -> Pile:
    """With the ids that were confirmed at the desk, and without the pages set aside there."""
    ids = {page: name.student for page, name in MarkLog(key.file.parent).names().items()}
    return sort_pile(Scans(folder), key, ids, {page for page, id in ids.items() if not id})
