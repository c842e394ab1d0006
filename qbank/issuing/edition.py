"""Whether the pages that an earlier run wrote are still what this run would write."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

import qbank
from qbank import generators, grader
from qbank.exam.paper import Exam
from qbank.files.edits import notice_edits, source_stamps

EDITION_FILE = "key/.edition"


def edition(exam: Exam, formats: Sequence[str]) -> str:
    """Changes with the blueprint, and with any file that a paper is made from."""
    # A bank may have been edited since the exam was built, and its pages must then show that.
    banks = [notice_edits(folder.parent) for folder in exam.template_folders[:-1]]
    has_sheet = "sheet" in formats  # which a paper's instructions mention
    made_from = msgspec.to_builtins(exam.blueprint), source_stamps(_sources(exam)), banks, has_sheet
    return hashlib.sha256(repr(made_from).encode()).hexdigest()


def _sources(exam: Exam) -> Iterator[Path]:
    for package in (qbank, generators, grader):
        yield from Path(package.__path__[0]).rglob("*.py")
    yield from exam.template_folders[-1].rglob("*")
    yield from exam.blueprint.files()
