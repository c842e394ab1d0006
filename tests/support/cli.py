"""Run qgen as a user would."""

import json
import subprocess
import sys

from click.testing import CliRunner

from qbank.cli import main

QGEN = [sys.executable, "-m", "qbank"]


def invoke(*arguments):
    return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)


def qgen(*arguments):
    """The output of a command that must succeed."""
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result.stdout


def qgen_json(*arguments):
    return json.loads(qgen(*arguments, "--json"))


def refusal(*arguments):
    """The one line of a command that must fail."""
    result = invoke(*arguments)
    assert result.exit_code != 0, result.output
    (line,) = result.stderr.strip().splitlines()
    return line


def in_new_process(*arguments, **options):
    command = [*QGEN, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
