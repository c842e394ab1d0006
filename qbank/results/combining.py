"""One sheet for each student, where a scan, a file and the desk may each hold one."""

from copy import deepcopy

from qbank.files.submissions import Problem, Sheet, Submissions


def combined(read: Submissions) -> Submissions:
    is_real = any(sheet.origin != "dry-run" and not sheet.is_blank for sheet in read.sheets)
    own: dict[str, list[Sheet]] = {}
    for sheet in read.sheets:
        if not (is_real and sheet.origin == "dry-run"):
            own.setdefault(sheet.student, []).append(sheet)
    sheets, problems = [], list(read.problems)
    for student, found in own.items():
        filled = [sheet for sheet in found if not sheet.is_blank] or found[-1:]
        first, *others = sorted(filled, key=lambda sheet: sheet.origin != "scan")
        sheets.append(deepcopy(first) if others else first)
        for other in others:
            message = f"also submitted in {other.source}; answers that differ need review"
            problems.append(Problem("duplicate-student", student, first.source, message))
            _absorb(sheets[-1], other)
    return Submissions(sheets, problems)


def _absorb(sheet: Sheet, other: Sheet) -> None:
    """What a person typed settles a doubtful reading, but does not overrule an accepted one."""
    sheet.doubt = sheet.doubt or other.doubt
    sheet.name, sheet.email = sheet.name or other.name, sheet.email or other.email
    if (sheet.owner, sheet.questions) != (other.owner, other.questions):
        sheet.doubt = "two submissions answer different variants"
        return
    sheet.readings |= {at: texts for at, texts in other.readings.items() if at not in sheet.answers}
    for label, texts in other.texts().items():
        sheet.unconfirmed.pop(label, None)
        held = sheet.conflicts.get(label) or [sheet.answers.pop(label, "")]
        first, *others = dict.fromkeys(filter(None, [*held, *texts]))
        if others:
            sheet.conflicts[label] = [first, *others]
            sheet.readings.pop(label, None)
        else:
            sheet.answers[label] = first
    for label in other.unconfirmed.keys() - sheet.answers.keys() - sheet.conflicts.keys():
        sheet.unconfirmed.setdefault(label, other.unconfirmed[label])
