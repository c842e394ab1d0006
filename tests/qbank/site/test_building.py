import json
import random
import re
import shutil
import subprocess
import sys

import msgspec
import pytest

from qbank.grader.errors import InputError
from qbank.practice.database import Database
from qbank.practice.frozen import thaw
from qbank.practice.source import Wanted
from qbank.practice.tutor import Tutor
from qbank.site import runtime
from qbank.site.stock import NotLoaded, Stock
from qbank.site.stocking import Order, draw_stock
from qbank.templates import TEMPLATES
from support.cli import qgen, refusal
from support.practice import Client
from support.site import build, pyodide, python_of, shelves

SMALL = "--only", "choice-4", "--variants", 1, "--jobs", 1


def files(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}


def stocked(order):
    contents, packs = draw_stock(order, 1, lambda shelves, _: shelves)
    stock = Stock(msgspec.msgpack.encode(contents), random.Random(0))
    with pytest.raises(NotLoaded):
        stock.draw(contents.cards[:1], [], 0, [])
    for name, pack in packs.items():
        stock.add(name, pack)
    return stock


@pytest.fixture(scope="module")
def stock():
    only = "confusion-metrics", "statements-4", "choice-4", "explain-4", "statements-1"
    return stocked(Order(only=only, variants=4))


def test_names_suit_any_host_and_the_title_stays_text(site):
    served = set(files(site)) - {".qgen-site.json"}
    assert all(re.fullmatch(r"(files/)?[a-z][\w-]*\.(html|js|json|png|txt|bin)", n) for n in served)
    assert "<b>Stats" not in (site / "index.html").read_text("utf-8")
    manifest = json.loads((site / "manifest.json").read_text())
    assert manifest["name"] == "<b>Stats</b> & more"
    assert {icon["src"] for icon in manifest["icons"]} < served


def test_every_library_comes_with_its_licence(site):
    libraries = set(re.findall(r"([\w.-]+)\.dist-info/METADATA", " ".join(python_of(site))))
    notices = (site / "licences.txt").read_text("utf-8")
    assert len(libraries) == 9
    assert [name for name in libraries if f"\n{name}\n" not in notices] == []


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_it_comes_compiled_or_else_says_so(site, tmp_path, monkeypatch):
    python = python_of(site)
    assert b"/qbank/grader/marking.py" in python["sitecustomize.py.compiled"]
    assert python["qbank/grader/marking.py"] == b""
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Node.js" in build(tmp_path, *SMALL)
    assert python_of(tmp_path)["qbank/grader/marking.py"]


def test_the_browsers_python_imports_nothing_that_it_lacks():
    lacking = "numpy", "flask", "click", "platformdirs", "qbank.exam", "qbank.authoring"
    code = (
        f"import sys, qbank.site.engine; sys.exit(sorted(set({lacking}) & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_calculation_has_as_many_different_variants_as_were_asked_for(site):
    variants = shelves(site)["dendrogram"]
    assert len({variant.drawn.variant for variant in variants}) == 4
    assert all(thaw(variant.drawn.frozen).figures for variant in variants)


def test_a_variant_comes_back_only_after_all_the_others(stock):
    seen = []
    for _ in range(9):
        seen.insert(0, stock.draw([stock.cards["confusion-metrics"]], [], 0, seen).variant)
    assert len(set(seen)) == 4
    assert seen[:5] == seen[4:]


def test_every_card_can_be_asked_and_a_block_can_be_asked_again(stock):
    for card in stock.cards.values():
        drawn = stock.draw([card], [], 0, [])
        assert card.id in drawn.cards
        again = stock.draw([stock.cards[id] for id in drawn.cards], [], 0, [drawn.variant])
        assert set(again.cards) == set(drawn.cards)


def test_a_mock_exam_shares_out_its_modules_and_repeats_no_concept(stock):
    for _ in range(20):
        paper = stock.paper(Wanted(modules=[1, 4], questions=6), 0)
        questions = [thaw(drawn.frozen) for drawn in paper.questions]
        assert len(questions) == 6
        assert [question.key.module for question in questions[::5]] == [1, 4]
        assert paper.points == sum(question.points for question in questions)
        cards = [stock.cards[id] for drawn in paper.questions for id in drawn.cards]
        topics = [topic for card in cards for topic in card.topics]
        assert len(topics) == len(set(topics))
        assert (
            {"calculation"}
            <= {card.kind for card in cards}
            <= {"calculation", "statements", "choice"}
        )
    with pytest.raises(InputError, match=r"only \d+ such questions"):
        stock.paper(Wanted(modules=[1], questions=50), 0)
    with pytest.raises(InputError, match="no questions on module 9"):
        stock.paper(Wanted(modules=[9]), 0)


def test_a_site_of_data_tasks_alone_has_a_next_step(tmp_path):
    stock = stocked(Order(only=["data-tree"], variants=1))
    stock.template_folders = (TEMPLATES,)
    assert 'value="data-tree"' in Client(Tutor(Database(tmp_path), stock)).get("today")


def test_building_again_changes_only_what_differs_and_spares_other_files(tmp_path):
    pyodide()  # skips without the wheel
    (out := tmp_path / "site").mkdir()
    (out / "notes.txt").write_text("mine")
    qgen("site", "--out", out, *SMALL)
    first = files(out)
    (out / "index.html").write_text("edited")
    assert "Your edited index.html is now" in qgen("site", "--out", out, *SMALL)
    assert files(out) == first | {"edited-1/index.html": b"edited"}
    qgen("site", "--out", out, "--only", "choice-3", "--variants", 1, "--jobs", 1)
    assert [path.name[:8] for path in out.glob("files/module-*")] == ["module-3"]
    assert (out / "notes.txt").read_text() == "mine"


def test_somebody_elses_page_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("home")
    assert "was not written by qgen site" in refusal("site", "--out", tmp_path, *SMALL)
    assert files(tmp_path) == {"index.html": b"home"}


def test_a_runtime_that_is_not_the_pinned_one_is_refused(tmp_path):
    command = "site", "--out", tmp_path / "site", "--runtime", tmp_path, *SMALL
    assert "holds no Pyodide" in refusal(*command)
    copy = shutil.copytree(pyodide(), tmp_path / "node_modules" / "pyodide")
    (copy / "pyodide.asm.mjs").write_text("another version")
    assert f"is not Pyodide {runtime.VERSION}" in refusal(*command)
    assert not (tmp_path / "site").exists()


def test_without_the_wheel_or_a_network_it_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "cache_folder", lambda: tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    assert "run `pip download" in refusal("site", "--out", tmp_path / "site", *SMALL)
