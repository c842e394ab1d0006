"""Named vectors and matrices as R's console lays them out, without trailing spaces."""

from collections.abc import Sequence

from qbank.generators.shared.printouts.r_numbers import significance_stars

CONSOLE_WIDTH = 80
LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"

TextColumn = tuple[str, Sequence[str]]
"""A heading and the cells below it."""


def lay_out_vector(names: Sequence[str], texts: Sequence[str], gap: int = 1) -> str:
    """Names above texts in columns of one width, wrapped at the console's edge."""
    width = max(map(len, [*names, *texts]))
    per_line = max(1, CONSOLE_WIDTH // (width + gap))
    return "\n".join(
        (" " * gap).join(text.rjust(width) for text in line[start : start + per_line])
        for start in range(0, len(names), per_line)
        for line in (names, texts)
    )


def lay_out_matrix(row_names: Sequence[str], columns: Sequence[TextColumn]) -> str:
    """Right-aligned columns; those that do not fit continue in a block below."""
    name_width = max(map(len, row_names))
    margin = [name.ljust(name_width) for name in ("", *row_names)]
    blocks = [margin]
    for index, (heading, texts) in enumerate(columns):
        cells = [heading, *texts]
        width = max(map(len, cells)) + 1
        if index and len(blocks[-1][0]) + width >= CONSOLE_WIDTH:
            blocks.append(margin)
        blocks[-1] = [
            line + cell.rjust(width) for line, cell in zip(blocks[-1], cells, strict=True)
        ]
    return "\n".join(line.rstrip() for block in blocks for line in block)


def lay_out_tests(
    row_names: Sequence[str],
    columns: Sequence[TextColumn],
    p_values: Sequence[float],
    *,
    stars: bool,
) -> str:
    """A table of tests, with stars and their legend if any row earns a mark."""
    marks = [significance_stars(p_value) for p_value in p_values]
    width = max(map(len, marks))
    if not (stars and width):
        return lay_out_matrix(row_names, columns)
    table = lay_out_matrix(row_names, [*columns, ("", [mark.ljust(width) for mark in marks])])
    return f"{table}\n{LEGEND}"
