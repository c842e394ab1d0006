import getpass
from pathlib import Path
from typing import Any

import click

from qbank.cli import options


@click.command("mark")
@click.argument("folder", metavar="DIR", type=options.PATH)
@click.option("--marker", metavar="NAME", help="Your name, for the other markers [your login].")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The desk's port [8643].")
@click.option("--no-browser", is_flag=True, help="Print the address, but do not open it.")
@click.option("--out", type=options.PATH, metavar="DIR", help="The results' folder [DIR/results].")
@click.option("--canvas", type=options.PATH, metavar="FILE", help="A gradebook export to fill in.")
@click.option("--column", metavar="NAME", help="The item's name in the gradebook [the title].")
def command(
    folder: Path, marker: str | None, port: int | None, no_browser: bool, **writing: Any
) -> None:
    """Mark in the browser whatever awaits a person.

    The desk has the pages in DIR/scans, the sheets that `qgen grade` was given, and those that you
    type in. Each action is saved at once, in DIR/key/marks.
    """
    from qbank.desk.site import USUAL_PORT, Desk
    from qbank.serving import serve
    from qbank.writers.phrases import counted

    marker = " ".join((marker or "").split()) or getpass.getuser()
    desk = Desk(folder, marker, **writing)
    work = desk.workload()
    waiting = counted(sum(answer.is_open for answer in work.answers.values()), "answer")
    click.echo(f"{counted(len(work.sheets), 'sheet')}, with {waiting} to mark. You are {marker}.")
    serve(desk.site(), port, USUAL_PORT, not no_browser)
