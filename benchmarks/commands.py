"""Start-up, the main job, and how class sets scale."""

import tempfile
from pathlib import Path

import click
from timing import QGEN, median_run, run

MAIN_JOB = ("exam", "--modules", "3,4,10", "--seed", 7)


@click.command(help=__doc__)
@click.option("--scale", metavar="FORMAT", multiple=True, help="Also time 100 and 1,000 variants.")
def main(scale: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run(*QGEN, *MAIN_JOB, "--format", "html", "--out", folder)
        commands: dict[str, tuple[object, ...]] = {
            "--help": ("--help",),
            "list": ("list",),
            "grade, one sheet": ("grade", folder, Path(folder, "key", "answers.csv")),
            "show knn": ("show", "knn", "--solution"),
            "the main job": MAIN_JOB,
            "preset tma4268": ("exam", "--preset", "tma4268", "--seed", 7),
        }
        for name, arguments in commands.items():
            click.echo(f"{name:<24}{median_run(*QGEN, *arguments)}")
    for format in scale:
        for variants in (100, 1000):
            cost = run(
                *QGEN, *MAIN_JOB, "--questions", 8, "--format", format, "--variants", variants
            )
            click.echo(f"{f'{variants} variants, {format}':<24}{cost}")


if __name__ == "__main__":
    main()
