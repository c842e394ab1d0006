"""A Markdown file as a generator and its template in one, so that it goes through `Draft`."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any, cast

from qbank.authoring import formulas
from qbank.authoring.draft import Draft
from qbank.authoring.formulas import NUMERAL
from qbank.authoring.givens import Givens
from qbank.authoring.option_order import KEEPS_PLACE, NONE, arrange
from qbank.authoring.options import MAX_OPTIONS
from qbank.authoring.parts import PartWording
from qbank.authoring.prose import Prose, located
from qbank.authoring.value import Value, constant
from qbank.catalogue.question_file import PartSource, Passage, read_question
from qbank.document.markdown import escape
from qbank.files.edits import until_edited
from qbank.grader.errors import InputError
from qbank.grader.kinds.base import SCORING_RULES
from qbank.grader.syntax import normalise

_QUOTED = re.compile(r'["“„]([^"“”]+)["”“]')
_WORK = re.compile(r"\{\{\s*work\(\w*\)\s*\}\}")  # a template's habit; here it comes by itself
_FOR_NUMBERS = {"decimals", "figures", "tolerance", "unit"}
_FOR_OPTIONS = {"choose", "select", "shuffle", "show"}


class MarkdownQuestion:
    stories = ()
    sets_up = None

    def __init__(self, path: Path, root: Path) -> None:
        self.file = read_question(path)
        self.name, self.topics = str(path), self.file.header.topics
        self.prose = Prose(self.file, root)

    def __call__(self, q: Draft) -> None:
        file, givens = self.file, Givens(q)
        # Givens may stand anywhere. Steps and conditions can build on the answers above them.
        turns = {"symbol": -2, "given": -1}
        waiting = sorted(file.definitions, key=lambda d: turns.get(d.word, d.says.line))
        asked = [_Part(self, givens, part, at) for at, part in enumerate(file.parts, 1)]
        for part in [*asked, None]:
            while waiting and (not part or waiting[0].word in turns or part.follows(waiting[0][1])):
                word, says = waiting.pop(0)
                with located(file, says.line):
                    givens.define(word, says.text)
            if part:
                part.ask()
        statement = self.prose.filled(file.statement, givens.on_paper)
        q.show(wording=(statement, {part.id: part.worded() for part in asked}))
        q.figures.update(self.prose.figures)

    def render(self, context: Mapping[str, Any]) -> tuple[str, dict[str, PartWording]]:
        return cast(tuple[str, dict[str, PartWording]], context["wording"])


@until_edited
def load_question(path: Path, template_folders: tuple[Path, ...]) -> MarkdownQuestion:
    return MarkdownQuestion(path, template_folders[0].with_name("questions"))


class _Part:
    def __init__(
        self, question: MarkdownQuestion, givens: Givens, source: PartSource, number: int
    ) -> None:
        self.file, self.prose = question.file, question.prose
        self.givens, self.q, self.source = givens, givens.q, source
        self.id = source.name or f"part-{number}"
        self.settings = source.settings
        self.options = {f"option-{at}": option for at, option in enumerate(source.options, 1)}
        self.line = self.settings["answer"].line if "answer" in self.settings else source.line
        self.line = source.options[0].wording.line if source.options else self.line
        self.feedback: dict[str, Passage] = {}
        self.shown: list[str] = []
        self.explained: list[str] = []  # the options whose feedback the solution lists
        self.working = ""
        self.fallback = ""  # the solution, where the file has none

    def follows(self, definition: Passage) -> bool:
        return definition.line < self.line

    def ask(self) -> None:
        answer = self.settings.get("answer")
        is_number = answer is not None and not _QUOTED.match(answer.text)
        allowed = _FOR_NUMBERS if is_number else _FOR_OPTIONS if self.options else set()
        misplaced = {w: self.settings[w] for w in self.settings.keys() - {"answer", "points"}}
        if self.source.mistakes and not is_number:
            misplaced["mistake"] = self.source.mistakes[0][0]
        with located(self.file, self.line):
            for word in sorted(misplaced.keys() - allowed):
                message = f"@{word} does not go with this kind of answer"
                raise self.file.error(misplaced[word].line, message)
            self.givens.claim(self.id)
            if answer:
                (self._number if is_number else self._words)(answer.text)
            elif self.options:
                self._options()
            else:
                rubric = [(p, f"criterion-{at}") for at, (p, _) in enumerate(self.source.rubric)]
                self.q.written(self.id, rubric, points=self.source.points)
                self.fallback = "See the marking scheme."

    def _setting(self, word: str, least: int, most: int) -> int | None:
        setting = self.settings.get(word)
        return int(self.file.number(setting, least, most)) if setting else None

    def _words(self, text: str) -> None:
        if _QUOTED.sub("", text).replace("or", "").strip(" ,"):
            raise InputError('write each accepted answer in quotes: @answer "ridge" or "L2"')
        accepted = _QUOTED.findall(text)
        self.q.ask_text(self.id, accepted, points=self.source.points)
        self.fallback = f"The answer is {escape(accepted[0])}."

    def _number(self, text: str) -> None:
        givens, numeral = self.givens, NUMERAL.fullmatch(normalise(text))
        formula = constant(f"{Decimal(numeral[0]):f}") if numeral else givens.evaluate(text)
        mistakes: dict[str, Value] = {}
        for at, (wrong, feedback) in enumerate(self.source.mistakes, 1):
            with located(self.file, wrong.line):
                mistakes[f"mistake-{at}"] = givens.evaluate(wrong.text)
                if not feedback.text:
                    raise InputError("write the feedback on the line below @mistake")
            self.feedback[f"mistake-{at}"] = feedback
        decimals, figures = self._setting("decimals", 0, 10), self._setting("figures", 1, 10)
        tolerance = self._tolerance(formula)
        symbol = givens.symbol(self.source.name or "answer")
        unit = self.settings.get("unit", Passage()).text
        common: dict[str, Any] = {"mistakes": mistakes, "points": self.source.points, "unit": unit}
        is_whole = formulas.is_whole(formula, givens.whole)
        if is_whole and not (decimals or figures or tolerance):
            value = self.q.count(self.id, formula, symbol, within=(None, None), **common)
        else:
            if decimals is None:
                decimals = formulas.decimals_of(numeral[0]) if numeral else 3
            if tolerance and numeral and "decimals" not in self.settings:
                # Enough that rounding stays within the tolerance.
                decimals = max(min(decimals, 4), math.ceil(-math.log10(tolerance)))
            common |= {"decimals": min(decimals, 12), "figures": figures}
            value = self.q.ask(self.id, formula, symbol, tolerance=tolerance, **common)
        givens.record(value, formula)
        givens.answers.add(value.name)
        self.working = givens.working(value)
        self.fallback = (
            "" if self.working else f"The answer is {value!r} {escape(unit)}".strip() + "."
        )

    def _tolerance(self, formula: Value) -> float | None:
        if not (setting := self.settings.get("tolerance")):
            return None
        size = self.file.number(Passage(setting.line, setting.text.rstrip("% ")), 0, 10**12)
        return size * abs(float(formula)) / 100 if setting.text.endswith("%") else size

    def _options(self) -> None:
        options, points = self.options, self.source.points
        texts = {name: option.wording.text.strip() for name, option in options.items()}
        if len(set(map(str.casefold, texts.values())) - {""}) < max(len(texts), 2):
            raise InputError("a part needs two or more options, none empty and no two the same")
        right = [name for name, option in options.items() if option.mark == "x"]
        is_decided = any(option.mark not in ("", "x") for option in options.values())
        is_select = "select" in self.settings or (len(right) > 1 and "choose" not in self.settings)
        if not (right or is_decided or is_select):
            raise InputError("mark the right option with - [x]")
        if is_select:  # which has a box for "none" of its own
            nothing = [name for name in options if NONE.match(texts[name])]
            if set(nothing) & set(right) and len(right) > 1:
                raise InputError("“none” cannot be right together with another option")
            texts = {name: text for name, text in texts.items() if name not in nothing}
        count = self._setting("show", 2, MAX_OPTIONS) or len(options)
        if count > MAX_OPTIONS:
            raise InputError(f"over {MAX_OPTIONS} options: add a line such as @show 5")
        shuffle = self.settings.get("shuffle", Passage(0, "yes"))
        if (wish := shuffle.text.lower()) not in ("yes", "no", "true", "false"):
            raise self.file.error(shuffle.line, "write @shuffle no, or leave the line out")
        one = not (is_select or is_decided)
        order = arrange(self.q, texts, right, count, one, wish in ("yes", "true"))
        self.shown = order or list(texts)
        right = [name for name in right if name in self.shown]
        common: dict[str, Any] = {"shuffle": order or False, "points": points}
        if not is_select:
            noted = [name for name in self.shown if options[name].feedback.text]
            self.feedback = {name: options[name].feedback for name in noted}
            common["mistakes"] = {name: name for name in noted}
        if is_decided:
            right = [self.q.decide(self.id, self._scores(), **common)]
        elif is_select:
            scoring = self.settings.get("select", Passage()).text or "exact"
            if scoring not in SCORING_RULES:
                raise InputError(f"after @select comes nothing, or {', '.join(SCORING_RULES)}")
            self.q.select(self.id, texts, right, scoring=scoring, **common)
        else:
            self.q.choose(self.id, options, right, **common)
        # Feedback on a wrong choice is shown as a named mistake.
        self.explained = self.shown if is_select else right
        if not any(options[name].feedback.text for name in self.explained):
            wordings = "; ".join(self._wording(name) for name in self.shown if name in right)
            self.fallback = f"Right: {wordings}" if right else "None of the options is right."

    def _scores(self) -> dict[str, Value]:
        marks = {name: option.mark for name, option in self.options.items()}
        if {"", "x"} & set(marks.values()) or self.settings.keys() & {"select", "show"}:
            raise InputError("with [if …], give every option [if …] or [else], and no @show")
        scores = {
            name: constant(0) if mark == "else" else formulas.lead(mark[3:], self.givens.values)
            for name, mark in marks.items()
        }
        holding = sum(score > 0 for score in scores.values())
        self.q.require(
            holding == 1 or (not holding and "else" in marks.values()), "no one [if] holds"
        )
        self.working = "".join(
            self.givens.working(leaf) for score in scores.values() for leaf in score.leaves()
        )
        return scores

    def _wording(self, name: str) -> str:
        text = self.prose.filled(self.options[name].wording, self.givens.on_paper)
        return KEEPS_PLACE.sub("", text)

    def worded(self) -> PartWording:
        def on_paper(passage: Passage) -> str:
            return self.prose.filled(passage, self.givens.on_paper)

        def in_key(passage: Passage) -> str:
            plain = Passage(passage.line, _WORK.sub("", passage.text))
            return self.prose.filled(plain, self.givens.in_key)

        source = self.source
        options = {name: self._wording(name) for name in self.options}
        notes = {name: in_key(option.feedback) for name, option in self.options.items()}
        listed = "\n".join(
            f"- {options[name]} — {notes[name]}".replace("\n", "\n  ")
            for name in self.explained
            if notes[name]
        )
        solution = in_key(source.sections.get("solution", Passage())) or self.fallback
        options |= {f"criterion-{at}": in_key(text) for at, (_, text) in enumerate(source.rubric)}
        return PartWording(
            lead=on_paper(source.lead),
            prompt=on_paper(source.prompt),
            hint=on_paper(source.sections.get("hint", Passage())),
            solution="\n\n".join(filter(None, [solution, self.working.strip(), listed])),
            mistakes={name: in_key(text) for name, text in self.feedback.items()},
            options=options,
        )
