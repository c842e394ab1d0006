"""What the headings of rosters and answer sheets mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

Role = Literal[
    "id", "student", "username", "email", "code", "name", "first", "last", "part", "answer", "note"
]

# Within a role, an earlier heading outranks a later one.
_HEADINGS: dict[Role, str] = {
    "id": "studentid studentnumber studentno studentnr studentidnumber idnumber candidatenumber "
    "candidateid candidateno matriculationnumber registrationnumber rollnumber rollno sisuserid "
    "sisid sid studentnummer studnr kandidatnummer kandidatnr matrikelnummer matrikelnr matricno "
    "matricnumber regno universityid examnumber examno idno userid uid id candidate",
    "student": "student",
    "username": "username sisloginid loginid login netid brukernavn",
    "email": "email emailaddress studentemail mail epost epostadresse emailadresse",
    "code": "variantcode variant papercode examcode code",
    "name": "name fullname studentname names students navn",
    "first": "firstname firstnames givenname givennames forename first fornavn vorname",
    "last": "lastname surname familyname last etternavn nachname",
    "part": "part parts questionpart question questionnumber questionno q item task oppgave",
    "answer": "answer answers myanswer studentanswer response svar",
    "note": "comment comments note notes remark remarks working",
}
_MEANINGS = {
    word: (role, rank)
    for role, words in _HEADINGS.items()
    for rank, word in enumerate(words.split())
}
_QUESTION = r"(?:(?:question|part|problem|exercise|task|oppgave|q)[\s.:#_-]*)?0*([0-9]{1,4})"
_GAP = r"[\s.,:_-]*(?:part\s*)?"
_LABEL = re.compile(rf"\(?{_QUESTION}(?:{_GAP}[(\[]?([a-z]))?[\s)\].,:;]*")
# In "3. A tree is grown" the letter starts the title, so a detached letter needs punctuation.
_TITLED_LABEL = re.compile(
    rf"\(?{_QUESTION}(?:\.?([a-z])|{_GAP}[(\[]?([a-z])(?=[)\].:]))?[)\].:]*\s.*", re.S
)
_ABOUT_AN_ANSWER = re.compile(
    r"\[(score|feedback)]$|^\S+\s\W*(score|points|marks?|feedback|comments?)\W*$"
)


def folded(text: str) -> str:
    """Text without the differences of case, spacing and Unicode form that people do not see."""
    return " ".join(
        re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", text)).split()
    ).lower()


def squeezed(text: str) -> str:
    """Only the letters and digits of `folded` text."""
    return re.sub(r"[\W_]", "", folded(text))


def without_total(rows: list[list[str]]) -> list[list[str]]:
    """The rows without a closing `Total` row, which would pass for a student."""
    last = next(filter(None, rows[-1]), "") if rows else ""
    return rows[:-1] if re.fullmatch(r"(grand )?total\W*[0-9]*", folded(last)) else rows


def as_number(cell: str) -> float | None:
    """Points as a platform writes them, with either decimal mark."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def role_of(heading: str) -> Role | None:
    meaning = _meaning(heading)
    return meaning[0] if meaning else None


def find_columns(header: Sequence[str]) -> dict[Role, list[int]]:
    """The columns that have each role, best first."""
    meanings = [(meaning, at) for at, cell in enumerate(header) if (meaning := _meaning(cell))]
    columns: dict[Role, list[int]] = {}
    for (role, _), at in sorted(meanings):
        columns.setdefault(role, []).append(at)
    return columns


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> tuple[Role, int] | None:
    bare = re.sub(r"^(what is |enter )?your |\(.*\)$", "", folded(heading[:100]))
    return _MEANINGS.get(squeezed(bare.replace("#", "number")))


class PartLabels:
    """Recognises an exam's parts in the ways people write them: 1A, 1 (a), Q1a, 1.a."""

    def __init__(self, parts: Sequence[str]) -> None:
        self.parts = list(parts)
        numbers = {part: re.sub(r"\D", "", part) for part in parts}
        counts = Counter(numbers.values())
        self._known = {part: part for part in parts}
        self._known |= {number: part for part, number in numbers.items() if counts[number] == 1}

    def find(self, text: str, *, titled: bool = False) -> str | None:
        """The part that the text names. With `titled`, a question's wording may follow."""
        return self._known.get(tidy_label(text, titled=titled))


def tidy_label(text: str, *, titled: bool = False) -> str:
    """`1a` or `1` for text shaped like a label, whether or not the exam has it; else empty."""
    text = folded(text)
    match = _LABEL.fullmatch(text[:60])
    if titled and not match and not _ABOUT_AN_ANSWER.search(text):
        match = _TITLED_LABEL.fullmatch(text[:60])
    return "".join(match.groups("")) if match else ""
