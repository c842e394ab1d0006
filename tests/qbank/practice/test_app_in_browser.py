import re

import pytest
from playwright.sync_api import expect

from qbank.practice.database import Database
from support.browser import Server, enter
from support.practice import attempts, right_answers, stored


@pytest.fixture
def server(browser, tmp_path, bank):
    with Server("--data", tmp_path, "--bank", bank, "--only", "own", "--seed", 1) as running:
        yield running


def test_a_session_by_keyboard_alone_is_kept_after_a_kill(page, server, tmp_path):
    page.goto(server.url)
    expect(page.get_by_role("button", name="Start practising")).to_be_focused()
    page.keyboard.press("Enter")
    first, second = (page.locator("form.part").nth(at) for at in (0, 1))
    expect(first.get_by_role("textbox")).to_be_focused()
    database = Database(tmp_path)
    n = stored(database, 1).question.key.values["n"]
    third, seventh = right_answers(database, 1)

    def submit(text):
        page.keyboard.press("Control+A")
        page.keyboard.type(f"{text}\n")

    submit('"><b id="mine">{{7*7}}')
    expect(first.locator(".feedback")).to_contain_text("Cannot be read")
    page.reload()
    expect(first.get_by_role("textbox")).to_have_value('"><b id="mine">{{7*7}}')
    expect(page.locator("#mine")).to_have_count(0)

    submit(f"3*{n}")
    expect(first.locator(".feedback")).to_contain_text("✗ Not right")
    expect(first.locator(".feedback")).to_contain_text("THE FEEDBACK")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(first.locator(".hint")).to_be_focused()
    for key in ("Shift+Tab", "Enter"):
        page.keyboard.press(key)
    expect(first.get_by_text("THE FIRST STEP")).to_be_visible()
    expect(first.get_by_text(f"Answer: {third}")).to_be_hidden()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(first.get_by_text(f"Answer: {third}")).to_be_visible()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    submit(third)
    expect(first.locator(".feedback")).to_contain_text("✓ Correct")
    expect(second.get_by_role("textbox")).to_be_focused()
    submit(seventh)
    expect(page.locator("#summary")).to_contain_text("1 of 2 points. Comes back in 10 minutes")

    server.kill()
    server.start()
    expect(page.get_by_role("button", name="Next question")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_text("1 done today")).to_be_visible()
    expect(page.get_by_text(f"Take {n:g}.")).to_have_count(0)
    page.goto(f"{server.url}/progress")
    expect(page.locator(".mistake")).to_contain_text("THE FEEDBACK")
    assert attempts(database) == ["unreadable", "mistake", "correct", "correct"]


def test_a_mock_exam_survives_a_reload_and_a_restart(page, server, tmp_path):
    page.goto(f"{server.url}/mock")
    page.get_by_role("button", name="Tick none").click()
    page.get_by_label("1. Introduction", exact=True).check()
    page.get_by_label("Questions").fill("4")
    page.get_by_label("Minutes").fill("30")
    page.get_by_role("button", name="Start the clock").click()
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"(30:00|29:\d\d) left"))
    database = Database(tmp_path)
    answers = [typed for id in (1, 2, 3, 4) for typed in right_answers(database, id)]
    *early, last = zip(page.locator(".fields").all(), answers, strict=True)
    for fields, typed in early:
        enter(fields, typed)
    expect(page.locator("#saving")).to_have_text("· saved")
    page.wait_for_function("() => !localStorage.length")
    page.reload()
    expect(page.locator("#answered")).to_have_text(f"{len(early)} of {len(answers)} answered")

    server.kill()
    enter(*last)
    expect(page.get_by_role("alert")).to_contain_text("qgen is not running")
    server.start()
    page.reload()
    page.get_by_role("button", name="Hand in").click()
    expect(page.locator(".tiles")).to_contain_text("100%")
    expect(page.locator(".feedback.correct")).to_have_count(len(answers))

    # The next paper hands itself in when its time is up.
    page.request.post(f"{server.url}/mock", form={"modules": 1, "questions": 1, "minutes": 1})
    page.clock.install()
    page.goto(f"{server.url}/mock/2")
    page.clock.fast_forward(61_000)
    expect(page.locator(".tiles")).to_contain_text("of the total")
