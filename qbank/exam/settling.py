"""Settle a question's tasks. They follow from a short code, so a blueprint can name them."""

from dataclasses import replace
from difflib import get_close_matches

from qbank.authoring.drawing import draw
from qbank.authoring.streams import variant_code
from qbank.authoring.wording import load_template
from qbank.concepts.subjects import mention
from qbank.document.question import Question
from qbank.exam.blueprint import Blueprint
from qbank.exam.parts import needed_later, rescaled
from qbank.exam.scope import printed
from qbank.exam.slot import Settled, Slot
from qbank.grader.errors import InputError

_CODES_TRIED = 20


class Trespass(InputError):
    """A question cannot be asked without naming an excluded topic."""


def settle(slot: Slot, blueprint: Blueprint) -> Slot:
    """Other codes are tried until one has the parts that are named, and nothing excluded."""
    if slot.settled:
        return slot
    known: dict[str, None] = {}
    trespass, fitting = "", []
    for nth in range(_CODES_TRIED):
        code = variant_code(slot.code, nth) if nth else slot.code
        sample = _sample(slot, code, blueprint)
        ids = dict.fromkeys(part.key.id for part in sample.parts)
        known |= ids
        if not slot.parts.keys() <= ids.keys():
            continue
        if found := slot.scope.trespass(sample):
            trespass = found
            continue
        fitting.append((code, sample))
        words = slot.scope.wanted.words
        # A question that is on ridge or on the lasso should be on the one that is wanted.
        if slot.is_named or slot.entry.is_concept or not words or mention(words, printed(sample)):
            return _settled(slot, code, sample, blueprint)
    if fitting:
        return _settled(slot, *fitting[0], blueprint)
    if trespass:
        message = f'{slot.entry.id} cannot be asked without "{trespass}", which is excluded'
        raise Trespass(str(blueprint.error(message, *slot.place)))
    if unknown := [id for id in slot.parts if id not in known]:
        close = get_close_matches(unknown[0], known, n=1)
        advice = f"did you mean {close[0]}?" if close else f"it has {', '.join(known)}"
        message = f"{slot.entry.id} has no part {unknown[0]!r}: {advice}"
        raise blueprint.error(message, *slot.place, f"parts.{unknown[0]}")
    message = f"no variant of {slot.entry.id} was found that asks all of {', '.join(slot.parts)}"
    raise blueprint.error(message, *slot.place, "parts")


def may_trespass(slot: Slot) -> bool:
    """Most questions never come near an excluded topic, and planning need not settle those."""
    words, entry = slot.scope.excluded.words, slot.entry
    if not words or slot.pins or entry.kind == "case":  # whose stages have files of their own
        return bool(words)
    wording = [path.read_text("utf-8", "replace") for path in entry.wording_files().values()]
    return bool(mention(words, "\n".join([entry.title, *wording])))


def _sample(slot: Slot, code: str, blueprint: Blueprint) -> Question:
    # Tasks are the same in either language, but a concept item may exist in only one.
    software = blueprint.software if slot.entry.is_concept else "r"
    try:
        return draw(slot.entry, code, pins=slot.pins, software=software)
    except InputError as error:
        if not slot.pins:
            raise
        raise pin_error(error, slot, blueprint) from error


def pin_error(error: InputError, slot: Slot, blueprint: Blueprint) -> InputError:
    if "question" not in slot.place or not slot.entry.is_concept:
        return blueprint.error(str(error), *slot.place, "set")
    key = "items" if "items" in slot.pins else "options" if "options must" in str(error) else "item"
    return blueprint.error(str(error), *slot.place, key if key in slot.pins else "set")


def _settled(slot: Slot, code: str, sample: Question, blueprint: Blueprint) -> Slot:
    assert sample.tasks
    points = {part.id: part.points for part in sample.key.parts}
    if slot.parts:
        points = {id: slot.parts[id] for id in points if id in slot.parts}
    if slot.is_rescaled:
        points = rescaled(points, slot.points)
        if min(points.values()) <= 0:
            message = f"{slot.points:g} points are too few for {len(points)} parts"
            raise blueprint.error(message, *slot.place)
    template = load_template(slot.entry.template, slot.entry.template_folders)
    steps = needed_later(sample, points, template.sets_up)
    return replace(slot, settled=Settled(code, sample.tasks, points, steps))
