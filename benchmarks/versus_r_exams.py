"""Eight questions with solutions, against R/exams.

PEER is an R script that takes `pdf|html|moodle N` and makes N such exams. qgen's time depends on
which questions a seed picks, so it is the mean over several seeds.
"""

from pathlib import Path
from statistics import mean

import click
from timing import QGEN, median_run, run

EXAM = (*QGEN, "exam", "--modules", "3,4,10", "--questions", 8)
CLASS_SIZES = {"pdf": 40, "html": 100, "moodle": 100}
OTHER_EXPORTS = ("canvas", "qti21", "moodle,canvas,qti21")  # set against the peer's Moodle export


@click.command(help=__doc__)
@click.argument("peer", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--seed", "seeds", type=int, multiple=True, default=(101, 102, 103))
@click.option("--format", "formats", multiple=True, default=list(CLASS_SIZES))
def main(peer: Path, seeds: tuple[int, ...], formats: tuple[str, ...]) -> None:
    def report(work: str, theirs: float, *options: object) -> None:
        ours = [run(*EXAM, "--seed", seed, *options).seconds for seed in seeds]
        click.echo(
            f"{work:<36} R/exams {theirs:6.1f} s   qgen {mean(ours):5.1f} s "
            f"({min(ours):.1f} to {max(ours):.1f})   {theirs / mean(ours):4.1f} times as fast"
        )

    for format in formats:
        if format != "moodle":
            theirs = median_run("Rscript", peer, format, 1, times=3).seconds
            report(f"{format}, one exam", theirs, "--format", format)
        size = CLASS_SIZES[format]
        theirs = run("Rscript", peer, format, size).seconds
        options = ("--format", format, "--variants", size)
        report(f"{format}, {size}, one worker", theirs, *options, "--jobs", 1)
        report(f"{format}, {size}, all cores", theirs, *options)
        for export in OTHER_EXPORTS if format == "moodle" else ():
            report(f"{export}, {size}, all cores", theirs, "--format", export, "--variants", size)


if __name__ == "__main__":
    main()
