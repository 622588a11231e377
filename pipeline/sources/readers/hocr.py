"""hOCR, as Tesseract and Kraken write it."""

import re
from collections.abc import Iterator

from pipeline.sources.entries import Entry
from pipeline.sources.layout import Rectangle, Sheet, Word, enclosing, in_reading_order
from pipeline.sources.readers import webpage
from pipeline.sources.readers.markup import Element, line_of

_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"}
_BOX = re.compile(r"\bbbox\s+(-?\d+)\s+(-?\d+)\s+(-?\d+)\s+(-?\d+)")
_CONFIDENCE = re.compile(r"\bx_wconf\s+(\d+(?:\.\d+)?)")


def sheets(entry: Entry) -> Iterator[Sheet]:
    root = webpage.parse(entry)
    engine = str(root.xpath("string(//meta[@name='ocr-system']/@content)"))
    for page in root.iter("{*}*"):
        if "ocr_page" in _classes(page):
            _, _, width, height = _rectangle(page) or (0, 0, 0, 0)
            yield Sheet(list(_words(page)), width, height, engine)


def _words(page: Element) -> Iterator[Word]:
    lines: list[list[Word]] = [[]]
    block = 0
    for element in page.iter("{*}*"):
        classes = _classes(element)
        block += bool(classes & _BLOCKS)
        if classes & (_BLOCKS | _LINES):
            lines.append([])
        is_unit = "ocrx_word" in classes or (
            classes & _LINES and not any("ocrx_word" in _classes(e) for e in element.iter("{*}*"))
        )
        if is_unit and (text := line_of(element)):
            confidence = _CONFIDENCE.search(element.get("title", ""))
            share = float(confidence[1]) / 100 if confidence else None
            lines[-1].append(Word(text, block, _rectangle(element), share))
    return (word for line in lines for word in in_reading_order(line))


def _classes(element: Element) -> set[str]:
    return set(element.get("class", "").split())


def _rectangle(element: Element) -> Rectangle | None:
    box = _BOX.search(element.get("title", ""))
    corners = list(map(int, box.groups())) if box else []
    return enclosing(corners[::2], corners[1::2])
