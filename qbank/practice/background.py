"""Do the slow work while the student reads: imports first, then the questions likely to follow."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from qbank.authoring.drawing import draw
from qbank.grader.errors import InputError
from qbank.practice.frozen import freeze
from qbank.practice.live import LiveSource
from qbank.practice.tutor import Tutor, practised

_PAGE_TIME = 0.2  # seconds that a new question's page has the processor to itself


@contextmanager
def working_ahead(tutor: Tutor, source: LiveSource) -> Iterator[None]:
    stop = threading.Event()
    thread = threading.Thread(target=_work, args=[tutor, source, stop], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        source.has_drawn.set()
        thread.join()


def _work(tutor: Tutor, source: LiveSource, stop: threading.Event) -> None:
    # Whatever fails here fails again when the student asks for it, and is reported then.
    with suppress(InputError):
        _warm_up(tutor, source, stop)
    while not stop.is_set():
        source.has_drawn.wait()
        source.has_drawn.clear()
        if not stop.wait(_PAGE_TIME):
            with suppress(InputError):
                draw_ahead(tutor, source)


def draw_ahead(tutor: Tutor, source: LiveSource) -> None:
    with tutor.database.reading() as db:
        earlier = practised(db)
    for card in tutor.likely_next() if earlier else ():
        if not card.topics:
            with suppress(InputError):
                source.prepare([card], [], earlier[0]["id"], {row["variant"] for row in earlier})


def _warm_up(tutor: Tutor, source: LiveSource, stop: threading.Event) -> None:
    """Pay for imports, templates and fonts, those that are needed soonest first."""
    with tutor.database.reading() as db:
        waiting = tutor.queue(db, tutor.chosen_cards(db))
    has_fonts = False
    for generator in dict.fromkeys(card.generator for card in waiting):
        if stop.wait(0.005):  # a request that waits for the lock goes first
            return
        with source.drawing, suppress(InputError):
            question = draw(source.catalogue[generator], 0)
            if question.figures and not has_fonts:
                freeze(question)
                has_fonts = True
    # A full collection would walk through all those libraries, in the middle of a request.
    gc.collect()
    gc.freeze()
