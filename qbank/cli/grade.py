from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from qbank.cli import options

if TYPE_CHECKING:
    from qbank.results import WrittenResults


@click.command("grade")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.argument("sheets", metavar="[SHEET]...", nargs=-1, type=options.PATH)
@options.as_json
@click.option("--out", type=options.PATH, metavar="DIR", help="For results [a class: DIR/results].")
@click.option("--fresh", is_flag=True, help="Set aside the sheets that were graded before.")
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
    jobs: int | None,
    **writing: Any,
) -> None:
    """Mark answer sheets against the exam in DIR.

    A SHEET is one student's answers, a table for a class, a Moodle or Canvas download, or a folder
    of these. DIR/key/regrade.toml holds corrections, marks given by hand and grade boundaries.
    Sheets that were graded before stay in the results, and are marked again even with no SHEET.
    """
    from qbank.results import terminal, write_results
    from qbank.results.batch import read_batch
    from qbank.results.grading import mark_sheets

    if writing["fresh"] and not sheets:
        raise click.UsageError("--fresh needs the sheets that are to count.")
    batch = read_batch(folder, sheets)
    if batch.is_class or out or writing["canvas"] or writing["fresh"]:
        writing |= options.workers(jobs)
        written = write_results(batch, out, feedback=not no_feedback, **writing)
        results, notes = written.results, _files_and_notes(written)
    else:
        results, notes = mark_sheets(batch, batch.read), ""
        if batch.results_folder.is_dir():
            notes = f"\nTo add this sheet to the class's results, give --out {batch.results_folder}"
    if as_json:
        click.echo(results.of_batch().as_json())
    elif batch.is_class or not results.of_batch().students:
        click.echo(terminal.class_summary(results))
    else:
        click.echo(terminal.sheet_report(results.of_batch()))
    if notes:
        click.echo(notes, err=as_json)


def _files_and_notes(written: "WrittenResults") -> str:
    names = [path.name for path in written.files if path.parent == written.folder]
    if len(names) < len(written.files):
        names.append("feedback/")
    return "\n".join(["", f"Wrote {written.folder}/  {'  '.join(names)}", *written.notes])
