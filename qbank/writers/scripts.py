"""answers.R and answers.py: the code of a paper's solutions, printing an answer sheet."""

import json
from functools import partial
from pathlib import Path

from qbank.document.paper import Paper
from qbank.document.question import Language
from qbank.files.disk import put_file
from qbank.writers.layouts import fill, new_environment

SCRIPTS: dict[Language, str] = {"r": "answers.R", "python": "answers.py"}


def script(paper: Paper, language: Language) -> str:
    """Empty if no part has code in that language."""
    parts = [(label, part.text) for label, part in paper.parts() if language in part.text.code]
    if not parts:
        return ""
    quoted = partial(json.dumps, ensure_ascii=False)  # R and Python both read JSON's strings
    context = {"parts": parts, "language": language, "code": paper.code, "quoted": quoted}
    return fill(new_environment(paper.template_folders), f"code/{SCRIPTS[language]}.txt", context)


def write_scripts(paper: Paper, folder: Path) -> None:
    for language, name in SCRIPTS.items():
        if source := script(paper, language):
            put_file(folder / "key" / "code" / name, source.encode())
