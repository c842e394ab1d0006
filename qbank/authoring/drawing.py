"""Run a generator until it gives a fair question."""

import json
import traceback
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from qbank.authoring.draft import Draft
from qbank.authoring.effort import answering, apportion
from qbank.authoring.errors import AuthoringError, Exhausted, OtherTasks, Redraw
from qbank.authoring.figures import Sketches
from qbank.authoring.markdown_question import MarkdownQuestion
from qbank.authoring.parts import Answer, PartDraft, PartWording
from qbank.authoring.proofreading import proofread
from qbank.authoring.streams import stream, variant_code
from qbank.authoring.wording import Template, load_template
from qbank.catalogue import Entry
from qbank.document.question import (
    LANGUAGES,
    Document,
    Language,
    Part,
    PartText,
    Question,
    Task,
    TaskList,
)
from qbank.document.stored import note_units, wordless
from qbank.grader.errors import InputError
from qbank.grader.key import MAX_PARTS, Mistake, PartKey, QuestionKey

MAX_ATTEMPTS = 400
# With pinned inputs, this many attempts go to a fair question before any valid one will do.
FAIR_ATTEMPTS_WHEN_PINNED = 60
# Simulated data can defeat a fit. What fails more often than this is a fault, and is reported.
_FAILURES_BY_CHANCE = 10
_BAD_LUCK = (InputError, ArithmeticError, np.linalg.LinAlgError)
_CERTAIN = (AuthoringError, Exhausted)
# Tasks that give no fair question in this many attempts are drawn again.
_ATTEMPTS_PER_TASK_LIST = 100


def draw(
    entry: Entry,
    seed: object,
    *,
    student: str = "",
    occurrence: object = 0,
    pins: Mapping[str, Any] | None = None,
    taken: Collection[str] = (),
    tasks: TaskList | None = None,
    software: Language = "r",
) -> Question:
    """The question for this seed, student and occurrence. It avoids the concept topics `taken`.

    Given another question's `tasks`, it asks for the same things with numbers of its own.
    """
    pins = pins or {}
    identity = (seed, student, entry.id, occurrence)
    rng = stream(*identity)
    template = load_template(entry.template, entry.template_folders)
    generate = entry.load()
    redraws: list[str] = []
    known_inputs: set[str] = set()
    failures = 0
    # Pins that cannot work are refused early. Those that gave the exam its tasks are known to work.
    for attempt in range(2 * FAIR_ATTEMPTS_WHEN_PINNED if pins and not tasks else MAX_ATTEMPTS):
        lenient = bool(pins) and attempt >= FAIR_ATTEMPTS_WHEN_PINNED
        # Pinned inputs may fit only some tasks, so each attempt tries others.
        turn = attempt if pins else attempt // _ATTEMPTS_PER_TASK_LIST
        agreed = tasks or TaskList(seed=variant_code(seed, entry.id, occurrence, turn))
        draft = Draft(
            rng, pins, template.stories, lenient, tasks=agreed, taken=taken, software=software
        )
        draft.has_classmates = bool(student)
        try:
            generate(draft)
            known_inputs |= draft.inputs.keys()
            unused = pins.keys() - draft.inputs.keys()
            known = ", ".join(sorted(known_inputs)) or "none"
            draft.require(
                not unused, f"there is no input {min(unused, default='')!r} (has: {known})"
            )
            return _finish(entry, draft, template, identity, redraws, agreed)
        except Redraw as reason:
            redraws.append(str(reason))
        except Exception as error:
            failures += 1
            by_chance = isinstance(error, _BAD_LUCK) and not isinstance(error, _CERTAIN)
            if failures > _FAILURES_BY_CHANCE or not by_chance:
                raise _explained(entry, error, pins) from error
            redraws.append(str(_explained(entry, error, pins)).removeprefix(f"{entry.id}: "))
    if tasks and tasks.parts and str(OtherTasks()) in redraws:
        # A generator that picks its parts with the student's stream may never hit on the exam's.
        loose = msgspec.structs.replace(tasks, parts=[])
        return draw(
            entry,
            seed,
            student=student,
            occurrence=occurrence,
            pins=pins,
            taken=taken,
            tasks=loose,
            software=software,
        )
    final = redraws[FAIR_ATTEMPTS_WHEN_PINNED:] if pins else redraws
    reason_given = Counter(final).most_common(1)[0][0]
    raise InputError(f"{entry.id}: {reason_given}" + ("" if pins else ", in every draw"))


def _explained(entry: Entry, error: Exception, pins: Mapping[str, Any]) -> InputError:
    if isinstance(error, InputError):
        return type(error)(f"{entry.id}: {error}")
    cause = " ".join(f"{type(error).__name__}: {error}".split())
    if pins:
        return InputError(f"{entry.id}: the pinned {', '.join(pins)} do not fit ({cause})")
    frames = traceback.extract_tb(error.__traceback__)
    own = [
        f for f in frames if f.filename == "<template>" or "generators" in Path(f.filename).parts
    ]
    frame = (own or frames)[-1]
    file = entry.template if frame.filename == "<template>" else Path(frame.filename).name
    return AuthoringError(f"{entry.id}: {file}, line {frame.lineno}: {cause}")


def _finish(
    entry: Entry,
    draft: Draft,
    template: Template | MarkdownQuestion,
    identity: tuple[object, ...],
    redraws: list[str],
    agreed: TaskList,
) -> Question:
    if not 0 < len(draft.parts) <= MAX_PARTS:
        raise AuthoringError(f"a question needs 1 to {MAX_PARTS} parts, not {len(draft.parts)}")
    if len(draft.parts) < len(agreed.parts):
        raise OtherTasks
    if draft.files and entry.kind != "data":
        raise AuthoringError('a question with attached files needs kind="data" in @question')
    asked = {part.id for part in draft.parts}
    setting = {"software": LANGUAGES[draft.software], "python": draft.software == "python"}
    statement, wordings = template.render({**setting, **draft.context, "asked": asked.__contains__})
    if missing := asked - wordings.keys():
        raise AuthoringError(f"{template.name} has no @part {min(missing)}")
    parts = [_part(part, wordings[part.id]) for part in draft.parts]
    reading = draft.effort.reading / len(parts)
    effort = [
        own.marks.get("minutes", own.working + answering(part.expect) + reading)
        for own, part in zip(draft.parts, parts, strict=True)
    ]
    tasks = agreed.parts or _weighed(entry, draft.parts, effort)
    for own, part, task in zip(draft.parts, parts, tasks, strict=True):
        part.key.minutes = task.minutes
        part.key.points = float(own.marks.get("points", task.points))
    key = QuestionKey(
        generator=entry.id,
        module=entry.module,
        code="",
        values=draft.values,
        parts=[part.key for part in parts],
        concepts=draft.concepts,
    )
    key.code = variant_code(
        *identity, msgspec.json.encode(wordless(key)), _given_data(draft), *draft.files
    )
    document = Document(title=entry.title, statement=statement, parts=[p.text for p in parts])
    note_units(key, document)
    document.isl = list(entry.isl if draft.isl is None else draft.isl)
    topics = frozenset((*draft.topics, *template.topics))
    drawn = TaskList(seed=agreed.seed, choices=draft.tasks.choices, parts=tasks)
    question = Question(
        key,
        document,
        Sketches(draft.figures),
        draft.files,
        draft.inputs,
        topics,
        redraws,
        drawn,
        effort,
    )
    draft.figures.update(proofread(entry, question))
    return question


def _weighed(entry: Entry, parts: Sequence[PartDraft], effort: Sequence[float]) -> list[Task]:
    """The question's minutes are shared out by effort; its points too, if it declares minutes."""
    points = [part.points for part in parts]
    minutes = apportion(entry.minutes, effort, 0.1)
    if entry.declared_minutes:
        free = [at for at, part in enumerate(parts) if "points" not in part.marks]
        left = entry.points - sum(part.marks.get("points", 0) for part in parts)
        for at, share in zip(free, apportion(left, [effort[at] for at in free], 0.5), strict=True):
            points[at] = share
    return list(map(Task, (part.id for part in parts), points, minutes))


def _given_data(draft: Draft) -> str:
    """The inputs, but for the path of a data set, which depends on where the command is run."""
    return json.dumps({n: value for n, value in draft.inputs.items() if n != "data"}, default=str)


def _part(draft: PartDraft, wording: PartWording) -> Part:
    answer = draft.answer if isinstance(draft.answer, Answer) else draft.answer(wording.option)
    if not wording.solution:
        raise AuthoringError(f"the part {draft.id} has no @solution")
    mistakes: list[Mistake] = []
    for name, expect in answer.mistakes.items():
        if name not in wording.mistakes:
            raise AuthoringError(f"the part {draft.id} has no @mistake {name}")
        # A mistake that cannot be told from the key or from an earlier one is not named.
        earlier = [answer.expect, *(mistake.expect for mistake in mistakes)]
        if all(other.credit(expect.answer) < 1 for other in earlier):
            feedback, credit = wording.mistakes[name], draft.credit.get(name, 0.0)
            mistakes.append(Mistake(id=name, expect=expect, feedback=feedback, credit=credit))
    key = PartKey(
        id=draft.id,
        points=draft.points,
        expect=answer.expect,
        mistakes=mistakes,
        option_ids=[listing.ids for listing in answer.listings],
    )
    labels = answer.listings[0].keys if wording.code and answer.listings else {}
    text = PartText(
        lead=wording.lead,
        prompt=wording.prompt,
        items=answer.items,
        options=[listing.shown for listing in answer.listings],
        hint=wording.hint or draft.hint,
        solution=wording.solution,
        read_off=draft.read_off,
        interprets=draft.interprets,
        code=wording.code,
        labels={} if all(name == label for name, label in labels.items()) else labels,
    )
    return Part(key, text)
