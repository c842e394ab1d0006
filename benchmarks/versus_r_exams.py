"""Eight questions with solutions, against R/exams.

PEER is an R script that takes `pdf|html|moodle N` and makes N such exams. qgen's time depends on
which questions a seed picks, and a machine's speed drifts, so the two take turns for each seed.
"""

from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import click
from timing import QGEN, run

EXAM = (*QGEN, "exam", "--modules", "3,4,10", "--questions", 8)
CLASS_SIZES = {"pdf": 40, "html": 100, "moodle": 100}
OTHER_EXPORTS = ("canvas", "qti21")  # set against the peer's Moodle export


def compare(peer: Sequence[object], ours: Sequence[str], seeds: Sequence[int]) -> None:
    """`ours` holds the options of each qgen run."""
    rounds = [
        [
            run(*peer).seconds,
            *(run(*EXAM, "--seed", seed, *options.split()).seconds for options in ours),
        ]
        for seed in seeds
    ]
    theirs, *columns = zip(*rounds, strict=True)
    for options, times in zip(ours, columns, strict=True):
        ratios = [slow / fast for slow, fast in zip(theirs, times, strict=True)]
        click.echo(
            f"{options:<44} R/exams {mean(theirs):5.1f} s   qgen {mean(times):5.1f} s   "
            f"{mean(theirs) / mean(times):5.2f} times as fast "
            f"({min(ratios):.1f} to {max(ratios):.1f})"
        )


@click.command(help=__doc__)
@click.argument("peer", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--seed", "seeds", type=int, multiple=True, default=tuple(range(701, 709)))
@click.option("--format", "formats", multiple=True, default=list(CLASS_SIZES))
@click.option("--class-sets", default=2, show_default=True, help="Of those seeds, the first N.")
def main(peer: Path, seeds: tuple[int, ...], formats: tuple[str, ...], class_sets: int) -> None:
    for format in formats:
        names = [format, f"{format} --jobs 1", *(OTHER_EXPORTS if format == "moodle" else ())]
        if format != "moodle":
            compare(("Rscript", peer, format, 1), [f"--format {name}" for name in names], seeds)
        size = CLASS_SIZES[format]
        ours = [f"--variants {size} --format {name}" for name in names]
        compare(("Rscript", peer, format, size), ours, seeds[:class_sets])


if __name__ == "__main__":
    main()
