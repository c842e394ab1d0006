"""Tell the instructor where a platform will mark differently from `qgen grade`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from qbank.document.question import Question
from qbank.grader.key import Mistake, PartKey, part_label
from qbank.grader.marking import key_working
from qbank.writers.platforms.fields import Form

Change = tuple[str, int, int]  # what, the question's number, the part's index


def changes_in(number: int, question: Question, forms: Sequence[Form]) -> Iterator[Change]:
    working = key_working(question.key)
    for index, (part, form) in enumerate(zip(question.key.parts, forms, strict=True)):
        changes = list(form.changes)
        if form.fields and any(map(working.inputs, part.expect.formulas())):
            changes.append("no follow-through from earlier answers")
        if len(form.fields) > 1 and any(mistake.credit for mistake in part.mistakes):
            changes.append("no part marks for a named mistake")
        if len(form.fields) > 1 and any(_is_near(part, mistake) for mistake in part.mistakes):
            changes.append("a named mistake that lies close to the key earns part marks")
        yield from ((change, number, index) for change in changes)


def _is_near(part: PartKey, mistake: Mistake) -> bool:
    pairs = list(zip(part.expect.numbers(), mistake.expect.numbers(), strict=False))
    return bool(pairs) and all(right.worth(float(wrong.answer)) for right, wrong in pairs)


def describe(platform: str, changes: Iterable[Change]) -> list[str]:
    labels = defaultdict(list)
    for change, number, index in sorted(set(changes)):
        labels[change].append(part_label(number, index))
    lines = [f"  {change}: {' '.join(parts)}" for change, parts in labels.items()]
    return [f"In {platform}, unlike in `qgen grade`:", *lines] if lines else []
