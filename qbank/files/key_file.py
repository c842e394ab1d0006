"""key/key.json and the figures and attached files beside it.

Papers are decoded one at a time: a large class's would not fit in memory.
"""

import mmap
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from qbank.document.figure import Figure
from qbank.document.paper import Cover, Heading, Paper
from qbank.document.question import Question
from qbank.document.stored import StoredQuestion, from_format_1, restore, store
from qbank.files.disk import Header, blaming, put_file
from qbank.files.roster import file_stem
from qbank.grader.errors import InputError
from qbank.grader.key import QuestionKey, Student

T = TypeVar("T")

FORMAT = 2
_MAPPED_FROM_BYTES = 20_000_000
_PAPERS_KEPT_MAPPED = 200


class KeyFile(Struct, omit_defaults=True, kw_only=True):
    format: int
    release: str
    seed: str
    title: str
    fingerprint: str  # the same for every run that makes this exam, whoever sits it
    cover: Cover | None = None
    sections: dict[int, Heading] = {}
    formats: list[str] = []  # those that the folder holds, which a rerun keeps up to date
    papers: list[Raw]


class _Paper(Struct, omit_defaults=True, gc=False):
    code: str
    questions: list[Raw]
    student: Student | None = None
    attempt: int = 0  # how many earlier draws equalled somebody else's paper


class _Coded(Struct, gc=False):
    code: str


def encode_paper(paper: Paper, key_folder: Path, attempt: int = 0) -> Raw:
    """The paper's entry in the key file. Its figures and files are written under `key_folder`."""
    for question in paper.questions:
        for name, figure in question.figures.items():
            put_file(_figure_path(key_folder, question.key.code, name), figure.data)
        for name, data in question.files.items():
            put_file(_attached_path(key_folder, name), data)
    questions = [Raw(msgspec.json.encode(store(question))) for question in paper.questions]
    return Raw(msgspec.json.encode(_Paper(paper.code, questions, paper.student, attempt)))


def _figure_path(key_folder: Path, code: str, name: str) -> Path:
    return key_folder / "figures" / (file_stem(f"{code}-{name}".lower()) + ".svg")


def _attached_path(key_folder: Path, name: str) -> Path:
    return key_folder / "attached" / Path(name).name  # the name holds a hash of the content


def _attached(key_folder: Path, name: str) -> bytes:
    """Marking never reads one, but no paper may be written without it."""
    with blaming(path := _attached_path(key_folder, name)):
        return path.read_bytes()


def _figure(key_folder: Path, question: StoredQuestion, name: str) -> Figure:
    """A key that was copied without its figures still marks: they are then simply not there."""
    try:
        data = _figure_path(key_folder, question.code, name).read_bytes()
    except OSError:
        raise KeyError(name) from None
    return Figure(question.figures[name], data)


@dataclass(frozen=True)
class _OnDisk(Mapping[str, T]):
    names: Collection[str]
    read: Callable[[str], T]

    def __getitem__(self, name: str) -> T:
        if name not in self.names:
            raise KeyError(name)
        return self.read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


@dataclass(frozen=True)
class PaperReader:
    """Decodes the papers of one key file. It is small, so that it can be sent to a worker."""

    file: Path
    format: int
    cover: Cover
    sections: Mapping[int, Heading]

    def paper(self, encoded: Raw) -> Paper:
        stored = self.decode(encoded, _Paper)
        questions = list(map(self.question, stored.questions))
        return Paper(self.cover, questions, stored.code, stored.student, self.sections)

    def question(self, encoded: Raw) -> Question:
        with _undamaged(self.file):
            if self.format == 1:
                return from_format_1(encoded)
            stored = msgspec.json.decode(encoded, type=StoredQuestion)
        folder = self.file.parent
        figures = _OnDisk(stored.figures, partial(_figure, folder, stored))
        return restore(stored, figures, _OnDisk(stored.files, partial(_attached, folder)))

    def decode(self, data: Any, record: type[T]) -> T:
        with _undamaged(self.file):
            return msgspec.json.decode(data, type=record)


@contextmanager
def _undamaged(file: Path) -> Iterator[None]:
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{file} is damaged or is not an answer key: {error}") from None


class StoredKey:
    """Papers are known by their owner: a student's id, or "" where everybody sits the same."""

    def __init__(self, path: Path) -> None:
        """`path` is the key's file, its folder or the exam's folder."""
        self.file = find_key(path)
        self._data, self._decoded = _contents(self.file), 0
        self.head = _read_head(self.file, self._data)
        self.title = self.head.title
        cover = self.head.cover or Cover(title=self.title)
        self.reader = PaperReader(self.file, self.head.format, cover, self.head.sections)
        papers = [self.reader.decode(paper, _Paper) for paper in self.head.papers]
        if not (papers and all(paper.questions for paper in papers)):
            raise InputError(f"{self.file} is damaged: it holds no papers, or an empty one")
        owners = [paper.student.id if paper.student else "" for paper in papers]
        self.encoded = dict(zip(owners, self.head.papers, strict=True))
        self._papers = dict(zip(owners, papers, strict=True))
        self.students = {paper.student.id: paper.student for paper in papers if paper.student}
        self.paper_codes = {owner: paper.code for owner, paper in self._papers.items()}
        self.codes = {code: owner for owner, code in self.paper_codes.items()}
        self.has_roster = not all(s.is_numbered_variant for s in self.students.values())
        self.attempts = {owner: paper.attempt for owner, paper in self._papers.items()}
        self.first = self.reader.paper(self.head.papers[0])
        self.labels = [label for label, _ in self.first.parts()]
        self._shape = _shape(self.first)
        self.find_question = lru_cache(maxsize=4096)(self._find_question)
        self._release()

    @property
    def exam_folder(self) -> Path:
        home = self.file.parent
        if home.resolve().name != "key":
            return home
        return home.parent if home.name == "key" else home.resolve().parent

    def decode(self, encoded: Raw) -> Paper:
        paper = self.reader.paper(encoded)
        self._decoded += 1
        if self._decoded % _PAPERS_KEPT_MAPPED == 0:
            self._release()
        if _shape(paper) != self._shape:
            raise InputError(f"{self.file} is damaged: the papers do not have the same parts")
        return paper

    def code_of(self, owner: str) -> str:
        """A platform's questions bear their own codes, so for an attempt any paper's will do."""
        return self.paper_codes.get(owner, self.first.code)

    def papers(self) -> Iterator[Paper]:
        return map(self.decode, self.encoded.values())

    def paper_for(self, owner: str, drawn: Mapping[int, str]) -> Raw:
        """The owner's paper, or one of the questions that a platform drew: codes, by number."""
        if not drawn:
            return self.encoded[owner]
        paper = self._papers.get(owner) or next(iter(self._papers.values()))
        questions = [
            self._questions[drawn[number]][1] if number in drawn else question
            for number, question in enumerate(paper.questions, 1)
        ]
        return Raw(msgspec.json.encode(_Paper("", questions)))

    def _release(self) -> None:
        """Hand back the pages that were read. They are read again if needed."""
        if isinstance(self._data, mmap.mmap):
            self._data.madvise(mmap.MADV_DONTNEED)

    @cached_property
    def _questions(self) -> dict[str, tuple[int, Raw]]:
        return {
            self.reader.decode(question, _Coded).code: (number, question)
            for paper in self._papers.values()
            for number, question in enumerate(paper.questions, 1)
        }

    def _find_question(self, code: str) -> tuple[int, QuestionKey] | None:
        if code not in self._questions:
            return None
        number, question = self._questions[code]
        return number, self.reader.question(question).key


def find_key(path: Path) -> Path:
    for candidate in (path / "key" / "key.json", path / "key.json", path):
        if candidate.is_file():
            return candidate
    raise InputError(f"{path} holds no key/key.json: give the folder that `qgen exam` wrote")


def _read_head(file: Path, data: Any) -> KeyFile:
    with _undamaged(file), blaming(file):
        try:
            head = msgspec.json.decode(data, type=KeyFile)
        except msgspec.ValidationError:  # a later format may have other fields
            msgspec.json.decode(data, type=Header).require(FORMAT)
            raise
        Header(head.format).require(FORMAT)
    return head


def _contents(path: Path) -> bytes | mmap.mmap:
    with blaming(path), path.open("rb") as file:
        if path.stat().st_size < _MAPPED_FROM_BYTES or not hasattr(mmap, "MADV_DONTNEED"):
            return file.read()
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def _shape(paper: Paper) -> list[int]:
    return [len(question.key.parts) for question in paper.questions]
