"""What fails by chance is tried again; what always fails is reported."""

import pytest

from qbank import InputError, build_exam, class_of
from support.drafts import write_bank

TEMPLATE = "@part a\nWhat?\n@solution\nThis."


def test_data_that_defeats_a_fit_is_drawn_again():
    exam = build_exam(only="deviance-test", seed=1)
    assert len({exam.paper(student).code for student in class_of(variants=30)}) == 30


@pytest.mark.parametrize(("highest", "works"), [(2, True), (0, False)])
def test_a_division_by_zero_stops_the_run_only_if_it_is_the_rule(tmp_path, highest, works):
    body = f"q.count('a', q.given('n', 12 // q.integer(0, {highest})) + 1)"
    exam = build_exam(only="own", seed=1, bank=write_bank(tmp_path, body, TEMPLATE))
    if works:
        questions = [exam.paper(student).questions[0] for student in class_of(variants=20)]
        assert {question.key.parts[0].expect.answer for question in questions} == {"7", "13"}
        assert any("ZeroDivisionError" in " ".join(question.redraws) for question in questions)
    else:
        with pytest.raises(InputError, match=r"own\.py, line \d+: ZeroDivisionError"):
            exam.paper()


def test_a_passage_finds_room_beside_any_calculations(tmp_path):
    blueprint = tmp_path / "exam.toml"
    blueprint.write_text(
        '[[section]]\nmodules = 2\nkind = "calculation"\ncount = 3\n'
        '[[section]]\nmodules = 2\nkind = "passage"\ncount = 1\n'
    )
    for seed in range(30):
        assert build_exam(blueprint=blueprint, seed=seed).slots[-1].entry.id == "passage-2"


def test_a_pin_that_served_the_exam_does_not_cut_a_students_attempts_short(tmp_path):
    body = "q.require(not q.has_classmates or q.integer(1, 60) == 1, 'rare')\n"
    bank = write_bank(tmp_path, body + "q.count('a', q.given('n', 3) + 1)", TEMPLATE)
    exam = build_exam(only="own", seed=1, bank=bank, pins={"n": 5})
    questions = [exam.paper(student).questions[0] for student in class_of(variants=30)]
    assert max(len(question.redraws) for question in questions) > 120
