from pathlib import Path
from typing import Any

import click

from qbank.cli import options
from qbank.grader.errors import InputError


@click.command("site")
@options.modules
@click.option("--only", metavar="ID,...", help="Just these questions, from `qgen list`.")
@click.option(
    "--variants",
    type=click.IntRange(1, 200),
    default=20,
    metavar="N",
    help="Of each question [20].",
)
@options.software
@options.bank
@click.option("--title", default="qgen practice", help="Its name, also on a home screen.")
@click.option("--seed", type=int, default=0, help="Another seed gives other variants [0].")
@click.option("--runtime", type=options.PATH, metavar="DIR", help="Bundle this copy of Pyodide.")
@click.option("--out", type=options.PATH, metavar="DIR", required=True, help="The site's folder.")
@options.jobs
def command(
    modules: str | None,
    only: str | None,
    variants: int,
    software: Any,
    bank: Path | None,
    title: str,
    seed: int,
    runtime: Path | None,
    out: Path,
    jobs: int | None,
) -> None:
    """Write the practice app as static files, for any web host."""
    from qbank.catalogue import parse_modules
    from qbank.exam.selection import words
    from qbank.site.building import build_site
    from qbank.site.stocking import Order
    from qbank.writers.phrases import counted

    if modules is not None and only is not None:
        raise InputError("give --modules or --only, not both")
    chosen = None if modules is None else parse_modules(modules)
    order = Order(chosen, variants, bank, software, seed, words(only or []))
    built = build_site(order, out, title=title, pyodide=runtime, **options.workers(jobs))
    held = f"{counted(built.generators, 'question')} in {counted(built.modules, 'module')}"
    click.echo(f"Wrote {out}: {held}, {built.size / 1e6:.1f} MB.")
    for path in built.moved:
        click.echo(f"Your edited {path.name} is now {path}.")
    if not built.is_compiled:
        click.echo(
            "A first visit starts sooner if you build with --runtime and Node.js 20 or later."
        )
    click.echo("It holds the answers and solutions: leave out questions that an exam will use.")
    click.echo(f'Upload the folder, or try it with: python -m http.server -b 127.0.0.1 -d "{out}"')
