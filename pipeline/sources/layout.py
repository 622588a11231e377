"""A page of words with their boxes, as ALTO, hOCR and PAGE all describe it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from pipeline.text.documents import Box, Document, Scan

Rectangle = tuple[int, int, int, int]  # left, top, width, height

_RIGHT_TO_LEFT = re.compile("[\u05d0-\u05ea\u0621-\u064a\u066e-\u06d3\ufb1d-\ufefc]")
_LEFT_TO_RIGHT = re.compile("[A-Za-z]")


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


def in_reading_order(line: list[Word]) -> list[Word]:
    """Some programs list an Arabic line's words from the left, as their boxes show."""
    lefts = [w.rectangle[0] for w in line if w.rectangle and _RIGHT_TO_LEFT.search(w.text)]
    rightwards = sum((after > before) - (after < before) for before, after in pairwise(lefts))
    if rightwards <= 0 or len(lefts) < sum(bool(_LEFT_TO_RIGHT.search(w.text)) for w in line):
        return line
    runs = groupby(reversed(line), key=lambda word: bool(_LEFT_TO_RIGHT.search(word.text)))
    return [word for is_latin, run in runs for word in list(run)[:: -1 if is_latin else 1]]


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
    return (word.start() for word in re.finditer(r"\S+", text)) if " " in text else (0,)
