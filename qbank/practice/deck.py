"""The cards that are scheduled: one for each generator, and one for each concept item."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from qbank.catalogue.entry import Form
from qbank.catalogue.search import matches


class Card(Struct, frozen=True, omit_defaults=True):
    id: str  # the generator's, and for a concept item a slash and the item's
    generator: str
    module: int
    kind: Form
    title: str  # the generator's
    weight: float  # the points that it carries in an exam
    minutes: float
    topics: tuple[str, ...] = ()  # of a concept item
    isl: tuple[str, ...] = ()

    @property
    def is_concept(self) -> bool:
        return self.id != self.generator

    @property
    def subject(self) -> str:
        """What it is about, in a few words."""
        return self.topics[0].replace("-", " ").capitalize() if self.topics else self.title

    def is_related(self, other: "Card") -> bool:
        shared = {*self.topics, *self.isl} & {*other.topics, *other.isl}
        return self.id == other.id or (self.module == other.module and bool(shared))


class Found(NamedTuple):
    """The cards of one generator that match a search."""

    cards: list[Card]
    is_about: bool  # its title or topic matches, and not just its text


def search(query: str, cards: Iterable[Card], texts: Mapping[str, str]) -> list[Found]:
    """Every word must begin a word of the card. Questions that are about it come first."""
    groups: dict[tuple[bool, str], list[Card]] = {}
    for card in cards:
        names = card.id, card.title, *card.topics, *card.isl
        if (is_about := matches(query, *names)) or matches(query, *names, texts.get(card.id, "")):
            groups.setdefault((is_about, card.generator), []).append(card)
    found = [Found(group, is_about) for (is_about, _), group in groups.items()]
    return sorted(found, key=lambda each: (not each.is_about, bool(each.cards[0].topics)))
