"""Collecting a class's answers from files and folders of sheets."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from qbank.files.headings import PartLabels
from qbank.files.layouts import read_entries
from qbank.files.layouts.common import Reading
from qbank.files.matching import ClassList, NoMatch, claimed_ids
from qbank.files.platforms import read_download
from qbank.files.platforms.responses import FindQuestion
from qbank.files.submissions import Entry, Note, Problem, ProblemKind, Sheet, Submissions
from qbank.files.tables import read_tables
from qbank.grader.errors import InputError
from qbank.grader.key import Student

_SHEET_SUFFIXES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods"}
_VARIANT_CODE = re.compile(r"[2-9A-Z]{4}-?[2-9A-Z]{4}", re.I)
_LITTER = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}
RESULTS_RECORD = ".results.json"
# Folders of our own making: the key's filled sheet and the marks would pass for answers.
_OWN_FOLDERS = ("key.json", RESULTS_RECORD)


def read_sheets(
    paths: Sequence[Path],
    parts: Sequence[str],
    students: Sequence[Student],
    codes: Mapping[str, str],
    find_question: FindQuestion = lambda code: None,
) -> Submissions:
    """Read every sheet under `paths`, and list whatever could not be used as it stood.

    With no `students`, any id is accepted. `codes` maps printed variant codes to student ids.
    Sheets come in the order of the class, or else in the order of reading.
    """
    collector = _Collector(PartLabels(parts), students, codes, find_question)
    files = collector.find_files(paths)
    for path, default_id in zip(files, _default_ids(files), strict=True):
        collector.read_file(path, default_id)
    if not collector.read_anything:
        if not collector.problems:
            raise InputError(f"no answer sheets in {', '.join(map(str, paths))}")
        first, *others = collector.problems
        more = f" (and {len(others)} more that could not be read)" if others else ""
        raise InputError(f"{first.source}: {first.message}{more}")
    return collector.submissions()


def is_litter(path: Path) -> bool:
    """Whether a program left it in the folder for its own use."""
    return path.name.startswith((".", "~$")) or path.name.lower() in _LITTER


def roll_call(
    sheets: list[Sheet], problems: list[Problem], students: Sequence[Student]
) -> Submissions:
    """Put the sheets in the order of the class, and list those who have none."""
    ids, present = [student.id for student in students], {sheet.student for sheet in sheets}
    if all(student.is_numbered_variant for student in students) and present - set(ids):
        ids = []  # the variants were dealt out to people whom we cannot list
    absent = [
        Problem("absent-student", student, "", "no sheet was found")
        for student in ids
        if student not in present
    ]
    position = {student: at for at, student in enumerate(ids)}
    ordered = sorted(sheets, key=lambda sheet: position.get(sheet.student, len(ids)))
    return Submissions(ordered, problems + absent)


class _Collector:
    def __init__(
        self,
        labels: PartLabels,
        students: Sequence[Student],
        codes: Mapping[str, str],
        find_question: FindQuestion,
    ) -> None:
        self.labels, self.students, self.find_question = labels, students, find_question
        self.has_roster = not all(student.is_numbered_variant for student in students)
        self.class_list = ClassList(students, codes)
        self.entries: dict[str, tuple[Entry, str]] = {}
        self.problems: list[Problem] = []
        self.refused: dict[str, str] = {}  # why a sheet that bears this student's id was not marked
        self.unclaimed: list[Sheet] = []
        self.read_anything = False

    def find_files(self, paths: Sequence[Path]) -> list[Path]:
        files: dict[str, Path] = {}
        for path in paths:
            if not os.path.exists(path):  # noqa: PTH110 (Path.exists can raise)
                raise InputError(f"{path}: no such file or folder")
            for file in self._files_in(path) if path.is_dir() else [path]:
                files.setdefault(os.path.realpath(file), file)
        return list(files.values())

    def _files_in(self, folder: Path) -> Iterator[Path]:
        try:
            for path in sorted(folder.iterdir()):
                if is_litter(path):
                    continue
                if path.is_dir() and not path.is_symlink():
                    if not any((path / name).exists() for name in _OWN_FOLDERS):
                        yield from self._files_in(path)
                elif path.suffix.lower() in _SHEET_SUFFIXES and path.is_file():
                    yield path
                else:
                    self._unreadable(str(path), "is not a CSV file or a workbook")
        except OSError as error:
            self._unreadable(str(folder), f"cannot be read ({error.strerror})")

    def read_file(self, path: Path, default_id: str) -> None:
        try:
            tables = read_tables(path)
        except InputError as error:
            self._unreadable(str(path), str(error).removeprefix(f"{path}: "))
            return
        if not tables:
            self._unreadable(str(path), "is empty")
        for table in tables:
            source = f"{path} [{table.name}]" if len(tables) > 1 else str(path)
            try:
                reading = read_download(table, self.find_question) or read_entries(
                    table, self.labels
                )
            except InputError as error:
                self._unreadable(source, str(error))
            else:
                self._take(reading, source, path.stem, default_id)

    def _take(self, reading: Reading, source: str, stem: str, default_id: str) -> None:
        self.read_anything = True
        self._report(reading.notes, "", source)
        alone = len(reading.entries) == 1
        taken, orphans = [], []
        for entry in reading.entries:
            claimed = next(iter(claimed_ids(entry.identity)), "")
            student = claimed or (
                default_id if alone else entry.name or f"{default_id} line {entry.line}"
            )
            try:
                if self.has_roster or (self.students and not entry.questions):
                    self._find_owner(entry, stem if alone else "")
                    # Several people may sit one numbered variant, each under their own id.
                    nameless = not (claimed or alone or entry.name)
                    if self.has_roster or nameless or self.class_list.knows(student):
                        student = entry.owner
            except NoMatch as reason:
                stale = self._is_stale(entry)
                self._refuse(entry, "unknown-student", stale or str(reason), reason.named)
                orphans.append(entry)
                if not (stale or entry.is_blank):
                    self._keep_unclaimed(entry, student, source)
            else:
                if stale := self._is_stale(entry):
                    self._refuse(entry, "unknown-code", stale, [student])
                else:
                    taken.append((student, entry))
                    continue
            self._report(entry.notes, student, source)
        for student, entry in taken:
            self._check_is_whole(entry, orphans)
            self._file_under(student, entry, source if alone else f"{source}, line {entry.line}")
            self._report(entry.notes, student, source)

    def _keep_unclaimed(self, entry: Entry, claimed: str, source: str) -> None:
        """For a person to say whose it is. Its variant code tells which paper it answers."""
        self._check_is_whole(entry, [])
        with suppress(NoMatch):
            entry.owner = self.class_list.match({"code": entry.identity.get("code", "")})
        self.unclaimed.append(entry.sheet(claimed, f"{source}, line {entry.line}"))

    def _find_owner(self, entry: Entry, stem: str) -> None:
        entry.owner = self.class_list.match(entry.identity, entry.name, stem)
        if doubt := self.class_list.contradiction(entry.owner, entry.name, stem):
            entry.distrust("doubtful-student", doubt)

    def _is_stale(self, entry: Entry) -> str:
        """Marking it would show a student the solutions to a paper that they have yet to sit."""
        code = entry.identity.get("code", "")
        if _VARIANT_CODE.fullmatch(code) and self.class_list.is_foreign_code(code):
            return (
                f"{code!r} is not a variant code of this exam; "
                "the sheet is for another exam, or from before a redraw"
            )
        return ""

    def _refuse(self, entry: Entry, kind: ProblemKind, reason: str, named: Iterable[str]) -> None:
        entry.notes.insert(0, Note(kind, entry.line, f"not marked: {reason}"))
        if not entry.is_blank:
            self.refused |= dict.fromkeys(named, entry.notes[0].message)

    def _check_is_whole(self, entry: Entry, orphans: list[Entry]) -> None:
        code = entry.identity.get("code")
        if code and self.class_list.is_foreign_code(code):
            entry.distrust("unknown-code", f"{code[:60]!r} is not a variant code of this exam")
        if not (lacking := entry.lacks(self.labels.parts)):
            return
        if entry.questions:
            entry.distrust("missing-part", f"the download has no item for {', '.join(lacking)}")
            return
        for orphan in orphans:  # a slip in the id of one row
            if not orphan.is_blank and orphan.answers.keys() <= set(lacking):
                message = f"line {orphan.line} matches nobody, and may hold answers of this student"
                entry.distrust("doubtful-student", message)
                break

    def _file_under(self, student: str, entry: Entry, place: str) -> None:
        first, first_place = self.entries.setdefault(student, (entry, place))
        if first is entry or entry.is_blank:
            return
        if first.is_blank:  # the class's table has empty rows for those who hand in late
            self.entries[student] = entry, place
            return
        if (first.owner, first.questions) == (entry.owner, entry.questions):
            first.absorb(entry)
            message = f"also submitted in {first_place}; answers that differ need review"
        else:
            first.doubt = "two submissions answer different variants"
            message = f"not marked: {first_place} answers another variant; remove one of the two"
        entry.notes.append(Note("duplicate-student", entry.line, message))

    def submissions(self) -> Submissions:
        for student in self.refused.keys() & self.entries.keys():
            entry = self.entries[student][0]
            entry.doubt = entry.doubt or f"other answers under this id are {self.refused[student]}"
        sheets = [entry.sheet(student, place) for student, (entry, place) in self.entries.items()]
        read = roll_call(sheets, self.problems, self.students)
        return Submissions(read.sheets, read.problems, self.unclaimed)

    def _report(self, notes: list[Note], student: str, source: str) -> None:
        for kind, line, message in notes:
            self.problems.append(Problem(kind, str(student), f"{source}, line {line}", message))

    def _unreadable(self, source: str, message: str) -> None:
        self.problems.append(Problem("unreadable-file", "", source, message))


def _default_ids(files: list[Path]) -> list[str]:
    """Each file's stem or, where stems repeat, as much of its path as tells it apart."""
    ids = [path.stem for path in files]
    longer = [[f"{path.parent.name}/{path.stem}", path.name, str(path)] for path in files]
    for attempt in range(3):
        counts = Counter(ids)
        ids = [
            names[attempt].removeprefix("/") if counts[id_] > 1 else id_
            for id_, names in zip(ids, longer, strict=True)
        ]
    return ids
