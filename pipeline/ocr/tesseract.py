"""Plain Tesseract on whole pages: the paper's run, and the engine for other languages."""

import os
from collections import defaultdict

import pytesseract
from PIL import Image

from pipeline.messages import AzminaError
from pipeline.ocr.engine import Block, Line, Word


class Tesseract:
    name = "tesseract"

    def __init__(self, language: str, timeout: float) -> None:
        self.language, self.timeout = language, timeout
        # Competing threads make parallel runs many times slower. Only workers load an engine.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        codes = language.split("+")
        try:
            installed = pytesseract.get_languages()
        except pytesseract.TesseractNotFoundError:
            raise AzminaError("ocr.no_tesseract", package=_package(codes[0])) from None
        for code in codes:
            if code not in installed:
                raise AzminaError(
                    "ocr.no_language",
                    language=code,
                    package=_package(code),
                    installed=", ".join(installed),
                )
        self.version = str(pytesseract.get_tesseract_version())

    def read(self, image: Image.Image) -> list[Block]:
        dpi = round(image.info.get("dpi", (0,))[0] or 0)
        try:
            table = pytesseract.image_to_data(
                image, self.language, f"--dpi {dpi}" if dpi >= 100 else "", timeout=self.timeout
            )
        except pytesseract.TesseractError:
            raise
        except RuntimeError:
            raise AzminaError("ocr.timeout", seconds=self.timeout) from None
        blocks: dict[tuple[str, str], dict[str, Line]] = defaultdict(lambda: defaultdict(list))
        for row in table.splitlines()[1:]:
            _, _, block, paragraph, line, _, *box, confidence, text = row.split("\t")
            if text := text.strip(" \u200e\u200f"):
                left, top, width, height = map(int, box)
                word = Word(text, (left, top, left + width, top + height), float(confidence) / 100)
                blocks[block, paragraph][line].append(word)
        return [list(lines.values()) for lines in blocks.values()]


def _package(code: str) -> str:
    return f"tesseract-ocr-{code.replace('_', '-')}"
