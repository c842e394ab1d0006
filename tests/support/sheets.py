"""A small exam with every kind of answer, and its printed answer sheets."""

from dataclasses import replace

from qbank.grader.kinds import Formula, Partition, Selection, Vector
from qbank.templates import TEMPLATES
from qbank.writers import answer_sheets
from support.classes import PEOPLE, Course, number, paper, part, question


def every_kind(n, student, **changes):
    """As `classes.paper`, with a selection, a vector, groups and a formula as 4a to 4d."""
    right = [["A", "C"], [], ["B"]][n % 3]
    groups = [[["p", "r"], ["q", "s"]], [["p"], ["q"], ["r", "s"]]][n % 2]
    entries = [number(-1.5 * (n + 1), "a"), number(678.9 / 10**n, "a")]
    expected = [
        Selection({key: f"option {key}" for key in "ABC"}, right, answer=",".join(right) or "none"),
        Vector(entries, answer=", ".join(entry.answer for entry in entries)),
        Partition(groups, list("pqrs"), answer=",".join(f"{{{','.join(g)}}}" for g in groups)),
        Formula("(* 2 x)", {"x": (0, 1)}, answer="2x"),
    ]
    parts = [part(f"p{at}", 1, expect) for at, expect in enumerate(expected)]
    usual = paper(n, student)
    questions = [*usual.questions, question("QQQD", n, parts, {"a": 1.0})]
    return replace(usual, questions=questions, template_folders=(TEMPLATES,), **changes)


class PrintedCourse(Course):
    def __init__(self, folder, people=PEOPLE[:2], **changes):
        super().__init__(
            folder, papers=[every_kind(*pair, **changes) for pair in enumerate(people)]
        )
        for each in self.papers:
            for path in answer_sheets.pages(each.student, self.folder):
                path.parent.mkdir(parents=True, exist_ok=True)
                answer_sheets.write_page(each, path, self.folder)
