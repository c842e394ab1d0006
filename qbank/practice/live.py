"""Questions from the generators themselves, drawn when they are wanted."""

import secrets
import threading
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec

from qbank.authoring.drawing import draw
from qbank.catalogue import Catalogue, Entry
from qbank.catalogue.search import prose, prose_of
from qbank.concepts.bank import Item, load_concepts
from qbank.concepts.questions import BLOCK_SIZE
from qbank.concepts.topics import isl_sections
from qbank.document.question import Language, Question
from qbank.exam.blueprint import load_blueprint
from qbank.exam.building import build_exam
from qbank.exam.paper import Exam
from qbank.practice.deck import Card
from qbank.practice.frozen import freeze
from qbank.practice.source import Drawn, Headings, MockPaper, Preset, Wanted
from qbank.templates import TEMPLATES

_TRIES_FOR_A_NEW_VARIANT = 60


class LiveSource:
    def __init__(
        self, catalogue: Catalogue, seed: int | None = None, software: Language | None = None
    ) -> None:
        self.catalogue, self.template_folders = catalogue, catalogue.template_folders
        self.seed = secrets.randbits(128) if seed is None else seed
        self.software = software  # None leaves it to a preset, and is otherwise R
        self.cards = all_cards(catalogue, software or "r")
        # The numerical libraries cannot safely be imported from two threads at once.
        self.drawing = threading.RLock()
        self.has_drawn = threading.Event()
        self._ready: dict[tuple[str, int], Drawn] = {}  # by card, and the question that it follows

    def texts(self) -> Mapping[str, str]:
        return self._texts

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = {}
        for entry in self.catalogue:
            for id, item in _items(entry):
                texts[id] = prose(msgspec.json.encode(item).decode())
            if not entry.is_concept:
                texts[entry.id] = prose_of(entry)
        return texts

    def presets(self) -> dict[str, Preset]:
        paths = sorted((TEMPLATES / "presets").glob("*.toml"))
        blueprints = {path.stem: load_blueprint(path) for path in paths}
        return {name: Preset(each.points, each.duration) for name, each in blueprints.items()}

    def draw(
        self, wanted: Sequence[Card], others: Sequence[Card], serial: int, seen: Collection[str]
    ) -> Drawn:
        drawn = self.prepare(wanted, others, serial, seen)
        self._ready.clear()
        self.has_drawn.set()
        return drawn

    def prepare(
        self, wanted: Sequence[Card], others: Sequence[Card], serial: int, seen: Collection[str]
    ) -> Drawn:
        """Draw ahead what `draw` may soon be asked for, since figures take a while."""
        card, entry = wanted[0], self.catalogue[wanted[0].generator]
        pins = pins_for(card, [*wanted, *others])
        with self.drawing:
            if ready := self._ready.get((card.id, serial)):
                return ready
            for nth in range(_TRIES_FOR_A_NEW_VARIANT):
                question = draw(
                    entry,
                    self.seed,
                    occurrence=(serial, nth),
                    pins=pins,
                    software=self.software or "r",
                )
                # Several statements can share a topic, and only the topic can be pinned.
                asked = {each.id for each in wanted} <= set(cards_asked(entry, question))
                if asked and (entry.is_concept or question.variant not in seen):
                    break
            self._ready[card.id, serial] = drawn = ready_to_store(entry, question)
        return drawn

    def paper(self, wanted: Wanted, serial: int) -> MockPaper:
        content: dict[str, Any] = {"preset": wanted.preset}
        if not wanted.preset:
            content = {"modules": wanted.modules, "questions": wanted.questions}
        bank = self.template_folders[0].parent if self.template_folders[1:] else None
        with self.drawing:
            return mock_paper(
                build_exam(
                    seed=f"{self.seed} {serial}", bank=bank, software=self.software, **content
                )
            )


def mock_paper(exam: Exam) -> MockPaper:
    paper, about = exam.paper(), exam.cover
    questions = list(map(ready_to_store, [slot.entry for slot in exam.slots], paper.questions))
    sections = {n: (section.title, section.instructions) for n, section in paper.sections.items()}
    headings = Headings(about.instructions, sections)
    return MockPaper(about.title, about.duration, paper.points, headings, questions)


def ready_to_store(entry: Entry, question: Question) -> Drawn:
    cards = cards_asked(entry, question)
    return Drawn(freeze(question), len(question.parts), question.variant, cards)


def all_cards(catalogue: Catalogue, software: str = "r") -> dict[str, Card]:
    return {card.id: card for entry in catalogue for card in _cards(entry, software)}


def _cards(entry: Entry, software: str) -> Iterator[Card]:
    share = 1 / BLOCK_SIZE if entry.kind == "statements" else 1
    size = share * entry.points, share * entry.minutes
    about = entry.id, entry.module, entry.kind, entry.title, *size
    if not entry.is_concept:
        yield Card(entry.id, *about, isl=entry.isl)
    for id, item in _items(entry):
        if item.suits(software):
            sections = isl_sections([item], entry.template_folders)
            yield Card(id, *about, tuple(item.topics), tuple(sections))


def _items(entry: Entry) -> list[tuple[str, Item]]:
    if not entry.is_concept:
        return []
    items = load_concepts(entry.module, entry.template_folders).of_kind(entry.kind)
    return [(f"{entry.id}/{id}", item) for id, item in items.items()]


def pins_for(card: Card, queue: Sequence[Card]) -> dict[str, Any]:
    """The inputs that ask `card`. A block is filled up with the statements first in `queue`."""
    if card.kind != "statements":
        return {"item": item} if (item := card.id.partition("/")[2]) else {}
    topics = [other.topics[0] for other in (card, *queue) if other.generator == card.generator]
    return {"topics": list(dict.fromkeys(topics))[:BLOCK_SIZE]}


def cards_asked(entry: Entry, question: Question) -> list[str]:
    """The ids of the cards in a question; those of statements in the order shown."""
    if entry.kind == "statements":
        return [f"{entry.id}/{concept.rpartition(':')[0]}" for concept in question.key.concepts]
    return [f"{entry.id}/{question.inputs['item']}" if entry.is_concept else entry.id]
