"""The sheet format: answer sheets for `qgen scan`, empty and with the key filled in."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import zxingcpp

from qbank.document.paper import Outline, Paper
from qbank.files.roster import file_stem
from qbank.files.sheet_layout import Box, Field, PageLayout, Rect, Stamp, store_layout
from qbank.grader.errors import InputError
from qbank.grader.key import Student, part_label
from qbank.writers.front import front_of
from qbank.writers.paths import is_for_key
from qbank.writers.pdf_files import merge_for_printing
from qbank.writers.sheet_fields import CELLS, sheet_field
from qbank.writers.typst_engine import compile_typst, query_typst
from qbank.writers.typst_pages import render_typst

_HALVES = ("paper", "key")
_MERGED = "answer-sheets.pdf"


def pages(student: Student | None, folder: Path) -> Sequence[Path]:
    name = Path("sheets", f"{file_stem(student.id)}.pdf") if student else _MERGED
    return [folder / half / name for half in _HALVES]


def write_page(paper: Paper, path: Path, folder: Path) -> None:
    layout = _layout(_source(paper))
    name, is_key = store_layout(layout, folder / "key"), is_for_key(path, folder)
    stamps = [Stamp(is_key, paper.code, name, page + 1) for page in range(len(layout))]
    path.write_bytes(compile_typst(_source(paper, stamps)).data)


def finish(exam: Outline, pieces: Sequence[Sequence[Path]], folder: Path) -> list[str]:
    for half, sheets in zip(_HALVES, zip(*pieces, strict=True), strict=True):
        if sheets[0].parent.name == "sheets":
            merge_for_printing(sheets, folder / half / _MERGED)
    return []


def _source(paper: Paper, stamps: Sequence[Stamp] = ()) -> str:
    """Without `stamps` it is only for finding the boxes, and most papers of a class share it."""
    solved = bool(stamps) and stamps[0].is_key
    front, anonymous = front_of(paper, solutions=False), paper.cover.anonymous
    asks_for_id = not paper.student or paper.student.is_numbered_variant
    return render_typst(
        "answer-sheet.typ",
        paper.template_folders,
        front={
            "title": f"{front.title}: {'KEY, not to be handed out' if solved else 'answer sheet'}",
            "candidate": front.candidate if stamps else "",
            "large_print": front.large_print,
            "id_label": "Candidate number" if anonymous else "Student number",
            "asks_for_name": asks_for_id and not anonymous,
        },
        asks_for_id=asks_for_id,
        code=paper.code if stamps else "",
        codes=[_qr_code(stamp) for stamp in stamps],
        paper_size=paper.cover.paper,
        CELLS=CELLS,
        sections=_sections(paper, solved),
    )


def _sections(paper: Paper, solved: bool) -> list[list[dict[str, Any]]]:
    """The fields of each question, or of each run of questions that have one part."""
    sections: list[list[dict[str, Any]]] = []
    was_single = False
    for number, question in enumerate(paper.questions, 1):
        is_single = len(question.parts) == 1
        if not (is_single and was_single):
            sections.append([])
        parts, was_single = enumerate(question.parts), is_single
        sections[-1] += [sheet_field(part_label(number, at), part, solved) for at, part in parts]
    return sections


def _qr_code(stamp: Stamp) -> str:
    code = zxingcpp.create_barcode(str(stamp), zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
    return zxingcpp.write_barcode_to_svg(code, add_quiet_zones=False)


@lru_cache(maxsize=32)
def _layout(source: str) -> list[PageLayout]:
    spots = query_typst(source, "<spot>")
    layout: dict[int, PageLayout] = {}
    for start, end in zip(spots[::2], spots[1::2], strict=True):
        page = layout.setdefault(start["page"], PageLayout((0, 0), (0, 0, 0, 0), [], []))
        rect = _rect(start, end)
        match start["role"]:
            case "page":
                page.size = rect[2:]
            case "code":
                page.code = rect
            case "mark":
                page.marks.append(rect)
            case "field":
                page.fields.append(Field(start["label"], start["kind"], rect, [], []))
            case "box":
                field = page.fields[-1]
                field.boxes.append(Box(rect, start["row"], start["cells"]))
                if rect[3] > field.area[3]:
                    raise InputError(
                        f"the boxes for {field.label} do not fit on one page of the answer sheet: "
                        "split that part"
                    )
            case "printed":
                page.fields[-1].printed.append(rect)
    return [layout[number] for number in sorted(layout)]


def _rect(start: dict[str, Any], end: dict[str, Any]) -> Rect:
    return round(start["x"], 2), round(start["y"], 2), round(end["x"], 2), round(end["y"], 2)
