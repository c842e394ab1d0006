"""An exam's folder through its life: written, corrected, added to, and replaced."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from qbank import __version__
from qbank.authoring.streams import variant_code
from qbank.document.paper import Paper
from qbank.exam.paper import Exam
from qbank.files.key_file import FORMAT, KeyFile, StoredKey
from qbank.files.publishing import UNFINISHED, locked, publish, staging_folder, unused_name
from qbank.files.tables import write_csv
from qbank.grader.errors import InputError
from qbank.grader.key import Student
from qbank.issuing import own_blueprint
from qbank.issuing.edition import EDITION_FILE, edition
from qbank.issuing.formats import FORMATS, load_format, parse_formats
from qbank.issuing.own_blueprint import BLUEPRINT
from qbank.issuing.papers import Issued, OtherKey, Press, Progress, issue_papers
from qbank.issuing.software import refuse_mixed_pools, switchers, with_software
from qbank.writers.weasy import PdfUnavailable

_HALVES = ("key", "paper")
# Kept for every paper that was issued.
_STORED_BESIDE = ("key/figures/", "key/attached/", "key/layouts/")
_RECORD = "key/.checksums.json"
_DIGITS_OF_A_SECRET_SEED = 20


@dataclass(frozen=True)
class Written:
    folder: Path
    files: list[Path]
    kept: list[Path]  # edited by the user, and so not written again
    notes: list[str]
    pdf_error: PdfUnavailable | None = None  # the other formats were written all the same


def stored_seed(folder: Path) -> str | None:
    """The seed of the exam in `folder`, so that a run without one makes the same exam again."""
    try:
        return StoredKey(folder).head.seed
    except InputError:
        return None  # `write_exam` reports a damaged key, unless the exam is to be replaced


def write_exam(
    exam: Exam,
    folder: Path | str,
    *,
    formats: str | Iterable[str] | None = None,
    students: Sequence[Student] = (),
    jobs: int = 1,
    force: bool = False,
    progress: Progress = lambda items, total: items,
) -> Written:
    """One paper for everybody or, with `students`, one each."""
    if len({student.id for student in students}) < len(students):
        raise InputError("two students have the same id")
    folder = Path(folder)
    default = "pdf,html" if students else "pdf,html,practice"
    asked = parse_formats(default if formats is None else formats)
    if "sheet" in asked:
        asked = parse_formats([*asked, "pdf"])  # a sheet has no questions on it
    students = [with_software(exam, student) for student in students]
    common = None if students else exam.common_paper(jobs)
    write = partial(_write, exam, common, folder, students, jobs, progress)
    with locked(folder):
        stored = _earlier_run(exam, folder, students, force)
        try:
            try:
                # What an earlier run wrote is kept up to date, whether asked for again or not.
                held = stored.head.formats if stored else _amended_formats(exam, folder, force)
                return write(stored, [name for name in FORMATS if name in (*asked, *held)])
            except OtherKey:
                if not force:
                    raise _different_exam(folder) from None
                stored = None
                return write(None, asked)
        except PdfUnavailable as error:
            return replace(
                write(stored, parse_formats({*asked, "html"} - {"pdf"})), pdf_error=error
            )


def _write(
    exam: Exam,
    common: Paper | None,
    folder: Path,
    students: Sequence[Student],
    jobs: int,
    progress: Progress,
    stored: StoredKey | None,
    formats: list[str],
) -> Written:
    refuse_mixed_pools(exam, students, formats)
    outline = exam.outline  # this settles the tasks once, rather than in every worker
    with staging_folder(folder) as staging:
        for half in _HALVES:
            (staging / half).mkdir()
        is_current = bool(students) and _note_edition(edition(exam, formats), folder, staging)
        reader = stored.reader if stored else None
        press = Press(exam, common, formats, folder, staging, reader, jobs)
        issued = issue_papers(press, students, stored, is_current, progress)
        _write_key(exam, formats, stored, issued, staging)
        _write_sheets(issued, staging)
        notes = [
            note
            for name in formats
            for note in load_format(name).finish(
                outline, [_piece(paper, name) for paper in issued], staging
            )
        ]
        notes += [note for paper in issued for note in paper.notes]
        notes += _class_notes(exam, students, stored)
        notes += exam.notes
        is_own = own_blueprint.is_own(exam, folder)
        blueprint = own_blueprint.stage(exam, folder, staging, carries_on=bool(stored))
        archive = None
        if stored is None and _is_occupied(folder):
            archive = unused_name(folder, "replaced")
            notes += _set_aside(folder, archive)
        reused = {path.relative_to(folder).as_posix() for p in issued for path in p.reused}
        files, kept, moved = publish(
            staging,
            folder,
            _RECORD,
            still_holds=lambda name: name in reused or name.startswith(_STORED_BESIDE),
            is_for_editing=lambda name: (
                name.endswith("/answers.csv") or (is_own and name == BLUEPRINT)
            ),
            vital="key/key.json",
        )
        if is_own:
            own_blueprint.settle_edits(folder, blueprint, archive)
            if folder / BLUEPRINT in kept:
                kept.remove(folder / BLUEPRINT)
                files = sorted([*files, folder / BLUEPRINT])
    notes += [f"Your edited {path.name} was out of date, and is now {path}." for path in moved]
    return Written(folder, [path for path in files if path.name[0] != "."], kept, notes)


def _piece(paper: Issued, format: str) -> Any:
    if format == "pdf":  # print.pdf has each answer sheet after its paper
        return [*paper.pieces["pdf"], *paper.pieces.get("sheet", ())]
    return paper.pieces[format]


def _amended_formats(exam: Exam, folder: Path, force: bool) -> list[str]:
    is_amended = own_blueprint.is_own(exam, folder) and not force
    return StoredKey(folder).head.formats if is_amended else []


def _fingerprint(exam: Exam, is_class: bool) -> str:
    return variant_code(exam.code, is_class)


def _is_occupied(folder: Path) -> bool:
    return any(os.path.lexists(folder / half) for half in _HALVES)


def _different_exam(folder: Path) -> InputError:
    return InputError(f"{folder} holds a different exam: choose another --out, or add --force")


def _earlier_run(
    exam: Exam, folder: Path, students: Sequence[Student], force: bool
) -> StoredKey | None:
    """The key in `folder`, if it is of this same exam. Anything else needs `force`."""
    if not _is_occupied(folder):
        return None
    try:
        key = StoredKey(folder)
    except InputError:
        if not any((folder / "paper").glob("*")) and (folder / UNFINISHED).exists():
            return None  # a first run was killed before its key arrived
        message = f"{folder} has a paper or key folder but no sound key: add --force to replace it"
        refusal = InputError(message)
    else:
        if key.head.format != FORMAT:
            refusal = InputError(
                f"{folder} was made by qgen {key.head.release}. It still marks, but this release "
                "cannot add to it or correct it: choose another --out, or add --force"
            )
        elif changed := switchers(key, students):
            refusal = InputError(
                f"{folder} holds papers in other software for {_some(changed)}, and an issued key "
                "never changes. Restore --software or the class list, or list a student who has "
                "switched under a new id. --force replaces everybody's papers"
            )
        elif key.head.fingerprint != _fingerprint(exam, bool(students)):
            if not force and own_blueprint.amends(exam, folder, key, bool(students)):
                return None
            refusal = _different_exam(folder)
        else:
            return key
    if force:
        return None
    raise refusal


def _note_edition(stamp: str, folder: Path, staging: Path) -> bool:
    """Whether the folder's pages are complete, and made from the same sources."""
    current, earlier = stamp.encode(), folder / EDITION_FILE
    (staging / EDITION_FILE).write_bytes(current)
    return (
        not (folder / UNFINISHED).exists() and earlier.is_file() and earlier.read_bytes() == current
    )


def _write_key(
    exam: Exam,
    formats: list[str],
    stored: StoredKey | None,
    issued: Sequence[Issued],
    staging: Path,
) -> None:
    """Issued keys stay, in their order, also for students who have left the list."""
    papers = (stored.encoded if stored else {}) | {paper.owner: paper.encoded for paper in issued}
    key = KeyFile(
        format=FORMAT,
        release=__version__,
        seed=exam.seed,
        title=exam.cover.title,
        fingerprint=_fingerprint(exam, bool(issued[0].owner)),
        cover=exam.cover,
        sections=exam.sections,
        formats=formats,
        papers=list(papers.values()),
    )
    (staging / "key" / "key.json").write_bytes(msgspec.json.encode(key))


def _write_sheets(issued: Sequence[Issued], staging: Path) -> None:
    first = 0 if issued[0].owner else 1
    for half in _HALVES:
        rows = [
            (paper.owner, label, answer if half == "key" else "", paper.code)
            for paper in issued
            for label, answer in paper.answers
        ]
        header = ("student", "part", "answer", "variant")
        write_csv(staging / half / "answers.csv", [row[first:] for row in (header, *rows)])


def _class_notes(exam: Exam, students: Sequence[Student], stored: StoredKey | None) -> list[str]:
    notes = []
    if students and len(exam.seed) < _DIGITS_OF_A_SECRET_SEED:
        notes.append(
            f"Anybody who has qgen and tries the seed {exam.seed} can make this key. "
            "For graded work, leave --seed out."
        )
    if stored:
        listed = {student.id for student in students}
        if new := [student.id for student in students if student.id not in stored.students]:
            notes.append(f"Added {_some(new)}. Everybody else's questions are as they were.")
        if gone := [id for id in stored.students if id not in listed]:
            notes.append(
                f"Not on the list, so with no paper to hand out: {_some(gone)}. "
                "A paper that they already have can still be marked."
            )
    return notes


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:5]) + (f" and {len(ids) - 5:,} more" if ids[5:] else "")


def _set_aside(folder: Path, archive: Path) -> list[str]:
    """Move the exam that is there, with all that belongs to it, out of the way."""
    archive.mkdir()
    for name in ("results", "scans", "paper", "key"):
        if os.path.lexists(folder / name):
            (folder / name).rename(archive / name)
    notes = [f"The exam that was there is now in {archive}. Its papers do not fit the new key."]
    if (regrade := archive / "key" / "regrade.toml").exists():
        notes.append(
            f"Its regrading rules and marks given by hand went with it, to {regrade}. "
            "They do not apply to the new exam."
        )
    return notes
