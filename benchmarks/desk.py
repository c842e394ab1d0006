"""Mark a simulated class at the desk.

python benchmarks/desk.py keyboard [--students 30]   in Chromium, and check every total
python benchmarks/desk.py speed [--students 150]     the CPU time of the desk's replies
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from timing import QGEN, run

sys.path += [str(Path(__file__).parents[1] / folder) for folder in (".", "tests")]  # as in pytest

from qbank.files.scans import Scans
from qbank.results.mark_log import Marked, Sitting
from support.browser import Server, chromium, new_page
from support.classes import read_csv
from support.desk import Marker
from support.handwriting import bundled_digits
from support.keyboard import Hall, Typist

QUESTIONS = "confusion-metrics,lda-boundary,dendrogram,kfold-cv,statements-3,choice-5,explain-4"


def sit_exam(folder: Path, students: int, scanned: int) -> Hall:
    exam, roster, pile = folder / "exam", folder / "class.csv", folder / "pile.pdf"
    roster.write_text("id,name\n" + "".join(f"s{n},Student {n}\n" for n in range(students)))
    options = "--only", QUESTIONS, "--seed", 2027, "--format", "sheet", "--jobs", 1
    run(*QGEN, "exam", *options, "--roster", roster, "--out", exam)
    hall = Hall(exam, pile, bundled_digits(), [f"s{n}" for n in range(scanned, students)])
    run(*QGEN, "scan", exam, pile, "--jobs", 1)
    return hall


def keyboard(folder: Path, students: int = 30) -> bool:
    """The last two sheets are typed in."""
    exam, hall = folder / "exam", sit_exam(folder, students, students - 2)
    with Server(exam, command="mark") as server, chromium() as browser, new_page(browser) as page:
        page.goto(server.url)
        typist = Typist(page, exam, hall)
        for student in list(hall.papers)[-2:]:
            typist.type_in(student)
        while typist.step():
            pass
    given = {row[1]: float(row[2]) for row in read_csv(exam / "results" / "moodle.csv")[1:]}
    right = sum(given.get(student) == hall.due(student) for student in hall.papers)
    print(", ".join(f"{count} {what}" for what, count in typist.tally.items()))
    print(f"{right} of {students} totals in the gradebook are as due")
    return right == students


def speed(folder: Path, students: int = 150) -> bool:
    """Everybody gets copies of one student's pages. All but 20 answers are marked beforehand."""
    exam, hall = folder / "exam", sit_exam(folder, students, 1)
    scans = Scans(exam / "scans")
    for page in scans.pages():
        for paper in list(hall.papers.values())[1:]:
            id = f"{page.id}-{paper.code}"
            readings = [replace(r, crops=(replace(r.crops[0], page=id),)) for r in page.readings]
            copy = replace(page, id=id, code=paper.code, readings=tuple(readings))
            scans.add(copy, scans.picture(page.id).read_bytes())
    answers = list(Marker(exam).desk.workload().answers.values())
    marks = []
    for each in answers[:-20]:
        given = {"points": 0} if each.stage == "written" else {"reading": "-"}
        whose = {"student": each.sheet.student, "part": each.label, "variant": each.student.code}
        marks.append(Marked(id=each.digest, answer=each.digest, **whose, **given))
    Sitting(exam / "key", "Bo").append(marks)
    print(f"{students} students, {len(scans.pages())} pages, {len(answers)} answers for a person")
    time_replies(exam)
    return True


def time_replies(exam: Path) -> None:
    timed("Start", lambda: Marker(exam), 1)
    ann = Marker(exam)
    answers = list(ann.desk.workload().answers.values())
    left = (answer for answer in answers if answer.is_open)

    def mark_one() -> None:
        address = f"/answer?id={next(left).digest}"
        ann.act(ann.forms(address)[0], points=1)

    timed("Show an answer and save its mark", mark_one, 20)
    timed("A screen of readings", lambda: ann.page(f"/readings?review=1&start={answers[0].digest}"))
    timed("The overview", lambda: ann.page("/"))
    sheet = {"action": "typed", "student": "s0", "variant": "", "part": "1a", "text": "1"}
    timed("Save a typed answer", lambda: ann.act(sheet))


def timed(what: str, work: Callable[[], object], times: int = 5) -> None:
    costs = []
    for _ in range(times):
        start = time.process_time()
        work()
        costs.append(time.process_time() - start)
    print(f"{what}: {1000 * statistics.median(costs):.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["keyboard", "speed"])
    parser.add_argument("--students", type=int)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (arguments.keep or Path(scratch)).resolve()
        home.mkdir(exist_ok=True)
        measure = keyboard if arguments.what == "keyboard" else speed
        sys.exit(0 if measure(home, *filter(None, [arguments.students])) else "A total is wrong.")
