from itertools import combinations

import pytest

from azmina.glosses import set_glosses
from azmina.scene.figure import figure, literal
from azmina.scene.staging import box_of
from azmina.scene.story import Story
from azmina.view import View
from pipeline.messages import AzminaError


@pytest.mark.parametrize("canvas", ["wide", "panel", "phone"])
@pytest.mark.parametrize("layout", ["refined", "tsne", "3d", "atlas"])
def test_no_label_overlaps_or_leaves_the_canvas(built, layout, canvas):
    story = Story.of(built, View("paper", "السيارة", layout=layout))
    scene = story.scene(canvas)
    for frame, period in zip(scene.frames, story.found.periods, strict=True):
        shown = [text for text in frame.texts if text.opacity]
        if layout == "refined":
            assert {n.word for n in period.neighbors} <= {text.text for text in shown}
            assert any(text.text.startswith("0.") for text in shown)  # the scale of similarity
        boxes = [box_of(text) for text in shown]
        for x, y, wide, high in boxes:
            assert (
                wide <= x <= scene.canvas.width - wide and high <= y <= scene.canvas.height - high
            )
        for a, b in combinations(boxes, 2):
            assert abs(a[0] - b[0]) >= a[2] + b[2] - 2 or abs(a[1] - b[1]) >= a[3] + b[3] - 2


def test_every_frame_has_the_same_points(built):
    frames = figure(Story.of(built, View("paper", "تلفزيون")).scene())["frames"]
    shapes = [[len(trace["x"]) for trace in frame["data"]] for frame in frames]
    assert shapes[0] == shapes[1] == shapes[2]
    assert [sum(frame["data"][1]["marker"]["opacity"]) for frame in frames] == [1, 1, 21]


def test_markup_stays_text_and_only_arabic_is_isolated():
    assert literal('<a href="x">') == '&lt;a href="x"&gt;'
    assert literal("حزب (party)") == "\u2067حزب (party)\u2069"
    assert literal("1950-1959") == "1950-1959"


def test_the_caption_owns_up_to_the_authors_changes(library):
    set_glosses(library, {"الامه": "nation"})
    story = Story.of(library, View("paper", "حزب", forms=True, hide=("القانون",), pin=("القمح",)))
    for said in ("Hidden by the author: القانون", "choice: القمح", "Forms counted", "وحزب"):
        assert said in story.caption()
    assert story.query.archive.manifest.checksum[:16] in story.methods()
    assert "nation" in {text.text for text in story.scene().frames[0].texts}


def test_a_view_survives_its_address():
    view = View(
        "المنار 2", "حزب & <b>", "1900", k=5, forms=True, hide=("أ", "ب"), zoom=2.5, language="ar"
    )
    assert View.parse(view.search()) == view
    assert View.parse("?word=") == View(word="") != View.parse("")


@pytest.mark.parametrize(
    "search",
    ["k=many", "zoom=nan", "yaw=1e999", "k=" + "9" * 5000, "word=" + "x" * 10**6],
    ids=range(5),
)
def test_absurd_addresses_are_refused(search):
    with pytest.raises(AzminaError):
        View.parse(search)
