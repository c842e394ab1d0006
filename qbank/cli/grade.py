from pathlib import Path
from typing import TYPE_CHECKING

import click

from qbank.cli import options

if TYPE_CHECKING:
    from qbank.results import WrittenResults


@click.command("grade")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True, type=options.PATH)
@options.as_json
@click.option("--out", type=options.PATH, metavar="DIR", help="For results [a class: DIR/results].")
@click.option("--no-feedback", is_flag=True, help="Skip the students' feedback pages.")
@click.option("--canvas", type=options.PATH, metavar="FILE", help="A gradebook export to fill in.")
@click.option("--column", metavar="NAME", help="The item's name in the gradebook [the title].")
@options.jobs
def command(
    folder: Path,
    sheets: tuple[Path, ...],
    as_json: bool,
    out: Path | None,
    no_feedback: bool,
    canvas: Path | None,
    column: str | None,
    jobs: int | None,
) -> None:
    """Mark answer sheets against the exam in DIR.

    A SHEET is one student's answers, a table for a class, a Moodle or Canvas download, or a folder
    of these. DIR/key/regrade.toml holds corrections, marks given by hand and grade boundaries.
    """
    from qbank.results import grade, terminal, write_results

    results = grade(folder, sheets)
    written = None
    if results.is_class or out or canvas:
        from qbank.parallel import available_cores

        written = write_results(
            results,
            out,
            feedback=not no_feedback,
            canvas=canvas,
            column=column,
            jobs=jobs or available_cores(),
            progress=options.progress_bar,
        )
    if as_json:
        click.echo(results.as_json())
    else:
        report = terminal.class_summary if results.is_class else terminal.sheet_report
        click.echo(report(results))
    if written:
        click.echo(_files_and_notes(written), err=as_json)


def _files_and_notes(written: "WrittenResults") -> str:
    names = [path.name for path in written.files if path.parent == written.folder]
    if len(names) < len(written.files):
        names.append("feedback/")
    return "\n".join(["", f"Wrote {written.folder}/  {'  '.join(names)}", *written.notes])
