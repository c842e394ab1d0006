"""Put scanned pages together into each student's answer sheet."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from qbank.files.key_file import StoredKey
from qbank.files.scans import ID, Page, Reading, Scans
from qbank.files.submissions import Problem, ProblemKind, Sheet

_PROBLEMS: dict[str, ProblemKind] = {"foreign": "foreign-page", "unreadable": "unreadable-page"}


class ScannedSheet(NamedTuple):
    student: str
    owner: str  # the id under which the key holds its paper
    pages: list[Page]
    readings: dict[str, Reading]  # by label, without the parts on a missing page
    doubt: str  # why it may be somebody else's

    def for_grading(self, labels: Sequence[str], source: str) -> Sheet:
        sheet = Sheet(self.student, {}, source, owner=self.owner, doubt=self.doubt)
        sheet.origin = "dry-run" if self.pages[0].is_key else "scan"
        sheet.crops = {label: reading.crops for label, reading in self.readings.items()}
        for label in labels:
            if (reading := self.readings.get(label)) is None:
                sheet.unconfirmed[label] = "", "its page was not scanned"
            elif reading.doubt:
                sheet.unconfirmed[label] = reading.text, reading.doubt
            elif reading.text:
                sheet.answers[label] = reading.text
        return sheet


class Pile(NamedTuple):
    sheets: list[ScannedSheet]
    problems: list[Problem]
    strays: list[Page]  # foreign and unreadable pages
    unnamed: list[Page]  # those whose written id awaits a person


def sort_pile(
    scans: Scans, key: StoredKey, ids: Mapping[str, str] = {}, set_aside: Collection[str] = ()
) -> Pile:
    """`ids` are written ids as a person read them, and `set_aside` pages that are not to count.

    Both go by the page's id. The key's own pages count only until a student's has been scanned.
    """
    pages = [_checked(page, key) for page in scans.pages() if page.id not in set_aside]
    strays = [page for page in pages if page.status in _PROBLEMS]
    problems = [Problem(_PROBLEMS[page.status], "", page.place, page.message) for page in strays]
    read = [page for page in pages if page.status == "read"]
    counted = [page for page in read if not page.is_key] or read
    for file in dict.fromkeys(page.file for page in read if page.is_key):
        effect = "these marks are no student's" if counted[0].is_key else "they do not count"
        problems.append(Problem("dry-run", "", file, f"holds pages of the key: {effect}"))

    groups, unnamed = _by_student(counted, key, ids)
    codes = defaultdict(list)
    for student, code in groups:
        codes[student].append(code)
    sheets, open_ids = [], {page.id for page in unnamed}
    for (student, code), own in groups.items():
        own.sort(key=lambda page: page.page)
        doubt, name = "", student
        if any(page.id in open_ids for page in own):
            doubt = "the written id awaits a person"
        elif len(codes[student]) > 1:
            doubt = f"the id {student} is on sheets of the variants {', '.join(codes[student])}"
        if code != codes[student][0]:
            name = f"{student} ({code})"
        sheets.append(ScannedSheet(name, key.codes[code], own, _readings(own), doubt))
        problems += _problems(sheets[-1])
    return Pile(sheets, problems, strays, unnamed)


def _checked(page: Page, key: StoredKey) -> Page:
    if page.status != "read" or page.code in key.codes:
        return page
    return replace(page, status="foreign", message=f"this exam has no variant {page.code}")


def _by_student(
    pages: list[Page], key: StoredKey, ids: Mapping[str, str]
) -> tuple[dict[tuple[str, str], list[Page]], list[Page]]:
    """The pages by student and variant code, and those that only the reader has put a name to."""
    confirmed = {(ids[page.id], page.code) for page in pages if ids.get(page.id)}
    groups, unnamed = defaultdict(list), []
    for page in pages:
        if page.is_key or not (written := page.written_id):
            student = key.codes[page.code] or "key"
        elif not (student := ids.get(page.id, "")):
            student = written.text or f"unnamed-{page.id}"
            # The first page has its name confirmed. A later one may then go by an equal reading.
            if page.page == 1 or (student, page.code) not in confirmed:
                unnamed.append(page)
        groups[student, page.code].append(page)
    return groups, unnamed


def _readings(pages: list[Page]) -> dict[str, Reading]:
    found: dict[str, Reading] = {}
    for reading in (each for page in pages for each in page.readings if each.label != ID):
        if first := found.get(reading.label):
            differ = "its page was scanned more than once, and the readings differ"
            doubt = differ if first.text != reading.text else first.doubt or reading.doubt
            crops = first.crops + reading.crops
            reading = replace(first, text=first.text or reading.text, doubt=doubt, crops=crops)
        found[reading.label] = reading
    return found


def _problems(sheet: ScannedSheet) -> Iterator[Problem]:
    first: dict[int, Page] = {}
    for page in sheet.pages:
        if first.setdefault(page.page, page) is not page:
            message = f"page {page.page} of this sheet is also in {first[page.page].place}"
            yield Problem("repeated-page", sheet.student, page.place, message)
    found = sheet.pages[0]
    for number in sorted(set(range(1, found.pages + 1)) - first.keys()):
        message = f"is page {found.page} of {found.pages}, but page {number} was not found"
        yield Problem("missing-page", sheet.student, found.place, message)
    if sheet.doubt:
        yield Problem("doubtful-student", sheet.student, found.place, sheet.doubt)
