"""The practice format: one page that checks itself, with no server and no network."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from qbank.document.paper import Outline, Paper
from qbank.files.roster import file_stem
from qbank.grader.key import PartKey, QuestionKey, Student, part_label
from qbank.grader.kinds import (
    Choice,
    Expected,
    Matching,
    Number,
    Partition,
    Selection,
    Text,
    Vector,
)
from qbank.grader.kinds.base import block_credit
from qbank.grader.marking import key_working
from qbank.practice import wording
from qbank.writers.pages import render_page
from qbank.writers.phrases import entry_names


def pages(student: Student | None, folder: Path) -> Sequence[Path]:
    name = f"practice/{file_stem(student.id)}" if student else "practice"
    return [folder / "key" / f"{name}.html"]


def write_page(paper: Paper, path: Path, folder: Path) -> None:
    path.write_bytes(practice_html(paper).encode())


def finish(exam: Outline, pieces: Sequence[object], folder: Path) -> list[str]:
    return []


def practice_html(paper: Paper) -> str:
    key: dict[str, Any] = {}
    for number, question in enumerate(paper.key.questions, 1):
        key |= question_rules(question, number)
    return render_page("practice.html", paper.template_folders, paper=paper, key=key, words=wording)


def question_rules(question: QuestionKey, number: int = 1) -> dict[str, dict[str, Any]]:
    """By part, with the earlier parts from which a slip can reach it."""
    working = key_working(question)
    rules: dict[str, dict[str, Any]] = {}
    for at, part in enumerate(question.parts):
        needed, sources = part.expect.builds_on(working), set()
        for label, earlier in zip(rules, question.parts, strict=False):
            if needed.intersection(earlier.expect.names()):
                sources |= {label, *rules[label]["buildsOn"]}
        rules[part_label(number, at)] = part_rules(part) | {"buildsOn": sorted(sources)}
    return rules


def part_rules(part: PartKey) -> dict[str, Any]:
    """What the page's script compares with. All that needs computing is computed here."""
    mistakes = [{"expect": _rules(m.expect), "credit": m.credit} for m in part.mistakes]
    return {
        "points": part.points,
        "expect": _rules(part.expect),
        "mistakes": mistakes,
        "roundingNote": part.expect.rounding_note(),
        "rule": part.expect.scoring_rule(),
    }


def _rules(expect: Expected) -> dict[str, Any]:
    rules: dict[str, Any] = {"kind": expect.kind, "answer": expect.answer}
    match expect:
        case Number():
            rules |= {
                "ranges": expect.ranges(),
                "rounded": expect.precision.outwards(expect.value, expect.value),
                "count": expect.precision.unit == "count",
                "unit": expect.unit,
            }
        case Vector():
            rules |= {"components": list(map(_rules, expect.components)), "upTo": expect.up_to}
            rules["entries"] = entry_names(expect, len(expect.components))
        case Choice():
            rules["right"] = expect.right
        case Selection() | Matching():
            items = len(expect.slots if isinstance(expect, Matching) else expect.options)
            shares = [block_credit(expect.scoring, errors, items) for errors in range(items + 1)]
            rules |= {"right": expect.right, "creditByErrors": shares}
            rules["entries"] = entry_names(expect, items)
        case Text():
            rules["accepted"] = expect.accepted
        case Partition():
            rules["groups"] = expect.groups
    return rules
