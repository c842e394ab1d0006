"""The practice app's response times over HTTP, with no history and with a long one."""

import http.client
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import click
from timing import QGEN

from qbank.catalogue import Catalogue
from qbank.practice import schedule
from qbank.practice.database import Database
from qbank.practice.deck import all_cards
from qbank.practice.exercise import Exercise

DAY = 86_400
READING_TIME = 1  # seconds before a question is answered


def fill(database: Database, attempts: int) -> None:
    """Attempts on every day of a year, a third of them named mistakes, and every card seen."""
    rng, now = random.Random(0), time.time()
    cards = list(all_cards(Catalogue()).values())
    with database.writing() as db:
        for at in range(attempts):
            when, card = now - 365 * DAY * (1 - at / attempts), rng.choice(cards)
            mistake = rng.choice(["", "", f"slip-{rng.randrange(5)}"])
            db.execute(
                "INSERT INTO attempts VALUES (NULL, ?, date(?, 'unixepoch', 'localtime'), ?, NULL,"
                " ?, ?, ?, 'part', 1, '', '0.5', 'wrong', 0, 1, ?, 'A prompt.', 'Some feedback.')",
                (when, when, -(at // 5) - 1, card.entry.module, card.entry.id, card.id, mistake),
            )
        for card in cards if attempts else ():
            schedule.review(db, card.id, rng.random(), False, now - rng.uniform(0, 30 * DAY))


def measure(folder: Path, attempts: int, warm_up: float, questions: int) -> dict[str, list[float]]:
    database = Database(folder)
    fill(database, attempts)
    times = defaultdict(list)
    command = [*QGEN, "practice", "--no-browser", "--port", "0", "--data", str(folder)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            ports = (re.search(r"127.0.0.1:(\d+)", line) for line in server.stdout)
            connection = http.client.HTTPConnection("127.0.0.1", int(next(filter(None, ports))[1]))

            def fetch(name: str, method: str, path: str, body: str | None = None) -> str:
                """Time a request with its redirect, and return the path at which it ends."""
                began = time.perf_counter()
                form = {"Content-Type": "application/x-www-form-urlencoded"}
                while True:
                    connection.request(method, path, body, form)
                    response = connection.getresponse()
                    response.read()
                    if response.status != 303:
                        break
                    method, path, body = "GET", response.headers["Location"], None
                if response.status != 200:
                    raise SystemExit(f"{path} gave status {response.status}")
                times[name].append(time.perf_counter() - began)
                return path

            fetch("today page, cold", "GET", "/")
            path = fetch("first question, cold", "POST", "/next")
            times["launch to first question"].append(time.perf_counter() - start)
            time.sleep(warm_up)
            for _ in range(questions):
                time.sleep(READING_TIME)
                with database.reading() as db:
                    parts = Exercise.load(db, int(path.split("/")[-1])).question.key.parts
                for at, part in enumerate(parts):
                    typed = (part.mistakes[0] if part.mistakes else part).expect.answer
                    check = {"action": "check", "answers": {at: typed}}
                    fetch("check", "POST", path, json.dumps(check))
                path = fetch("next question", "POST", f"{path}/next")
            # A question picked on the progress page cannot be drawn ahead.
            for entry in Catalogue():
                fetch("each generator, picked", "POST", "/next", f"generator={entry.id}")
            for _ in range(10):
                fetch("today page", "GET", "/")
                fetch("progress page", "GET", "/progress")
        finally:
            server.kill()
    return times


@click.command(help=__doc__)
@click.option("--warm-up", default=10.0, help="Seconds to leave the server for its imports.")
@click.option("--questions", default=40, help="How many questions to answer.")
def main(warm_up: float, questions: int) -> None:
    for attempts in (0, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            times = measure(Path(folder), attempts, warm_up, questions)
        click.echo(f"{f'{attempts:,} past attempts, ms':<28}median     95%     max")
        for name, seconds in times.items():
            high = sorted(seconds)[int(0.95 * len(seconds))]
            figures = (statistics.median(seconds), high, max(seconds))
            click.echo(f"  {name:<24}" + "".join(f"{1000 * x:8.0f}" for x in figures))


if __name__ == "__main__":
    main()
