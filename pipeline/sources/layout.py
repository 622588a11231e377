"""A page of words with their boxes, as ALTO, hOCR and PAGE all describe it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from pipeline.documents import Box, Document, Scan

Rectangle = tuple[int, int, int, int]  # left, top, width, height


class Word(NamedTuple):
    text: str
    block: int  # words of one paragraph share it
    rectangle: Rectangle | None = None
    confidence: float | None = None
    ids: tuple[str, ...] = ()  # of the word and all that holds it, for METS to point at


@dataclass(frozen=True, slots=True)
class Sheet:
    words: Sequence[Word]
    width: int = 0
    height: int = 0
    engine: str = ""
    number: str = ""  # as printed


def whole(number: str | None) -> int:
    return round(float(number or 0))


def enclosing(xs: Sequence[int], ys: Sequence[int]) -> Rectangle | None:
    return (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)) if xs else None


def document(label: Document, sheet: Sheet, image: str = "", frame: int = 0) -> Document:
    pieces: list[str] = []
    boxes: list[Box] = []
    offset, block = 0, None
    for word in sheet.words:
        if block is not None:
            pieces.append(" " if word.block == block else "\n")
            offset += 1
        if image and word.rectangle:
            # Some programs box whole lines; each word of the line then points at that box.
            boxes += ((offset + start, *word.rectangle) for start in _starts(word.text))
        pieces.append(word.text)
        offset, block = offset + len(word.text), word.block
    confidences = [word.confidence for word in sheet.words if word.confidence is not None]
    return replace(
        label,
        text="".join(pieces),
        page=label.page or sheet.number,
        engine=sheet.engine,
        confidence=min(1.0, max(0.0, fmean(confidences))) if confidences else None,
        scan=Scan(image, frame, sheet.width, sheet.height, boxes) if image else None,
    )


def _starts(text: str) -> Iterable[int]:
    return [0, *(at + 1 for at, letter in enumerate(text) if letter == " ")] if " " in text else [0]
