"""How much papers differ, which method wins in the case problems, and what the points are for."""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import mean

from qbank.authoring.drawing import draw
from qbank.catalogue import Catalogue
from qbank.document.paper import Paper
from qbank.document.question import Question
from qbank.exam.building import build_exam

PRESETS = ("tma4268", "stat5003", "mve441")
CASES = ("case-regression", "case-classification")


def papers(preset: str, seeds: int) -> list[Paper]:
    """A seed that gives no paper stops the run."""
    return [build_exam(preset=preset, seed=seed).paper() for seed in range(seeds)]


def overlaps(drawn: Sequence[Paper]) -> list[float]:
    """For each two papers, the share of the points that is for the same question and task."""
    points: list[Counter[tuple[str, str]]] = [Counter() for _ in drawn]
    for tally, paper in zip(points, drawn, strict=True):
        for key in (question.key for question in paper.questions):
            tally.update({(key.generator, part.id): part.points for part in key.parts})
    return [(one & other).total() / one.total() for one, other in combinations(points, 2)]


def interpreting(paper: Paper) -> float:
    parts = [part for question in paper.questions for part in question.parts]
    return sum(part.key.points for part in parts if part.text.interprets) / paper.points


def winner(case: Question) -> str:
    """The method with the lowest test error, read from the table that the student sees."""
    (table,) = (part.lead for part in case.parts if "**Comparison.**" in part.lead)
    rows = re.findall(r"^\| ([^|]+) \|.*\| ([\d.]+) \|$", table, re.MULTILINE)
    return str(min(rows, key=lambda row: float(row[1]))[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500, help="from 0")
    parser.add_argument("names", nargs="*", default=[*CASES, *PRESETS], help="cases and presets")
    options = parser.parse_args()
    seeds = options.seeds
    for id in filter(CASES.__contains__, options.names):
        cases = [draw(Catalogue()[id], seed) for seed in range(seeds)]
        wins = Counter(map(winner, cases)).most_common()
        print(f"{id}:", ", ".join(f"{method} {count / seeds:.1%}" for method, count in wins))
        redrawn = sum("no method is plainly the best" in case.redraws for case in cases)
        print(f"  redrawn for want of a plain winner: {redrawn / seeds:.0%}")
    for preset in (name for name in options.names if name not in CASES):
        drawn = papers(preset, seeds)
        shared, shares = overlaps(drawn), list(map(interpreting, drawn))
        parts = [[part for q in paper.questions for part in q.key.parts] for paper in drawn]
        minutes = [sum(part.minutes for part in listed) for listed in parts]
        ones = mean(part.points == 1 for listed in parts for part in listed)
        print(f"{preset}: two papers share {mean(shared):.1%}, at most {max(shared):.1%}")
        print(f"  interpreting: {mean(shares):.1%} of the points, at least {min(shares):.1%}")
        print(
            f"  {min(minutes):.0f} to {max(minutes):.0f} minutes; {ones:.0%} of parts have 1 point"
        )


if __name__ == "__main__":
    main()
