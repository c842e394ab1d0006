import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from qbank.cli import options
from qbank.grader.errors import InputError

if TYPE_CHECKING:
    from qbank.files.scanned_sheets import Pile
    from qbank.scanning.batch import Scanned

_MOST_IDS_NAMED = 20


@click.command("scan")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=options.PATH)
@options.jobs
def command(folder: Path, files: tuple[Path, ...], jobs: int | None) -> None:
    """Read scanned answer sheets into DIR/scans.

    A FILE is a PDF, JPEG, PNG or TIFF, or a folder of these. Pages may come in any order and any
    way up. A later run adds to the earlier ones, and an interrupted run goes on where it stopped.
    """
    from qbank.results.batch import scanned_pile
    from qbank.scanning.batch import scan

    scanned = scan(folder, files, **options.workers(jobs))
    pile = scanned_pile(scanned.scans.folder, scanned.key)
    _report_pages(scanned, pile)
    if pile.sheets:
        _report_sheets(scanned, pile)
    if scanned.refusals:
        raise InputError("\n  ".join(["these were not read:", *scanned.refusals]))
    if not pile.sheets:
        raise InputError(f"no page is an answer sheet of the exam in {scanned.key.exam_folder}")


def _report_pages(scanned: "Scanned", pile: "Pile") -> None:
    from qbank.results.review import TITLES
    from qbank.writers.phrases import counted

    new, known = scanned.new, scanned.known
    blank = sum(page.status == "blank" for page in new)
    notes = f", {blank:,} of them blank" * bool(blank)
    notes += f"; {known:,} had been read before" * bool(known)
    click.echo(f"Read {counted(len(new), 'page')}{notes}.")
    for kind, title in TITLES.items():
        found = [problem for problem in pile.problems if problem.kind == kind]
        if found and kind != "doubtful-student":  # written ids are counted below
            click.secho(f"\n{title}", bold=True)
            for each in found:
                click.echo(
                    "  " + ": ".join(filter(None, (each.student, each.source, each.message)))
                )


def _report_sheets(scanned: "Scanned", pile: "Pile") -> None:
    from qbank.files.sheets import roll_call
    from qbank.writers.phrases import counted

    key, scans = scanned.key, scanned.scans
    sheets = [sheet.for_grading(key.labels, "") for sheet in pile.sheets]
    if absent := [p.student for p in roll_call(sheets, [], list(key.students.values())).problems]:
        more = f" and {len(absent) - _MOST_IDS_NAMED:,} more" * (len(absent) > _MOST_IDS_NAMED)
        click.echo(f"\nNo sheet yet from {', '.join(absent[:_MOST_IDS_NAMED])}{more}.")
    waiting = sum(len(sheet.unconfirmed) for sheet in sheets)
    ids = f" and {counted(len(pile.unnamed), 'written id')}" * bool(pile.unnamed)
    click.echo(
        f"\n{scans.folder} holds {counted(len(sheets), 'sheet')}. "
        f"Accepted: {counted(len(sheets) * len(key.labels) - waiting, 'answer')}. "
        f"For a person: {counted(waiting, 'answer')}{ids}."
    )
    if sheets[0].origin == "dry-run":
        step = ["grade", key.exam_folder, scans.folder]
    else:
        step = ["mark" if waiting or pile.unnamed else "grade", key.exam_folder]
    click.secho(f"  qgen {shlex.join(map(str, step))}", bold=True)
