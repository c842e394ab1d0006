"""Look into a practice history, and answer its questions."""

from qbank.practice.exercise import Exercise


def stored(database, id):
    with database.reading() as db:
        return Exercise.load(db, id)


def right_answers(database, id):
    return [part.expect.answer for part in stored(database, id).question.key.parts]


def attempts(database, columns="verdict"):
    with database.reading() as db:
        rows = db.execute(f"SELECT {columns} FROM attempts ORDER BY id").fetchall()
    return [tuple(row) if len(row) > 1 else row[0] for row in rows]


def answer(tutor, id, *typed):
    """Check these answers to the first parts; by default the right ones."""
    typed = typed or right_answers(tutor.database, id)
    with tutor.database.writing() as db:
        exercise = Exercise.load(db, id)
        exercise.check(dict(enumerate(typed)), tutor.clock())
    return exercise
