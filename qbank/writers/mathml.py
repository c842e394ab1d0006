"""Formulas for browsers, in MathML Core: styles are real characters and all spacing is explicit."""

from functools import lru_cache
from html import escape

from qbank.document.maths_numbers import with_stand_ins
from qbank.document.maths_parse import parse
from qbank.document.maths_tree import (
    COMBINING,
    Accent,
    Atom,
    Fenced,
    Fraction,
    Node,
    Root,
    Row,
    Scripts,
    Space,
    Table,
    breakable_pieces,
    gap_after,
    spaced,
    styled,
)

_TIGHT = 'lspace="0" rspace="0"'


def to_mathml(tex: str, display: bool = False) -> str:
    """One <math> element. With maths.css, a long one wraps after a top-level = or +."""
    return with_stand_ins(lambda outline: _convert(outline, display), tex)


@lru_cache(maxsize=4096)
def _convert(tex: str, display: bool) -> str:
    row = parse(tex)
    large = display if row.display is None else row.display
    *pieces, last = breakable_pieces(row)
    rows = [(*piece.items, Space(gap_after(piece))) for piece in pieces] + [last.items]
    body = "".join(_markup(Row(items), large, False) for items in rows)
    attributes = f'display="{"block" if display else "inline"}"'
    if large != display:
        attributes += f' displaystyle="{str(large).lower()}"'
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML" {attributes}>{body}</math>'


def _markup(node: Node, display: bool, script: bool) -> str:
    match node:
        case Atom():
            return _atom(node)
        case Space(width):
            return f'<mspace width="{max(width, 0)}em"></mspace>'
        case Row():
            return _row(node, display, script)
        case Scripts(base, below, above):
            names = ("under", "over") if node.has_limits(display) else ("sub", "sup")
            present = [(n, s) for n, s in zip(names, (below, above), strict=True) if s is not None]
            tag = "m" + "".join(name for name, _ in present)
            scripts = "".join(_markup(part, False, True) for _, part in present)
            return f"<{tag}>{_markup(base, display, script)}{scripts}</{tag}>"
        case Fraction(top, bottom, ruled):
            parts = "".join(_markup(part, False, script or not display) for part in (top, bottom))
            return ("<mfrac>" if ruled else '<mfrac linethickness="0">') + parts + "</mfrac>"
        case Root(body, index):
            inside = _markup(body, display, script)
            if index is None:
                return f"<msqrt>{inside}</msqrt>"
            return f"<mroot>{inside}{_markup(index, False, True)}</mroot>"
        case Accent(base, mark):
            return _accent(base, mark, _markup(base, display, script))
        case Fenced(left, body, right):
            return f"<mrow>{_fence(left)}{_markup(body, display, script)}{_fence(right)}</mrow>"
        case Table():
            return _table(node, script)


def _atom(atom: Atom) -> str:
    text = escape(styled(atom), quote=False).replace(" ", "\xa0")
    if atom.height:
        size = f'minsize="{atom.height}em" maxsize="{atom.height}em"'
        return f'<mo stretchy="true" symmetric="true" {size} {_TIGHT}>{text}</mo>'
    if atom.kind == "number":
        return f"<mn>{text}</mn>"
    if atom.kind == "text":
        return f"<mtext>{text}</mtext>"
    if atom.kind == "large":
        return f'<mo movablelimits="false" {_TIGHT}>{text}</mo>'
    if atom.text and not atom.text[0].isalpha():
        return f'<mo stretchy="false" {_TIGHT}>{text}</mo>'
    if atom.variant == "italic":
        return f"<mi>{atom.text}</mi>"
    return f'<mi mathvariant="normal">{text}</mi>' if len(text) == 1 else f"<mi>{text}</mi>"


def _row(row: Row, display: bool, script: bool) -> str:
    if row.display is not None:
        display, script = row.display, False
    body = "".join(
        (_markup(Space(gap), display, script) if gap else "") + _markup(item, display, script)
        for gap, item in spaced(row, script)
    )
    if row.display is None:
        return f"<mrow>{body}</mrow>"
    return f'<mstyle displaystyle="{str(display).lower()}" scriptlevel="0">{body}</mstyle>'


def _fence(bracket: str) -> str:
    if not bracket:
        return ""
    return f'<mo stretchy="true" symmetric="true" {_TIGHT}>{escape(bracket)}</mo>'


def _accent(base: Node, mark: str, inside: str) -> str:
    wide = not (isinstance(base, Atom) and len(base.text) == 1)
    if mark == "_":
        return f'<mrow style="padding-bottom:.1em;border-bottom:.06em solid">{inside}</mrow>'
    if mark == "¯" and wide:
        return f'<mrow style="padding-top:.1em;border-top:.06em solid">{inside}</mrow>'
    # Maths fonts keep their wide accents under the combining characters.
    sign = COMBINING[mark] if wide or mark == "→" else mark
    stretchy = str(wide).lower()
    # With accent="true", Chromium leaves no gap, and a bar vanishes into its letter.
    over = f'<mo stretchy="{stretchy}" scriptlevel="+0" {_TIGHT}>{sign}</mo>'
    return f"<mover>{inside}{over}</mover>"


def _table(table: Table, script: bool) -> str:
    rows = "".join(
        "<mtr>"
        + "".join(
            f'<mtd columnalign="{align}">{_markup(cell, table.equations, script)}</mtd>'
            for cell, align in zip(row, table.aligns, strict=False)
        )
        + "</mtr>"
        for row in table.rows
    )
    style = ' displaystyle="true" columnspacing="0em"' if table.equations else ""
    return f"<mtable{style}>{rows}</mtable>"
