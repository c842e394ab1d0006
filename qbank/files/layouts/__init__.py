"""The layouts of answer sheets: from one table to what each person in it wrote.

A layout is a function that returns None for a table that is not its kind.
"""

from qbank.files.headings import PartLabels, without_total
from qbank.files.layouts.common import Reading
from qbank.files.layouts.long import long_with_header, long_without_header
from qbank.files.layouts.mending import as_meant
from qbank.files.layouts.wide import wide
from qbank.files.tables import Table
from qbank.grader.errors import InputError


def read_entries(table: Table, labels: PartLabels) -> Reading:
    table = as_meant(table._replace(rows=without_total(table.rows)))
    for layout in (long_with_header, wide, long_without_header):
        if (reading := layout(table, labels)) is not None:
            if not any(entry.answers or entry.conflicts for entry in reading.entries):
                break
            return reading
    raise InputError(
        f"has no answer to any part of this exam; expected the columns part,answer "
        f"or a column per part ({', '.join(labels.parts[:2])}, ...)"
    )
