"""Keys that earlier releases wrote. Never regenerate them: they are the promise that is tested."""

import csv
import json

import msgspec
import pytest

from qbank.grader.key import load_key
from support.cli import qgen_json
from support.questions import DATA

FOLDERS = sorted(DATA.glob("key-format-*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_key_opens_whole(folder):
    stored = json.loads((folder / "key.json").read_bytes())
    assert json.loads(msgspec.json.encode(load_key(folder))) == stored


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_stored_key_marks_as_it_did(folder):
    with (folder / "sheet.csv").open(encoding="utf-8") as sheet:
        verdicts = {row["part"]: row["comment"] for row in csv.DictReader(sheet)}
    (student,) = qgen_json("grade", folder, folder / "sheet.csv")["students"]
    assert {part["part"]: part["verdict"] for part in student["parts"]} == verdicts
