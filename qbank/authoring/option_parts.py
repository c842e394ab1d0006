"""Parts that are answered by picking, matching or grouping options."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeAlias, Unpack

from qbank.authoring.errors import AuthoringError
from qbank.authoring.options import Listing, Wording, letter_options, list_options
from qbank.authoring.parts import Answer, Marks, Parts
from qbank.authoring.quantities import variable
from qbank.authoring.value import Operand, constant
from qbank.grader import kinds
from qbank.grader.errors import Undefined
from qbank.grader.kinds import Scoring
from qbank.grader.kinds.partition import format_groups
from qbank.grader.routes import Merges
from qbank.grader.tree import dumps

# An option is its own wording, or the name of an @option section in the template.
Option: TypeAlias = str | int
# Whether to shuffle; or else the options to show, in the order in which to letter them.
Shuffle: TypeAlias = bool | list[str]


class OptionParts(Parts):
    def choose(
        self,
        id: str,
        options: Iterable[Option],
        right: Option | Collection[Option],
        *,
        shuffle: Shuffle = True,
        mistakes: Mapping[str, Option] | None = None,
        credit: Mapping[str, float] | None = None,
        scores: Mapping[Any, Operand] | None = None,
        **marks: Unpack[Marks],
    ) -> None:
        """Ask for one option. If `right` is a list, any of them is accepted."""
        accepted = [str(o) for o in (right if isinstance(right, list | tuple | set) else [right])]
        listed = self._lister(id, options, accepted, shuffle)

        def answer(wording: Wording) -> Answer:
            listing = listed(wording)

            def key(names: Iterable[str]) -> kinds.Choice:
                keys = sorted(listing.keys[name] for name in names)
                return kinds.Choice(answer=keys[0], options=listing.plain, right=keys)

            expect = key(accepted)
            for option, score in (scores or {}).items():
                expect.scores[listing.keys[str(option)]] = dumps(constant(score).tree)
            named = {name: str(option) for name, option in (mistakes or {}).items()}
            wrong = {
                name: key([option]) for name, option in named.items() if option not in accepted
            }
            return Answer(expect, dict(wrong), [listing])

        self._add(id, marks, answer, credit, work=map(constant, (scores or {}).values()))
        self.context[variable(id)] = right

    def decide(
        self,
        id: str,
        scores: Mapping[Any, Operand],
        *,
        lowest: bool = False,
        shuffle: Shuffle = True,
        mistakes: Mapping[str, Option] | None = None,
        **marks: Unpack[Marks],
    ) -> Any:
        """Ask for the option with the highest (or lowest) score, and return it.

        Ties are redrawn, and a student's own earlier numbers are followed through.
        """
        signed = {o: -constant(score) if lowest else constant(score) for o, score in scores.items()}
        best = max(signed, key=signed.__getitem__)
        for option, score in signed.items():
            if option != best:
                lead = signed[best] - score
                self.require(lead > 1e-12, f"{id} has no unique answer: there is a tie")
                try:
                    clear = self.working.hasty_range(dumps(lead.tree))[0] > 0
                except Undefined:
                    clear = False
                self.prefer(clear, f"rounding could change the answer to {id}")
        self.choose(id, scores, best, shuffle=shuffle, mistakes=mistakes, scores=signed, **marks)
        return best

    def select(
        self,
        id: str,
        options: Iterable[Option],
        right: Iterable[Option],
        *,
        scoring: Scoring = "exact",
        one_or_two: bool = False,
        shuffle: Shuffle = True,
        mistakes: Mapping[str, Iterable[Option]] | None = None,
        **marks: Unpack[Marks],
    ) -> None:
        """Ask for a set: all the options that apply. `one_or_two` tells the student how many."""
        right = self.context[variable(id)] = list(right)
        self.require(not one_or_two or len(right) in (1, 2), f"{id} needs one or two right options")
        listed = self._lister(id, options, map(str, right), shuffle)

        def answer(wording: Wording) -> Answer:
            listing = listed(wording)

            def key(chosen: Iterable[Option], scoring: Scoring) -> kinds.Selection:
                names = set(map(str, chosen))
                keys = [key for name, key in listing.keys.items() if name in names]
                typed = ", ".join(keys) or "none"
                options = listing.plain
                return kinds.Selection(
                    answer=typed,
                    options=options,
                    right=keys,
                    scoring=scoring,
                    one_or_two=one_or_two,
                )

            wrong = {name: key(chosen, "exact") for name, chosen in (mistakes or {}).items()}
            return Answer(key(right, scoring), dict(wrong), [listing])

        self._add(id, marks, answer)

    def match(
        self,
        id: str,
        pairs: Mapping[Any, Option],
        options: Iterable[Option] | Mapping[Any, Sequence[str]],
        *,
        scoring: Scoring = "proportional",
        shuffle: Shuffle = True,
        **marks: Unpack[Marks],
    ) -> None:
        """Ask for an option for each item. `options` is shared, or a mapping with a list per item.

        Items are listed in the order of `pairs`, so shuffle that where order would be a clue.
        """
        if isinstance(options, Mapping):
            orders = [self.sample(options[item]) for item in pairs]
        else:
            listed = self._lister(id, options, map(str, pairs.values()), shuffle)

        def answer(wording: Wording) -> Answer:
            if isinstance(options, Mapping):
                listings = [
                    letter_options(options[item], order, wording)
                    for item, order in zip(pairs, orders, strict=True)
                ]
            else:
                listings = [listed(wording)] * len(pairs)
            chosen = zip(listings, pairs.values(), strict=True)
            right = [listing.keys[str(option)] for listing, option in chosen]
            slots = [listing.plain for listing in listings]
            expect = kinds.Matching(answer=", ".join(right), slots=slots, right=right)
            expect.scoring = scoring
            return Answer(expect, {}, listings, [wording(str(item)) for item in pairs])

        self._add(id, marks, answer)
        self.context[variable(id)] = pairs

    def partition(
        self,
        id: str,
        groups: Iterable[Iterable[Option]],
        *,
        merges: Merges | None = None,
        mistakes: Mapping[str, Iterable[Iterable[Option]]] | None = None,
        **marks: Unpack[Marks],
    ) -> None:
        """Ask how the items fall into groups. Items are short labels, such as a or 3."""

        def key(groups: Iterable[Iterable[Option]]) -> kinds.Partition:
            ordered = [[str(item) for item in group] for group in sorted(map(sorted, groups))]
            items = sorted((item for group in ordered for item in group), key=lambda s: (len(s), s))
            return kinds.Partition(answer=format_groups(ordered), groups=ordered, items=items)

        right = key(groups)
        right.merges = merges
        wrong = {name: key(mistaken) for name, mistaken in (mistakes or {}).items()}
        self._add(id, marks, Answer(right, dict(wrong)))
        self.context[variable(id)] = right.groups

    def _lister(
        self, id: str, options: Iterable[Option], right: Iterable[str], shuffle: Shuffle
    ) -> Callable[[Wording], Listing]:
        names = [str(option) for option in options]
        if missing := set(right) - set(names):
            raise AuthoringError(f"{id}: the right answer {min(missing)!r} is not an option")
        if isinstance(shuffle, list):
            return lambda wording: letter_options(names, shuffle, wording)
        order = self.sample(names) if shuffle else names
        return lambda wording: list_options(names, order, wording)
