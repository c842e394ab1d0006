from itertools import groupby
from pathlib import Path

import click

from qbank.cli import options


@click.command("list")
@options.modules
@options.as_json
@options.bank
def command(modules: str | None, as_json: bool, bank: Path | None) -> None:
    """List the questions, by module."""
    from qbank.catalogue import MODULES, Catalogue, parse_modules

    entries = Catalogue(bank).in_modules(parse_modules("all" if modules is None else modules))
    if as_json:
        fields = ("id", "module", "title", "kind", "points")
        options.echo_json([{name: getattr(entry, name) for name in fields} for entry in entries])
        return
    width = max(len(entry.id) for entry in entries)
    for module, group in groupby(entries, key=lambda entry: entry.module):
        name, title = MODULES[module]
        click.secho(f"{module}. {title} ({name})", bold=True)
        for entry in group:
            click.echo(f"  {entry.id:<{width}} {entry.points:>3g} pt  {entry.title}")
