import re
from statistics import mean, multimode

import pytest
from sklearn.metrics import zero_one_loss

from qbank.grader.errors import InputError
from qbank.writers.text import question_text
from support.questions import answers, drawn, many
from support.trees import row


def test_agrees_with_a_count_of_the_printed_votes():
    disagreements = 0
    for question in many("bagging-votes"):
        text, got = question_text(question), answers(question)
        yes, no = re.search(r"1 for (\w+) and 0 for (\w+)", text).groups()
        p = row(text, "Probability")
        votes = [[no, yes][round(value)] for value in p]
        assert got["votes"] == votes.count(yes)
        assert [got["majority"]] == multimode(votes)
        assert got["probability"] == pytest.approx(mean(p))
        assert got["averaged"] == [no, yes][round(mean(p))]
        cases = [line.split() for line in re.findall(r"^\d +([01] .*)", text, re.M)]
        modes = [multimode(int(v) for v in case[1:] if "(" not in v) for case in cases]
        assert [[value] for value in got["oob"]] == modes
        assert set(got["oob"]) == {0, 1}
        truth = [int(case[0]) for case in cases]
        assert got["oob-error"] == pytest.approx(zero_one_loss(truth, got["oob"]))
        disagreements += got["majority"] != got["averaged"]
    assert 6 <= disagreements <= 24


def test_textbook_exercise():
    p = [0.1, 0.15, 0.2, 0.2, 0.55, 0.6, 0.6, 0.65, 0.7, 0.75]
    got = answers(drawn("bagging-votes", probabilities=p, story=1))
    assert (got["votes"], got["majority"], got["averaged"]) == (6, "Leaking", "Sound")
    assert got["probability"] == pytest.approx(0.45)


def test_a_tied_vote_is_explained():
    with pytest.raises(InputError, match="there is a tie"):
        drawn("bagging-votes", probabilities=[0.1, 0.2, 0.6, 0.7])
