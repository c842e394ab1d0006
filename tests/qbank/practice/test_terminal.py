from pathlib import Path

from click.testing import CliRunner

from qbank.cli import main
from qbank.practice.database import Database
from support.practice import attempts, right_answers, stored


def sit(folder, bank, only, *lines):
    arguments = ["practice", "--terminal", "--data", folder, "--bank", bank, "--only", only]
    typed = "".join(f"{line}\n" for line in lines)
    result = CliRunner().invoke(main, [*map(str, arguments), "--seed", "1"], typed)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_loop_at_the_prompt(tmp_path, bank):
    assert "THE" not in sit(tmp_path, bank, "own", "/quit")
    database = Database(tmp_path)
    n = stored(database, 1).question.key.values["n"]
    seventh = right_answers(database, 1)[1]
    output = sit(tmp_path, bank, "own", "?", "1/2+3", f"3*{n}", "", "", "", seventh, "a")
    expected = ["THE HINT", "Read as 1/2 + 3 = 3.5", f"= {3 * n:.0f}"]
    expected += ["✗ Not right", "THE FEEDBACK", "THE FIRST STEP", "Step 1 of 2"]
    expected += ["Answer: ", "✓ Correct", "1 of 2 points", "Extra practice", "Today: 1 question"]
    places = [output.index(text) for text in expected]
    assert places == sorted(places)
    assert attempts(database, "help, verdict") == [("hint", "mistake"), ("", "correct")]


def test_a_written_question_is_a_flashcard(tmp_path, bank):
    sit(tmp_path, bank, "explain-4", "my answer", *["y"] * 14)
    first = attempts(Database(tmp_path), "typed, verdict, points")[0]
    assert first == ("my answer", "self-marked", 4)


def test_figures_are_saved_and_maths_is_readable(tmp_path, bank):
    output = sit(tmp_path, bank, "tree-predict", "??", *[""] * 6)
    path = next(line for line in output.splitlines() if line.startswith("Figure: "))
    assert Path(path.removeprefix("Figure: ")).read_bytes().startswith(b"\x89PNG")
    assert "\\" not in output
