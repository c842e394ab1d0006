import io
import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
import pypdf
import pytest
from PIL import Image, ImageDraw

from qbank.files.scans import Scans
from qbank.results import grade
from qbank.scanning import sources
from qbank.scanning.batch import scan
from support.classes import Course, variants
from support.cli import invoke, qgen, refusal
from support.handwriting import Hand, blank_sheet, font_digits
from support.scanner import bind, printed, scanned
from support.sheets import PrintedCourse

STORED = Path(__file__).parents[2] / "data" / "scans-format-1"


@pytest.fixture(scope="module")
def page(printed_once):
    return printed(printed_once.folder / "key" / "sheets" / "007.pdf", 6)[0]


def saved(picture, path, **options):
    picture.save(path, **options)
    return path


def test_every_kind_of_file_gives_the_same_readings(exam, page, tmp_path):
    (folder := tmp_path / "Skann æøå").mkdir()
    (folder / ".DS_Store").write_text("")
    (folder / "Thumbs.db").write_text("")
    turned = Image.Exif()
    turned[0x0112] = 6
    photo = page.resize((2800, 3960)).convert("RGB").rotate(3, expand=True, fillcolor="brown")
    photo.save(folder / "IMG_1.JPG", exif=turned)
    ink = Image.merge("LA", (Image.new("L", page.size), page.point(lambda level: 255 - level)))
    ink.save(folder / "transparent.png")
    Image.fromarray(np.asarray(page).astype(np.uint16) * 200 + 9000).save(folder / "deep.tif")
    fax = page.resize((1654, 2339)).point(lambda level: 255 * (level > 150)).convert("1")
    fax.save(folder / "fax", "TIFF", compression="group4", append_images=[fax.rotate(180)])
    result = scan(exam, [folder])
    assert result.refusals == []
    first, *others = ([(r.text, r.doubt) for r in page.readings] for page in result.new)
    assert first[0] == ("0.250", "")
    assert others == [first] * 4


def test_pages_that_do_not_belong_are_listed_with_file_and_page(exam, page, tmp_path):
    other = PrintedCourse(tmp_path / "other", variants(1), code="ZZZZ-ZZZZ").folder
    notes, torn = Image.new("L", page.size, 255), page.copy()
    ImageDraw.Draw(notes).text((300, 300), "1a: 0.25", font_size=40)
    torn.paste(255, (0, 500, *page.size))
    foreign = printed(other / "paper" / "sheets" / "v1.pdf", 6)[0]
    pages = [page, notes, foreign, torn, page.rotate(180), Image.new("L", page.size, 240)]
    pile = saved(pages[0], tmp_path / "pile.tif", append_images=pages[1:])
    said = qgen("scan", exam, pile, "--jobs", 1)
    assert "Read 6 pages, 1 of them blank." in said
    assert "pile.tif, page 2: no QR code" in said
    assert "pile.tif, page 3: this exam has no variant ZZZZ-ZZZZ" in said
    assert "pile.tif, page 4: it is page 1 of 007, but too many" in said
    assert "pile.tif, page 5: page 1 of this sheet is also in" in said
    assert "No sheet yet from 7." in said
    scans = Scans(exam / "scans")
    assert all(scans.picture(each.id).is_file() for each in scans.pages())


def test_an_interrupted_scan_goes_on_where_it_stopped(exam, tmp_path):
    def interrupt(pages, total):
        yield next(iter(pages))
        raise KeyboardInterrupt

    files = sorted(exam.glob("key/sheets/*"))
    with pytest.raises(KeyboardInterrupt):
        scan(exam, files, progress=interrupt)
    (exam / "scans" / "pages" / ".123.half-written.json").write_text("{")
    renamed = shutil.copy(files[0], tmp_path / "copy.pdf")
    assert "; 1 had been read before" in qgen("scan", exam, *files, renamed, "--jobs", 2)
    results = grade(exam, exam / "scans")
    assert [student.points for student in results.students] == [9, 9]
    assert {problem.kind for problem in results.problems} == {"dry-run"}


def test_a_written_id_is_read_but_not_trusted(tmp_path):
    course, rng = PrintedCourse(tmp_path, variants(1)), np.random.default_rng(0)
    sheet = blank_sheet(course.folder, course.papers[0].student)
    Hand(font_digits(), rng).fill_in(sheet, course.papers[0], {"right": 1}, id="20481735")
    pile = bind([scanned(page, rng) for page, _ in sheet], tmp_path / "pile.pdf")
    assert "written id" in qgen("scan", course.folder, pile, "--jobs", 1)
    (student,) = grade(course.folder, course.folder / "scans").students
    assert (student.student, student.doubt) == ("20481735", "the written id awaits a person")


def huge_png(side):
    data = io.BytesIO()
    Image.new("1", (8, 8)).save(data, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data.getvalue()[24:29]
    return (
        data.getvalue()[:12] + header + struct.pack(">I", zlib.crc32(header)) + data.getvalue()[33:]
    )


def test_bad_files_are_refused_by_name_and_the_rest_are_read(exam, page, tmp_path, monkeypatch):
    good = saved(page, tmp_path / "good.jpg")
    sheet = exam / "paper" / "sheets" / "7.pdf"
    locked = pypdf.PdfWriter(clone_from=sheet)
    locked.encrypt("secret")
    locked.write(secret := io.BytesIO())
    bad = {
        "empty.pdf": (b"", "is not a PDF, JPEG, PNG or TIFF file"),
        "photo.heic": (b"\0\0\0\x18ftypheic" * 9, "is not a PDF, JPEG, PNG or TIFF file"),
        "cut.pdf": (sheet.read_bytes()[:2000], "is a damaged PDF"),
        "cut.jpg": (good.read_bytes()[:9000], "is damaged"),
        "locked.pdf": (secret.getvalue(), "has a password"),
        "large.png": (huge_png(10_000), "has more than 80 million pixels"),
        "vast.png": (huge_png(90_000), "has more than 80 million pixels"),
    }
    for name, (data, _) in bad.items():
        (tmp_path / name).write_bytes(data)
    for others, count in (([], "Read 0 pages."), ([good], "Read 1 page.")):
        result = invoke("scan", exam, *(tmp_path / name for name in bad), *others, "--jobs", 1)
        assert (result.exit_code, count in result.stdout) == (1, True)
        for name, (_, why) in bad.items():
            assert any(name in line and why in line for line in result.stderr.splitlines()), name
    assert "no such file" in refusal("scan", exam, tmp_path / "gone.pdf")
    monkeypatch.setattr(sources, "MOST_PAGES", 0)
    assert "smaller batches" in refusal("scan", exam, sheet)


def test_an_exam_without_sheets_or_without_their_layout_is_refused(exam, tmp_path):
    sheet = exam / "paper" / "sheets" / "7.pdf"
    assert "--format sheet" in refusal("scan", Course(tmp_path / "plain").folder, sheet)
    next(exam.glob("key/layouts/*")).unlink()
    assert "is missing or damaged" in refusal("scan", exam, sheet, "--jobs", 1)
    assert not (exam / "scans").exists()


def test_stored_scans_and_printed_sheets_of_format_1_still_read(tmp_path):
    exam = shutil.copytree(STORED, tmp_path / "exam")

    def outcome():
        (student,) = grade(exam, exam / "scans").students
        return student.student, student.points, student.status

    assert outcome() == ("007", 8, "pending: 1b 3a 4d")
    scans = Scans(exam / "scans")
    crop = scans.crop(scans.pages()[0].readings[0].crops[0])
    assert Image.open(io.BytesIO(crop)).size == (540, 120)
    shutil.rmtree(exam / "scans")
    scan(exam, [exam / "photo-1.jpg"])
    assert outcome() == ("007", 8, "pending: 1b 3a 4d")
