"""Reading and writing tables of text, as CSV or in workbooks."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from qbank.files.disk import blaming, decode, read_at_most, replace_file
from qbank.grader.errors import InputError

MAX_BYTES = 50_000_000
MAX_ROWS = 1_048_576
HEADER_SEARCH_ROWS = 50

Cell = str | int | float | None
Rows = Iterable[Sequence[Cell]]

_SEPARATORS = "\t;,|"
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"<?xml": "XML",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "a compressed archive",
}
_FORMULA_START = re.compile(r"['\s]*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-([0-9]+[.,]?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?%?")
_NEEDS_QUOTES = re.compile(f'["\r\n{_SEPARATORS}]')


class Table(NamedTuple):
    """A text file, or one worksheet of a workbook."""

    rows: list[list[str]]
    separator: str = ""  # empty for a worksheet
    name: str = ""  # empty for a text file


def read_table(path: Path) -> list[list[str]]:
    """Rows of stripped text from a text file, or from the first worksheet that holds any.

    A blank row is an empty list, so index + 1 is the row number that a spreadsheet shows.
    """
    tables = read_tables(path)
    return tables[0].rows if tables else []


def read_tables(path: Path) -> list[Table]:
    """Every table in a file that is not empty: a workbook may hold several."""
    with blaming(path):
        data = read_at_most(path, MAX_BYTES)
        for signature, description in _OTHER_FORMATS.items():
            if data.startswith(signature):
                raise InputError(f"is {description}; save the table as CSV or plain xlsx")
        if data.startswith(_WORKBOOK_SIGNATURES) or path.suffix.lower() in (".xlsx", ".ods"):
            from qbank.files.workbooks import read_workbook

            tables = [Table(rows, name=name) for name, rows in read_workbook(data, MAX_ROWS)]
        elif data.startswith((b"<html", b"<!DOCTYPE")):
            from qbank.files.web_tables import read_web_table

            tables = [Table(read_web_table(data))]
        else:
            tables = [parse_table(decode(data, path))]
    return [table for table in tables if any(table.rows)]


def parse_table(text: str) -> Table:
    """Split text into cells at whichever separator it uses."""
    if text.lstrip().startswith("```"):  # pasted from a chat or a Markdown page
        text = re.sub(r"(?m)^```\w*", "", text)
    declared = re.match(rf'"?sep=([{_SEPARATORS}])"?[{_SEPARATORS} ]*(?=[\r\n]|$)', text, re.I)
    if declared:
        text = text[declared.end() :]
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise InputError(f"has more than the limit of {MAX_ROWS:,} rows")
    separator = declared[1] if declared else _find_separator(text[:100_000])
    lines = io.StringIO(text.rstrip(), newline=None).readlines()
    clean = _unguard if re.search("'['\\s]*[=+\\-@]|=\"", text) else str.strip
    cleaned = (list(map(clean, record)) for record in _records(lines, separator))
    return Table([row if any(row) else [] for row in cleaned], separator)


def cell_at(row: Sequence[str], column: int) -> str:
    """The cell, or nothing where the row ends before it."""
    return row[column] if column < len(row) else ""


def csv_text(rows: Rows) -> str:
    """Comma-separated text in which no cell can run as a spreadsheet formula."""
    return "".join(",".join(map(_csv_cell, row)) + "\r\n" for row in rows)


def write_csv(path: Path, rows: Rows) -> None:
    """Write `csv_text` as UTF-8, with the byte-order mark that Excel needs to recognise it."""
    replace_file(path, csv_text(rows).encode("utf-8-sig", errors="replace"))


def write_xlsx(path: Path, sheets: Mapping[str, Rows]) -> None:
    """Write a worksheet per title. Numbers are stored as numbers and strings as text."""
    from qbank.files.workbooks import workbook_bytes

    replace_file(path, workbook_bytes(sheets))


def _find_separator(sample: str) -> str:
    """The separator found on the longest run of lines; among equals, the one that comes first.

    csv.Sniffer wants equal counts on every line, which titles and decimal commas break.
    """
    unquoted = re.sub(rf'(?<![^{_SEPARATORS}\r\n ])"(?:[^"]|"")*+"', "x", sample)
    lines = [line.strip(" ") for line in unquoted.splitlines() if line.strip()][:200]
    # A comma before a space or a semicolon is more likely punctuation than a separator.
    first = re.compile(r"[\t;|]|,(?![ ;\t])")
    leaders = [match[0] for line in lines if (match := first.search(line))]

    def evidence(separator: str) -> tuple[int, bool, int, bool]:
        runs = groupby(separator in line for line in lines)
        longest = max((len(list(run)) for present, run in runs if present), default=0)
        # Excel pads the header when a column was filled in beside whole lines in column A.
        pads = any(line.endswith(separator) for line in lines[:1])
        return longest, pads, leaders.count(separator), separator == ","

    return max(_SEPARATORS, key=evidence)


def _records(lines: list[str], separator: str) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for record in reader:
            end = reader.line_num
            if end > start + 1:
                # Sloppy quotes are harmless within a line; across lines they swallow rows.
                block = lines[start:end]
                next(csv.reader(block, delimiter=separator, skipinitialspace=True, strict=True))
            start = end
            yield record
    except csv.Error as error:
        if reader.line_num > start + 1:
            raise InputError(f'line {start + 1} opens a quote (") that is not closed') from error
        limit = f"the limit of {csv.field_size_limit():,} characters"
        raise InputError(f"line {start + 1} has a cell longer than {limit}") from error


def _unguard(cell: str) -> str:
    """Undo the two ways of keeping a cell text in a spreadsheet: '=1+1 and ="007"."""
    cell = cell.strip()
    if cell.startswith("'") and _FORMULA_START.match(cell):
        return cell[1:].strip()
    if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2:
        return cell[2:-1].strip()
    return cell


@lru_cache(maxsize=4096, typed=True)  # a class's table repeats its cells
def _csv_cell(cell: Cell) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    if _FORMULA_START.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        cell = "'" + cell
    # Other separators are quoted too: in many locales Excel splits at semicolons.
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
