"""What single entries become, on a page that has been through a careless scanner."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from qbank.grader.marking import mark_paper
from qbank.scanning import entries
from qbank.scanning.batch import scan
from qbank.scanning.glyphs import Guess
from qbank.scanning.outlines import Area, Handwriting
from support.handwriting import Hand, blank_sheet, bundled_digits, cells_of, font_digits
from support.scanner import MM, bind, scanned


class Desk:
    """The first student's sheet. The key is 0.250, 0.500 and 15.000; A; True, False; A and C."""

    def __init__(self, exam, printed_once, seed=0):
        self.exam, self.rng = exam, np.random.default_rng(seed)
        self.sheet = blank_sheet(exam, printed_once.papers[0].student)
        self.hand = Hand(font_digits(), self.rng)
        self.hand.point, self.hand.pen = ".", 0.45

    def cells(self, label):
        """Also turns to their page."""
        for page, layout in self.sheet:
            for field in layout.fields:
                if field.label == label:
                    self.hand.page = page
                    return [cell for box in field.boxes for cell in cells_of(box)]
        raise KeyError(label)

    def write(self, label, text, start=0):
        self.hand.write(self.cells(label)[start:], text)

    def cross(self, label, *boxes):
        for at in boxes:
            self.hand.cross(self.cells(label)[at])

    def read(self, **damage):
        pages = [scanned(page, self.rng, **damage) for page, _ in self.sheet]
        new = scan(self.exam, [bind(pages, self.exam.parent / "pile.pdf")]).new
        return {r.label: (r.text, r.is_accepted) for page in new for r in page.readings}


@pytest.fixture
def desk(exam, printed_once):
    return Desk(exam, printed_once)


def test_every_way_to_write_a_right_answer_is_accepted(desk):
    desk.write("1a", "2/8")
    desk.write("1c", "15", start=4)
    desk.hand.point = ","
    desk.write("1b", "0.5")
    desk.write("4b", "-1.5      678.9")
    desk.write("4c", "7373")
    desk.cross("2a", 0)
    desk.cross("2b", 0, 3)
    desk.cross("4a", 0, 2)
    assert desk.read() == {
        "1a": ("2/8", True),
        "1b": ("0.5", True),
        "1c": ("15", True),
        "2a": ("A", True),
        "2b": ("True; False", True),
        "3a": ("", True),
        "4a": ("A; C", True),
        "4b": ("-1.5; 678.9", True),
        "4c": ("{p,r},{q,s}", True),
        "4d": ("", True),
    }


def test_a_wrong_number_awaits_a_person_but_a_wrong_cross_does_not(desk):
    desk.write("1a", "0.260")
    desk.write("1c", "1 5")
    desk.write("4b", "-1.5")
    desk.write("4c", "1122")
    desk.write("4d", "2")
    desk.cross("2a", 1)
    desk.cross("2b", 2)
    desk.cross("4a", 0, 3)
    read = desk.read()
    assert read["1a"] == ("0.260", False)
    assert read["1c"] == ("1?5", False)
    assert read["4b"] == ("-1.5; -", False)
    assert read["4c"] == ("{p,q},{r,s}", False)
    assert read["4d"] == ("", False)
    assert read["2a"] == ("B", True)
    assert read["2b"] == ("-; True", True)
    assert read["4a"] == ("A; none", False)


def test_corrections_await_a_person(desk):
    desk.write("1a", "0.250")
    desk.hand.line(desk.cells("1a")[0], (-3, 0), (31, 0))
    desk.write("1b", "0.500")
    desk.hand.write([cell + np.array([0, 7.5]) for cell in desk.cells("1b")], "0.6")
    desk.write("1c", "15")
    desk.write("1c", "2", start=1)
    desk.cross("2a", 0, 1)
    desk.hand.scribble(desk.cells("2a")[0], 4.6, 4.6, 0.2)
    desk.cross("2b", 0, 1, 3)
    read = desk.read()
    assert not any(read[label][1] for label in ("1a", "1b", "1c", "2a", "2b"))
    assert read["2a"][0] == "B"


@pytest.mark.parametrize(("text", "doubt"), [("1", entries.CORRECTED), ("11", "")])
def test_a_lone_character_is_doubted_sooner(monkeypatch, text, doubt):
    monkeypatch.setattr(entries, "guess", lambda glyphs: [Guess("1", 1, junk=0.4)] * len(glyphs))
    ink, box = np.zeros((100, 130), np.float32), Area(20, 20, 104, 74)
    for cell in box.cells(2)[: len(text)]:
        ink[30:64, cell.left + 20 : cell.left + 23] = 1
    assert entries.read_cells(Handwriting(ink, [box], True, box), [2]) == ([text], doubt)


def test_a_point_squeezed_in_beside_a_digit_is_not_lost(desk):
    first, second, *_ = desk.cells("1c")
    desk.hand.write([first - np.array([1.2, 0]), second], "15")
    ImageDraw.Draw(desk.hand.page).circle(tuple((first + 2.4) * MM), 0.4 * MM, 0)
    assert desk.read()["1c"] == ("1.5", False)


def test_a_blank_is_not_accepted_where_something_may_be(desk):
    centre = desk.cells("2a")[0] + np.array([5, 0])  # a ring around the letter
    ImageDraw.Draw(desk.hand.page).circle(tuple(centre * MM), 3.3 * MM, outline=0, width=3)
    left, top = (desk.cells("1b")[0] - 6) * MM  # glare
    desk.hand.page.paste(255, (int(left), int(top), int(left + 30 * MM), int(top + 12 * MM)))
    desk.hand.grey = 195  # a hard pencil
    desk.write("1a", "0.250")
    desk.cross("2b", 0)
    desk.write("4d", "2")
    read = desk.read()
    assert not any(read[label][1] for label in ("1a", "1b", "2a", "4d"))
    assert read["2b"] in (("True; -", True), ("True; -", False))
    assert read["1c"] == ("", True)


def test_a_bulge_that_the_edges_do_not_show_is_smoothed_out(desk):
    desk.write("1a", "0.250")
    desk.write("1c", "15")
    page, layout = desk.sheet[0]
    y, x = np.indices(page.size[::-1], np.float32)
    bulge = 3 * MM * np.sin(np.pi * x / page.width) ** 2 * np.sin(np.pi * y / page.height) ** 2
    bent = ndimage.map_coordinates(np.asarray(page), [y + bulge, x + bulge], order=1, cval=255)
    desk.sheet = [(Image.fromarray(bent), layout)]
    read = desk.read(curl=0)
    assert read["1a"] == ("0.250", True)
    assert all(is_accepted for _, is_accepted in read.values())


@pytest.mark.parametrize(("seed", "curl"), [(1, 2), (2, 2), (3, 5), (4, 9)])
def test_no_mark_is_changed_in_silence(exam, printed_once, seed, curl):
    desk, key = Desk(exam, printed_once, seed), printed_once.papers[0].key
    meant = Hand(bundled_digits(), desk.rng).fill_in(desk.sheet, printed_once.papers[0])
    truth = {label: each.text for label, each in meant.items()}
    accepted = {label: text for label, (text, sure) in desk.read(curl=curl).items() if sure}
    assert accepted or curl > 5
    points = [[m.points for m in mark_paper(key, given)] for given in (truth, truth | accepted)]
    assert points[0] == points[1]
