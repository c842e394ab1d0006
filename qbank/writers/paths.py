"""Where a paper's own files go: under paper/ if they are safe to hand out, or else under key/."""

from pathlib import Path

from qbank.files.roster import file_stem
from qbank.grader.key import Student


def page_paths(student: Student | None, folder: Path, suffix: str) -> tuple[Path, Path]:
    """Where a paper and its solutions go."""
    if student is None:
        return folder / "paper" / f"exam{suffix}", folder / "key" / f"solutions{suffix}"
    name = file_stem(student.id) + suffix
    return folder / "paper" / "students" / name, folder / "key" / "solutions" / name


def is_for_key(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder / "key")
