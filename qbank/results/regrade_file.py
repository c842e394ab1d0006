"""The regrade file as people write it: key/regrade.toml."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct, field

from qbank.files.settings import SettingsFile
from qbank.grader.errors import InputError

NAME = "regrade.toml"
DEFAULT_BOUNDARIES = {"A": 89, "B": 77, "C": 65, "D": 53, "E": 41, "F": 0}

# Makes an error that names the line of a rule, or of one of its keys.
Complaint: TypeAlias = Callable[..., InputError]


class Rule(Struct, forbid_unknown_fields=True, kw_only=True):
    part: str | int
    reason: str = ""


class ScopedRule(Rule, kw_only=True):
    paper: str = ""
    containing: str = ""


class Void(ScopedRule):
    full_marks: bool = False


class Accept(ScopedRule):
    answer: str | int | float | list[str] | None = None
    item: str | int = ""
    mistake: str = ""
    formula: str = ""
    credit: Annotated[float, Meta(gt=0, le=1)] = 1


class Override(Rule):
    student: str
    points: float | None = None
    answer: str | int | float | None = None


class Contents(Struct, forbid_unknown_fields=True):
    unreadable: str = "wait"
    mark_sheets: list[str] = []
    grades: dict[str, Any] = field(default_factory=DEFAULT_BOUNDARIES.copy)
    void: list[Void] = []
    accept: list[Accept] = []
    override: list[Override] = []
    marks: dict[str, Any] = {}


class RegradeFile:
    def __init__(self, folder: Path) -> None:
        path = folder / NAME
        self.source = SettingsFile.read(path) if path.exists() else SettingsFile(path, "")
        self.contents = self.source.parse(Contents)
        if self.contents.unreadable not in ("wait", "zero"):
            raise self.source.error('unreadable is either "wait" or "zero"', "unreadable")

    def complaint(self, *keys: str | int) -> Complaint:
        return lambda message, *more: self.source.error(message, *keys, *more)

    def boundaries(self) -> dict[str, float]:
        """Each grade's lowest percentage, best first."""
        complain = self.complaint("grades")
        grades = self.contents.grades
        owners: dict[float, str] = {}
        for name, lowest in grades.items():
            if name in Contents.__struct_fields__:
                raise complain(f"{name} belongs above the first [heading]", name)
            if not is_number(lowest) or not 0 <= lowest <= 100:
                raise complain(f"the grade {name} needs a percentage from 0 to 100", name)
            if owners.setdefault(lowest, name) != name:
                raise complain(f"{owners[lowest]} and {name} both start at {lowest:g}", name)
        if grades and 0 not in owners:
            raise complain("the lowest grade must start at 0, so that everybody gets one")
        if len(grades) > 1 and max(owners) <= 1:
            raise complain("boundaries are percentages: write 89, not 0.89")
        return {owners[lowest]: lowest for lowest in sorted(owners, reverse=True)}


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9
