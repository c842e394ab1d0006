from pathlib import Path
from typing import Any

import click

from qbank.cli import options
from qbank.grader.errors import InputError

_OUR_MARK = b'<main id="qgen-gallery">'


@click.command("gallery")
@options.modules
@click.option("--topics", multiple=True, metavar="NAME,...", help="See `qgen list --topics`.")
@click.option("--exclude", multiple=True, metavar="NAME,...", help="Topics, modules or questions.")
@click.option(
    "--out",
    type=options.PATH,
    default="gallery.html",
    metavar="FILE",
    help="Where to write [gallery.html].",
)
@click.option("--seed", type=int, default=1, help="Another seed gives other samples [1].")
@options.software
@options.overwrite
@options.jobs
@options.bank
def command(
    modules: str | None,
    topics: tuple[str, ...],
    exclude: tuple[str, ...],
    out: Path,
    seed: int,
    software: Any,
    force: bool,
    jobs: int | None,
    bank: Path | None,
) -> None:
    """Write one page with a sample of every question."""
    from qbank.catalogue import Catalogue
    from qbank.exam.browsing import shortlist
    from qbank.files.disk import put_file
    from qbank.issuing.gallery import gallery_html

    if out.is_dir() or not out.suffix:
        out /= "gallery.html"
    options.refuse_existing(out, force or (out.is_file() and _OUR_MARK in out.read_bytes()))
    catalogue = Catalogue(bank)
    entries, scope = shortlist(catalogue, modules, topics, exclude)
    page, faults = gallery_html(
        entries, scope, catalogue, seed=seed, software=software or "r", **options.workers(jobs)
    )
    put_file(out, page.encode())
    click.echo(
        f"Wrote {out}, with {len(entries)} questions and their solutions. Open it in a browser."
    )
    if faults:
        raise InputError(f"{len(faults)} of them have no sample. {faults[0]}")
