"""ALTO, versions 1 to 4: a library's, or what our own OCR wrote."""

from collections.abc import Iterator
from itertools import groupby

from pipeline.sources.entries import Entry
from pipeline.sources.layout import Sheet, Word, in_reading_order, whole
from pipeline.sources.readers.markup import Element, anywhere, first_text, parse


def sheets(entry: Entry) -> Iterator[Sheet]:
    root = parse(entry.read_bytes())
    steps = ("ocrProcessingStep/processingSoftware", "processingSoftware")
    engine = next(
        (
            f"{first_text(software, 'softwareName')} {first_text(software, 'softwareVersion')}"
            for step in steps
            for software in root.iterfind(anywhere(step))
        ),
        "",
    )
    for page in root.iter("{*}Page"):
        size = whole(page.get("WIDTH")), whole(page.get("HEIGHT"))
        yield Sheet(_words(page), *size, engine.strip(), page.get("PRINTED_IMG_NR", ""))


def _words(page: Element) -> list[Word]:
    words: list[Word] = []
    lines: list[Element] = []  # of each word
    broken = ""  # how the last word continues on this line: "given" in full already, or "open"
    for number, block in enumerate(page.iter("{*}TextBlock")):
        holders = (block.get("ID", ""), *(outer.get("ID", "") for outer in block.iterancestors()))
        for element in block.iter("{*}String", "{*}HYP"):
            if element.tag.endswith("HYP"):
                broken = broken or ("open" if words else "")
                continue
            get = dict(element.items()).get
            text = " ".join(get("CONTENT", "").split())
            line = element.getparent()
            ids = (get("ID", ""), line.get("ID", ""), *holders)
            if broken == "open" or (broken and get("SUBS_TYPE") == "HypPart2"):
                last = words[-1]
                rest = text if broken == "open" else ""
                words[-1] = last._replace(text=last.text + rest, ids=last.ids + ids[:1])
                broken = ""
                continue
            broken = ""
            if get("SUBS_TYPE") == "HypPart1" and get("SUBS_CONTENT", "").strip():
                text, broken = " ".join(get("SUBS_CONTENT", "").split()), "given"
            if text:
                left, top = whole(get("HPOS")), whole(get("VPOS"))
                box = left, top, whole(get("WIDTH")), whole(get("HEIGHT"))
                confidence = float(sure) if (sure := get("WC")) else None
                words.append(Word(text, number, box if any(box) else None, confidence, ids))
                lines.append(line)
    by_line = groupby(zip(lines, words, strict=True), key=lambda pair: pair[0])
    return [word for _, line in by_line for word in in_reading_order([word for _, word in line])]
