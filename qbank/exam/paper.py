"""An exam, and the paper that it gives each student."""

import json
import pickle
from collections import ChainMap, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import msgspec

from qbank.authoring.drawing import draw
from qbank.authoring.streams import variant_code
from qbank.catalogue import Catalogue
from qbank.collector import collector_paused
from qbank.document.paper import Heading, Outline, Paper, Place
from qbank.document.question import LANGUAGES, Language, Question
from qbank.document.stored import wordless
from qbank.exam.blueprint import Blueprint
from qbank.exam.filling import Filler
from qbank.exam.memory import Memory
from qbank.exam.parts import with_points
from qbank.exam.plan import plan
from qbank.exam.settling import pin_error, settle
from qbank.exam.slot import Settled, Slot
from qbank.exam.transit import pickled
from qbank.grader.errors import InputError
from qbank.grader.key import Student
from qbank.grader.kinds import Matching, Selection
from qbank.parallel import forked_map

_TRIES_FOR_A_NEW_VARIANT = 50
_TRIES_FOR_A_NEW_STORY = 20
_MOST_WORKERS = 4  # each imports the libraries anew


class Exam:
    def __init__(
        self, blueprint: Blueprint, catalogue: Catalogue, seed: str, memory: Memory | None = None
    ) -> None:
        self.blueprint, self.seed = blueprint, seed
        self.template_folders = catalogue.template_folders
        memory = memory or Memory()
        filler = Filler(blueprint, catalogue, memory)
        self.slots = plan(filler, seed)
        self._shortages = filler.shortages()
        self.cover = blueprint.cover
        self.sections: dict[int, Heading] = {}
        for at, section in enumerate(blueprint.sections):
            first = next(n for n, slot in enumerate(self.slots, 1) if slot.section == at)
            self.sections[first] = Heading(title=section.title, instructions=section.instructions)
        self.seen_stories = {
            slot.entry.id: seen
            for slot in self.slots
            if (seen := memory.stories(slot.entry) or blueprint.seen_stories.get(slot.entry.id))
        }

    @property
    def settled(self) -> list[Settled]:
        """Each question's tasks. They take a draw, so they wait until they are needed."""
        return [slot.settled for slot in self._settled() if slot.settled]

    def _settled(self) -> list[Slot]:
        self.slots = [settle(slot, self.blueprint) for slot in self.slots]
        return self.slots

    @property
    def code(self) -> str:
        """The same for every run that makes these questions, whoever sits them."""
        content = [
            (slot.entry.id, slot.redraws, own.code, own.points, slot.scoring, _given(slot))
            for own, slot in zip(self.settled, self.slots, strict=True)
        ]
        return variant_code(self.seed, msgspec.json.encode(content, order="sorted"))

    @property
    def minutes(self) -> float:
        return sum(t.minutes for own in self.settled for t in own.tasks.parts if t.id in own.points)

    @property
    def notes(self) -> list[str]:
        """What the lecturer may not expect."""
        notes = list(self._shortages)
        for number, (own, slot) in enumerate(zip(self.settled, self.slots, strict=True), 1):
            steps = [f"a later part needs {id}, so it stays, unmarked." for id in own.steps]
            notes += [f"Question {number}: {note}" for note in (slot.note, *sorted(steps)) if note]
        return notes

    @property
    def outline(self) -> Outline:
        places = [Place(slot.entry.id, slot.points) for slot in self.slots]
        return Outline(self.cover, self.code, places, self.template_folders)

    def software_of(self, student: Student | None) -> Language:
        return (student and student.software) or self.blueprint.software

    def paper(self, student: Student | None = None, attempt: int = 0) -> Paper:
        """A later `attempt` gives another paper, for when the first equals somebody else's."""
        return self._paper(self._questions(self._settled(), student, attempt), student)

    def load_generators(self) -> None:
        """Before workers start, so that each need not import them."""
        with collector_paused():
            for slot in self.slots:
                slot.entry.load()

    def common_paper(self, jobs: int) -> Paper:
        """`paper()` with its figures drawn, by several processes."""
        kin = defaultdict(list)  # a generator's variants on one paper must differ
        for at, slot in sorted(enumerate(self.slots), key=lambda item: -item[1].entry.minutes):
            kin[slot.entry.id].append(at)
        self.load_generators()

        def drawn(places: list[int]) -> bytes:
            slots = [settle(self.slots[at], self.blueprint) for at in places]
            questions = [replace(q, figures=dict(q.figures)) for q in self._questions(slots)]
            made = zip(places, slots, questions, strict=True)
            return pickled({at: (slot.settled, question) for at, slot, question in made})

        sent = forked_map(drawn, list(kin.values()), min(jobs, _MOST_WORKERS))
        done = ChainMap(*map(pickle.loads, sent))
        self.slots = [replace(slot, settled=done[at][0]) for at, slot in enumerate(self.slots)]
        return self._paper([done[at][1] for at in range(len(self.slots))], None)

    def _paper(self, questions: list[Question], student: Student | None) -> Paper:
        content = msgspec.json.encode([wordless(question.key) for question in questions])
        code = variant_code(self.seed, student.id if student else "", content)
        return Paper(self.cover, questions, code, student, self.sections, self.template_folders)

    def _questions(
        self, slots: Sequence[Slot], student: Student | None = None, attempt: int = 0
    ) -> list[Question]:
        questions: list[Question] = []
        for slot in slots:
            assert slot.settled
            questions.append(self._new_variant(slot, slot.settled, student, attempt, questions))
        return questions

    def _new_variant(
        self,
        slot: Slot,
        own: Settled,
        student: Student | None,
        attempt: int,
        earlier: Sequence[Question],
    ) -> Question:
        """One that is not on the paper already, names nothing excluded, and has a new story."""
        who = student.id if student else ""
        stories = {} if "story" in slot.pins else self.seen_stories.get(slot.entry.id, {})
        seen = [*stories.get(who, ()), *stories.get("", ())]
        rivals = [other for other in earlier if other.key.generator == slot.entry.id]
        fault, retold = "", None
        for nth in range(_TRIES_FOR_A_NEW_VARIANT):
            if retold and nth >= _TRIES_FOR_A_NEW_STORY:
                break
            question = self._draw(slot, own, student, (own.code, slot.redraws, attempt, nth))
            if any(other.variant == question.variant for other in rivals):
                fault = "has no more different variants: ask for fewer"
            elif found := slot.scope.trespass(question):
                fault = f'cannot be asked without "{found}", which is excluded'
            elif question.inputs.get("story") in seen:
                retold = retold or question
            else:
                return question
        if retold:
            return retold
        raise self.blueprint.error(f"{slot.entry.id} {fault}", *slot.place)

    def _draw(self, slot: Slot, own: Settled, student: Student | None, name: object) -> Question:
        """Its numbers depend on no other question, and not on its place."""
        software = self.software_of(student)
        try:
            question = draw(
                slot.entry,
                self.seed,
                student=student.id if student else "",
                occurrence=name,
                pins=slot.pins,
                tasks=own.tasks,
                software=software,
            )
        except InputError as error:
            if slot.entry.is_concept and software != self.blueprint.software:
                raise InputError(
                    f"{slot.entry.id} has no counterpart in {LANGUAGES[software]} for this exam's "
                    'items: write one, or put exclude = ["software"] in the blueprint'
                ) from error
            if not slot.pins:
                raise
            raise pin_error(error, slot, self.blueprint) from error
        for part in question.key.parts:
            if slot.scoring and isinstance(part.expect, Selection | Matching):
                part.expect.scoring = slot.scoring
        return with_points(question, own.points, own.steps)


def _given(slot: Slot) -> str:
    """The path of a data set depends on where the command is run."""
    pins = {name: value for name, value in slot.pins.items() if name != "data"}
    return json.dumps(pins, sort_keys=True, default=str)
