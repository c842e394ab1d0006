"""Redraw or replace single questions. This comes last, so that it changes no other."""

from contextlib import suppress
from dataclasses import replace

from qbank.authoring.errors import Exhausted
from qbank.authoring.streams import stream, variant_code
from qbank.catalogue import Catalogue, Entry
from qbank.exam.blueprint import Blueprint
from qbank.exam.filling import topics_of
from qbank.exam.items import with_items, without_items
from qbank.exam.selection import pool_of
from qbank.exam.settling import Trespass, settle
from qbank.exam.slot import Slot


def amended(slots: list[Slot], blueprint: Blueprint, catalogue: Catalogue, seed: str) -> list[Slot]:
    taken = {topic for slot in slots for topic in slot.topics}
    asked = {slot.entry.id for slot in slots}
    for key in ("replace", "redraw"):
        for number in getattr(blueprint, key):
            if number > len(slots):
                raise blueprint.error(f"there is no question {number} to {key}", key)
            slot = slots[number - 1]
            try:
                if key == "redraw":
                    slots[number - 1] = _redrawn(slot, blueprint, seed, taken)
                else:
                    candidates = _candidates(slot, slots, blueprint, catalogue, asked)
                    slots[number - 1] = _replaced(slot, candidates, blueprint, seed, taken)
            except Exhausted as error:
                raise blueprint.error(f"question {number}: {error}", key) from None
            asked.add(slots[number - 1].entry.id)
    return slots


def _redrawn(slot: Slot, blueprint: Blueprint, seed: str, taken: set[str]) -> Slot:
    """A question whose parts are named keeps them, and gets new numbers."""
    if slot.parts:
        return replace(slot, redraws=slot.redraws + 1)
    slot = replace(slot, code=variant_code(slot.code, "again"), settled=None)
    if slot.entry.is_concept:
        unfixed = replace(slot, pins=blueprint.sections[slot.section].pins)
        try:
            return with_items(
                without_items(slot) if "question" in slot.place else unfixed, blueprint, seed, taken
            )
        except Exhausted:
            # The same statements in other forms will do, but nothing else.
            if slot.entry.kind != "statements":
                raise
    return slot


def _replaced(
    slot: Slot, candidates: list[Entry], blueprint: Blueprint, seed: str, taken: set[str]
) -> Slot:
    for entry in candidates:
        other = replace(
            without_items(slot) if entry == slot.entry else replace(slot, pins={}),
            entry=entry,
            code=variant_code(slot.code, entry.id),
            topics=topics_of(entry),
            is_named=False,
            is_rescaled=True,
            parts={},
            redraws=0,
            settled=None,
            note=f"{entry.id} has another item."
            if entry == slot.entry
            else f"{entry.id} takes the place of {slot.entry.id}.",
        )
        with suppress(Exhausted, Trespass):
            return settle(
                with_items(other, blueprint, seed, taken) if entry.is_concept else other, blueprint
            )
    shortage = slot.scope.shortage(candidates)
    raise Exhausted(
        f"no other question is left to take the place of {slot.entry.id}. {shortage}".strip()
    )


def _candidates(
    slot: Slot,
    slots: list[Slot],
    blueprint: Blueprint,
    catalogue: Catalogue,
    asked: set[str],
) -> list[Entry]:
    """Questions of the same kind, best first: nearest in size, and from the same module."""
    section, scope = blueprint.sections[slot.section], slot.scope
    if section.names_all:
        modules = {other.entry.module for other in slots}
        pool = [e for e in catalogue.in_modules(modules) if not scope.excluded.touches(e)]
    else:
        pool = pool_of(section, catalogue, scope)
    others = {topic for other in slots if other.entry.is_concept for topic in other.topics}
    pool = [
        entry
        for entry in pool
        if entry.kind == slot.entry.kind and scope.suits(entry)
        if entry.is_concept or not (entry.id in asked or scope.is_spent(entry))
    ]
    order = stream(slot.code, "replace").permutation(len(pool))
    return sorted(
        (pool[at] for at in order),
        key=lambda entry: (
            bool(topics_of(entry) & others),  # it could give a concept question away
            entry.module != slot.entry.module,
            abs(entry.points - slot.entry.points),
        ),
    )
