"""The html format."""

from collections.abc import Sequence
from pathlib import Path

from qbank.document.paper import Outline, Paper
from qbank.grader.key import Student
from qbank.writers.pages import paper_html
from qbank.writers.paths import is_for_key, page_paths


def pages(student: Student | None, folder: Path) -> Sequence[Path]:
    return page_paths(student, folder, ".html")


def write_page(paper: Paper, path: Path, folder: Path) -> None:
    path.write_bytes(paper_html(paper, solutions=is_for_key(path, folder)).encode())


def finish(exam: Outline, pieces: Sequence[object], folder: Path) -> list[str]:
    return []
