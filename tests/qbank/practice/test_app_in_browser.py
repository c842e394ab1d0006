"""A student's journeys. They know only an address, so they run on the app and on the site."""

import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from support.browser import Server, assert_accessible, enter, pairs

ESSAY = 'Two lines,\n"><b id="mine">{{7*7}}'
ENTRIES = "(fields) => fields.closest('form').dataset.entries"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def visit(page, name):
    page.get_by_role("navigation", name="Pages").get_by_role("link", name=name).click()


def second_tab(page):
    tab = page.context.new_page()
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(page.url)
    return tab


def stay_on(page, words, title):
    visit(page, "Search")
    page.get_by_role("searchbox").fill(words)
    page.keyboard.press("Enter")
    button(page, "Tick none").click()
    page.locator("#found label", has_text=title).first.get_by_role("checkbox").check()
    button(page, "Practise just these").click()
    expect(page.locator(".exercise h1")).to_contain_text(title)


def refusing_dialogs(page):
    page.evaluate("() => { window.confirm = (text) => { window.asked = text; return false; }; }")


@pytest.mark.parametrize("any_page", pairs("chromium-desktop", "firefox-phone"), indirect=True)
def test_an_evening_of_practice(any_page, target):
    page = any_page
    page.goto(target.url)
    expect(button(page, "Start practising")).to_be_focused()
    page.get_by_text("Set an exam date").click()
    page.get_by_label("Date", exact=True).fill(str(date.today() + timedelta(30)))
    button(page, "Save").click()
    expect(page.locator("#plan")).to_contain_text("Your exam is in 30 days")
    assert_accessible(page)

    # Nothing typed is lost: by a reload, by Back, or without a network.
    stay_on(page, "own", "Own")
    n = int(re.search(r"Take (\d+)", page.inner_text("main"))[1])
    first, second = (page.locator("form.part").nth(at) for at in (0, 1))
    box, next_box = first.get_by_role("textbox"), second.get_by_role("textbox")
    box.fill(ESSAY[11:])
    visit(page, "Progress")
    expect(page.locator("h1")).to_have_text("Progress")
    page.go_back()
    expect(box).to_have_value(ESSAY[11:])
    expect(first.locator(".understood")).to_contain_text("Cannot be read yet")
    target.cut()
    box.fill(f"3*{n}")
    next_box.fill(f"{3 * n / 7:.4f}")
    target.restore()
    page.reload()
    expect(box).to_have_value(f"3*{n}")
    expect(first.locator(".understood math")).to_contain_text(str(3 * n))

    # No try is spent unawares.
    next_box.press("Enter")
    expect(second.locator(".objection")).to_contain_text("Check (a) first")
    expect(page.locator("#summary")).to_contain_text("0 of 2 parts done")
    box.press("Enter")
    expect(first.locator(".feedback")).to_contain_text("THE FEEDBACK")
    refusing_dialogs(page)
    button(second, "Solution").click()
    assert "scores 0" in page.evaluate("() => asked")
    page.evaluate("() => { window.confirm = () => true; }")
    next_box.press("Enter")
    expect(second.locator(".feedback")).to_contain_text("given your answer to (a)")
    expect(page.locator("#summary")).to_contain_text("1 of 2 points. Comes back in 10 minutes")
    expect(button(page, "Next question")).to_be_focused()
    button(first, "Hint").click()
    expect(first.locator(".hint")).to_be_focused()
    button(first, "Solution").click()
    expect(first.get_by_text("THE FIRST STEP")).to_be_visible()
    expect(first.get_by_text("Answer: ")).to_be_hidden()
    button(first, "Show all").click()
    expect(first.get_by_text("Answer: ")).to_be_visible()
    assert_accessible(page)

    # The topic is kept. A sum that is checked at once is first shown.
    button(page, "Next question").click()
    expect(page.get_by_text("1 done today")).to_be_visible()
    expect(page.locator("h1")).to_have_text("Own")
    box.evaluate("""(box) => {
        box.value = "1/2+3";
        box.dispatchEvent(new Event("input", { bubbles: true }));
        box.form.requestSubmit();
    }""")
    expect(first.locator(".objection")).to_contain_text("Nothing has counted yet")
    expect(first.locator(".understood mfrac")).to_be_visible()

    stay_on(page, "statements-1", "true or false")
    page.locator("select").first.select_option("True")
    button(page, "Check").click()
    expect(page.locator(".objection")).to_contain_text("Fill in (ii), (iii), (iv) first")

    # An essay is the same in two tabs, and after a restart.
    stay_on(page, "explain-1", "written answer")
    tab = second_tab(page)
    tab.get_by_role("textbox").fill(ESSAY)
    expect(page.get_by_role("textbox")).to_have_value(ESSAY)
    tab.close()
    page.wait_for_function(
        "() => !Object.keys(localStorage).some((key) => key.startsWith('qgen draft'))"
    )
    target.restart()
    page.reload()
    expect(page.get_by_role("textbox")).to_have_value(ESSAY)
    expect(page.locator("#mine")).to_have_count(0)
    button(page, "Show the model answer").click()
    button(page, "Save my mark").click()
    expect(page.locator("#summary")).to_contain_text("0 of 4 points")
    for criterion in page.locator(".rubric input").all():
        criterion.check()
    button(page, "Save my mark").click()
    expect(page.locator("#summary")).to_contain_text("4 of 4 points. Comes back in 4 days")

    button(page, "Leave the topic").click()
    expect(page.locator(".tiles")).to_contain_text("83% on what you tried")
    visit(page, "Progress")
    expect(page.locator(".mistake")).to_contain_text("THE FEEDBACK")
    expect(page.locator(".past", has_text="Own")).to_contain_text("50%")
    assert_accessible(page)


def test_a_mock_exam(any_page, target):
    page = any_page
    page.goto(f"{target.url}/?page=mock".replace("//?", "/?"))
    button(page, "Tick none").click()
    button(page, "Start the clock").click()
    expect(page.locator("#new-mock .problem")).to_have_text("Tick at least one module.")
    page.get_by_label("1. Introduction", exact=True).check()
    page.get_by_label("Questions").fill("4")
    page.get_by_label("Minutes").fill("16")
    page.get_by_label("Extra time").select_option("25")
    assert_accessible(page)
    button(page, "Start the clock").click()
    clock = page.get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"(20:00|19:\d\d) left"))

    def answer(fields):
        kind = fields.get_attribute("data-kind")
        if kind == "matching":
            for select in fields.locator("select").all():
                select.select_option(index=1)
        elif kind in ("choice", "selection"):
            fields.locator("input").first.check()
        else:
            enter(fields, ", ".join("7" * int(fields.evaluate(ENTRIES) or 1)))

    # Two tabs each answer a part, and the rest is typed without a network.
    parts = page.locator(".fields").all()
    tab = second_tab(page)
    answer(tab.locator(".fields").first)
    tab.locator(".flag input").last.check()
    page.bring_to_front()
    answer(parts[1])
    for each in (page, tab):
        expect(each.locator("#answered")).to_have_text(f"2 of {len(parts)} answered")
    tab.close()
    page.locator("#answered").click()
    button(page, "Add 10 minutes").click()
    expect(clock).to_have_text(re.compile(r"2[789]:\d\d left"))
    assert_accessible(page)
    page.get_by_role("link", name="blank, flagged").click()
    expect(page.locator("form.part").last).to_be_in_viewport()
    size = page.viewport_size
    page.set_viewport_size({"width": 640, "height": 360})
    page.evaluate("() => scrollTo(0, 0)")
    expect(clock).to_be_in_viewport()
    page.set_viewport_size(size)

    target.cut()
    for fields in parts[2:]:
        answer(fields)
    page.evaluate("() => { const now = Date.now; Date.now = () => now() + 1800_000; }")
    expect(page.get_by_text(re.compile("Time (is|was) up"))).to_be_visible()
    expect(page.locator(".fields :is(input, select):enabled")).to_have_count(0)
    target.restore()
    expect(page.locator(".notice")).to_contain_text("Time was up")
    page.reload()
    expect(page.locator(".feedback")).to_have_count(len(parts))
    expect(page.locator(".feedback.blank")).to_have_count(0)
    expect(page.get_by_role("heading", name="Weak spots")).to_be_visible()
    expect(button(page, "Practise: module 1")).to_be_visible()
    assert_accessible(page)


def test_wide_formulas_scroll_within_the_screen(any_page, tmp_path):
    page = any_page
    with Server("--data", tmp_path, "--seed", 1) as app:
        page.goto(app.url)
        stay_on(page, "network-formula", "A network as a formula")
        page.get_by_role("textbox").first.fill("1/(" + "+".join(["123.456"] * 15) + ")")
        expect(page.locator(".understood mfrac")).to_be_visible()
        expect(page.locator(".understood.sideways")).to_be_visible()
        expect(page.locator(".pick math").first).to_be_attached()
        assert_accessible(page)
