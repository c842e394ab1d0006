"""The concept files: statements, multiple choice, passages and written questions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, ClassVar, Literal, TypeAlias

from msgspec import Meta, Struct

from qbank.catalogue import MODULES
from qbank.catalogue.entry import CONCEPT_FORMS
from qbank.files.edits import until_edited
from qbank.files.settings import SettingsFile
from qbank.grader.kinds.options import ROMAN

GAP = re.compile(r"\[\[(.+?)\]\]", re.DOTALL)
OPTIONS_SHOWN = 4
MOST_RIGHT = 2
Topics = Annotated[list[str], Meta(min_length=1)]


class _Item(Struct, forbid_unknown_fields=True, kw_only=True):
    id: str
    tags: list[str] = []
    isl: list[str] | None = None  # in place of its topics' sections
    software: Literal["r", "python"] | None = None

    def suits(self, software: str) -> bool:
        return self.software in (None, software)

    @property
    def label(self) -> str:
        """The name by which a paper avoids this item alone."""
        return f"{type(self).__name__}:{self.id}"


class Twins(_Item):
    """One statement in a true and a false form, worded alike."""

    topic: str
    true: str
    false: str
    reason: str
    correction: str = ""  # what is wrong with the false form

    @property
    def topics(self) -> list[str]:
        return [self.topic]

    @property
    def wording(self) -> list[str]:
        return [self.true, self.false]

    def explanation(self, truth: bool) -> str:
        return self.reason if truth else self.correction or self.reason


class Option(Struct, forbid_unknown_fields=True):
    text: str
    reason: str


class MultipleChoice(_Item):
    """A stem with pools of right and wrong options, from which a paper's are drawn."""

    topics: Topics
    stem: str
    right: Annotated[list[Option], Meta(min_length=1)]
    wrong: Annotated[list[Option], Meta(min_length=OPTIONS_SHOWN - MOST_RIGHT)]

    def __post_init__(self) -> None:
        if not self.right_counts:
            raise ValueError(f"a multiple-choice question needs {OPTIONS_SHOWN} or more options")
        if len({option.text.casefold() for option in self.options}) < len(self.options):
            raise ValueError("two options read the same")

    @property
    def options(self) -> list[Option]:
        return [*self.right, *self.wrong]

    @property
    def wording(self) -> list[str]:
        return [self.stem]

    @property
    def right_counts(self) -> range:
        """How many of the options shown can be right."""
        return range(max(1, OPTIONS_SHOWN - len(self.wrong)), min(MOST_RIGHT, len(self.right)) + 1)


class Passage(_Item):
    topics: Topics
    text: str
    reason: str

    def __post_init__(self) -> None:
        if not 0 < len(self.gaps) <= len(ROMAN):
            raise ValueError(f"a passage needs 1 to {len(ROMAN)} gaps like [[right|wrong]]")
        if any(len(set(options)) < max(2, len(options)) for options in self.gaps):
            raise ValueError("each gap needs two or more different options")

    @property
    def wording(self) -> list[str]:
        return [GAP.sub(lambda gap: gap[1].partition("|")[0], self.text)]

    @property
    def gaps(self) -> list[list[str]]:
        """Each gap's options, the right one first."""
        return [[option.strip() for option in gap.split("|")] for gap in GAP.findall(self.text)]


class Criterion(Struct, forbid_unknown_fields=True):
    points: Annotated[float, Meta(gt=0)]
    text: str


class WrittenQuestion(_Item):
    POINTS: ClassVar[int] = 4

    topics: Topics
    prompt: str
    answer: str
    rubric: list[Criterion]

    def __post_init__(self) -> None:
        if round(sum(criterion.points for criterion in self.rubric), 6) != self.POINTS:
            raise ValueError(f"the rubric's points must add up to {self.POINTS}")

    @property
    def wording(self) -> list[str]:
        return [self.prompt]


class Essay(WrittenQuestion):
    POINTS: ClassVar[int] = 10


Item: TypeAlias = Twins | MultipleChoice | Passage | WrittenQuestion


def everything_asked(item: Item) -> str:
    """All that a paper can print of an item, and what a written answer must say."""
    more = []
    if isinstance(item, MultipleChoice):
        more = [option.text for option in item.options]
    elif isinstance(item, Passage):
        more = [item.text]
    elif isinstance(item, WrittenQuestion):
        more = [criterion.text for criterion in item.rubric]
    return "\n".join([*item.wording, *more])


class _File(Struct, forbid_unknown_fields=True):
    module: Annotated[int, Meta(ge=1, le=len(MODULES))]
    twins: list[Twins] = []
    choices: list[MultipleChoice] = []
    passages: list[Passage] = []
    written: list[WrittenQuestion] = []
    essays: list[Essay] = []


@dataclass
class Concepts:
    """One module's items, by id: a table for each of CONCEPT_FORMS, in that order."""

    twins: dict[str, Twins] = field(default_factory=dict)
    choices: dict[str, MultipleChoice] = field(default_factory=dict)
    passages: dict[str, Passage] = field(default_factory=dict)
    written: dict[str, WrittenQuestion] = field(default_factory=dict)
    essays: dict[str, Essay] = field(default_factory=dict)

    def of_kind(self, kind: str) -> Mapping[str, Item]:
        """The items behind the question `kind`-M."""
        items: Mapping[str, Item] = getattr(self, _TABLES[kind])
        return items

    def items(self) -> Iterable[Item]:
        return [item for kind in _TABLES for item in self.of_kind(kind).values()]


_TABLES = dict(zip(CONCEPT_FORMS, (table.name for table in fields(Concepts)), strict=True))


@until_edited
def load_concepts(module: int, template_folders: tuple[Path, ...]) -> Concepts:
    """An earlier folder's file replaces one of the same name, and its item one of the same id."""
    *banks, built_in = template_folders
    paths = {path.name: path for path in sorted(built_in.glob(f"concepts/{module:02}-*.toml"))}
    for bank in reversed(banks):
        paths |= {path.name: path for path in sorted(bank.glob("concepts/*.toml"))}
    concepts = Concepts()
    # Ours are read first, whatever their names, so that a user's item wins.
    for file in map(_read, sorted(paths.values(), key=lambda p: p.parents[1] != built_in)):
        if file.module == module:
            for table in _TABLES.values():
                getattr(concepts, table).update({item.id: item for item in getattr(file, table)})
    return concepts


@until_edited
def _read(path: Path) -> _File:
    source = SettingsFile.read(path)
    file = source.parse(_File)
    for table in _TABLES.values():
        ids = [item.id for item in getattr(file, table)]
        for at, id in enumerate(ids):
            if id in ids[:at]:
                raise source.error(f"the id {id!r} is used twice", table, at, "id")
    return file
