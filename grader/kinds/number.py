"""An answer that is one number."""

import math
import re
from collections.abc import Sequence

from qbank.grader.errors import Undefined, Unreadable
from qbank.grader.kinds.base import Kind
from qbank.grader.numbers import Reading, read_number
from qbank.grader.precision import Band, Precision, round_half_up
from qbank.grader.working import Working

# No drawn question accepts an answer that is off by this share or more.
MAX_RELATIVE_ERROR = 0.05
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Number(Kind):
    value: float
    formula: str
    bands: list[Band]  # the main route first, then any other accepted answer
    precision: Precision
    name: str = ""
    unit: str = ""
    within: tuple[float | None, float | None] = (None, None)

    def __post_init__(self) -> None:
        if not self.bands or not self.accepts(self.value):
            raise ValueError("the value lies outside its accepted band")

    def instruction(self) -> str:
        return self.precision.describe()

    def leeway(self) -> str:
        merged: list[Band] = []
        for low, high in sorted(self.bands):
            if merged and low <= merged[-1][1]:
                low, high = merged[-1][0], max(merged.pop()[1], high)
            merged.append((low, high))
        spans = [" to ".join(dict.fromkeys(map(self.precision.format, band))) for band in merged]
        return "" if spans == [self.answer] else f"accepted: {', or '.join(spans)}"

    def read(self, typed: str) -> tuple[Reading, ...]:
        found = read_number(typed, self.unit)
        if self.precision.unit == "count" and _DOTTED_THOUSANDS.fullmatch(typed):
            return (Reading(float(typed.replace(".", ""))), *found)
        return found

    def accepts(self, x: float) -> bool:
        return any(low <= x <= high for low, high in self.bands)

    def credit(self, typed: str) -> float:
        return float(any(self.accepts(reading.value) for reading in self.read(typed)))

    def is_imprecise(self, typed: str) -> bool:
        """Rightly rounded, but to too few digits. A single figure is as good as a guess."""
        return any(reading.figures > 1 and self._rounds_to(reading) for reading in self.read(typed))

    def _rounds_to(self, reading: Reading) -> bool:
        places = reading.places
        if places is None or not -15 < places < self.precision.places(self.value):
            return False
        return self.precision.unit != "count" and any(
            float(round_half_up(x, places)) == reading.value for x in (self.value, *self.bands[0])
        )

    def advice(self, typed: str) -> str:
        for reading in self.read(typed):
            if self._rounds_to(reading):
                return f"Too few digits: give {self.precision.describe()}."
            if self.precision.unit != "count" and self.accepts(round(reading.value / 100, 12)):
                return "A percentage needs its % sign."
            if self.accepts(-reading.value):
                return "Check the sign."
        return ""

    def follows(self, typed: str, working: Working) -> bool:
        if not working.builds_on_slip(self.formula):
            return False
        slips = [working.answers[name] for name in working.inputs(self.formula) & working.slips]
        return any(
            reading.value not in slips and self.results_from(reading.value, working)
            for reading in self.read(typed)
        )

    def results_from(self, x: float, working: Working) -> bool:
        """Whether the formula gives `x` on this working, and `x` is a possible answer."""
        if not self.is_possible(x):
            return False
        try:
            results = working.results(self.formula)
            for own in results:
                low, high = self.precision.outwards(own, own)
                if low <= x <= high and (x != 0 or own == 0):
                    return True
            if all(abs(x - own) >= MAX_RELATIVE_ERROR * abs(own) for own in results):
                return False
            low, high = working.band(self.formula, self.precision)
        except Undefined:
            return False
        return low <= x <= high

    def is_possible(self, x: float) -> bool:
        low, high = self.within
        if self.precision.unit == "count" and not x.is_integer():
            return False
        return (-math.inf if low is None else low) <= x <= (math.inf if high is None else high)

    def carry(self, typed: str, working: Working) -> None:
        working.record(self.name, self.value, self.bands[0])
        try:
            values = [reading.value for reading in self.read(typed)]
        except Unreadable:
            return
        low, high = self.bands[0]
        x = min(values, key=lambda x: (not low <= x <= high, abs(x - self.value)))
        if low <= x <= high:
            working.rounded[self.name] = x
            return
        hidden_digits = 0 if self.precision.unit == "count" else self.precision.step(x)
        working.record(self.name, x, (x - hidden_digits, x + hidden_digits))
        working.slips.add(self.name)
        if not self.is_possible(x):
            working.impossible.add(self.name)

    def numbers(self) -> Sequence["Number"]:
        return (self,)
