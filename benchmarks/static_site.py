"""Build the whole site, serve it on loopback without compression, and use it in Chromium.

It needs Pyodide where .ci/run installs it.
"""

import random
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
from playwright.sync_api import Page
from timing import QGEN, run

sys.path += [str(Path(__file__).parents[1] / folder) for folder in (".", "tests")]  # as in pytest

from qbank.practice.database import Database
from qbank.practice.exercise import Exercise
from qbank.practice.tutor import Tutor
from support.browser import chromium, enter, new_page
from support.site import Host, add_history, history_of, pyodide, stock_of
from support.site_marking import compare

PAST_ATTEMPTS, TYPED_ANSWERS = 5_000, 10_000
READING_TIME = 600  # ms between typing and checking
LIMITS = {"check": 0.1, "next question": 0.3}  # seconds, for 95 in 100

# From a click until the frame that shows its result.
TIMED_CLICK = """async (button, awaited) => {
    const [start, main] = [performance.now(), document.querySelector("main")];
    const isDone = () => (awaited ? button.form.querySelector(awaited) : !main.isConnected);
    button.click();
    await new Promise((done) => {
        const watch = new MutationObserver(() => isDone() && done(watch.disconnect()));
        watch.observe(document.body, { subtree: true, childList: true });
    });
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""


def past_history(site: Path, folder: Path) -> Database:
    """A term of real practice on this site's questions, a third of it with named mistakes."""
    rng, now = random.Random(0), time.time() - 100 * 86_400
    tutor = Tutor(Database(folder), stock_of(site), clock=lambda: now)
    made = 0
    while made < PAST_ATTEMPTS:
        now += 2_000
        id = tutor.next()
        with tutor.database.writing() as db:
            exercise = Exercise.load(db, id)
            for at, part in enumerate(exercise.question.key.parts):
                if part.expect.kind == "written":
                    exercise.reveal(at, now)
                    exercise.mark_own(at, range(20), now)
                    continue
                if part.mistakes and rng.random() < 0.33:
                    exercise.check({at: part.mistakes[0].expect.answer}, now)
                exercise.check({at: part.expect.answer}, now)
            exercise.leave(now)
            made = db.execute("SELECT count(*) FROM attempts").fetchone()[0]
    return tutor.database


def first_check(page: Page, url: str) -> float:
    """Seconds from the address to the mark for an answer, with no pause."""
    start = time.perf_counter()
    page.goto(url)
    page.locator("#next-step").click(timeout=120_000)
    fields = page.locator(".fields").first
    fields.wait_for()
    for menu in fields.locator("select").all():
        menu.select_option(index=1)
    for box in fields.locator("input[type=text]").all():
        box.fill("1")
    for option in fields.locator("input:not([type=text])").all()[:1]:
        option.check()
    page.locator("[data-action=check]").first.click()
    page.locator(".feedback").first.wait_for()
    return time.perf_counter() - start


def practise(page: Page, questions: int, folder: Path) -> dict[str, list[float]]:
    times = defaultdict(list)
    for _ in range(questions):
        onwards = page.locator("#next, #skip").first
        times["next question"].append(onwards.evaluate(TIMED_CLICK, ""))
        with history_of(page, folder).reading() as db:
            parts = Exercise.load(db, int(page.url.rpartition("/")[2])).question.key.parts
        for form, part in zip(page.locator("form.part").all(), parts, strict=True):
            if part.expect.kind != "written":
                enter(form.locator(".fields"), (part.mistakes or [part])[0].expect.answer)
                page.wait_for_timeout(READING_TIME)
                button = form.locator("[data-action=check]")
                times["check"].append(
                    button.evaluate(TIMED_CLICK, ".feedback, .objection:not(:empty)")
                )
    return times


def report(name: str, figure: str, holds: bool = True) -> bool:
    click.echo(f"{name:<34}{figure}{'' if holds else '  OVER THE LIMIT'}")
    return holds


def time_visits(site: Path, questions: int, folder: Path) -> list[bool]:
    past = past_history(site, folder / "past")
    with Host(site) as host, chromium() as browser, new_page(browser) as page:
        seconds = first_check(page, host.url)
        results = [
            report("first visit, transferred", f"{host.sent / 1e6:.1f} MB", host.sent < 10e6),
            report("first visit, to the first mark", f"{seconds:.2f} s", seconds < 5),
        ]
        add_history(page, past)
        page.wait_for_timeout(2000)
        start = time.perf_counter()
        page.reload()
        page.locator("form.part").first.wait_for(timeout=120_000)
        report("later visit, to the question", f"{time.perf_counter() - start:.2f} s")
        for name, times in practise(page, questions, folder / "copy").items():
            high = sorted(times)[int(0.95 * len(times))]
            median, high_ms, most = (1000 * x for x in (statistics.median(times), high, max(times)))
            figures = f"median {median:.0f} ms, 95% {high_ms:.0f}, max {most:.0f} of {len(times)}"
            results.append(report(name, figures, high < LIMITS[name]))
    return results


def compare_marks(site: Path, folder: Path) -> bool:
    with Host(site) as host, chromium() as browser, new_page(browser) as page:
        page.goto(host.url)
        verdicts, differences = compare(site, page, TYPED_ANSWERS, folder)
    for difference in differences[:20]:
        click.echo(difference)
    click.echo(", ".join(f"{count:,} {verdict}" for verdict, count in verdicts.most_common()))
    figure = f"{len(differences)} of {verdicts.total():,}"
    return report("marks unlike qgen grade's", figure, not differences)


@click.command(help=__doc__)
@click.option("--site", type=click.Path(path_type=Path), help="Use this one, and build none.")
@click.option("--only", type=click.Choice(["times", "marks"]))
@click.option("--questions", default=40, help="How many questions to answer.")
def main(site: Path | None, only: str | None, questions: int) -> None:
    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if not site:
            site = folder / "site"
            cost = run(*QGEN, "site", "--runtime", pyodide(), "--out", site)
            results.append(report("build", str(cost).strip(), cost.seconds < 180))
        if only != "marks":
            results += time_visits(site, questions, folder)
        if only != "times":
            results.append(compare_marks(site, folder))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
