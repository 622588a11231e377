"""What an OCR engine is, and how one is chosen."""

from dataclasses import dataclass
from functools import cache
from typing import Protocol

from PIL import Image

from pipeline.ocr.settings import OcrSettings


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    box: tuple[int, int, int, int]  # left, top, right, bottom
    confidence: float  # 0 to 1


Line = list[Word]
Block = list[Line]


class Engine(Protocol):
    name: str
    version: str

    def read(self, image: Image.Image) -> list[Block]:
        """The page's text in reading order."""


@cache
def load_engine(settings: OcrSettings) -> Engine:
    if settings.chosen_engine == "azmina":
        from pipeline.ocr.arabic.engine import Arabic

        return Arabic(settings.model_file)
    from pipeline.ocr.tesseract import Tesseract

    return Tesseract(settings.tesseract_language, settings.timeout)
