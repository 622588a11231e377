"""The pages of a scan file, and their pixels."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageOps, ImageSequence, TiffImagePlugin

from pipeline.messages import AzminaError

MAX_PIXELS = 200_000_000  # a broadsheet at 600 DPI has 130 million
Image.MAX_IMAGE_PIXELS = MAX_PIXELS

_FORMATS = ("TIFF", "PNG", "JPEG", "JPEG2000")
_SUBFILE_TYPE = 254  # a TIFF tag whose lowest bit marks a thumbnail
_PDFIUM = threading.Lock()  # the library is not thread-safe


@dataclass(frozen=True, slots=True)
class Page:
    file: Path
    frame: int = 0  # page of a multi-page TIFF or PDF, from 0


def pages_of(file: Path) -> list[Page]:
    with _explained(file):
        if file.suffix.lower() == ".pdf":
            with _pdf(file) as document:
                return [Page(file, frame) for frame in range(len(document))]
        with Image.open(file, formats=_FORMATS) as image:
            if not isinstance(image, TiffImagePlugin.TiffImageFile):
                return [Page(file)]  # a camera's further frames are previews
            return [
                Page(file, frame)
                for frame, _ in enumerate(ImageSequence.Iterator(image))
                if frame == 0 or not image.tag_v2.get(_SUBFILE_TYPE, 0) & 1
            ]


def open_page(page: Page) -> Image.Image:
    """The pixels that a page's ALTO coordinates refer to, in mode 1, L or RGB."""
    with _explained(page.file):
        if page.file.suffix.lower() == ".pdf":
            return _render(page)
        with Image.open(page.file, formats=_FORMATS) as image:
            image.seek(page.frame)
            _check_size(*image.size)
            return _plain(ImageOps.exif_transpose(image))


def _plain(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip 16 bits to 8, not scale them
        deep = image.convert("F")
        brightest: Any = deep.getextrema()[1]
        return deep.point(lambda value: value * (255 / (brightest or 1))).convert("L")
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        return Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
    return image if image.mode in ("1", "L", "RGB") else image.convert("RGB")


def _render(page: Page) -> Image.Image:
    """At the resolution of the scan that fills the page, or else at 300 DPI."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    with _pdf(page.file) as document:
        sheet = document[page.frame]
        width, height = sheet.get_size()
        scales = []
        for picture in sheet.get_objects([FPDF_PAGEOBJ_IMAGE], max_depth=1):
            left, bottom, right, top = picture.get_bounds()
            area = (right - left) * (top - bottom)
            if area > width * height / 2:
                scales.append(math.sqrt(math.prod(picture.get_px_size()) / area))
        scale = max(scales, default=300 / 72) * (1 - 1e-6)  # sizes are rounded up
        _check_size(width * scale, height * scale)
        image: Image.Image = sheet.render(scale=scale).to_pil().convert("RGB")
        return image


@contextmanager
def _pdf(file: Path) -> Iterator[Any]:
    import pypdfium2

    with _PDFIUM, closing(pypdfium2.PdfDocument(file)) as document:
        yield document


def _check_size(width: float, height: float) -> None:
    if width * height > MAX_PIXELS:
        raise Image.DecompressionBombError


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError:
        raise AzminaError("ocr.too_large", file=file.name, limit=MAX_PIXELS) from None
    except Exception as error:  # decoders raise nearly every type on a damaged file
        cause = str(error).replace(str(file), file.name)
        raise AzminaError("ocr.unreadable", file=file.name, cause=cause) from error
