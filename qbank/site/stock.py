"""Questions drawn beforehand, as a source for the app. This runs in the browser."""

import lzma
import random
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
from msgspec import Struct

from qbank.catalogue.turns import ON_REQUEST, in_turns, usual_count
from qbank.grader.errors import InputError
from qbank.practice.deck import Card
from qbank.practice.source import Drawn, Headings, MockPaper, Preset, Wanted

_MOST_QUESTIONS = 200


class Variant(Struct):
    drawn: Drawn
    points: float
    topics: list[str]  # the concepts that it asks or prints


class Contents(Struct):
    cards: list[Card]
    presets: dict[str, Preset]
    texts: bytes  # shelved


class NotLoaded(Exception):
    """These packs must be fetched, and the request made again."""


def shelve(content: object) -> bytes:
    """Variants differ little, which LZMA's long memory turns to account."""
    return lzma.compress(msgspec.msgpack.encode(content), preset=2)


@lru_cache(32)
def variants_on(shelf: bytes) -> list[Variant]:
    return msgspec.msgpack.decode(lzma.decompress(shelf), type=list[Variant])


def module_pack(module: int) -> str:
    """A pack is one download: a shelf for each generator, or for each paper of a preset."""
    return f"module-{module}"


def preset_pack(name: str) -> str:
    return f"preset-{name}"


class Stock:
    template_folders: tuple[Path, ...] = ()  # the pages come compiled

    def __init__(self, contents: bytes, rng: random.Random | None = None) -> None:
        self.contents = msgspec.msgpack.decode(contents, type=Contents)
        self.cards = {card.id: card for card in self.contents.cards}
        self.rng = rng or random.Random()
        self.out_of_reach: Mapping[str, str] = {}  # why a pack cannot be fetched just now
        self._packs: dict[str, dict[str, bytes]] = {}

    def add(self, name: str, pack: bytes) -> None:
        self._packs[name] = msgspec.msgpack.decode(pack, type=dict[str, bytes])

    def lacking(self, packs: Iterable[str]) -> list[str]:
        return [name for name in dict.fromkeys(packs) if name not in self._packs]

    def texts(self) -> Mapping[str, str]:
        return self._texts

    @cached_property
    def _texts(self) -> dict[str, str]:
        return msgspec.msgpack.decode(lzma.decompress(self.contents.texts), type=dict[str, str])

    def presets(self) -> Mapping[str, Preset]:
        return self.contents.presets

    def draw(
        self, wanted: Sequence[Card], others: Sequence[Card], serial: int, seen: Collection[str]
    ) -> Drawn:
        ids, rank = {card.id for card in wanted}, {card.id: at for at, card in enumerate(others)}
        # Once all have been seen, the one that was seen longest ago.
        recency = {variant: -at for at, variant in reversed(list(enumerate(seen)))}

        def cost(drawn: Drawn) -> tuple[float, ...]:
            fillers = sum(rank.get(id, len(rank)) for id in drawn.cards if id not in ids)
            missing = len(ids.difference(drawn.cards))
            return missing, fillers, recency.get(drawn.variant, -len(seen))

        asking = [v.drawn for v in self._shuffled(wanted[0]) if wanted[0].id in v.drawn.cards]
        return min(asking, key=cost)

    def paper(self, wanted: Wanted, serial: int) -> MockPaper:
        if not wanted.preset:
            return self._paper_on(wanted.modules, wanted.questions)
        if wanted.preset not in self.contents.presets:
            raise InputError("This site has no such paper.")
        self._require(name := preset_pack(wanted.preset))
        papers = list(self._packs[name].values())
        return msgspec.msgpack.decode(lzma.decompress(papers[serial % len(papers)]), type=MockPaper)

    def _paper_on(self, modules: Sequence[int], count: int | None) -> MockPaper:
        """In an exam's order of choice. No variant comes twice, and no concept is asked twice."""
        if absent := set(modules) - {card.module for card in self.cards.values()}:
            raise InputError(f"This site has no questions on module {min(absent)}.")
        if count is not None and not 1 <= count <= _MOST_QUESTIONS:
            raise InputError(f"The number of questions must be 1 to {_MOST_QUESTIONS}.")
        self._require(*map(module_pack, modules))
        size = count or usual_count(len(modules))
        own = (c for c in self.cards.values() if c.module in modules and c.kind not in ON_REQUEST)
        pool = list({card.generator: card for card in own}.values())
        chosen: list[tuple[Card, Variant]] = []
        spent = set()
        for card in in_turns(pool, self.rng, lambda _: range(size)):
            if len(chosen) < size and card not in spent:
                if variant := self._fitting(card, chosen):
                    chosen.append((card, variant))
                else:
                    spent.add(card)
        if len(chosen) < (count or 1):
            raise InputError(f"This site has only {len(chosen)} such questions: ask for fewer.")
        chosen.sort(key=lambda question: question[0].module)
        points = sum(variant.points for _, variant in chosen)
        return MockPaper("", "", points, Headings("", {}), [v.drawn for _, v in chosen])

    def _fitting(self, card: Card, chosen: Sequence[tuple[Card, Variant]]) -> Variant | None:
        asked = {variant.drawn.variant for _, variant in chosen}
        # Calculations may share a topic with each other, but not with a concept item.
        taken = {t for other, v in chosen if card.is_concept or other.is_concept for t in v.topics}
        fresh = (v for v in self._shuffled(card) if v.drawn.variant not in asked)
        return next((variant for variant in fresh if taken.isdisjoint(variant.topics)), None)

    def _shuffled(self, card: Card) -> list[Variant]:
        self._require(name := module_pack(card.module))
        variants = variants_on(self._packs[name][card.generator])
        return self.rng.sample(variants, len(variants))

    def _require(self, *names: str) -> None:
        missing = self.lacking(names)
        for name in missing:
            if name in self.out_of_reach:
                raise InputError(self.out_of_reach[name])
        if missing:
            raise NotLoaded(*missing)
