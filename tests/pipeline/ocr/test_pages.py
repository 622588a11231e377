import numpy as np
import pytest
from PIL import Image, ImageOps

from pipeline.messages import AzminaError
from pipeline.ocr import pages
from pipeline.ocr.pages import Page, open_page, pages_of
from tests.pipeline.ocr.printing import MARKET, page


def assert_shows(file, expected, frame=0):
    image = open_page(Page(file, frame)).convert("L")
    assert image.size == expected.size
    assert np.abs(np.asarray(image, float) - np.asarray(expected.convert("L"))).mean() < 2


@pytest.mark.parametrize("suffix", ["png", "jpg", "jp2", "tif", "pdf"])
def test_each_format_gives_the_scans_own_pixels(tmp_path, suffix):
    file = tmp_path / f"صفحة.{suffix}"
    page().save(file, dpi=(150, 150))
    assert pages_of(file) == [Page(file)]
    assert_shows(file, page())


@pytest.mark.parametrize(("suffix", "options"), [("tif", {"compression": "group4"}), ("pdf", {})])
def test_files_of_several_pages(tmp_path, suffix, options):
    first, second = (image.convert("1", dither=0) for image in (page(), page(MARKET[:3])))
    file = tmp_path / f"issue.{suffix}"
    first.save(file, save_all=True, append_images=[second], **options)
    assert pages_of(file) == [Page(file, 0), Page(file, 1)]
    assert_shows(file, second, frame=1)


def test_sixteen_bits_transparency_and_camera_orientation(tmp_path):
    Image.fromarray(np.asarray(page(), np.uint16) * 257).save(tmp_path / "deep.tif")
    Image.merge("LA", [page().point(lambda _: 0), ImageOps.invert(page())]).save(tmp_path / "a.png")
    exif = Image.Exif()
    exif[274] = 6
    page().rotate(90, expand=True).save(tmp_path / "phone.jpg", exif=exif)
    for file in tmp_path.iterdir():
        assert_shows(file, page())


@pytest.mark.parametrize("name", ["broken.tif", "broken.pdf"])
def test_a_corrupt_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"II*\0 not a scan")
    with pytest.raises(AzminaError, match=f"{name} cannot be opened"):
        pages_of(tmp_path / name)


@pytest.mark.parametrize("name", ["huge.png", "huge.pdf"])
def test_an_enormous_page_is_refused(tmp_path, monkeypatch, name):
    page().save(tmp_path / name)
    monkeypatch.setattr(pages, "MAX_PIXELS", 10_000)
    with pytest.raises(AzminaError, match="more than 10,000 pixels"):
        open_page(Page(tmp_path / name))
