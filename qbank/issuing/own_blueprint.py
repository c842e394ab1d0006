"""key/exam.toml: written with every exam, and edited in place to amend that exam."""

from pathlib import Path

import msgspec

from qbank.exam.blueprint import STORIES_FILE
from qbank.exam.paper import Exam
from qbank.exam.record import exam_toml
from qbank.files.disk import replace_file
from qbank.files.key_file import StoredKey
from qbank.grader.errors import InputError

BLUEPRINT = "key/exam.toml"
_AS_WRITTEN = "key/.exam.toml"  # which still describes the exam once the other is edited
_SIGNS_OF_A_SITTING = ("results", "scans", "key/marks", "key/regrade.toml")


def is_own(exam: Exam, folder: Path) -> bool:
    source = exam.blueprint.source
    return source is not None and source.path.resolve() == (folder / BLUEPRINT).resolve()


def stage(exam: Exam, folder: Path, staging: Path, carries_on: bool) -> bytes:
    if exam.blueprint.source and is_own(exam, folder):
        earlier = exam.blueprint.source.text
    else:
        earlier = _as_written(folder) if carries_on else ""
    text = exam_toml(exam, earlier).encode()
    for name in (BLUEPRINT, _AS_WRITTEN):
        (staging / name).write_bytes(text)
    if exam.seen_stories:
        stories = msgspec.json.encode(exam.seen_stories)
        (staging / BLUEPRINT).with_name(STORIES_FILE).write_bytes(stories)
    return text


def amends(exam: Exam, folder: Path, key: StoredKey, is_class: bool) -> bool:
    """Whether the lecturer has asked for this other exam through the folder's own blueprint."""
    source = exam.blueprint.source
    if not (source and is_own(exam, folder) and exam.seed == key.head.seed):
        return False
    if key.students and not is_class:
        raise InputError(f"{folder} holds a class set: give its --roster or --variants again")
    is_changed = source.text != _as_written(folder) or is_class != bool(key.students)
    if not (is_changed or exam.blueprint.redraw or exam.blueprint.replace):
        return False
    if found := [name for name in _SIGNS_OF_A_SITTING if (folder / name).exists()]:
        raise InputError(
            f"{folder} has been sat, as it holds {found[0]}. Change its marks in key/regrade.toml, "
            "or make a new exam: choose another --out, or add --force"
        )
    return True


def settle_edits(folder: Path, text: bytes, archive: Path | None) -> None:
    """The edits are now part of the exam, and the one that it replaced gets its blueprint back."""
    replace_file(folder / BLUEPRINT, text)
    if archive and (earlier := _as_written(archive)):
        replace_file(archive / BLUEPRINT, earlier.encode())


def _as_written(folder: Path) -> str:
    path = folder / _AS_WRITTEN
    return path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
