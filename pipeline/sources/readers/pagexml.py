"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from pipeline.sources.entries import Entry
from pipeline.sources.layout import Rectangle, Sheet, Word, enclosing, in_reading_order, whole
from pipeline.sources.readers.markup import Element, first_text, line_of, parse


def sheets(entry: Entry) -> Iterator[Sheet]:
    root = parse(entry.read_bytes())
    for page in root.iter("{*}Page"):
        size = whole(page.get("imageWidth")), whole(page.get("imageHeight"))
        order = {name: at for at, name in enumerate(_reading_order(page.find("{*}ReadingOrder")))}
        regions = sorted(
            page.iter("{*}TextRegion", "{*}TableCell"),
            key=lambda region: order.get(region.get("id"), len(order)),
        )
        words = [
            word._replace(rectangle=None) if word.rectangle == (0, 0, *size) else word
            for block, region in enumerate(regions)
            for word in _words(region, block)
        ]
        is_ocr = any(word.confidence is not None for word in words)  # typed text has none
        yield Sheet(words, *size, first_text(root, "Metadata/Creator") if is_ocr else "")


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted([] if group is None else group, key=lambda m: int(m.get("index", 0))):
        if member.get("regionRef"):
            yield member.get("regionRef")
        yield from _reading_order(member)


def _words(region: Element, block: int) -> list[Word]:
    """The text is repeated for region, line and word. Correctors mend the line's."""
    words = []
    for line in region.iterfind("{*}TextLine"):
        boxed = [word for part in line.iterfind("{*}Word") for word in _unit(part, block)]
        whole_line = _unit(line, block)
        words += in_reading_order(_with_boxes(whole_line[0], boxed) if whole_line else boxed)
    return words or ([] if region.findall("{*}TextRegion") else _unit(region, block))


def _with_boxes(line: Word, boxed: list[Word]) -> list[Word]:
    by_text = defaultdict(list)
    for word in reversed(boxed):
        by_text[word.text].append(word)
    return [by_text[t].pop() if by_text[t] else line._replace(text=t) for t in line.text.split()]


def _unit(element: Element, block: int) -> list[Word]:
    readings = sorted(element.iterfind("{*}TextEquiv"), key=lambda r: int(r.get("index", 0)))
    text = line_of(readings[0].find("{*}Unicode")) if readings else ""
    if not text:
        return []
    confidence = readings[0].get("conf")
    return [Word(text, block, _rectangle(element), float(confidence) if confidence else None)]


def _rectangle(element: Element) -> Rectangle | None:
    outline = element.find("{*}Coords")
    points = "" if outline is None else outline.get("points", "")
    numbers = [whole(number) for number in re.findall(r"-?[\d.]+", points)]
    return enclosing(numbers[::2], numbers[1::2])
