"""Write a grading's results to a folder."""

import operator
import os
import shutil
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from qbank.files.disk import create_file
from qbank.files.publishing import publish, published_names, staging_folder, unused_name
from qbank.files.sheets import RESULTS_RECORD
from qbank.files.tables import write_csv
from qbank.grader.errors import InputError
from qbank.results import kept_sheets, regrade_file
from qbank.results.batch import AnyPath, Batch
from qbank.results.collecting import collect
from qbank.results.gradebooks import write_gradebooks
from qbank.results.grading import mark_sheets
from qbank.results.record import Results
from qbank.results.spreadsheets import replaced_sheets, write_spreadsheets
from qbank.templates import TEMPLATES
from qbank.writers.phrases import counted

_LARGE_CLASS = 100


class WrittenResults(NamedTuple):
    folder: Path
    files: list[Path]
    moved: list[Path]  # where the files that the user had edited are now
    notes: list[str]
    results: Results  # with the students of earlier runs


def write_results(
    results: Results | Batch,
    folder: AnyPath | None = None,
    *,
    feedback: bool = True,
    canvas: AnyPath | None = None,
    column: str | None = None,
    fresh: bool = False,
    jobs: int = 1,
    progress: Callable[[Iterable[Any], int], Iterable[Any]] = lambda items, total: items,
) -> WrittenResults:
    """Add to the results in `folder`, which defaults to results/ in the exam's.

    `canvas` is a gradebook export to fill in. With `fresh`, earlier sheets are set aside.
    """
    batch = results if isinstance(results, Batch) else results.batch
    out = batch.results_folder if folder is None else Path(folder)
    export = None if canvas is None else Path(canvas)
    _check_place(batch, out, export)
    with staging_folder(out) as staging:  # a second run waits here, and then adds to this one
        earlier, dropped, kept, read, _ = collect(batch, out, fresh)
        if not read.sheets:
            raise InputError(f"give at least one answer sheet: {out} holds none for this exam")
        if isinstance(results, Batch) or read != batch.read:
            results = mark_sheets(batch, read, jobs=jobs)
        in_use = {os.path.realpath(path) for path in results.mark_sheets}
        names = (f"to-mark-{n}.xlsx" if n > 1 else "to-mark.xlsx" for n in count(1))
        to_mark = next(name for name in names if os.path.realpath(out / name) not in in_use)

        if any(sheet.origin == "dry-run" for sheet in read.sheets):
            notes = ["These are the key's own sheets, so no gradebook file was written."]
        else:
            notes = write_gradebooks(results, staging, export, column)
        _write_tables_and_report(results, staging, to_mark, jobs)
        (staging / kept_sheets.NAME).write_bytes(msgspec.json.encode(kept))
        if kept.replaced:
            write_csv(staging / kept_sheets.REPLACED, replaced_sheets(kept))
        if feedback:
            from qbank.results.pages import write_feedback

            pages = write_feedback(results, staging / "feedback", jobs)
            for _ in progress(pages, len(results.students)):
                pass
        if fresh or dropped or not (out / kept_sheets.NAME).exists():
            notes += _copy_aside(out, dropped)
        files, _, moved = publish(
            staging,
            out,
            RESULTS_RECORD,
            still_holds=lambda name: os.path.realpath(out / name) in in_use,
            is_for_editing=lambda name: os.path.realpath(out / name) in in_use,
            vital=kept_sheets.NAME,
        )
    given = {sheet.student for sheet in batch.read.sheets if not sheet.is_blank}
    if others := sum(not (s.is_blank or s.student in given) for s in earlier if not s.crops):
        notes.append(f"These results include {counted(others, 'sheet')} from earlier runs.")
    notes += [f"Your edited {path.name} is now {path}." for path in moved]
    notes += _next_steps(results, out / to_mark if out / to_mark in files else None)
    return WrittenResults(out, files, moved, notes, results)


def _write_tables_and_report(results: Results, folder: Path, to_mark: str, jobs: int) -> None:
    """Two halves that take about as long, with the libraries that each imports."""
    from qbank.parallel import forked_map

    def write_report() -> None:
        from qbank.results.pages import report_html

        (folder / "report.html").write_bytes(report_html(results).encode(errors="replace"))

    halves = [lambda: write_spreadsheets(results, folder, to_mark), write_report]
    list(forked_map(operator.call, halves, jobs if len(results.students) > _LARGE_CLASS else 1))


def _copy_aside(out: Path, dropped: int) -> list[str]:
    """For results that the new ones may not contain whole."""
    names = [name for name in published_names(out / RESULTS_RECORD) if (out / name).is_file()]
    if not names:
        return []
    copy = unused_name(out, "earlier")
    for name in names:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(out / name, copy / name)
    note = f"The results that were there are now in {copy}."
    if dropped:
        note += f" {counted(dropped, 'sheet')} in them could not be matched to a paper of this key."
    return [note]


def _next_steps(results: Results, to_mark: Path | None) -> list[str]:
    notes, regrade = [], results.batch.key.file.with_name(regrade_file.NAME)
    if results.is_class and not os.path.lexists(regrade):
        try:
            create_file(regrade, (TEMPLATES / "results" / regrade.name).read_text("utf-8"))
            notes.append(f"To regrade or to set grade boundaries, edit {regrade} and grade again.")
        except InputError as error:
            notes.append(str(error))
    if to_mark:
        notes.append(
            f"To mark by hand: run `qgen mark {results.batch.key.exam_folder}`. "
            f"Or fill in a copy of {to_mark}, and list it under mark_sheets in {regrade}."
        )
    return notes


def _check_place(batch: Batch, out: Path, export: Path | None) -> None:
    place = out.resolve()
    if place.is_relative_to((batch.key.exam_folder / "paper").resolve()):
        raise InputError(f"{out} is in paper/, which is handed out: choose another --out")
    if any(place == path.resolve() for path in batch.paths):
        raise InputError(
            f"{out} holds the sheets, and marks would pass for one: choose another --out"
        )
    if export and export.resolve() == place / "canvas.csv":
        raise InputError(f"{export} is where the filled file goes: keep your export elsewhere")
