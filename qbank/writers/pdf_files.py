"""The pdf format."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from qbank.document.paper import Outline, Paper
from qbank.grader.errors import InputError
from qbank.grader.key import Student
from qbank.writers.paths import is_for_key, page_paths
from qbank.writers.pdf import missing_note, print_paper

_FILE_ID = re.compile(rb"/ID\[<\w{32}><\w{32}>\]")
_TRAILER_BYTES = 400


def pages(student: Student | None, folder: Path) -> Sequence[Path]:
    return page_paths(student, folder, ".pdf")


def write_page(paper: Paper, path: Path, folder: Path) -> str:
    printed = print_paper(paper, solutions=is_for_key(path, folder))
    path.write_bytes(printed.data)
    return printed.missing and missing_note(printed.missing, path.relative_to(folder).as_posix())


def finish(exam: Outline, pieces: Sequence[Sequence[Path]], folder: Path) -> list[str]:
    """In a piece, what is handed out alternates with its counterpart in the key."""
    if pieces[0][0].parent.name == "students":
        papers = [path for piece in pieces for path in piece[::2]]
        merge_for_printing(papers, folder / "paper" / "print.pdf")
    return []


def merge_for_printing(papers: Sequence[Path], target: Path) -> None:
    """One PDF in which each paper starts on a new sheet when printed on both sides."""
    from pypdfium2 import PdfDocument, PdfiumError, raw

    raw.FPDF_SetSandBoxPolicy(raw.FPDF_POLICY_MACHINETIME_ACCESS, False)  # no date in the file
    with PdfDocument.new() as merged:
        for path in papers:
            try:
                with PdfDocument(path) as paper:
                    merged.import_pages(paper)
            except PdfiumError:
                raise InputError(f"{path} is damaged: delete it and run this again") from None
            if len(merged) % 2:
                merged.new_page(*merged.get_page_size(len(merged) - 1)).close()
        merged.save(target)
    _settle_id(target)


def _settle_id(path: Path) -> None:
    """Replace the random id that PDFium gives a file, so that a rerun gives the same bytes."""
    with path.open("r+b") as file:
        start = file.seek(-_TRAILER_BYTES, 2)
        if found := _FILE_ID.search(file.read()):
            settled = hashlib.sha256(str(start).encode()).hexdigest()[:32]
            file.seek(start + found.start())
            file.write(f"/ID[<{settled}><{settled}>]".encode())
