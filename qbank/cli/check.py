from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from qbank.cli import options

if TYPE_CHECKING:
    from qbank.check.contract import Report


@click.command("check")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option("--seeds", type=click.IntRange(1), default=20, help="Draws per generator [20].")
@options.modules
@options.as_json
@options.jobs
@options.bank
def command(
    ids: tuple[str, ...],
    seeds: int,
    modules: str | None,
    as_json: bool,
    jobs: int | None,
    bank: Path | None,
) -> None:
    """Test generators: their keys, rounding, mistakes, variety and pages."""
    from qbank.catalogue import Catalogue, parse_modules
    from qbank.check.contract import check
    from qbank.parallel import available_cores, parallel_map

    catalogue = Catalogue(bank)
    entries = [catalogue[id] for id in ids]
    if modules is not None or not ids:
        entries += catalogue.in_modules(parse_modules("all" if modules is None else modules))
    reports = []
    for report in parallel_map(partial(check, seeds=seeds), entries, jobs or available_cores()):
        reports.append(report)
        if not as_json:
            _echo(report)
    failed = [report.id for report in reports if report.faults]
    if as_json:
        options.echo_json(
            [vars(report) | {"redraw_rate": report.redraw_rate} for report in reports]
        )
    else:
        tally = sum((report.tally for report in reports), Counter[str]())
        click.echo(
            f"{len(reports) - len(failed)} of {len(reports)} passed on {seeds} seeds. "
            f"Honest answers rejected: {tally['honest answers rejected']:,} "
            f"of {tally['honest answers']:,}. "
            f"Answers 5% off accepted: {tally['answers 5% off accepted']:,} "
            f"of {tally['answers 5% off']:,}."
        )
    if failed:
        raise click.ClickException(f"failed: {', '.join(failed)}")


def _echo(report: "Report") -> None:
    status = click.style("FAIL", fg="red") if report.faults else click.style("ok  ", fg="green")
    click.echo(
        f"{status} {report.id:<25} {report.variants:>4} variants  "
        f"{report.redraw_rate:>4.0%} redrawn  "
        f"guesses earn {report.constant_guess:>3.0%} constant, {report.random_guess:>3.0%} random  "
        f"draw {report.median_ms:.0f} ms (max {report.slowest_ms:.0f})"
    )
    if report.redraw_rate > 0.5:
        for reason, count in report.redraws.most_common(3):
            click.echo(f"       redrawn {count} times: {reason}")
    for fault in report.faults:
        click.echo(f"       {fault}")
