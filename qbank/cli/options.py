"""Options and output that several commands share."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import click

from qbank.grader.errors import InputError

T = TypeVar("T")

PATH = click.Path(path_type=Path)
SOFTWARE = click.Choice(["r", "python"], case_sensitive=False)

bank = click.option("--bank", type=PATH, metavar="DIR", help="A folder of your own questions.")
modules = click.option("--modules", help="Lists, ranges or names: 3,4,10 or 2-6 or trees.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
jobs = click.option("--jobs", type=click.IntRange(1, 256), help="Processes to use [all cores].")
overwrite = click.option("--force", is_flag=True, help="Replace that file if it exists.")
pdf_engine = click.option(
    "--pdf-engine",
    type=click.Choice(["typst", "weasyprint"], case_sensitive=False),
    help="WeasyPrint prints the HTML paper [typst, unless the bank has CSS or HTML layouts].",
)
software = click.option(
    "--software",
    type=SOFTWARE,
    help="Whose printouts and conventions the questions use [r].",
)
pins = click.option(
    "--set",
    "pins",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda _, __, settings: dict(map(_pin, settings)),
    help="Pin an input. The value is JSON, or else plain text.",
)


def _pin(setting: str) -> tuple[str, Any]:
    name, equals, text = setting.partition("=")
    if not equals or not name.strip():
        raise InputError(f"--set needs NAME=VALUE, not {setting[:60]!r}")
    try:
        return name.strip(), json.loads(text)
    except (ValueError, RecursionError):
        return name.strip(), text.strip()


def refuse_existing(path: Path, force: bool) -> None:
    if os.path.lexists(path) and not force:
        raise InputError(f"{path} already exists: choose another name, or add --force")


def echo_json(data: Any) -> None:
    click.echo(json.dumps(data, indent=2))


def progress_bar(items: Iterable[T], total: int) -> Iterator[T]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, total, show_pos=True, file=sys.stderr, hidden=hidden) as bar:
        yield from bar


def workers(jobs: int | None) -> dict[str, Any]:
    """The arguments of any work that is spread over processes."""
    from qbank.parallel import available_cores

    return {"jobs": jobs or available_cores(), "progress": progress_bar}
