"""Mark a sheet under the rules of the regrade file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, Literal, TypeVar

from qbank.document.paper import Paper
from qbank.files.headings import PartLabels
from qbank.files.key_file import StoredKey
from qbank.files.matching import ClassList, NoMatch
from qbank.files.submissions import Sheet
from qbank.grader.errors import Unreadable
from qbank.grader.key import Student
from qbank.grader.kinds.options import is_lettered, option_lists
from qbank.grader.marking import Mark
from qbank.results import by_hand
from qbank.results.accepting import Acceptance
from qbank.results.hand_marks import HandMark, hand_marks
from qbank.results.mark_log import MarkLog
from qbank.results.opinions import desk_marks, row_id, still_fits
from qbank.results.record import Change, StudentResult
from qbank.results.regrade_file import Accept, Complaint, RegradeFile, ScopedRule, Void
from qbank.results.scope import Asked, Scope, asked_parts
from qbank.writers.phrases import counted

R = TypeVar("R", Void, Accept)


# What a rule did on one paper: the rule's place among those of its kind, and the effect.
Effect = tuple[int, Literal["voided", "fitted", "raised"]]


@dataclass
class _Applied(Generic[R]):
    rule: R
    label: str
    scope: Scope
    fits: Callable[[Asked], bool]
    complain: Complaint


class Regrader:
    """`whole_class` is false for a lone sheet, which cannot tell who else sat the exam."""

    def __init__(
        self, file: RegradeFile, key: StoredKey, sheets: Sequence[Sheet], whole_class: bool
    ) -> None:
        self._file, self._key, self._labels = file, key, PartLabels(key.labels)
        self._places = {label: at for at, label in enumerate(key.labels)}
        people = {s.student: Student(s.student, s.name, s.email) for s in sheets} | key.students
        self._people = ClassList(list(people.values()), {})
        self._knows_everybody = whole_class or key.has_roster
        rules = file.contents
        self._voids = [self._void(at, rule) for at, rule in enumerate(rules.void)]
        self._accepts = [self._accept(at, rule) for at, rule in enumerate(rules.accept)]
        # These three go by student and label. The last is for answers that have changed since.
        self.opinions: dict[str, dict[str, list[HandMark]]] = {}
        self.overrides: dict[str, dict[str, HandMark]] = {}
        self.outdated: dict[str, dict[str, list[HandMark]]] = {}
        self.effects = Counter[Effect]()  # the caller adds those of each paper
        self._read_hand_marks({sheet.student: sheet for sheet in sheets})
        self._read_overrides()

    def mark(self, student: StudentResult, paper: Paper, sheet: Sheet) -> list[Effect]:
        """Fill in the student's marks, and what the rules changed."""
        opinions = self.opinions.get(sheet.student, {})
        given = by_hand.settle(student, paper, opinions, self.overrides.get(sheet.student, {}))
        by_hand.mark_as_read(student, paper, sheet, given)
        by_hand.hold_back_disputed(student)
        marks, changes = student.marks, student.changes
        parts = asked_parts(paper) if self._accepts or self._voids else []
        effects = list(self._apply_accepts(parts, marks, changes))
        gives_zero = self._file.contents.unreadable == "zero"
        unreadable = [mark for mark in marks if mark.verdict == "unreadable"]
        if given or unreadable:
            by_hand.give_points(student, paper, given, asks_for_values=not gives_zero)
        for mark in unreadable if gives_zero else ():
            # Nobody has yet seen an unconfirmed reading, and it may be the right answer.
            if mark.part not in student.disputes and mark.part not in sheet.unconfirmed:
                zero = Change("by-hand", "Unreadable answers earn no points.")
                changes.setdefault(mark.part, zero)
        return [*effects, *self._apply_voids(parts, marks, changes)]

    def has_work_by(self, student: str) -> bool:
        """A marker may put 0 beside those who were not there."""
        given = chain(*self._given(student).values())
        return any(each.points or each.reading or each.criteria for each in given)

    def summary(self) -> list[str]:
        """What each rule did. A rule that fits no paper of the exam is an error."""
        lines = []
        for at, void in enumerate(self._voids):
            self._check_fits(void, papers := self.effects[at, "voided"])
            effect = "full marks on" if void.rule.full_marks else "left out of the total of"
            lines.append(
                _line(f"{void.label} is void: {effect} {counted(papers, 'paper')}", void.rule)
            )
        for at, accept in enumerate(self._accepts):
            self._check_fits(accept, papers := self.effects[at, "fitted"])
            raised = self.effects[at, "raised"]
            rule = accept.rule
            what = f"the mistake {rule.mistake}" if rule.mistake else rule.formula or rule.answer
            effect = f"fits {counted(papers, 'paper')}, raised {counted(raised, 'mark')}"
            lines.append(_line(f"{accept.label} also accepts {what}: {effect}", rule))
        students = self.opinions | self.overrides
        by_people = [said for student in students for said in self._given(student).values()]
        if given := sum(any((e.points, e.criteria) != (None, None) for e in s) for s in by_people):
            lines.append(f"{counted(given, 'mark')} given by hand")
        if reread := sum(any(each.reading for each in said) for said in by_people):
            lines.append(f"{counted(reread, 'answer')} read by hand")
        if which := ", ".join(
            f"{label} of {student}"
            for student, labels in self.outdated.items()
            for label in labels
            if label not in self._given(student)
        ):
            lines.append(
                f"Marked by hand, but the answer has changed since, so marked anew: {which}"
            )
        return lines

    def _apply_accepts(
        self, parts: list[Asked], marks: list[Mark], changes: dict[str, Change]
    ) -> Iterator[Effect]:
        corrected: dict[str, str] = {}  # rules for several items of one part add up
        for place, accept in enumerate(self._accepts):
            asked, mark = parts[at := self._places[accept.label]], marks[at]
            if not accept.fits(asked):
                continue
            yield place, "fitted"
            if mark.verdict in ("blank", "unreadable", "manual"):
                continue
            rule = accept.rule
            acceptance = Acceptance(rule, accept.scope)
            if rule.item:
                typed = acceptance.corrected(asked, corrected.get(mark.part, mark.typed))
                corrected[mark.part], share = typed, asked.part.expect.credit(typed)
            else:
                share = rule.credit * acceptance.share(asked, mark.typed)
            points = round(share * mark.max_points, 4)
            if points > mark.points:
                yield place, "raised"
                by_hand.award(mark, points)
                changes[mark.part] = Change.of("accepted", "Accepted on review.", rule.reason)

    def _apply_voids(
        self, parts: list[Asked], marks: list[Mark], changes: dict[str, Change]
    ) -> Iterator[Effect]:
        for place, void in enumerate(self._voids):
            asked, mark = parts[at := self._places[void.label]], marks[at]
            if void.fits(asked):
                yield place, "voided"
                if void.rule.full_marks:
                    mark.points, text = mark.max_points, "This part earns full marks."
                else:
                    mark.points, mark.max_points, text = 0, 0, "This part does not count."
                changes[mark.part] = Change.of("void", text, void.rule.reason)

    def _void(self, at: int, rule: Void) -> _Applied[Void]:
        complain = self._file.complaint("void", at)
        if (rule.paper or rule.containing) and not rule.full_marks:
            raise complain("add full_marks = true, or papers would be out of different totals")
        label = self._label(rule.part, complain)
        scope = self._scope(rule, label, complain)
        return _Applied(rule, label, scope, scope.holds, complain)

    def _accept(self, at: int, rule: Accept) -> _Applied[Accept]:
        complain = self._file.complaint("accept", at)
        label = self._label(rule.part, complain)
        if (rule.answer is not None) + bool(rule.mistake) + bool(rule.formula) != 1:
            raise complain("give exactly one of answer, mistake and formula")
        if rule.item and (rule.answer is None or rule.credit < 1):
            raise complain("item goes with answer, and without credit", "item")
        scope = self._scope(rule, label, complain)
        first = self._asked(self._key.first, label)
        if first.part.expect.kind == "written":
            raise complain(f"{label} is marked by hand: use [marks.{label}]", "part")
        is_worded = any(map(is_lettered, option_lists(first.part.expect))) or rule.item
        if rule.answer is not None and not (is_worded or scope.model or scope.containing):
            raise complain(
                f"the answer to {label} differs between variants: "
                'add paper = "an id", or use mistake or formula',
                "answer",
            )
        acceptance = Acceptance(rule, scope)
        try:
            acceptance.fits(scope.model or first)
        except Unreadable as error:
            raise complain(str(error), "answer") from None
        return _Applied(rule, label, scope, acceptance.fits, complain)

    def _scope(self, rule: ScopedRule, label: str, complain: Complaint) -> Scope:
        key = self._key
        if len(key.encoded) == 1:
            return Scope(self._asked(key.first, label), rule.containing)
        if not rule.paper:
            return Scope(None, rule.containing)
        try:
            owner = ClassList(list(key.students.values()), key.codes).match({"id": rule.paper})
        except NoMatch as reason:
            raise complain(f"{reason}: give a student's id or a variant code", "paper") from None
        return Scope(self._asked(key.decode(key.encoded[owner]), label), rule.containing)

    def _check_fits(self, applied: _Applied[Void] | _Applied[Accept], papers: int) -> None:
        label = applied.label
        if papers or any(applied.fits(self._asked(p, label)) for p in self._key.papers()):
            return
        rule, complain = applied.rule, applied.complain
        question, part = self._asked(self._key.first, label)
        if not isinstance(rule, Accept) or rule.containing:
            raise complain(f"this fits no variant of {label}: check the text", "containing")
        if rule.mistake:
            known = ", ".join(mistake.id for mistake in part.key.mistakes) or "none"
            raise complain(f"{label} has no mistake {rule.mistake!r} (it has: {known})", "mistake")
        if rule.formula:
            answers = [n.name for other in question.parts for n in other.expect.numbers()]
            names = ", ".join([*question.values, *answers]) or "none"
            raise complain(f"the formula gives no number for {label} (names: {names})", "formula")
        raise complain(
            f"this fits no variant of {label}: give the exact wording, "
            'or letters and item numbers together with paper = "an id"',
            "answer",
        )

    def _read_hand_marks(self, sheets: Mapping[str, Sheet]) -> None:
        log = MarkLog(self._key.file.parent)
        found = list(desk_marks(log, sheets, self._key))
        for given in hand_marks(self._file):
            label = self._label(given.part, given.complain)
            student = self._student(given.student, given.complain)
            given = given._replace(student=student, part=label)
            if row_id(given) not in log.replaced:
                found.append((given, student not in sheets or still_fits(given, sheets[student])))
        for given, fits in found:
            own = (self.opinions if fits else self.outdated).setdefault(given.student, {})
            own.setdefault(given.part, []).append(given)

    def _read_overrides(self) -> None:
        for at, rule in enumerate(self._file.contents.override):
            complain = self._file.complaint("override", at)
            label, student = self._label(rule.part, complain), self._student(rule.student, complain)
            if rule.points is None and rule.answer is None:
                raise complain("give points, answer or both")
            if label in (own := self.overrides.setdefault(student, {})):
                raise complain(f"{label} of {student!r} is overridden twice")
            reading = "" if rule.answer is None else str(rule.answer) or "-"
            own[label] = HandMark(student, label, rule.points, rule.reason, complain, "", reading)

    def _given(self, student: str) -> dict[str, list[HandMark]]:
        given = {label: list(said) for label, said in self.opinions.get(student, {}).items()}
        for label, override in self.overrides.get(student, {}).items():
            given.setdefault(label, []).append(override)
        return given

    def _asked(self, paper: Paper, label: str) -> Asked:
        return asked_parts(paper)[self._places[label]]

    def _label(self, written: str | int, complain: Complaint) -> str:
        if label := self._labels.find(str(written)):
            return label
        first, last = self._key.labels[0], self._key.labels[-1]
        raise complain(f"{written!r} is not a part of this exam ({first} to {last})", "part")

    def _student(self, written: str, complain: Complaint) -> str:
        try:
            return self._people.match({"id": written})
        except NoMatch as reason:
            if self._knows_everybody:
                raise complain(str(reason), "student") from None
            return written


def _line(text: str, rule: ScopedRule) -> str:
    return f"{text} ({rule.reason})" if rule.reason else text
