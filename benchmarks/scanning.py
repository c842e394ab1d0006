"""How well and how fast `qgen scan` reads the sheets of simulated students.

    python benchmarks/scanning.py accuracy DIGITS [--students 100] [--seed 2027] [--keep FOLDER]
    python benchmarks/scanning.py speed [--pages 1500]

DIGITS is zip.test, the USPS digits of The Elements of Statistical Learning: a line for each, with
its label and 256 levels from -1 to 1. The reader was not trained on them.
"""

import argparse
import itertools
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from timing import QGEN, run

sys.path += [str(Path(__file__).parents[1] / folder) for folder in (".", "tests")]  # as in pytest

from qbank.files.key_file import StoredKey
from qbank.files.scanned_sheets import sort_pile
from qbank.files.scans import Scans
from qbank.grader.marking import mark_paper
from support.handwriting import Hand, blank_sheet, bundled_digits, digits_of
from support.scanner import bind, scanned

QUESTIONS = (
    "confusion-metrics,lda-predict,dendrogram,bootstrap-inclusion,kfold-cv,ridge-lasso,"
    "tree-predict,statements-2,statements-3,statements-4,choice-5,choice-6,choice-8,passage-6"
)
MOST_SILENT, LEAST_UNSEEN = 0.001, 0.85
MOST_SECONDS_A_PAGE, MOST_MEGABYTES = 0.5, 600


def sit_exam(folder: Path, students: int, seed: int, digits: dict) -> tuple[list[bytes], dict]:
    """The scanned pages, and what each student meant."""
    exam, roster = folder / "exam", folder / "class.csv"
    if not exam.exists():
        roster.write_text("id\n" + "\n".join(f"s{n}" for n in range(students)))
        options = "--only", QUESTIONS, "--seed", seed, "--format", "sheet", "--jobs", 1
        run(*QGEN, "exam", *options, "--roster", roster, "--out", exam)
    pages, meant = [], {}
    for n, paper in enumerate(StoredKey(exam).papers()):
        rng, sheet = np.random.default_rng([seed, n]), blank_sheet(exam, paper.student)
        meant[paper.student.id] = Hand(digits, rng).fill_in(sheet, paper)
        pages += [scanned(page, rng) for page, _ in sheet]
    return pages, meant


def accuracy(folder: Path, options: argparse.Namespace) -> bool:
    table = np.loadtxt(options.digits)
    digits = digits_of((table[:, 1:].reshape(-1, 16, 16) + 1) / 2, table[:, 0])
    pages, meant = sit_exam(folder, options.students, options.seed, digits)
    run(*QGEN, "scan", folder / "exam", bind(pages, folder / "pile.pdf"), "--jobs", 1)
    key, scans = StoredKey(folder / "exam"), Scans(folder / "exam" / "scans")
    pile = sort_pile(scans, key)
    readings = {sheet.student: sheet.readings for sheet in pile.sheets}
    total, unseen, silent = Counter(), Counter(), Counter()
    for paper in key.papers():
        own, read = meant[paper.student.id], readings.get(paper.student.id, {})
        truth = {label: each.text for label, each in own.items()}
        accepted = {label: each.text for label, each in read.items() if each.is_accepted}
        marks = zip(
            mark_paper(paper.key, truth), mark_paper(paper.key, truth | accepted), strict=True
        )
        for (label, part), (due, given) in zip(paper.parts(), marks, strict=True):
            if label in own:
                how = "ticks" if part.options else "cells"
                total[own[label].habit, how] += 1
                unseen[own[label].habit, how] += label in accepted
                silent[own[label].habit, how] += due.points != given.points
    print(f"{len(meant)} students, {len(pages)} pages, {len(pile.strays)} of them not read")
    print(f"{'':20}{'answers':>9}{'no person':>11}{'wrong mark':>12}")
    for row in sorted(total):
        print(f"{', '.join(row):20}{total[row]:9}{unseen[row]:11}{silent[row]:12}")
    right = [row for row in total if row[0] == "right"]
    share = sum(unseen[row] for row in right) / sum(total[row] for row in right)
    print(f"Wrong marks that no person saw: {silent.total()} in {total.total()} answers")
    print(f"Right answers that needed no person: {share:.1%}")
    return silent.total() <= MOST_SILENT * total.total() and share >= LEAST_UNSEEN


def make_pile(folder: Path, count: int) -> Path:
    """Ten students' pages, over and over in one PDF. Each copy is decoded and read anew."""
    pages, _ = sit_exam(folder, 10, 1, bundled_digits())
    return bind(itertools.islice(itertools.cycle(pages), count), folder / "pile.pdf")


def speed(folder: Path, options: argparse.Namespace) -> bool:
    with ProcessPoolExecutor(1) as pool:  # a child's peak memory starts from its parent's
        pile = pool.submit(make_pile, folder, options.pages).result()
    cost = run(*QGEN, "scan", folder / "exam", pile, "--jobs", 1)
    stored = sum(path.stat().st_size for path in folder.glob("exam/scans/pages/*")) / 2**20
    print(f"{options.pages} pages: {cost}, {stored:.0f} MB on disk")
    print(f"A page: {cost.seconds / options.pages:.3f} s")
    return cost.seconds < MOST_SECONDS_A_PAGE * options.pages and cost.megabytes < MOST_MEGABYTES


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("digits", nargs="?", type=Path)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--pages", type=int, default=1500)
    parser.add_argument("--keep", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = (arguments.keep or Path(scratch)).resolve()
        home.mkdir(exist_ok=True)
        measure = accuracy if arguments.what == "accuracy" else speed
        sys.exit(0 if measure(home, arguments) else "A target was missed.")
