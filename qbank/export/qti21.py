"""The qti21 format: an item per variant, and a test that draws one for each question."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from qbank.exam.paper import Exam, Paper
from qbank.export import package
from qbank.export.changes import Change, changes_in, describe
from qbank.export.fields import form_of
from qbank.export.wording import PlatformTypesetter, render_xml
from qbank.render.mathml import to_mathml

# Attributes that QTI's subset of XHTML, or its MathML 2, does not have.
_FOREIGN = re.compile(
    r'(<(?:t[dh]|ol|table|pre|div)\b[^>]*?) (?:style|start)="[^"]*"|(<mo [^>]*?) scriptlevel="[^"]*"'
)


class _Piece(NamedTuple):
    items: list[tuple[str, list[str]]]  # each question's id and images
    changes: list[Change]


def write_paper(paper: Paper, folder: Path) -> _Piece:
    piece = _Piece([], [])
    for number, question in enumerate(paper.questions, 1):
        id, forms = f"item-{question.key.code}", [form_of(part) for part in question.parts]
        set = PlatformTypesetter(question, "images/", _mathml2)
        item = render_xml("qti21-item.xml", paper, id=id, question=question, forms=forms, set=set)
        package.add(folder / "qti21", f"{id}.xml", _FOREIGN.sub(r"\1\2", item).encode())
        piece.items.append((id, package.add_images(folder / "qti21", set.files)))
        piece.changes.extend(changes_in(number, question, forms))
    return piece


def finish(exam: Exam, pieces: Sequence[_Piece], folder: Path) -> list[str]:
    groups = list(zip(*(piece.items for piece in pieces), strict=True))
    test = render_xml("qti21-test.xml", exam, exam=exam, groups=groups)
    package.add(folder / "qti21", "test.xml", test.encode())
    manifest = render_xml("qti21-manifest.xml", exam, code=exam.code, groups=groups)
    package.close(folder / "qti21", manifest, folder / "key" / "qti21.zip")
    return describe("QTI 2.1", (change for piece in pieces for change in piece.changes))


def _mathml2(tex: str, display: bool) -> str:
    """MathML 2 sets the display style on an element inside <math>."""
    pattern = r'(<math [^>]*?)( displaystyle="\w+")>(.*)</math>'
    return Markup(re.sub(pattern, r"\1><mstyle\2>\3</mstyle></math>", to_mathml(tex, display)))
