"""The pages that work from file://, with no server."""

import json
import random
from collections import Counter
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from qbank.grader.errors import Undefined
from qbank.grader.marking import key_working, mark_question
from qbank.practice.static_page import question_rules
from qbank.templates import TEMPLATES
from qbank.writers.mathml import to_mathml
from support.browser import assert_accessible, downloading, enter
from support.cli import qgen, qgen_json
from support.drafts import key_of
from support.keys import paper_keys
from support.questions import CATALOGUE, DATA, drawn

UNMARKED = ("explain", "essay", "data")  # by a person, or too slow to draw


@pytest.fixture(scope="module")
def exam(tmp_path_factory, bank):
    folder = tmp_path_factory.mktemp("exam")
    only = "own,statements-4,passage-4,problem-type,explain-4"
    formats = ("--format", "html,practice")
    qgen("exam", "--only", only, "--seed", 1, "--bank", bank, "--out", folder, *formats)
    return folder


def judged(page, cases):
    """The script's result for each part, given a question's key and the answers to it."""
    page.add_script_tag(path=TEMPLATES / "pages" / "practice-check.js")
    rules = {name: question_rules(key) for name, key in {id(k): k for k, _ in cases}.items()}
    script = """text => {
        const [cases, rules] = JSON.parse(text);
        return JSON.stringify(cases.map(([name, answers]) => {
            const key = rules[name], labels = Object.keys(key);
            const given = (label) => [label, answers[labels.indexOf(label)], key[label]];
            const earlier = (label) => key[label].buildsOn.map(given);
            return labels.map((label, at) => judge(answers[at], key[label], earlier(label)));
        }));
    }"""
    # As one string, since Playwright is slow to pass many small objects.
    text = json.dumps([[(id(key), answers) for key, answers in cases], rules])
    return json.loads(page.evaluate(script, text))


def compared(page, cases):
    """Holds every verdict to the grader's. Counts those given and those declined."""
    tally, differences = Counter(), []
    for (key, answers), results in zip(cases, judged(page, cases), strict=True):
        for part, mark, result in zip(key.parts, mark_question(key, answers), results, strict=True):
            if mark.verdict == "manual":
                continue
            tally[mark.verdict, result["verdict"] != "unchecked"] += 1
            if result["verdict"] == "unchecked":
                assert mark.typed != part.expect.answer
                continue
            mistake = part.mistakes[result["mistake"]].id if "mistake" in result else ""
            got = [result["verdict"], round(result["credit"] * part.points, 4), mistake]
            got.append(tuple(result.get("entries", mark.entries)))
            if got != [mark.verdict, mark.points, mark.mistake, mark.entries]:
                differences.append((key.generator, mark.typed, mark.verdict, mark.note, got))
    assert not differences, (len(differences), differences[:: 1 + len(differences) // 8])
    return tally


def number_key(value, decimals):
    if decimals == "0":
        return key_of(lambda q: q.count("x", q.given("a", int(value))))
    precision = {"figures": 2} if decimals == "sig2" else {"decimals": int(decimals)}
    return key_of(lambda q: q.ask("x", q.given("a", float(value)), **precision))


def test_numbers_are_read_as_by_the_graders_table_or_declined(page):
    lines = (DATA / "typed-answers.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = [line.split("\t") for line in lines]
    tally = compared(page, [(number_key(key, digits), [typed]) for typed, key, digits, _ in rows])
    assert tally["correct", True] > tally["correct", False]


FORMS = (
    "{:.1f}",
    "{:.2f}",
    "{:.4f}",
    "{:.2g}",
    "{:.2e}",
    "{:,.3f}",
    "{:.1%}",
    "{:.0f}/1",
    "{:.0f}",
)
DRESSINGS = (
    "{},",
    "({})",
    "[{}]",
    "c({})",
    "x = {}",
    "{}.",
    "{} 7",
    "{}%",
    "{} kg",
    "-{}",
    "{}; -",
)


def tries(expect, rng):
    """Answers that a student might give, as the page's fields would hold them."""
    if expect.kind in ("choice", "selection"):
        yield from expect.options
    if expect.kind == "selection":
        yield ", ".join(key for key in expect.options if rng.random() < 0.5)
    if expect.kind == "matching":
        yield from (", ".join(rng.choice([*o, "-"]) for o in expect.slots) for _ in range(4))
    if expect.kind == "partition":
        first, *rest = rng.sample(expect.items, len(expect.items))
        yield f"{{{first}}}, {{{','.join(rest)}}}"
    if expect.kind in ("number", "vector", "formula"):
        yield from (dressing.format(expect.answer) for dressing in DRESSINGS)
    if numbers := expect.numbers():
        for form in FORMS:
            values = [n.value * rng.choice((1, 1, 1, -1, 1.002, 1.01, 2, 100)) for n in numbers]
            texts = [form.format(value) for value in values[:: rng.choice((1, 1, -1))]]
            yield rng.choice((", ", "; ", ",", " ")).join(texts) + rng.choice(("", numbers[0].unit))
        yield expect.answer.replace(", ", "; ").replace(".", ",")
        yield ", ".join(f"w{at}={n.answer}" for at, n in reversed(list(enumerate(numbers, 1))))
        yield from (repr(edge) for edges in numbers[0].ranges() for edge in edges[:2])


def slipped(key, at):
    """A slip of 10% in this part, and the later numbers that follow from it."""
    working, answers = key_working(key), []
    for index, part in enumerate(key.parts):
        values = []
        for number in part.expect.numbers():
            own = 1.1 * number.value if index == at else working.value(number.formula)
            values.append(number.precision.format(own))
            working.record(number.name, float(values[-1]), (own, own))
        answers.append(", ".join(values) or part.expect.answer)
    return answers


def test_the_script_agrees_with_the_grader_or_declines(page):
    rng, cases = random.Random(0), []
    for key in (drawn(entry.id).key for entry in CATALOGUE if entry.kind not in UNMARKED):
        right = [part.expect.answer for part in key.parts]
        for at, part in enumerate(key.parts):
            named = [mistake.expect.answer for mistake in part.mistakes]
            for typed in (right[at], *named, *tries(part.expect, rng)):
                earlier = rng.choice([right[:at], [""] * at])
                cases.append((key, [*earlier, typed, *[""] * len(right[at + 1 :])]))
            with suppress(Undefined):
                cases.append((key, slipped(key, at)))
    tally = compared(page, cases)
    assert tally["follow-through", False] > 50
    assert tally["imprecise", True] > 200
    assert tally["wrong", True] > 2 * tally["wrong", False]


def test_the_self_checking_page(any_page, exam):
    page = any_page
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((exam / "key" / "practice.html").as_uri())
    paper = paper_keys(exam)[0]
    first = page.locator("form.part").first
    for typed, verdict in {
        paper.questions[0].parts[0].mistakes[0].expect.answer: "THE FEEDBACK",
        "sqrt(2)<b>": "Not checked",
        "1": "✗ Not right",
    }.items():
        first.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        expect(first.locator(".feedback")).to_contain_text(verdict)
    second = page.locator("form.part").nth(1)
    second.get_by_role("textbox").fill("0.143")
    page.keyboard.press("Enter")
    expect(second.locator(".feedback")).to_contain_text("may follow from your answer to 1a")
    first.get_by_role("textbox").fill("")
    expect(second.locator(".feedback")).to_contain_text("Not right")
    enter(page.locator('[data-part="2a"]'), "True, True, True, True")
    page.get_by_role("button", name="Check all").click()
    expect(page.locator(".entries .wrong").first).to_contain_text("not right")
    expect(page.get_by_text("Scoring: one error earns half")).to_be_visible()
    assert_accessible(page)
    expect(page.get_by_text("THE FIRST STEP")).to_have_count(0)
    for button in ("Hint", "Solution", "Show all"):
        first.get_by_role("button", name=button).click()
    expect(first).to_contain_text("THE HINT")
    expect(first.locator(".solution .verdict")).to_be_visible()

    for label, part in paper.parts():
        enter(page.locator(f'[data-part="{label}"]'), part.expect.answer)
    page.get_by_role("button", name="Check all").click()
    page.get_by_role("button", name="Show the model answer").click()
    for box in page.locator(".rubric input").all():
        box.check()
    page.get_by_role("button", name="Save my mark").click()
    page.reload()
    total = sum(part.points for _, part in paper.parts())
    expect(page.locator(".bar")).to_contain_text(f"{total:g} of {total:g} points")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.locator("#points")).to_have_text("0")
    assert {url.split(":")[0] for url in requests} <= {"file", "data"}


@pytest.fixture(scope="module")
def variants(tmp_path_factory, bank):
    folder = tmp_path_factory.mktemp("variants")
    options = ("--only", "own,problem-type,explain-4", "--variants", 2, "--format", "html")
    qgen("exam", *options, "--seed", 1, "--jobs", 1, "--bank", bank, "--out", folder)
    return folder


def test_two_people_sit_one_variant_at_one_computer(any_page, variants, tmp_path):
    page, address = any_page, next((variants / "paper").rglob("v1.html")).as_uri()
    parts = dict(paper_keys(variants)[0].parts())

    def saved(tab, name):
        with downloading(tab, tmp_path / "sheets" / name):
            tab.get_by_role("button", name="Save my answers").click()

    page.goto(address)
    other = page.context.new_page()
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto(address)
    enter(other.locator('[data-part="1b"]'), "=1+1")
    page.bring_to_front()
    for label, part in parts.items():
        if label != "1b":
            enter(page.locator(f'[data-part="{label}"]'), part.expect.answer)
    enter(page.locator('[data-part="3a"]'), 'Two lines,\nand a "quote".')
    page.get_by_role("button", name="Save my answers").click()
    expect(page.get_by_label("Your name")).to_be_focused()
    page.get_by_label("Your name").fill("Zoë O'Neil")
    page.reload()
    saved(page, "first.csv")
    expect(page.locator("#saved")).to_contain_text("Saved as answers-Zoë-O-Neil.csv")
    page.get_by_role("button", name="Clear my choice").first.click()
    expect(page.locator("#saved")).to_contain_text("Changed since you saved")
    assert_accessible(page)

    other.bring_to_front()
    other.goto("about:blank")
    other.goto(address)
    expect(other.locator("#earlier")).to_contain_text("typed by Zoë O'Neil on")
    expect(other.locator('[data-part="1a"] input')).to_have_value("")
    other.get_by_role("button", name="Start with a blank paper").click()
    other.get_by_label("Your name").fill("Kim")
    enter(other.locator('[data-part="1a"]'), "1")
    saved(other, "second.csv")
    students = qgen_json("grade", variants, tmp_path / "sheets")["students"]
    assert {s["student"]: {p["part"]: p["verdict"] for p in s["parts"]} for s in students} == {
        "Zoë O'Neil": dict.fromkeys(parts, "correct") | {"1b": "wrong", "3a": "manual"},
        "Kim": dict.fromkeys(parts, "blank") | {"1a": "wrong", "3a": "manual"},
    }


def test_each_student_of_a_class_gets_a_page(tmp_path):
    qgen("exam", "--only", "statements-4", "--variants", 2, "--format", "practice", "--jobs", 1,
         "--out", tmp_path)  # fmt: skip
    assert sorted(p.name for p in tmp_path.rglob("*.html")) == ["v1.html", "v2.html"]
    assert not list((tmp_path / "paper").rglob("*.html"))


def test_a_displayed_formula_that_fits_stands_on_one_line(any_page):
    style = (TEMPLATES / "pages" / "maths.css").read_text()
    any_page.set_content(f"<style>{style}</style>{to_mathml('a = b + c', display=True)}")
    rows = [row.bounding_box() for row in any_page.locator("math > *").all()]
    assert len(rows) == 3
    assert 0 < rows[0]["x"] < rows[1]["x"] < rows[2]["x"]
