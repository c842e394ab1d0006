"""Do the slow work while the student reads: imports first, then the questions likely to follow."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from qbank.authoring.drawing import draw
from qbank.grader.errors import InputError
from qbank.practice.frozen import freeze
from qbank.practice.tutor import Tutor

_PAGE_TIME = 0.2  # seconds that a new question's page has the processor to itself


@contextmanager
def working_ahead(tutor: Tutor) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[tutor, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        tutor.has_asked.set()
        thread.join()


def _work(tutor: Tutor, stop: threading.Event) -> None:
    # Whatever fails here fails again when the student asks for it, and is reported then.
    with suppress(InputError):
        _warm_up(tutor, stop)
    while not stop.is_set():
        tutor.has_asked.wait()
        tutor.has_asked.clear()
        if not stop.wait(_PAGE_TIME):
            with suppress(InputError):
                tutor.draw_ahead()


def _warm_up(tutor: Tutor, stop: threading.Event) -> None:
    """Pay for imports, templates and fonts, those that are needed soonest first."""
    with tutor.database.reading() as db:
        waiting = tutor.queue(db, tutor.chosen_cards(db))
    has_fonts = False
    for entry in {card.entry.id: card.entry for card in waiting}.values():
        if stop.wait(0.005):  # a request that waits for the lock goes first
            return
        with tutor.drawing, suppress(InputError):
            question = draw(entry, 0)
            if question.figures and not has_fonts:
                freeze(question)
                has_fonts = True
    # A full collection would walk through all those libraries, in the middle of a request.
    gc.collect()
    gc.freeze()
