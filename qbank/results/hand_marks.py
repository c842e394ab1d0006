"""Marks that a person gave, from the regrade file and from the spreadsheets that it names."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from qbank.files.headings import find_columns, folded, squeezed, tidy_label, without_total
from qbank.files.tables import HEADER_SEARCH_ROWS, Table, cell_at, read_tables
from qbank.grader.errors import InputError
from qbank.results.regrade_file import Complaint, RegradeFile, is_number

READ_AS, CRITERIA = "read as", "criteria met"
_CRITERIA = re.compile(r"[0-9\s,;.+]{0,80}|none|-", re.I)
_POINTS_HEADINGS = ("points", "mark", "marks", "score", "poeng")
_POINTS = re.compile(r"-?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?")


class HandMark(NamedTuple):
    student: str
    part: str
    points: float | None
    comment: str
    complain: Complaint
    variant: str = ""  # the code of the paper that the marker saw
    reading: str = ""  # what an unreadable answer says
    criteria: frozenset[int] | None = None  # the numbers of those that are met
    typed: str = ""  # the answer that the marker saw
    marker: str = ""  # a person at the desk, or a place in a file
    action: str = ""  # its id in the desk's log


def mark_sheet_paths(file: RegradeFile) -> list[Path]:
    paths = [file.source.path.parent / name for name in file.contents.mark_sheets]
    for path in paths:
        if not path.is_file():
            raise file.source.error(f"{path}: no such file", "mark_sheets")
    return paths


def hand_marks(file: RegradeFile) -> Iterator[HandMark]:
    """Students and parts are as they were written."""
    for part, marks in file.contents.marks.items():
        if not isinstance(marks, dict):
            raise file.complaint("marks", part)("put marks under a heading such as [marks.4a]")
        for student, points in marks.items():
            complain = partial(_table_error, file, part, student)
            if not is_number(points):
                raise complain('write a mark as "id" = 2.5: the id in quotes, the points without')
            yield HandMark(student, part, points, "", complain, marker=file.source.path.name)
    for path in mark_sheet_paths(file):
        headed = [(table, start) for table in read_tables(path) if (start := _below_header(table))]
        if not headed:
            raise InputError(
                f"{path}: needs the columns student, part and points, "
                "or student and a column per part"
            )
        for table, start in headed:
            yield from _from_table(path, table, start)


def _below_header(table: Table) -> int:
    for line, row in enumerate(table.rows[:HEADER_SEARCH_ROWS], 1):
        if _student_column(row) is not None and _mark_columns(row):
            return line
    return 0


def _student_column(header: list[str]) -> int | None:
    columns = find_columns(header)
    found = (columns.get(role) for role in ("id", "student", "username", "email"))
    return next((places[0] for places in found if places), None)


def _mark_columns(header: list[str]) -> list[int]:
    if "part" in find_columns(header):
        return [at for at, cell in enumerate(header) if squeezed(cell) in _POINTS_HEADINGS][:1]
    return [at for at, cell in enumerate(header) if tidy_label(cell)]


def _from_table(path: Path, table: Table, start: int) -> Iterator[HandMark]:
    header = table.rows[start - 1]
    student_at, mark_columns = _student_column(header) or 0, _mark_columns(header)
    columns = find_columns(header)
    extras = {folded(cell): at for at, cell in enumerate(header) if "part" in columns}
    for line, row in enumerate(without_total(table.rows[start:]), start + 1):
        if row == header:
            continue
        complain = complaint_about(f"{path}, line {line}")
        if table.separator == "," and any(row[len(header) :]):
            raise complain("has more cells than the header; write 2.5, or put 2,5 in quotes")
        comment = cell_at(row, columns["note"][0]) if "note" in columns else ""
        variant = cell_at(row, columns["code"][0]) if "code" in columns else ""
        reading, met, typed = (
            str(cell_at(row, extras.get(name, len(row)))) for name in (READ_AS, CRITERIA, "typed")
        )
        if not _CRITERIA.fullmatch(met):
            raise complain(f"{met[:40]!r} is not a list of criteria, such as 1 3, or none")
        criteria = frozenset(map(int, re.findall("[1-9][0-9]*", met))) if met else None
        for at in mark_columns:
            if not ((text := cell_at(row, at)) or reading or met):
                continue
            if text and not _POINTS.fullmatch(text):
                raise complain(f"{text[:40]!r} is not a number of points")
            part = cell_at(row, columns["part"][0]) if "part" in columns else header[at]
            points = float(text.replace(",", ".")) if text else None
            student = cell_at(row, student_at)
            details = variant, reading, criteria, typed, f"{path.name}, line {line}"
            yield HandMark(student, part, points, comment, complain, *details)


def _table_error(
    file: RegradeFile, part: str, student: str, message: str, about: str = ""
) -> InputError:
    return file.source.error(message, "marks", part, *([] if about == "part" else [student]))


def complaint_about(place: str) -> Complaint:
    return lambda message, *keys: InputError(f"{place}: {message}")
