"""The generators behind statements-M, passage-M and explain-M."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from qbank.authoring import Draft
from qbank.authoring.errors import Exhausted
from qbank.concepts.bank import GAP, Passage, WrittenQuestion, load_concepts
from qbank.grader.kinds.options import ROMAN

Item = TypeVar("Item", Passage, WrittenQuestion)

BLOCK_SIZE = 4


def statements(module: int, folders: tuple[Path, ...], q: Draft) -> None:
    bank = load_concepts(module, folders).twins.values()
    all_topics = list(dict.fromkeys(twins.topic for twins in bank))
    free = [topic for topic in q.sample(all_topics) if topic not in q.taken]
    if len(free) < BLOCK_SIZE and "topics" not in q.pins:
        raise Exhausted("the paper has used up this module's statements")
    topics = q.input("topics", free[:BLOCK_SIZE] or all_topics)
    known = len(topics) == len(set(topics) & set(all_topics)) == BLOCK_SIZE
    q.require(known, f"topics must be {BLOCK_SIZE} of {', '.join(all_topics)}")
    q.topics.update(topics)
    chosen = [q.pick([t for t in bank if t.topic == topic]) for topic in q.sample(topics)]

    if q.input("form", "true-false", options=["true-false", "select"]) == "select":
        true_ones = q.sample(range(BLOCK_SIZE), q.integer(1, 2))
        truths = [at in true_ones for at in range(BLOCK_SIZE)]
    else:
        truths = [q.pick([True, False]) for _ in chosen]
    texts = [t.true if truth else t.false for t, truth in zip(chosen, truths, strict=True)]
    verdicts = {text: str(truth) for text, truth in zip(texts, truths, strict=True)}
    if q.inputs["form"] == "select":
        right = [text for text, truth in zip(texts, truths, strict=True) if truth]
        q.select("statements", texts, right, points=2, shuffle=False)
        q.show(labels=[f"{letter}." for letter in "ABCD"])
    else:
        q.match("statements", verdicts, ["True", "False"], points=2, scoring="errors")
        q.show(labels=[f"({numeral})" for numeral in ROMAN[:BLOCK_SIZE]])
    q.show(chosen=chosen, truths=truths)


def passage(module: int, folders: tuple[Path, ...], q: Draft) -> None:
    item = _free_item(q, load_concepts(module, folders).passages, "passages")
    gaps = dict(zip(ROMAN, item.gaps, strict=False))
    q.match("gaps", {numeral: options[0] for numeral, options in gaps.items()}, gaps, points=2)
    numerals = iter(gaps)
    q.show(
        numerals=list(gaps),
        gapped=GAP.sub(lambda _: f"**({next(numerals)})**\u00a0" + r"\_" * 8, item.text),
        filled=GAP.sub(lambda gap: f"**{gap[1].split('|')[0].strip()}**", item.text),
        reason=item.reason,
    )


def explain(module: int, folders: tuple[Path, ...], q: Draft) -> None:
    item = _free_item(q, load_concepts(module, folders).written, "written questions")
    q.written("answer", [(criterion.points, criterion.text) for criterion in item.rubric])
    q.show(prompt=item.prompt, model_answer=item.answer)


def _free_item(q: Draft, items: Mapping[str, Item], what: str) -> Item:
    free = [id for id, item in items.items() if not any(t in q.taken for t in item.topics)]
    if not free and "item" not in q.pins:
        raise Exhausted(f"the paper has used up this module's {what}")
    item = items[q.input("item", q.pick(free or [""]), options=list(items))]
    q.topics.update(item.topics)
    return item
