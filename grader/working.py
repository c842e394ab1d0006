"""A question's named values, and the bands that honest rounding of them leads to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from qbank.grader import tree as trees
from qbank.grader.intervals import enclose
from qbank.grader.precision import Band, Precision
from qbank.grader.tree import Real, Tree


@dataclass
class Working:
    """What a student has on the page when they reach a part.

    `values` holds the givens (numbers) and the steps (formulas). `answers` holds each earlier
    numeric answer and `ranges` what the student may have carried forward from it. `slips` names
    those that are the student's own rather than the key's, and `impossible` those that cannot be
    built on. `rounded` holds accepted answers as they were typed.
    """

    values: Mapping[str, float | str]
    answers: dict[str, float] = field(default_factory=dict)
    ranges: dict[str, Band] = field(default_factory=dict)
    slips: set[str] = field(default_factory=set)
    impossible: set[str] = field(default_factory=set)
    rounded: dict[str, float] = field(default_factory=dict)

    def record(self, name: str, value: float, band: Band) -> None:
        self.answers[name], self.ranges[name] = value, band

    def definition(self, name: str) -> Tree:
        value = self.values[name]
        return trees.loads(value) if isinstance(value, str) else value

    def inputs(self, formula: str) -> set[str]:
        """The earlier answers that `formula` uses, directly or through steps."""
        seen: set[str] = set()
        pending = set(trees.names_in(formula))
        while pending:
            name = pending.pop()
            seen.add(name)
            if isinstance(step := self.values.get(name), str):
                pending |= trees.names_in(step) - seen
        return seen & self.answers.keys()

    def builds_on_slip(self, *formulas: str) -> bool:
        if not self.slips:
            return False
        used = set().union(*map(self.inputs, formulas))
        return bool(used & self.slips) and not used & self.impossible

    def value(self, formula: str, /, **replaced: float) -> float:
        known: dict[str, Real] = {**self.answers, **replaced}

        def lookup(name: str) -> Real:
            if name not in known:
                known[name] = trees.evaluate(self.definition(name), lookup)
            return known[name]

        return float(trees.evaluate(trees.loads(formula), lookup))

    def results(self, formula: str) -> tuple[float, float]:
        """From accepted answers unrounded, and as typed: a student may go on with either."""
        return self.value(formula), self.value(formula, **self.rounded)

    def range(self, formula: str) -> Band:
        """The formula's range over its inputs' ranges. Raises Undefined if that meets a pole."""
        loose = {n: r for n in sorted(self.inputs(formula)) if (r := self.ranges[n])[0] != r[1]}
        box = self._enclose(formula, self.ranges)
        if not loose:
            return box
        # The box counts an input twice if it appears twice; the two extreme corners do not.
        reached = [self.value(formula)]
        bottom, top = dict(self.ranges), dict(self.ranges)
        for name, (low, high) in loose.items():
            ends = self.value(formula, **{name: low}), self.value(formula, **{name: high})
            reached += ends
            down, up = (low, high) if ends[0] <= ends[1] else (high, low)
            bottom[name], top[name] = (down, down), (up, up)
        reached += [*self._enclose(formula, bottom), *self._enclose(formula, top)]
        return min(reached), max(reached)

    def band(self, formula: str, precision: Precision) -> Band:
        """The answers to accept."""
        if precision.unit == "count":
            value = self.value(formula)
            return precision.outwards(value, value)
        return precision.outwards(*self.range(formula))

    def _enclose(self, formula: str, ranges: Mapping[str, Band]) -> Band:
        known = dict(ranges)

        def lookup(name: str) -> Band:
            if name not in known:
                known[name] = enclose(self.definition(name), lookup)
            return known[name]

        return enclose(trees.loads(formula), lookup)
