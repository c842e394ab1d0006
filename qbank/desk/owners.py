"""Whose a page or a sheet is."""

from collections.abc import Iterator
from typing import NamedTuple

from qbank.desk.workload import Workload
from qbank.files.headings import folded
from qbank.files.key_file import StoredKey
from qbank.files.matching import ClassList, NoMatch
from qbank.files.scans import Page, Scans, is_scans_folder
from qbank.files.submissions import Sheet
from qbank.grader.errors import InputError
from qbank.results.batch import scanned_pile
from qbank.results.mark_log import Named


class Claim(NamedTuple):
    """A scanned page or a typed sheet of which a person may have to say whose it is."""

    subject: str
    source: str
    why: str
    is_open: bool
    written: str  # the id that it seems to bear
    said: list[Named]
    page: Page | None = None
    sheet: Sheet | None = None

    @property
    def takes_id(self) -> bool:
        """Other pages have their owner in the QR code, and can only be set aside."""
        return self.page is None or self.page.written_id is not None


def claims(work: Workload) -> list[Claim]:
    said: dict[str, list[Named]] = {}
    for each in work.log.standing(Named):
        said.setdefault(each.subject, []).append(each)
    settled, found = work.log.names(), list(_pages(work, said))
    for subject, sheet in work.collected.doubtful.items():
        why, written, is_open = sheet.doubt, sheet.student, subject not in settled
        if sheet in work.collected.kept.unclaimed:
            own_line = (p for p in work.collected.kept.problems if p.source == sheet.source)
            why = next((problem.message for problem in own_line), "")
            written = "" if work.key.has_roster else written
        own = said.get(subject, [])
        found.append(Claim(subject, sheet.source, why, is_open, written, own, sheet=sheet))
    return found


def _pages(work: Workload, said: dict[str, list[Named]]) -> Iterator[Claim]:
    if not is_scans_folder(folder := work.batch.scans_folder):
        return
    pile = scanned_pile(folder, work.key)
    waiting = {page.id: page.message for page in pile.strays}
    waiting |= {page.id: "" for page in pile.unnamed}
    repeated = {}
    for sheet in pile.sheets:
        numbers = [page.page for page in sheet.pages]
        for page in sheet.pages:
            if numbers.count(page.page) > 1:
                repeated[page.id] = f"there are two scans of page {page.page} for {sheet.student}"
        if sheet.doubt and not any(page.id in waiting for page in sheet.pages):
            waiting |= {page.id: sheet.doubt for page in sheet.pages}
    notes = repeated | {page: why for page, why in waiting.items() if why}
    for page in Scans(folder).pages():
        if page.id in waiting or page.id in repeated or page.id in said:
            written, own = page.written_id.text if page.written_id else "", said.get(page.id, [])
            why = notes.get(page.id, "")
            yield Claim(page.id, page.place, why, page.id in waiting, written, own, page)


def identify(key: StoredKey, student: str, paper: str) -> tuple[str, str]:
    """A student's id and their paper's variant code, from what a marker typed."""
    student, paper = student.strip(), paper.strip()
    if not student:
        raise InputError("Type the student's id.")
    people = ClassList(list(key.students.values()), key.codes)
    codes = key.paper_codes
    try:
        if key.has_roster:
            called = [s.id for s in key.students.values() if folded(s.name) == folded(student)]
            student = called[0] if len(called) == 1 else people.match({"id": student})
        if not paper and (student in codes or len(codes) == 1):
            return student, codes.get(student) or next(iter(key.codes))
        if not paper:
            raise InputError("Type the variant code that is printed on the paper.")
        return student, codes[people.match({"code": paper})]
    except NoMatch as reason:
        raise InputError(f"{reason}.") from None
