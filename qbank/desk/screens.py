"""The desk's screens, from the layouts in templates/desk."""

from collections import Counter
from typing import Any, NamedTuple
from urllib.parse import urlencode

from qbank.desk.owners import Claim, claims, identify
from qbank.desk.recording import find_answer
from qbank.desk.workload import Answer, Stage, Workload
from qbank.grader.errors import InputError
from qbank.results.mark_log import Marked, Typed
from qbank.results.opinions import in_words
from qbank.results.review import TITLES

# A layout's name, and what it is filled with.
Screen = tuple[str, dict[str, Any]]

_ON_A_SCREEN = 24
_STAGES: dict[Stage, str] = {"read": "Readings", "written": "Written", "disputed": "Disagreements"}


class Progress(NamedTuple):
    stage: str
    label: str
    title: str
    done: int
    total: int
    address: str


def address(path: str, **query: str) -> str:
    return f"{path}?{urlencode(query)}"


def _address_of(answer: Answer, review: bool = False) -> str:
    """With `review`, a screen of readings also has those that are done."""
    if answer.stage != "read":
        return address("/answer", id=answer.digest)
    return address("/readings", start=answer.digest, **{"review": "1"} if review else {})


def overview(work: Workload) -> Screen:
    rows = []
    if found := claims(work):
        done, title = sum(not claim.is_open for claim in found), "Whose pages and sheets are"
        where = "/ids" if done < len(found) else "/ids?review=1"
        rows.append(Progress("Ids", "", title, done, len(found), where))
    for (stage, label), queue in work.queues.items():
        title = work.key.first.questions[int(queue[0].label[:-1]) - 1].title
        waiting = [answer for answer in queue if answer.is_open]
        where = _address_of((waiting or queue)[0], review=not waiting)
        done = len(queue) - len(waiting)
        rows.append(Progress(_STAGES[stage], label, title, done, len(queue), where))
    if typed := [sheet for sheet in work.sheets.values() if sheet.origin == "desk"]:
        done = sum(not sheet.unconfirmed for sheet in typed)
        rows.append(Progress("Typing", "", "Sheets that were begun", done, len(typed), "/typing"))
    problems = {title: [p for p in work.problems if p.kind == k] for k, title in TITLES.items()}
    return "overview.html", {
        "rows": rows,
        "next": next((row for row in rows if row.done < row.total), None),
        "final": sum(student.is_final for student in work.students.values()),
        "held": [student for student in work.students.values() if student.doubt],
        "problems": {title: each for title, each in problems.items() if each},
        "markers": Counter(each.marker for each in work.log.done),
    }


def ids(work: Workload, start: str = "", review: str = "") -> Screen:
    found = claims(work)
    subjects = [claim.subject for claim in found]
    rest: list[Claim] = found[subjects.index(start) if start in subjects else 0 :]
    shown = [claim for claim in rest if review or claim.is_open or claim.subject == start]
    later = shown[_ON_A_SCREEN:]
    return "ids.html", {
        "claims": shown[:_ON_A_SCREEN],
        "done": sum(not claim.is_open for claim in found),
        "total": len(found),
        "onwards": address("/ids", start=later[0].subject, review=review) if later else "/",
    }


def readings(work: Workload, start: str = "", review: str = "") -> Screen:
    first = find_answer(work, start)
    every = [answer for answer in work.answers.values() if answer.stage == "read"]
    if first.stage != "read":
        return answer(work, start)
    rest = every[every.index(first) :]
    wanted = [each for each in rest if review or each.is_open or each is first]
    shown, later = wanted[:_ON_A_SCREEN], wanted[_ON_A_SCREEN:]
    return "readings.html", {
        "answers": [(each, work.asked(each)[1]) for each in shown],
        "done": sum(not each.is_open for each in every),
        "total": len(every),
        "onwards": _address_of(later[0], bool(review)) if later else "/",
    }


def answer(work: Workload, id: str = "") -> Screen:
    """One answer with its question and key: a written one, a disputed one, or a hard one."""
    shown = find_answer(work, id)
    question, part = work.asked(shown)
    queue = [each for each in work.answers.values() if each.stage == shown.stage]
    if shown.stage == "written":
        queue = work.queues[shown.stage, shown.label]
    at = queue.index(shown)
    onwards = next((each for each in queue[at + 1 :] if each.is_open), None)
    remarks = (each.comment for each in work.log.standing(Marked) if each.part == shown.label)
    earlier = work.regrader.outdated.get(shown.sheet.student, {}).get(shown.label, [])
    return "answer.html", {
        "answer": shown,
        "question": question,
        "part": part,
        "done": sum(not each.is_open for each in queue),
        "total": len(queue),
        "previous": at and address("/answer", id=queue[at - 1].digest),
        "following": queue[at + 1 :] and address("/answer", id=queue[at + 1].digest),
        "onwards": _address_of(onwards) if onwards else "/",
        "on_paper": [each for each in queue if each.is_on_paper and each.stage == "written"],
        "comments": list(dict.fromkeys(filter(None, "\n".join(remarks).splitlines()))),
        "earlier": [] if shown.opinions else list(map(in_words, earlier)),
        "is_overridden": shown.label in work.regrader.overrides.get(shown.sheet.student, {}),
    }


def typing(work: Workload) -> Screen:
    listed = list(work.key.students.values()) if work.key.has_roster else []
    return "typing.html", {
        "waiting": [student for student in listed if student.id not in work.sheets],
        "typed": [sheet for sheet in work.collected.read.sheets if sheet.origin == "desk"],
        "needs_paper": not listed and len(work.key.codes) > 1,
    }


def sheet(work: Workload, student: str = "", paper: str = "") -> Screen:
    student, code = identify(work.key, student, paper)
    own = [each for each in work.log.standing(Typed) if each.student == student]
    held = work.sheets.get(student)
    if held and not any(each.variant == code for each in own):
        raise InputError(f"{student} already has a sheet, from {held.source}.")
    own = [each for each in own if each.variant == code]
    parts = list(work.key.decode(work.key.encoded[work.key.codes[code]]).parts())
    # Where all parts are written, an entry only says that the sheet was handed in.
    typed = [(label, part) for label, part in parts if label not in work.written] or parts[:1]
    return "sheet.html", {
        "student": student,
        "name": listed.name if (listed := work.key.students.get(student)) else "",
        "code": code,
        "rows": [(label, part, [a for a in own if a.part == label]) for label, part in typed],
    }
