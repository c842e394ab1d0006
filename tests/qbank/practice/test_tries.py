"""Nothing typed is lost, no try is spent unawares, and a mark says why."""

import re

import pytest

from qbank.practice.exercise import MAX_TYPED
from qbank.practice.schedule import load_memories
from support.practice import attempts, right_answers, stored


def first_of_kind(tutor, id, kind):
    parts = stored(tutor.database, id).question.key.parts
    return next(at for at, part in enumerate(parts) if part.expect.kind == kind)


def words(html):
    return " ".join(re.sub("<[^>]*>", "", html).split())


def test_the_latest_draft_is_kept_and_is_no_try(tutor, client):
    id = tutor.next("own")
    client.type(id, 0, "later")
    client.type(id, 0, "earlier", ago=5)
    assert client.type(id, 1, "x" * (MAX_TYPED + 1))["error"]
    assert 'data-typed="later"' in client.get(f"question/{id}")
    assert not attempts(tutor.database)


def test_a_draft_from_another_history_is_left_with_the_browser(tutor, client):
    id = tutor.next("own")
    for exercise in (id, id + 1):
        draft = {"exercise": exercise, "created": 1, "part": 0, "field": "answer"}
        assert client.post("draft", **draft, typed="7", time=2) == {"kept": False}
    assert not stored(tutor.database, id).is_begun


@pytest.mark.parametrize(
    ("generator", "kind", "name"),
    [("statements-4", "matching", "(ii)"), ("dendrogram", "vector", "entry 2")],
)
def test_a_gap_costs_no_try_and_a_wrong_entry_is_named(tutor, client, generator, kind, name):
    id = tutor.next(generator)
    at = first_of_kind(tutor, id, kind)
    entries = right_answers(tutor.database, id)[at].split(", ")
    wrong = {"True": "False", "False": "True"}.get(entries[1], "99")
    entries[1] = "-"
    reply = client.act(id, "check", answers={at: ", ".join(entries)})
    assert f"Fill in {name} first" in reply["objections"][str(at)]
    assert not attempts(tutor.database)
    entries[1] = wrong
    said = words(client.act(id, "check", answers={at: ", ".join(entries)})["parts"][at]["verdict"])
    assert f"{name} ✗ not right" in said
    assert (said.count("✗"), said.count("✓")) == (1, len(entries) - 1)
    assert "Scoring: " in said


def test_a_part_waits_for_the_unchecked_answer_that_it_builds_on(tutor, client):
    id = tutor.next("own")
    client.type(id, 0, "700")
    assert "Check (a) first" in client.act(id, "check", answers={1: "100"})["objections"]["1"]
    assert not attempts(tutor.database)
    assert not client.act(id, "check", answers={0: "700", 1: "100"})["objections"]
    assert len(attempts(tutor.database)) == 2


@pytest.mark.parametrize(("before_skipping", "points"), [(0, 2), (1, 1)])
def test_after_skip_and_back_the_page_and_the_schedule_agree(
    tutor, client, before_skipping, points
):
    id = tutor.next("own")
    answers = list(enumerate(right_answers(tutor.database, id)))
    client.act(id, "check", answers=dict(answers[:before_skipping]))
    client.post(f"question/{id}/onwards")
    reply = client.act(id, "check", answers=dict(answers))
    assert f"{points} of 2 points" in reply["summary"]
    assert ("after skipping: 0" in reply["parts"][1]["verdict"]) == bool(before_skipping)
    with tutor.database.reading() as db:
        assert load_memories(db)["own"].score == points / 2


def test_a_formula_is_shown_as_read_at_no_cost(tutor, client):
    id = tutor.next("inverse-transform")
    formula = first_of_kind(tutor, id, "formula")

    def shown(at, typed):
        return client.post(f"question/{id}/understood", part=at, typed=typed)["html"]

    assert re.search("Read as.*<mfrac>.*or as.*<mfrac>", shown(formula, "1/2x"))
    assert "Cannot be read yet" in shown(formula, "x^(<b>")
    assert "<b>" not in shown(formula, "x^(<b>")
    assert shown(0, "0.25") == ""
    assert words(shown(0, "sqrt(16)")).endswith("=4")
    assert not attempts(tutor.database)


def test_asking_again_asks_the_same_statements(tutor, client):
    id = tutor.next("statements-4")
    client.act(id, "check", answers={0: "True, True, True, True"})
    client.post(f"question/{id}/onwards", onwards="again")
    assert set(stored(tutor.database, id + 1).cards) == set(stored(tutor.database, id).cards)


def test_a_free_skip_from_a_stale_tab_costs_nothing(tutor, client):
    id = tutor.next("own")
    assert 'value="skip"' in client.get(f"question/{id}")
    client.act(id, "check", answers={0: "1"})
    assert client.post(f"question/{id}/onwards", onwards="skip") == {"go": f"question/{id}"}
    assert stored(tutor.database, id).work[1].points is None
