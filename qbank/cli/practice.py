from pathlib import Path
from typing import Any

import click

from qbank.cli import options
from qbank.grader.errors import InputError


@click.command("practice")
@options.modules
@click.option("--only", metavar="ID,...", help="Just these questions, from `qgen list`.")
@click.option("--terminal", is_flag=True, help="Practise at the prompt instead of in the browser.")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="The app's port [8642].")
@click.option("--no-browser", is_flag=True, help="Print the address, but do not open it.")
@click.option("--data", type=options.PATH, metavar="DIR", help="Where to keep your history.")
@click.option("--export", type=options.PATH, metavar="FILE", help="Write it as CSV, and stop.")
@click.option("--add", type=options.PATH, metavar="FILE", help="Add a saved history, and stop.")
@options.overwrite
@click.option("--seed", type=int, help="The same seed and history give the same questions.")
@options.software
@options.bank
def command(
    modules: str | None,
    only: str | None,
    terminal: bool,
    port: int | None,
    no_browser: bool,
    data: Path | None,
    export: Path | None,
    add: Path | None,
    force: bool,
    seed: int | None,
    software: Any,
    bank: Path | None,
) -> None:
    """Practise with instant marking and spaced repetition."""
    from platformdirs import user_data_path

    from qbank.catalogue import Catalogue, parse_modules
    from qbank.exam.selection import words
    from qbank.practice import settings, wording
    from qbank.practice.background import working_ahead
    from qbank.practice.database import Database
    from qbank.practice.live import LiveSource
    from qbank.practice.tutor import Tutor

    if modules is not None and only is not None:
        raise InputError("give --modules or --only, not both")
    chosen = None if modules is None else parse_modules(modules)
    catalogue = Catalogue(bank)
    ids = [catalogue[id].id for id in words(only or [])]
    database = Database(data or user_data_path("qgen", appauthor=False))
    if add:
        from qbank.practice.merging import MAX_BYTES, merge

        with add.open("rb") as file:
            click.echo(merge(database, file.read(MAX_BYTES + 1), str(add)))
    if export:
        from qbank.files.tables import write_csv
        from qbank.practice.progress import history

        if export.suffix.lower() != ".csv":
            raise InputError(f"--export must name a .csv file, not {export}")
        if export.exists() and export.samefile(database.path):
            raise InputError(f"{export} is your history itself: choose another name")
        options.refuse_existing(export, force)
        with database.reading() as db:
            rows = list(history(db))
        write_csv(export, rows)
        click.echo(f"Wrote {export} (attempts: {len(rows) - 1:,})")
    if add or export:
        return

    with database.writing() as db:
        if chosen:
            settings.choose_modules(db, chosen)
        if ids:
            settings.choose_topic(db, None)
        if software:
            settings.choose_software(db, software)
        kept = settings.load(db)
    source = LiveSource(catalogue, seed, kept.software)
    tutor = Tutor(database, source, ids)
    subject = kept.topic.name if kept.topic else ", ".join(ids) or wording.modules(kept.modules)
    click.echo(f"Practising {subject}.")
    click.echo(f"Your history is in {database.path}")
    if terminal:
        from qbank.practice.terminal import practise

        with working_ahead(tutor, source):
            practise(tutor)
    else:
        from qbank.practice.app import App
        from qbank.practice.server import USUAL_PORT, over_http
        from qbank.serving import serve

        web = over_http(App(tutor))
        with working_ahead(tutor, source):
            serve(web, port, USUAL_PORT, not no_browser)
