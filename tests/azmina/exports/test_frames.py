import csv
import io
import json
import shutil
import zipfile

import av
import pypdfium2
import pytesseract
import pytest
from PIL import Image

from azmina.exports.frames import Format, export, write
from azmina.glosses import set_glosses
from azmina.scene.staging import box_of
from azmina.scene.story import Story
from azmina.view import View
from pipeline.messages import AzminaError

SMALL = Format(dpi=60, pixels=300)


@pytest.fixture(scope="module")
def story(built):
    return Story.of(built, View("paper", "السيارة", k=5))


def test_a_folder_gets_numbered_frames_and_the_methods_note(story, tmp_path):
    (tmp_path / "frame-009.png").touch()
    (tmp_path / "mine.png").touch()
    write(story, tmp_path, SMALL)
    frames = ["frame-001.png", "frame-002.png", "frame-003.png"]
    assert sorted(path.name for path in tmp_path.glob("*.png")) == [*frames, "mine.png"]
    assert len({(tmp_path / name).read_bytes() for name in frames}) == 3
    assert json.loads((tmp_path / "methods.json").read_bytes())["verdict"]["outcome"] == "changed"


@pytest.mark.parametrize("kind", ["png", "svg", "pdf", "zip"])
def test_the_same_view_gives_the_same_file(story, kind):
    assert export(story, kind, SMALL) == export(story, kind, SMALL)


def test_a_still_has_the_printed_width_and_every_period(story):
    page = pypdfium2.PdfDocument(export(story, "pdf", Format(width=85)))[0]
    assert page.get_width() == pytest.approx(85 / 25.4 * 72, abs=0.1)
    text = page.get_textpage().get_text_range()
    assert all(period.period in text for period in story.found.periods)
    assert (
        "corpus checksum" in Image.open(io.BytesIO(export(story, "png", SMALL))).text["Description"]
    )
    zipped = zipfile.ZipFile(io.BytesIO(export(story, "zip", Format(picture="svg"))))
    assert b"<text" not in zipped.read("frame-003.svg")  # outlines need no font


def test_films_glide_between_the_periods(story):
    gif = Image.open(io.BytesIO(export(story, "gif", SMALL)))
    assert gif.width == 300 and gif.n_frames > 20
    with av.open(io.BytesIO(export(story, "mp4", SMALL))) as video:
        assert sum(1 for _ in video.decode(video=0)) > 100


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_an_exported_arabic_label_reads_back(built):
    story = Story.of(built, View("paper", "الامتحان", k=1))
    scene = story.scene()
    picture = Image.open(io.BytesIO(export(story, "png", Format(only="1900", dpi=300))))
    x, y, wide, high = box_of(next(t for t in scene.frames[0].texts if t.text == "الامتحان"))
    scale = picture.width / scene.canvas.width
    label = picture.crop(
        [round(v * scale) for v in (x - wide - 8, y - high, x + wide + 8, y + high)]
    )
    assert pytesseract.image_to_string(label, "ara", "--psm 7").strip() == "الامتحان"


def test_no_cell_can_run_as_a_formula(library):
    set_glosses(library, {"وحزب": "=cmd|calc", "الأمة": "@SUM(1)", "القانون": "$x^$"})
    story = Story.of(library, View("paper", "تلفزيون", k=100, filter="off"))
    content = export(story, "csv", SMALL)
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert content.startswith(b"\xef\xbb\xbf")
    assert {row["gloss"] for row in rows} == {"", "'=cmd|calc", "'@SUM(1)", "$x^$"}
    assert [(row["status"], row["similarity"]) for row in rows[:2]] == [
        ("absent", ""),
        ("rare", ""),
    ]
    assert float(rows[-1]["similarity"]) < 0


def test_bad_requests_are_explained(story, tmp_path):
    with pytest.raises(AzminaError, match=r"\.gif"):
        write(story, tmp_path / "figure.docx", SMALL)
    with pytest.raises(AzminaError, match="million pixels"):
        export(story, "png", Format(width=1200, dpi=1200))
    assert not list(tmp_path.iterdir())
