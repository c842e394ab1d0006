"""Every command and API call, on a small and a large input. Later ones use the earlier ones' files.

Scanning, the desk, the app and the site have benchmarks of their own.
"""

import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import TypeVar

import click
from timing import QGEN, run

import qbank

T = TypeVar("T")

EIGHT = "--modules 3,4,10 --questions 8 --seed {seed}"
COMMANDS = f"""
--help
list
list dendrogram
list --topics
init
new own --form random --module 3
import exercises/e0.Rmd --module 3 --bank one
import exercises --module 3 --bank many
list --bank many
show knn --solution --seed {{seed}}
show case-regression --solution --out case.pdf --seed {{seed}}
check knn
check --modules 5
check --bank many e0
gallery --modules 5 --out module.html
gallery
practice --terminal --data history
site --only knn --out site
exam --only own --bank bank --seed {{seed}} --out own
exam --modules 3 --questions 50 --bank many --seed {{seed}} --out imported
exam --modules 3,4,10 --seed {{seed}} --out main
exam --blueprint main/key/exam.toml --out main --replace 2
exam --preset tma4268 --format pdf --seed {{seed}} --out printed
exam --preset tma4268 --seed {{seed}} --avoid main --out final
exam --preset stat5003 --seed {{seed}} --out stat5003
exam --preset mve441 --seed {{seed}} --out mve441
exam --modules all --questions 150 --seed {{seed}} --out long
exam {EIGHT} --variants 300 --format pdf,html --out class
exam {EIGHT} --variants 301 --format pdf,html --out class
exam {EIGHT} --variants 30 --format sheet --out sheets
grade main main/key/answers.csv
grade long long/key/answers.csv
grade class class/key/answers.csv --no-feedback
grade class class/key/answers.csv
"""
EXERCISE = """Question
========
What is the mean of {n} and {n} + 2?

Meta-information
================
extype: num
exsolution: {mean}
extol: 0.01
"""


def commands(folder: Path, seed: int, only: str) -> None:
    (folder / "exercises").mkdir()
    for n in range(500):
        (folder / "exercises" / f"e{n}.Rmd").write_text(EXERCISE.format(n=n, mean=n + 1))
    for command in COMMANDS.format(seed=seed).strip().splitlines():
        if only in command:
            click.echo(f"{run(*QGEN, *command.split(), folder=folder)}  qgen {command}")


def calls(seed: int, questions: int, variants: int) -> None:
    def timed(name: str, call: Callable[[], T]) -> T:
        start = time.perf_counter()
        result = call()
        click.echo(f"{time.perf_counter() - start:7.3f} s  {name}")
        return result

    click.echo(f"{questions} questions, {variants} variants:")
    exam = timed("build_exam", lambda: qbank.build_exam(questions=questions, seed=seed))
    paper = timed("exam.paper", exam.paper)
    timed("paper_html", lambda: qbank.paper_html(paper))
    timed("paper_pdf", lambda: qbank.paper_pdf(paper))
    answers = {label: part.expect.answer for label, part in paper.parts()}
    timed("mark_paper", lambda: qbank.mark_paper(paper.key, answers))
    out, students = f"api-{seed}", qbank.class_of(variants)
    timed("write_exam", lambda: qbank.write_exam(exam, out, students=students))
    results = timed("grade", lambda: qbank.grade(out, f"{out}/key/answers.csv"))
    timed("write_results", lambda: qbank.write_results(results))


@click.command(help=__doc__)
@click.option("--seed", "seeds", type=int, multiple=True, default=[9100], show_default=True)
@click.option("--only", default="", metavar="TEXT", help="Just the commands that have this text.")
def main(seeds: list[int], only: str) -> None:
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            commands(Path(folder), seed, only)
            if not only:
                calls(seed, 4, 2)  # this one pays for the imports
                calls(seed + 1, 4, 2)
                calls(seed + 2, 60, 10)


if __name__ == "__main__":
    main()
