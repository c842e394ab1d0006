"""What only a site must do. The journeys in tests/qbank/practice visit it too."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from qbank.practice.database import Database
from qbank.practice.tutor import Tutor
from qbank.site import runtime
from support.browser import SCREENS, assert_accessible, downloading, enter, pairs
from support.cli import qgen
from support.practice import Client, attempts, right_answers
from support.site import Host, ask, build, history_of, pyodide, stock_of
from support.site_marking import compare


def visit(page, url):
    page.goto(url)
    expect(page.locator("#loading")).to_have_count(0, timeout=120_000)


def begin(page, generator):
    """Opens a question, and gives its number."""
    route = ask(page, "POST", "next", cards=[generator])["go"]
    page.evaluate("(route) => show(`?page=${route}`)", route)
    return int(route.split("/")[1])


def check(page, typed):
    part = page.locator("form.part").first
    enter(part.locator(".fields"), typed)
    part.locator("[data-action=check]").click()
    expect(part.locator(".feedback")).to_be_visible()


def test_history_and_modules_outlast_a_cut_network_and_a_new_upload(site, page, tmp_path):
    www = tmp_path / "www"
    here = shutil.copytree(site, www / "a course")
    shutil.copytree(site, here / "other")
    with Host(www, "a%20course/", "max-age=600") as host:
        elsewhere = []
        page.context.on("request", lambda r: elsewhere.append(r.url))
        visit(page, host.url)
        assert host.sent < 10e6
        assert not [path for path in host.asked if "module" in path]
        ask(page, "POST", "modules", modules=["4"])  # or another would be fetched ahead
        id = begin(page, "confusion-metrics")
        check(page, right_answers(history_of(page, tmp_path / "1"), id)[0])
        expect(page.locator(".feedback.correct")).to_be_visible()
        expect(page.locator("#offline")).to_contain_text("Works offline: module 4.")

        host.cut()
        visit(page, host.url + "index.html?page=progress")
        assert_accessible(page)
        assert begin(page, "choice-4") == id + 1
        page.evaluate("show('?page=search&q=dendrogram')")
        page.locator("main form[data-post] button:not([type=button])").first.click()
        expect(page.locator(".problem")).to_contain_text("Could not download module 10")
        host.restore()
        ask(page, "POST", "topic/leave")

        build(here, "--only", "confusion-metrics,knn,dendrogram", "--variants", 2, "--seed", 1)
        page.locator("main form[data-post] button:not([type=button])").first.click()
        expect(page.locator("#outdated")).to_be_visible()
        host.asked.clear()
        visit(page, host.url)
        expect(page.locator("#offline")).to_contain_text("Works offline: module 4.")
        assert not [path for path in host.asked if "pyodide" in path]
        begin(page, "knn")
        assert attempts(history_of(page, tmp_path / "2")) == ["correct"]

        visit(page, host.url + "other/")
        assert attempts(history_of(page, tmp_path / "3")) == []
        assert all(url.removeprefix("blob:").startswith(host.url[:22]) for url in elsewhere)


@pytest.mark.parametrize("pair", pairs("chromium-phone"))
def test_work_outlasts_a_restart_of_the_browser_with_no_network(site, launch, pair, tmp_path):
    name, screen = pair.split("-")
    with Host(site) as host:
        for is_first in (True, False):
            with launch(name, tmp_path) as browser:
                page = browser.new_page()
                page.set_viewport_size(SCREENS[screen])
                visit(page, host.url)
                boxes = page.get_by_role("textbox")
                if is_first:
                    begin(page, "confusion-metrics")
                    check(page, "0.123")
                    expect(page.locator("#offline")).to_contain_text("Works offline: module")
                    boxes.nth(1).fill("0.4")
                    host.cut()
                else:
                    page.locator("#next-step").click()
                    expect(page.locator(".feedback")).to_have_count(1)
                    expect(boxes.nth(1)).to_have_value("0.4")


def test_the_module_that_comes_next_is_fetched_while_a_question_is_read(site, page):
    with Host(site) as host:
        visit(page, host.url)
        begin(page, "confusion-metrics")
        expect(page.locator("#offline")).to_contain_text("Works offline: modules 4, 10.")


def test_the_site_marks_as_qgen_grade_does(site, page, tmp_path):
    with Host(site) as host:
        visit(page, host.url)
        verdicts, differences = compare(site, page, 300, tmp_path)
    assert differences == []
    assert {"correct", "follow-through", "mistake", "wrong", "unreadable"} <= set(verdicts)


def test_a_history_that_is_refused_says_so_and_moves_to_the_app_and_back(site, page, tmp_path):
    refusing = shutil.copytree(site, tmp_path / "refusing")
    opening = '<script type="text/plain" id="worker">'
    refusal = 'indexedDB.open = () => { throw new DOMException("No.", "SecurityError") };'
    html = (site / "index.html").read_text("utf-8")
    (refusing / "index.html").write_text(html.replace(opening, opening + refusal), "utf-8")
    old = shutil.copy(Path(__file__).parents[2] / "data" / "practice-1.sqlite3", tmp_path)
    qgen("practice", "--data", tmp_path / "app", "--add", old)
    app = Database(tmp_path / "app")
    before = attempts(app)
    with Host(refusing) as host:
        visit(page, host.url)
        expect(page.locator("#unstored")).to_be_visible()
        begin(page, "confusion-metrics")
        check(page, "0.123")
        page.locator("#unstored a").click()
        with downloading(page, saved := tmp_path / "saved" / "history"):
            page.get_by_role("button", name="Save to a file").click()
        assert "Added 1 attempt" in qgen("practice", "--data", app.path.parent, "--add", saved)
        for file, said in ((old, f"Added {len(before)} attempts"), (app.path, "already had all")):
            page.locator("#saved").set_input_files(file)
            page.get_by_role("button", name="Add", exact=True).click()
            expect(page.locator("#said")).to_contain_text(said)
        Client(Tutor(app, stock_of(site))).get("today")  # hands in the old history's mock exam
        columns = "time, card, part, typed, verdict"
        assert attempts(history_of(page, tmp_path / "site"), columns) == attempts(app, columns)


def test_a_hosted_runtime_must_be_the_pinned_one(page, tmp_path, monkeypatch):
    copy = shutil.copytree(pyodide(), tmp_path / "cdn")
    with Host(copy) as cdn, Host(tmp_path / "site") as host:
        monkeypatch.setattr(runtime, "CDN", cdn.url)
        qgen("site", "--only", "choice-4", "--variants", 1, "--out", tmp_path / "site", "--jobs", 1)
        (copy / "pyodide.mjs").write_text("export const loadPyodide = () => {};")
        visit(page, host.url)
        expect(page.locator("main")).to_contain_text("Could not download the site’s program")
        shutil.copy(pyodide() / "pyodide.mjs", copy)
        visit(page, host.url)
        expect(page.locator("#next-step")).to_be_visible()
        assert host.sent < 2e6


def test_opened_as_a_file_it_says_what_to_do(site, page):
    page.goto((site / "index.html").as_uri())
    expect(page.locator("main")).to_contain_text("must be opened from a web server")
