import pytest

from qbank.exam.building import build_exam
from qbank.practice.live import mock_paper
from qbank.practice.mock import Mock, minutes_in, start_mock
from qbank.practice.schedule import load_memories
from support.practice import attempts, right_answers, stored


@pytest.fixture
def running(tutor, bank):
    """Mock exam 1, of ten minutes, with the questions 1, 2 and 3."""
    return start_mock(
        tutor, mock_paper(build_exam(only="own,passage-1,explain-2", bank=bank, seed=1)), 10
    )


def save(client, answers):
    for id, parts in answers.items():
        for at, typed in parts.items():
            assert client.type(id, at, typed)["kept"]


def test_nothing_is_given_away_before_the_end(tutor, client, running):
    answers = right_answers(tutor.database, 1)
    replies = [client.type(1, 0, "1"), client.post("question/1/onwards", onwards="again")]
    replies.append(client.post("question/1/understood", part=0, typed="1/3"))
    for action in ("check", "hint", "solution", "mark"):
        assert client.act(1, action)["error"] and client.act(3, action)["error"]
    replies += map(client.get, ("mock/1", "question/1", "mock", "today", "progress"))
    sent = str([replies, client.export()])
    assert "Divide it by three" in sent
    assert not [text for text in ("THE ", "Not right", "Model answer", *answers) if text in sent]
    client.post("mock/1/finish")
    assert all(text in client.get("mock/1") for text in ("THE FIRST STEP", *answers))


def test_what_is_typed_too_late_does_not_count(tutor, client, running):
    third, seventh = right_answers(tutor.database, 1)
    client.type(1, 0, third)
    deadline = tutor.clock() + 600
    tutor.clock.now += 3 * 86_400
    client.type(1, 1, seventh)
    page = client.get("mock/1")
    assert "<b>1 of 8</b> points so far" in page
    assert "<b>10 of 10</b> minutes" in page
    assert "Time was up" in page
    assert set(attempts(tutor.database, "time")) == {deadline}


@pytest.mark.parametrize("is_handed_in", [False, True])
def test_what_is_typed_in_time_counts_however_late_it_arrives(tutor, client, running, is_handed_in):
    third, seventh = right_answers(tutor.database, 1)
    client.type(1, 0, third)
    tutor.clock.now += 3600
    if is_handed_in:
        assert "<b>1 of 8</b>" in client.get("mock/1")
    client.type(1, 1, seventh, ago=3100)
    client.type(1, 1, "an earlier thought", ago=3200)
    assert "<b>2 of 8</b>" in client.get("mock/1")
    assert attempts(tutor.database, "verdict, try, help") == [("correct", 1, "")] * 2
    with tutor.database.reading() as db:
        memory = load_memories(db)["own"]
    assert (memory.score, memory.due - memory.last) == (1, 4 * 86_400)


def test_extra_time_is_given_at_the_start_or_later(tutor, client):
    client.post("mock", modules=["1"], questions="1", minutes="20", extra="25")
    first = tutor.clock() + 25 * 60
    assert client.post("mock/1/extend", minutes="10") == {"deadline": first + 600}
    client.post("mock/1/finish", deadline=first)  # from a tab that has not heard of it
    assert "Hand in" in client.get("mock/1")
    tutor.clock.now = first + 601
    assert "has ended" in client.post("mock/1/extend", minutes="10")["error"]


def test_two_tabs_keep_each_others_answers_and_hand_in_once(tutor, client, running):
    for at, typed in enumerate(right_answers(tutor.database, 1)):
        save(client, {1: {at: typed}})
    client.post("mock/1/finish")
    client.post("mock/1/finish")
    assert attempts(tutor.database, "mock, verdict") == [(1, "correct")] * 2
    with tutor.database.reading() as db:
        assert list(load_memories(db)) == ["own"]  # a blank question is not a forgotten one


def test_marks_are_final_but_written_answers_are_added(tutor, client, running):
    client.post("mock/1/finish")
    assert client.act(1, "check", answers={0: right_answers(tutor.database, 1)[0]})["error"]
    assert "Not final" in client.get("mock/1")
    assert "not final" in client.get("mock")
    assert "Weak spots" in client.act(3, "mark", met=[])["summary"]
    summary = client.act(3, "mark", met=list(range(9)))["summary"]
    assert "<b>4 of 8</b> points</p>" in summary
    assert "Weak spots" not in summary
    with tutor.database.reading() as db:
        (memory,) = load_memories(db).values()
    assert memory.due - memory.last == 4 * 86_400  # as if the 0 had never been saved


def test_a_preset_brings_its_points_time_and_scoring(tutor, client):
    assert client.post("mock", preset="stat5003") == {"go": "mock/1"}
    with tutor.database.reading() as db:
        mock = Mock.load(db, 1)
        ids = [exercise.id for exercise in mock.exercises()]
    assert (mock.points, mock.deadline - mock.started) == (72, 2 * 3600)
    save(client, {id: dict(enumerate(right_answers(tutor.database, id))) for id in ids})
    client.post("mock/1/finish")
    with tutor.database.reading() as db:
        assert {memory.score for memory in load_memories(db).values()} == {1}
    parts = [part for id in ids for part in stored(tutor.database, id).question.key.parts]
    automatic = sum(part.points for part in parts if part.expect.kind != "written")
    assert f"<b>{automatic:g} of 72</b> points" in client.get("mock/1")


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({}, "Tick at least one"),
        ({"preset": "other"}, "unknown preset"),
        ({"modules": ["1"], "minutes": "0"}, "1 to 1,440 minutes"),
        ({"modules": ["1"], "minutes": "soon"}, "whole number"),
        ({"modules": ["1", "2"], "questions": "1"}, "one question for each module"),
    ],
)
def test_an_impossible_paper_is_explained(client, form, message):
    assert message in client.post("mock", **form)["error"]


def test_durations():
    durations = ("4 hours", "1.5 h", "2 hours 30 minutes", "see the notice")
    assert list(map(minutes_in, durations)) == [240, 90, 150, 0]


def test_a_paper_has_the_time_that_its_parts_take(client):
    client.post("mock", modules=["4"], questions="6")
    with client.tutor.database.reading() as db:
        mock = Mock.load(db, 1)
        parts = [part for exercise in mock.exercises() for part in exercise.question.key.parts]
    minutes = (mock.deadline - mock.started) / 60
    assert -0.01 < minutes - sum(part.minutes for part in parts) < 1
    assert minutes != 3 * mock.points
