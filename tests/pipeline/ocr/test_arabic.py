import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from pipeline.messages import AzminaError
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.engine import load_engine
from pipeline.ocr.settings import OcrSettings
from tests.pipeline.ocr.printing import MARKET, STORY, column, line, page, share_read

BOLD = "IBMPlexSansArabic-SemiBold"


def read(image):
    blocks = load_engine(OcrSettings()).read(image)
    return [word for block in blocks for row in block for word in row]


def texts(image):
    return [word.text for word in read(image)]


def photographed(image):
    light = np.linspace(0.25, 0.7, image.width)
    noise = np.random.default_rng(1).normal(0, 2, image.size[::-1])
    return Image.fromarray(((np.asarray(image) * 0.6 + 100) * light + noise).astype(np.uint8))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda image: image,
        photographed,
        ImageOps.invert,
        lambda image: image.resize((image.width * 4, image.height * 4)).convert("1", dither=0),
        lambda image: image.rotate(5, Image.BICUBIC, expand=True, fillcolor=255),
        lambda image: image.rotate(180),
        lambda image: image.rotate(90, expand=True),
    ],
    ids=["clean", "dark", "negative", "600 DPI", "skewed", "upside down", "sideways"],
)
def test_a_page_reads_the_same_however_it_was_scanned(spoil):
    assert share_read(texts(spoil(page())), STORY) > 0.85


@pytest.mark.parametrize("angle", [0, -4, 90, 180, 270])
def test_boxes_are_in_the_scans_own_pixels(angle):
    def scanned(image):
        image = image.resize((image.width * 3, image.height * 3))
        return image.rotate(angle, Image.BICUBIC, expand=True, fillcolor=255)

    last = line("اليوم")
    alone = Image.new("L", page().size, 255)
    alone.paste(last, (480 - line(STORY[0]).width, 40))
    expected = ImageOps.invert(scanned(alone)).point(lambda value: value > 128).getbbox()
    box = next(word.box for word in read(scanned(page())) if word.text == "اليوم")
    assert box == pytest.approx(expected, abs=10)


@pytest.mark.parametrize("ruled", [False, True])
def test_headlines_come_before_their_columns_which_run_from_the_right(ruled):
    first, second = "افتتاح مجلس النواب في العاصمة", "اخبار التجارة والزراعة في البلاد"
    sheet = Image.new("L", (900, 1200), 255)
    left_column = 480 if ruled else 450
    column(sheet, [first], 860, 10, 820, 60, BOLD)
    column(sheet, STORY, 860, 130, 350)
    column(sheet, MARKET, left_column, 130, 350)
    banner = column(Image.new("L", (820, 100), 255), [second], 780, 8, 740, 48, BOLD)
    sheet.paste(ImageOps.invert(banner), (40, 440))
    column(sheet, MARKET[::-1], 860, 570, 350)
    column(sheet, STORY[::-1], left_column, 570, 350)
    picture = np.random.default_rng(1).random((30, 50)) * 220
    sheet.paste(Image.fromarray(picture).resize((500, 280), Image.BICUBIC).convert("1"), (99, 890))
    if ruled:
        ImageDraw.Draw(sheet).line((495, 130, 495, 410), width=2)

    expected = [first, *STORY, *MARKET, second, *MARKET[::-1], *STORY[::-1]]
    words = read(sheet)
    found = [word.text for word in words]
    assert share_read(found, expected) > 0.9
    for joint in ("العاصمة وصل", "اليوم وكان", "واحد ارتفعت", "قريبا اخبار", "البلاد ولذلك"):
        assert joint in " ".join(found)
    assert max(word.box[3] for word in words) < 890


def test_numbers_keep_their_order_and_spelling_is_left_as_printed():
    lines = ["في سنة ١٩٤٨ سافر الى امريكا وبقي فيها", "ثم عاد إلى أهله ومعه ٧٥٠ كتابا", *STORY[:2]]
    assert {"١٩٤٨", "٧٥٠", "الى", "امريكا", "إلى", "أهله"} <= set(texts(page(lines)))


def test_confidence_falls_with_legibility():
    blurred = page().resize((200, 137), Image.BOX).resize(page().size, Image.BICUBIC)
    clear, poor = (np.mean([w.confidence for w in read(image)]) for image in (page(), blurred))
    assert clear > 0.9
    assert poor < clear - 0.1


@pytest.mark.parametrize(
    "pixels",
    [
        np.full((300, 200), 255),
        np.zeros((300, 200)),
        np.zeros((1, 1)),
        np.random.default_rng(1).random((3, 900)) * 255,
        np.random.default_rng(1).normal(200, 6, (400, 300)),
        (np.random.default_rng(1).random((300, 300)) > 0.3) * 255,
    ],
    ids=["white", "black", "a pixel", "a sliver", "grain", "static"],
)
def test_no_words_are_made_up(pixels):
    assert texts(Image.fromarray(pixels.astype(np.uint8))) == []


def test_a_file_that_is_no_model_is_refused(tmp_path):
    (tmp_path / "notes.onnx").write_text("hello")
    with pytest.raises(AzminaError, match=r"notes\.onnx is not an OCR model"):
        Arabic(tmp_path / "notes.onnx")
