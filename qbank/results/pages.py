"""The feedback pages and the class report, from the layouts in templates/results."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2

from qbank.document.logo import data_uri
from qbank.files.roster import file_stem
from qbank.files.scans import Scans
from qbank.parallel import parallel_map
from qbank.results.record import Results, StudentResult
from qbank.results.review import review_lists
from qbank.templates import TEMPLATES
from qbank.writers.pages import environment
from qbank.writers.phrases import lost_entries

if TYPE_CHECKING:
    from qbank.results.analysis import PartStatistics

_MOST_BINS = 20


@cache
def layouts(folder: str) -> jinja2.Environment:
    """For a folder of templates/ whose pages build on those of templates/pages."""
    pages = environment()
    assert pages.loader
    loader = jinja2.ChoiceLoader([jinja2.FileSystemLoader(TEMPLATES / folder), pages.loader])
    return pages.overlay(loader=loader)


def feedback_html(title: str, student: StudentResult, scans: Scans | None = None) -> str:
    """One file that needs no network and says nothing of any other student."""
    handwriting = {
        label: [
            data_uri(scans.crop(crop), "jpeg")
            for crop in crops
            if scans and scans.picture(crop.page).is_file()
        ]
        for label, crops in student.crops.items()
    }
    return (
        layouts("results")
        .get_template("feedback.html")
        .render(title=title, student=student, handwriting=handwriting, lost_entries=lost_entries)
    )


def write_feedback(results: Results, folder: Path, jobs: int) -> Iterator[None]:
    """Yields once per page."""
    folder.mkdir()
    layouts("results").get_template("feedback.html")  # compiled here, and not in every worker
    write = partial(_write_page, results.title, Scans(results.batch.scans_folder), folder)
    return parallel_map(write, results.students, jobs)


def _write_page(title: str, scans: Scans, folder: Path, student: StudentResult) -> None:
    page = feedback_html(title, student, scans).encode(errors="replace")
    (folder / f"{file_stem(student.student)}.html").write_bytes(page)


def report_html(results: Results) -> str:
    import numpy as np

    from qbank.results.analysis import FEWEST_FOR_FLAGS, analyse

    analysis = analyse(results)
    totals = analysis.totals
    width = max(math.ceil(analysis.out_of / _MOST_BINS), 1)
    bins = np.bincount(
        ((totals + 1e-9) // width).astype(int), minlength=int(analysis.out_of // width) + 1
    )
    return (
        layouts("results")
        .get_template("report.html")
        .render(
            results=results,
            analysis=analysis,
            mean=totals.mean(),
            median=np.median(totals),
            deviation=totals.std(ddof=1) if len(totals) > 1 else None,
            bins=[(at * width, int(size)) for at, size in enumerate(bins)],
            named=_room_for_labels(analysis.parts),
            grades=Counter(student.grade for student in results.students),
            waiting=sum(not student.is_final for student in results.students),
            review=review_lists(results),
            fewest=FEWEST_FOR_FLAGS,
        )
    )


def _room_for_labels(parts: list["PartStatistics"]) -> set[str]:
    """The parts to name in the scatter plot: flagged ones, and those with no point in the way."""
    spots = {
        part.label: (part.difficulty, part.discrimination)
        for part in parts
        if part.difficulty is not None and part.discrimination is not None
    }
    return {part.label for part in parts if part.flags} | {
        label
        for label, (x, y) in spots.items()
        if not any(0 < u - x < 0.065 and abs(v - y) < 0.05 for u, v in spots.values())
    }
