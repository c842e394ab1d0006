"""Real R and real Python earn every point. For the full run: QGEN_DATA_SEEDS=100 pytest -s"""

import io
import os
import tomllib
from collections import defaultdict
from functools import cache
from itertools import pairwise
from statistics import fmean, median

import pandas as pd
import pytest

from qbank.authoring.drawing import draw
from qbank.grader.marking import mark_question
from qbank.templates import TEMPLATES
from support.data_tasks import second_solution, shown_code
from support.questions import CATALOGUE, many
from support.r import needs_r

SEEDS = int(os.environ.get("QGEN_DATA_SEEDS", 2))
TASKS = [entry.id for entry in CATALOGUE if entry.kind == "data"]
ONLY = os.environ.get("QGEN_DATA_TASKS", "").split() or TASKS
STORIES = tomllib.loads((TEMPLATES / "questions/data/stories.toml").read_text("utf-8"))["story"]


@cache
def questions():
    return [(seed, q) for id in ONLY for seed, q in enumerate(many(id, SEEDS))]


@pytest.mark.parametrize("language", [pytest.param("r", marks=needs_r), "python"])
@pytest.mark.parametrize("solve", [shown_code, second_solution])
def test_full_marks(solve, language, tmp_path):
    sheets = solve([question for _, question in questions()], language, tmp_path)
    lost, used = [], defaultdict(list)
    for (seed, question), answers in zip(questions(), sheets, strict=True):
        key = question.key
        for part, mark in zip(key.parts, mark_question(key, answers), strict=True):
            name = f"{key.generator} {part.id}"
            if mark.verdict != "correct":
                lost.append(f"{name}, seed {seed}: {mark.typed} for {mark.answer}")
            if part.id in ("forest-mse", "oob", "width") or name == "data-bootstrap se":
                value, (_, high) = part.expect.value, part.expect.bands[0]
                used[name].append(
                    (abs(float(mark.typed) - value) / (high - value), high / value - 1)
                )
    for name, runs in used.items():
        shares, widths = zip(*runs, strict=True)
        print(f"{name}: median range ±{median(widths):.0%}, at most {max(shares):.0%} of it used")
    print(*lost, sep="\n")
    assert lost == []


@pytest.mark.parametrize("id", ONLY)
def test_a_classmates_answers_earn_under_a_quarter(id):
    tasks = draw(CATALOGUE[id], 0).tasks
    students = map(str, range(max(SEEDS, 5 if id == "data-project" else 13)))
    keys = [draw(CATALOGUE[id], 0, student=student, tasks=tasks).key for student in students]
    shares = [
        sum(mark.points for mark in mark_question(own, [p.expect.answer for p in other.parts]))
        / CATALOGUE[id].points
        for own, other in pairwise(keys)
    ]
    print(f"{id}: a classmate's answers earn {fmean(shares):.1%}, at most {max(shares):.0%}")
    assert fmean(shares) < 0.25


def test_a_file_holds_only_the_storys_columns_and_what_must_be_shared():
    for _, question in questions():
        ((name, data),) = question.files.items()
        frame = pd.read_csv(io.BytesIO(data))
        story = STORIES[question.inputs["story"] - 1]
        told = [story[role][0] for role in ("response", "outcome", "factor")]
        told += [predictor[0] for predictor in story["predictors"]]
        assert set(frame) <= {*told, "split", "fold", "start", "record"}
        assert all(f"| `{column}` |" in question.statement for column in frame)
        # Sorted rows would show classes, clusters or the test set at a glance.
        assert not any(frame[column].is_monotonic_increasing for column in frame), name
        if "start" in frame:
            assert sorted(frame["start"][frame["start"] > 0]) == [1, 2, 3]


@pytest.mark.parametrize(("id", "lead"), [("data-knn", 5), ("data-subsets", 0.06)])
def test_a_lead_that_is_to_be_explained_is_plain(id, lead):
    for question in many(id, 12):
        best, other = sorted(float(part.expect.answer) for part in question.parts[-3:-1])
        assert other - best >= (lead if lead > 1 else lead * best)


def test_hints_follow_the_software():
    for software, own, other in (("r", "rpart", "Regressor"), ("python", "Regressor", "rpart")):
        hint = draw(CATALOGUE["data-tree"], 0, software=software).parts[0].hint
        assert own in hint and other not in hint
