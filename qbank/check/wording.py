"""Faults in what a question prints."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from qbank.authoring.figures import MAX_WIDTH, Sketches
from qbank.document.markdown import figures_in
from qbank.document.paper import Paper
from qbank.document.question import Question
from qbank.writers.pages import Typesetter, paper_html
from qbank.writers.pdf import print_paper
from qbank.writers.raster import to_png

_PYTHON = re.compile(
    r"\b(?:nan|inf)\b|np\.(?:float|int|str)|array\(|Fraction\(|<\w+ object|\d\.\d{13}"
)
_TYPESET = re.compile(r"<(math|code)\b.*?</\1>|<[^>]*>", re.DOTALL)
_RAW = re.compile(r"\$|\\[A-Za-z]+|\{\{|\*\*|^\|.*\|$|^@\w+", re.MULTILINE)
_ESCAPED = re.compile(r"\\[$@]")
_CODE = re.compile(r"^```(?:r|python)\n.*?^```", re.DOTALL | re.MULTILINE)
_SETS_ANSWER = re.compile(r"^answer (?:=|<-)", re.MULTILINE)
_LEAST_FIGURES_OF_A_LEAK = 3


def file_faults(question: Question) -> Iterator[str]:
    paper = " ".join(question.paper_texts())
    for name in question.files:
        if name not in paper:
            yield f"the file {name} is attached, but the question never names it"
    languages = {language for part in question.parts for language in part.text.code}
    for part in question.parts:
        if part.expect.kind != "written" and (missing := languages - part.text.code.keys()):
            yield f"{part.key.id} has no @{min(missing)}, although other parts have"
        for language, code in part.text.code.items():
            if not _SETS_ANSWER.search(code):
                yield f"{part.key.id}: the @{language} code sets no `answer`"


def text_faults(question: Question) -> Iterator[str]:
    yield from file_faults(question)
    for text in (*question.paper_texts(), *question.key_texts()):
        if found := _PYTHON.search(text := _CODE.sub("", text)):
            yield f"the text shows {text[max(0, found.start() - 20) : found.end() + 10]!r}"


def printed_answers(question: Question) -> Iterator[str]:
    """The parts whose answer stands on the paper. That can be chance, unless it is frequent."""
    printed = set(re.findall(r"\d+\.?\d*(?<!\.)", " ".join(question.paper_texts())))
    for part in question.parts:
        answer = part.key.expect.answer.lstrip("-")
        figures = len(answer.replace(".", "").strip("0"))
        expected_there = part.text.read_off or part.options
        if figures >= _LEAST_FIGURES_OF_A_LEAK and answer in printed and not expected_there:
            yield part.key.id


def markup_faults(question: Question) -> Iterator[str]:
    typesetter = Typesetter()
    for text in (*question.paper_texts(), *question.key_texts()):
        if raw := _RAW.search(_TYPESET.sub("", typesetter.block(_ESCAPED.sub("", text)))):
            yield f"raw markup {raw[0]!r} is left in {text[:50]!r}"
        for name in set(figures_in(text)) - question.figures.keys():
            yield f"the figure {name!r} is shown but never made"
    for name, figure in question.figures.items():
        if figure.size[0] > MAX_WIDTH:
            yield f"the figure {name!r} is wider than the page's {MAX_WIDTH} inches"


def rendering_faults(
    question: Question, template_folders: tuple[Path, ...], as_pdf: bool
) -> Iterator[str]:
    for name in question.figures.plotted() if isinstance(question.figures, Sketches) else ():
        pixels = np.asarray(Image.open(io.BytesIO(to_png(question.figures[name]))))
        if min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) < 255:
            yield f"the figure {name!r} is cut off at its edge"
    paper = Paper.of(question, template_folders)
    paper_html(paper, solutions=True)
    if as_pdf:
        paper.cover.pdf_engine = "typst"
        if missing := print_paper(paper, solutions=True).missing:
            yield f"no font has the characters {missing!r}"
