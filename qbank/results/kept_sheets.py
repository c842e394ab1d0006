"""results/sheets.json: every sheet graded so far, as it was read.

Marks are never stored. Each run marks all sheets anew, so a change of rules reaches everybody.
"""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from qbank.files.disk import Header, blaming
from qbank.files.key_file import StoredKey
from qbank.files.scans import Scans, is_scans_folder
from qbank.files.submissions import Problem, Sheet, Submissions
from qbank.files.tables import read_table
from qbank.grader.errors import InputError
from qbank.results.batch import Batch

NAME = "sheets.json"
REPLACED = "replaced-sheets.csv"
FORMAT = 1


class KeptSheets(Struct):
    format: int = FORMAT
    papers: dict[str, str] = {}  # the code of each owner's paper when the sheets were read
    sheets: list[Sheet] = []
    replaced: list[Sheet] = []  # by a later sheet of the same student
    problems: list[Problem] = []
    unclaimed: list[Sheet] = []  # they match nobody in the class
    without_scans: bool = False  # --fresh left the exam's scans out

    def fitting(self, key: StoredKey) -> "KeptSheets":
        """Without the sheets that answer a paper which the key does not hold."""

        def fits(sheet: Sheet) -> bool:
            if sheet.questions:
                return all(map(key.find_question, sheet.questions.values()))
            return key.codes.get(self.papers.get(sheet.owner, "")) == sheet.owner

        sheets, replaced = list(filter(fits, self.sheets)), list(filter(fits, self.replaced))
        return replace(self, sheets=sheets, replaced=replaced) if sheets else KeptSheets()


def read_kept(folder: Path, key: StoredKey) -> KeptSheets:
    path = folder / NAME
    if not path.is_file():
        return _from_marks(folder, key) if (folder / "parts.csv").is_file() else KeptSheets()
    try:
        with blaming(path):
            msgspec.json.decode(data := path.read_bytes(), type=Header).require(FORMAT)
        return msgspec.json.decode(data, type=KeptSheets)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise InputError(f"{path} is damaged: give all sheets again, with --fresh") from None


def _from_marks(folder: Path, key: StoredKey) -> KeptSheets:
    """Release 0.1.0 kept no sheets, but parts.csv has what was typed, and marks.csv on what."""
    sheets = {}
    try:
        for row in _records(folder / "marks.csv"):
            if row["status"] != "absent":
                student, code = row["student"], row["variant"]
                sheets[student] = Sheet(
                    student, {}, str(folder / "parts.csv"), name=row["name"], email=row["email"]
                )
                # A status is "final", or "pending: " with any doubt and then any parts.
                doubt = re.sub(r"^final$|^pending: |(; )?(\d+[a-z] ?)+$", "", row["status"])
                sheets[student].doubt, sheets[student].owner = doubt, key.codes.get(code, "?")
        for row in _records(folder / "parts.csv"):
            sheet, typed = sheets[row["student"]], row["typed"]
            if row["verdict"] == "unreadable" and " | " in typed:
                sheet.conflicts[row["part"]] = typed.split(" | ")
            elif typed:
                sheet.answers[row["part"]] = typed
    except (InputError, KeyError):
        return KeptSheets()  # they were edited; the caller sets a copy of the folder aside
    return KeptSheets(papers=key.paper_codes, sheets=list(sheets.values()))


def _records(path: Path) -> Iterator[dict[str, str]]:
    header, *rows = read_table(path) or [[]]
    return (dict(zip(header, row, strict=False)) for row in rows if row)


def merged(kept: KeptSheets, batch: Batch) -> tuple[KeptSheets, Submissions]:
    """What to keep from now on, and what was read. A student's latest typed sheet counts."""
    # Scans are read anew as a whole: a person may since have told us whose a page is.
    moved = _scanned_elsewhere(kept, batch)
    is_given = _within([*batch.paths, *moved])
    kept = replace(
        kept, sheets=[s for s in kept.sheets if s.origin == "typed" or not is_given(s.source)]
    )
    earlier = {_slot(sheet): sheet for sheet in kept.sheets}
    # Empty rows in a copy of the class's table say nothing against a sheet that came before.
    new = [s for s in batch.read.sheets if not (s.is_blank and _slot(s) in earlier)]
    if earlier:  # a dry run has everybody's name on it
        new = [sheet for sheet in new if sheet.origin != "dry-run"]
    students = {sheet.student for sheet in new if sheet.origin == "typed"}
    problems = [p for p in kept.problems if p.student not in students and not is_given(p.source)]
    problems += [p for p in batch.read.problems if p.kind != "absent-student"]
    unclaimed = [s for s in kept.unclaimed if not is_given(s.source)] + batch.read.unclaimed
    sheets, replaced = dict(earlier), list(kept.replaced)
    for sheet in new:
        old = earlier.get(_slot(sheet))
        if old and not old.is_blank and (change := _change(old, sheet, batch.key)):
            replaced.append(old)
            message = f"counts in place of {old.source}, now in {REPLACED}; {change}"
            problems.append(Problem("replaced-sheet", sheet.student, sheet.source, message))
        sheets[_slot(sheet)] = sheet
    for old in kept.sheets:
        if old.student not in students and not old.is_blank and is_given(old.source):
            sheets[_slot(old)], problem = _left_behind(old, new)
            problems.append(problem)
    stored = KeptSheets(
        papers=batch.key.paper_codes,
        sheets=[
            replace(sheet, source=_absolute(sheet.source))
            for sheet in sheets.values()
            if sheet.origin != "dry-run"
        ],
        replaced=replaced,
        problems=[replace(problem, source=_absolute(problem.source)) for problem in problems],
        unclaimed=[replace(sheet, source=_absolute(sheet.source)) for sheet in unclaimed],
    )
    return stored, Submissions(list(sheets.values()), problems, unclaimed)


def _slot(sheet: Sheet) -> tuple[str, str]:
    """A scan and a typed sheet do not replace each other: they are combined for marking."""
    return sheet.student, "" if sheet.origin == "typed" else _absolute(sheet.source)


def _scanned_elsewhere(kept: KeptSheets, batch: Batch) -> set[Path]:
    """Where this batch's scans were, if the exam's folder has been moved or copied."""
    folders = [Scans(path) for path in batch.paths if is_scans_folder(path)]
    pages = {s.source: crops[0].page for s in kept.sheets for crops in s.crops.values()}
    return {Path(place) for place, page in pages.items() if any(f.has(page) for f in folders)}


def _change(old: Sheet, new: Sheet, key: StoredKey) -> str:
    if (old.owner, old.questions) != (new.owner, new.questions):
        return "it answers another variant"
    before, after = old.texts(), new.texts()
    differing = [label for label in key.labels if before.get(label) != after.get(label)]
    return f"they differ in {', '.join(differing)}" if differing else ""


def _left_behind(old: Sheet, new: list[Sheet]) -> tuple[Sheet, Problem]:
    """A sheet that is gone from its file or folder: tidied away, or filed under the wrong id."""
    message = "is no longer there, and is marked as it was; to drop it, grade all with --fresh"
    for sheet in new:
        # Where everybody sits one paper, two perfect sheets are equal too.
        if sheet.answers == old.answers and (
            sheet.owner != old.owner or _absolute(sheet.source) == old.source
        ):
            old = replace(old, doubt=f"these answers are now given as those of {sheet.student}")
            message = f"{old.doubt}; grade this sheet again, or all others with --fresh"
    return old, Problem("kept-sheet", old.student, old.source, message)


def _within(paths: list[Path]) -> Callable[[str], bool]:
    """Tells whether a source is one of these files and folders, or a place in one."""
    places = {_absolute(str(path)) for path in paths}
    starts = tuple(place + gap for place in places for gap in (os.sep, ", line ", " ["))
    return lambda source: source in places or source.startswith(starts)


def _absolute(source: str) -> str:
    """The next run may start in another folder."""
    return source and os.path.abspath(source)  # noqa: PTH100 (a link must keep its name)
