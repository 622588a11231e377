"""The records that every reader yields."""

from dataclasses import dataclass

from pipeline.messages import Message

Box = tuple[int, int, int, int, int]
"""Where a word starts in the document's text, then its left, top, width and height."""


@dataclass(frozen=True, slots=True)
class Scan:
    """The page image that a document was read from."""

    image: str  # absolute path
    frame: int  # page of a multi-page TIFF or PDF, from 0
    width: int  # of the page, in the units of the boxes
    height: int
    boxes: list[Box]


@dataclass(frozen=True, slots=True)
class Document:
    """One article or page, as printed. A newline ends a paragraph, not a printed line."""

    date: str  # Gregorian ISO, as exact as the source: 1908, 1908-07 or 1908-07-24
    text: str
    file: str = ""  # name relative to the source that the user gave; never an absolute path
    row: int = 0  # row or line in that file, from 1; 0 for a whole file
    printed_date: str = ""  # when it differs from `date`
    approximate: bool = False  # converted from another calendar
    publication: str = ""
    title: str = ""
    author: str = ""
    issue: str = ""
    page: str = ""
    url: str = ""
    engine: str = ""  # the OCR software
    confidence: float | None = None  # mean OCR word confidence, 0 to 1
    scan: Scan | None = None


@dataclass(frozen=True, slots=True)
class Skipped:
    """A file, row or page that gave no document."""

    file: str
    row: int
    reason: Message


@dataclass(frozen=True, slots=True)
class SourceFile:
    """Announces the file that the following records come from."""

    file: str
    checksum: str
