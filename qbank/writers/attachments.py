"""A paper's attached files, on the disk."""

from collections.abc import Iterable
from pathlib import Path

from qbank.document.paper import Paper
from qbank.document.question import DATA_FOLDER, Question
from qbank.files.disk import put_file
from qbank.files.roster import file_stem


def write_attachments(paper: Paper, folder: Path) -> None:
    """Under paper/data/ of the exam in `folder`, where each student of a class has a folder."""
    own = file_stem(paper.student.id) if paper.student else ""
    save_files(paper.questions, folder / "paper" / DATA_FOLDER / own)


def save_files(questions: Iterable[Question], folder: Path) -> list[Path]:
    files = {folder / name: data for each in questions for name, data in each.files.items()}
    for path, data in files.items():
        put_file(path, data)
    return list(files)
