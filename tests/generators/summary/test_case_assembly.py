"""What holds for every case problem, and for the papers that are built on them."""

from collections import Counter
from functools import cache
from importlib import import_module
from statistics import mean

import pytest

from qbank import build_exam, class_of
from qbank.authoring import Draft
from qbank.authoring.drawing import draw
from qbank.authoring.errors import AuthoringError
from qbank.document.question import TaskList
from qbank.generators.summary.assembly import Outline, Stage, Task
from qbank.grader.errors import InputError
from qbank.writers.text import question_text
from support.cases import SEEDS, VARIETY, draws
from support.questions import CATALOGUE, answers, drawn

CASES = ["case-regression", "case-classification", "case-unsupervised"]


def outline(id):
    return import_module(CATALOGUE[id].source).OUTLINE


def chosen(outline, seed):
    stages = outline.choose(Draft(None, {}, [], False, tasks=TaskList(seed=str(seed))))
    return [task for stage in stages for task in stage.tasks]


@cache
def papers(preset):
    return VARIETY.papers(preset, 10)


@pytest.mark.parametrize("id", CASES)
def test_every_choice_of_tasks_keeps_the_rules_and_every_task_gets_its_turn(id):
    plan, asked = outline(id), set()
    for seed in range(200):
        tasks = chosen(plan, seed)
        ids = [task.id for task in tasks]
        assert sum(task.points for task in tasks) == CATALOGUE[id].points
        assert sum(task.points for task in tasks if task.interprets) >= plan.interpreting
        assert len(set(ids)) == len(ids) <= 26
        assert max(Counter(idea for task in tasks for idea in task.ideas).values()) == 1
        assert all(task.after in ids[:at] for at, task in enumerate(tasks) if task.after)
        asked.update(ids)
    assert asked == {task.id for stage in plan.stages for task in stage.tasks}


def test_points_that_cannot_be_reached_are_an_authors_error():
    plan = Outline([Stage("only", [Task("one", 1)])], ["only"], 0, 2, 0, [])
    with pytest.raises(AuthoringError, match="adds up to 2 points"):
        chosen(plan, 0)


@pytest.mark.parametrize("id", CASES)
def test_every_task_and_criterion_is_worded_and_every_stage_is_introduced(id):
    pool = {task.id: task for stage in outline(id).stages for task in stage.tasks}
    assert {part for case in draws(id) for part in case.got} == pool.keys()
    for case in draws(id):
        parts = case.question.parts
        assert sum(bool(part.lead) for part in parts) == len(case.seen.outline)
        assert sum(f"{p.lead}{p.prompt}".count("](figure:") for p in parts) <= 4
        for part in parts:
            assert part.hint and "displaystyle" not in part.hint
            rubric = getattr(part.expect, "rubric", [])
            assert [points for points, _ in rubric] == [p for p, _ in pool[part.key.id].rubric]
            assert all(" " in criterion for _, criterion in rubric)


@pytest.mark.parametrize("id", CASES[:2])
def test_classmates_have_the_same_tasks_but_their_own_true_models(id):
    exam = drawn(id, 3)
    class_ = [draw(CATALOGUE[id], 3, student=str(at), tasks=exam.tasks) for at in range(6)]
    assert len({tuple((p.id, p.points) for p in q.key.parts) for q in [exam, *class_]}) == 1
    assert len({question.inputs["truth"] for question in class_}) > 1


@pytest.mark.parametrize("id", CASES[:2])
def test_every_method_wins_sometimes_and_none_usually(id):
    wins = Counter(VARIETY.winner(case.question) for case in draws(id))
    assert len(wins) == 5
    assert max(wins.values()) <= 0.4 * SEEDS


def test_two_tma4268_papers_share_at_most_two_fifths_of_their_points():
    assert VARIETY.overlaps(papers("tma4268")[:1] * 2) == [1]
    assert mean(VARIETY.overlaps(papers("tma4268"))) <= 0.4


def test_two_mve441_papers_share_under_half_of_their_points_and_fit_their_time():
    assert mean(VARIETY.overlaps(papers("mve441"))) < 0.5
    for paper in papers("mve441"):
        assert 135 <= sum(p.minutes for q in paper.questions for p in q.key.parts) <= 180


def test_tma4268_has_its_calculations_a_drawing_and_bias_against_variance():
    for paper in papers("tma4268"):
        keys = [question.key for question in paper.questions]
        calculations = [key for key in keys if CATALOGUE[key.generator].kind == "calculation"]
        assert sum(part.points for key in calculations for part in key.parts) == 20
        tasks = {part.id for key in keys for part in key.parts}
        assert "draw-dendrogram" in tasks and tasks & {"bias-or-variance", "more-data"}
        assert 180 <= sum(part.minutes for key in keys for part in key.parts) <= 240


@pytest.mark.parametrize("preset", VARIETY.PRESETS)
def test_a_third_of_a_presets_points_are_for_interpreting(preset):
    assert min(map(VARIETY.interpreting, papers(preset))) >= 1 / 3


def test_the_true_model_can_be_pinned():
    assert VARIETY.winner(drawn("case-regression", truth="curved", story=2)) == "Additive model"
    assert VARIETY.winner(drawn("case-classification", truth="quadratic", imbalanced=True)) == "QDA"
    with pytest.raises(InputError, match="truth must be one of linear, sparse"):
        drawn("case-regression", truth="cubic")


def test_excluding_qda_leaves_a_classification_case_without_it():
    for seed in range(2):
        exam = build_exam(only="case-classification", exclude="qda", seed=seed)
        for student in class_of(2):
            (case,) = exam.paper(student).questions
            assert "QDA" not in question_text(case) + "".join(p.solution for p in case.parts)


def test_a_pinned_input_brings_its_task():
    for seed in range(3):
        assert answers(drawn("case-regression", seed, hidden=[20, 5]))["parameters"] == 311
        assert len(answers(drawn("case-unsupervised", seed, count=3))["clusters"]) == 3


@pytest.mark.parametrize("id", CASES)
def test_the_outline_knows_every_input(id):
    plan = outline(id)
    own = [x.inputs for stage in plan.stages for x in (stage, *stage.tasks)]
    declared = {name for names in (plan.inputs, *own) for name in names}
    assert {name for case in draws(id) for name in case.question.inputs} == declared


@pytest.mark.parametrize(
    ("id", "pins", "message"),
    [
        ("case-regression", {"fault": "curve"}, "there is no input 'fault'"),
        ("case-regression", {"n": 20}, "n must be at least 50"),
        ("case-unsupervised", {"component": 1, "threshold": 0.9}, "no one variant asks for all"),
        ("case-unsupervised", {"linkage": "single", "other": "single"}, "other must differ"),
    ],
)
def test_impossible_pins_are_explained(id, pins, message):
    with pytest.raises(InputError, match=message):
        drawn(id, **pins)
