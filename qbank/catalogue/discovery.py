"""Find the generators, ours and the user's, without importing any."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from qbank.catalogue.entry import Entry, Form, read_header
from qbank.catalogue.modules import MODULES
from qbank.catalogue.question_file import question_id, read_question
from qbank.files.edits import BANK_FOLDERS, notice_edits, until_edited
from qbank.grader.errors import InputError
from qbank.templates import TEMPLATES

_BUILT_IN = TEMPLATES.with_name("generators")
# The title, points and minutes of each kind.
_CONCEPTS: dict[Form, tuple[str, float, float]] = {
    "statements": ("true or false", 2, 4),
    "choice": ("multiple choice", 2, 1.5),
    "passage": ("fill in the gaps", 2, 4),
    "explain": ("written answer", 4, 12),
    "essay": ("long answer", 10, 20),
}


class Catalogue:
    """Every question there is. A `bank` folder adds to ours, and wins where names are the same."""

    def __init__(self, bank: Path | None = None) -> None:
        self.template_folders: tuple[Path, ...] = (TEMPLATES,)
        roots = [_BUILT_IN]
        if bank is not None:
            if not any((bank / name).is_dir() for name in BANK_FOLDERS):
                raise InputError(
                    f"{bank} is not a bank: it has no questions, generators or templates folder"
                )
            notice_edits(bank.resolve())
            self.template_folders = (bank.resolve() / "templates", TEMPLATES)
            roots.append(bank.resolve() / "generators")
        found = [entry for root in roots for entry in self._generators(root)]
        entries = {entry.id: entry for entry in (*found, *self._concepts())}
        for entry in self._markdown(bank.resolve() / "questions") if bank else ():
            other = entries.get(entry.id)
            if other and (other.is_markdown or isinstance(other.source, Path)):
                rival = other.template if other.is_markdown else other.source
                raise InputError(f"{entry.template} has the same id as {rival}: rename one")
            entries[entry.id] = entry
        self._entries = dict(sorted(entries.items(), key=lambda item: item[1].module))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self._entries.values())

    def __contains__(self, id: str) -> bool:
        return id in self._entries

    def __getitem__(self, id: str) -> Entry:
        if id not in self._entries:
            close = get_close_matches(id.lower(), self._entries, n=1)
            advice = f"did you mean {close[0]}?" if close else "`qgen list` shows them all"
            raise InputError(f"unknown question {id!r}: {advice}")
        return self._entries[id]

    def in_modules(self, modules: Iterable[int]) -> list[Entry]:
        wanted = set(modules)
        return [entry for entry in self if entry.module in wanted]

    def _generators(self, root: Path) -> Iterator[Entry]:
        for file, name, header in _headers(root):
            yield Entry(
                **header,
                template=f"questions/{name}.md",
                template_folders=self.template_folders,
                source=f"qbank.generators.{name.replace('/', '.')}" if root == _BUILT_IN else file,
            )

    def _markdown(self, root: Path) -> Iterator[Entry]:
        for path in sorted(root.rglob("*.[mM][dD]")):
            # Editors and Jupyter leave hidden copies.
            is_hidden = any(name[0] in ".~" for name in path.relative_to(root).parts)
            if is_hidden or path.stem.lower() == "readme":
                continue
            file, id = read_question(path), question_id(path)
            kind: Form = "choice" if all(part.options for part in file.parts) else "calculation"
            yield Entry(
                id=id,
                module=file.module,
                # Not the file's name, which may give the answer away.
                title=file.header.title or MODULES[file.module][1],
                points=round(sum(part.points for part in file.parts), 4),
                kind="explain" if any(part.rubric for part in file.parts) else kind,
                template=str(path),
                template_folders=self.template_folders,
                source="qbank.authoring.markdown_question",
                declared_minutes=file.header.minutes,
                isl=tuple(file.header.isl),
                is_markdown=True,
                fixed=file.is_fixed,
            )

    def _concepts(self) -> Iterator[Entry]:
        for module, (_, subject) in MODULES.items():
            for kind, (title, points, minutes) in _CONCEPTS.items():
                yield Entry(
                    id=f"{kind}-{module}",
                    module=module,
                    title=f"{subject} ({title})",
                    points=points,
                    kind=kind,
                    template=f"questions/concepts/{kind}.md",
                    template_folders=self.template_folders,
                    source="qbank.concepts.questions",
                    declared_minutes=minutes,
                )


@until_edited
def _headers(root: Path) -> list[tuple[Path, str, dict[str, Any]]]:
    return [
        (file, file.relative_to(root).with_suffix("").as_posix(), header)
        for file in sorted(root.rglob("*.py"))
        if (header := read_header(file))
    ]
