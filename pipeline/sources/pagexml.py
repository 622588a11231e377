"""PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

import re
from collections.abc import Iterator

from pipeline.sources.entries import Entry
from pipeline.sources.layout import Rectangle, Sheet, Word, enclosing, whole
from pipeline.sources.markup import Element, first_text, line_of, parse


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
        yield Sheet(words, *size, first_text(root, "Metadata/Creator"))


def _reading_order(group: Element | None) -> Iterator[str]:
    for member in sorted([] if group is None else group, key=lambda m: int(m.get("index", 0))):
        if member.get("regionRef"):
            yield member.get("regionRef")
        yield from _reading_order(member)


def _words(region: Element, block: int) -> list[Word]:
    """The text is repeated at each level, and the line's is the one in reading order."""
    words = []
    for line in region.iterfind("{*}TextLine"):
        boxed = [word for part in line.iterfind("{*}Word") for word in _unit(part, block)]
        whole_line = _unit(line, block)
        if not whole_line:
            words += boxed
            continue
        for text in whole_line[0].text.split():
            same = next((word for word in boxed if word.text == text), None)
            words.append(same or whole_line[0]._replace(text=text))
            if same:
                boxed.remove(same)
    return words or ([] if region.findall("{*}TextRegion") else _unit(region, block))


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
