from collections import Counter

import pytest

from qbank.authoring.wording import load_template
from qbank.catalogue import MODULES
from qbank.concepts.bank import load_concepts
from support.questions import CATALOGUE, many

BANKS = [load_concepts(module, CATALOGUE.template_folders) for module in MODULES]
TWINS = [twins for bank in BANKS for twins in bank.twins.values()]
PASSAGES = [passage for bank in BANKS for passage in bank.passages.values()]
WRITTEN = [question for bank in BANKS for question in bank.written.values()]


def test_size():
    assert len({text for twins in TWINS for text in (twins.true, twins.false)}) >= 400
    assert len(PASSAGES) >= 20
    assert len(WRITTEN) >= 70


def test_templates_name_only_real_topics():
    known = {twins.topic for twins in TWINS}
    known |= {topic for item in (*PASSAGES, *WRITTEN) for topic in item.topics}
    for entry in CATALOGUE:
        assert set(load_template(entry.template, entry.template_folders).topics) <= known, entry.id


def test_length_does_not_tell_true_from_false():
    lengths = sorted(len(text) for twins in TWINS for text in (twins.true, twins.false))
    for cut in lengths[::20]:
        right = sum((len(t.true) > cut) + (len(t.false) <= cut) for t in TWINS)
        assert right / len(lengths) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("word", ["always", "never", "only", "must", "can", "may", "not", "all"])
def test_no_cue_word_beats_chance(word):
    right = sum((word in t.false.split()) + (word not in t.true.split()) for t in TWINS)
    assert right / (2 * len(TWINS)) == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("extreme", [max, min])
def test_length_does_not_fill_the_gaps(extreme):
    gaps = [options for passage in PASSAGES for options in passage.gaps]
    earned = 0
    for options in gaps:
        picks = [option for option in options if len(option) == extreme(map(len, options))]
        earned += (options[0] in picks) / len(picks)
    chance = sum(1 / len(options) for options in gaps)
    assert earned / len(gaps) == pytest.approx(chance / len(gaps), abs=0.06)


def test_every_position_is_as_often_true_as_false():
    blocks = [question.key.parts[0].expect.right for question in many("statements-4", 400)]
    for position in zip(*blocks, strict=True):
        assert position.count("True") / 400 == pytest.approx(0.5, abs=0.075)


def test_the_right_option_of_a_gap_is_in_every_position_alike():
    seen, chance = Counter(), Counter()
    for question in many("passage-6", 300):
        expect = question.key.parts[0].expect
        seen.update(expect.right)
        for options in expect.slots:
            chance.update(dict.fromkeys(options, 1 / len(options)))
    for letter, expected in chance.items():
        assert abs(seen[letter] - expected) < 3 * expected**0.5
