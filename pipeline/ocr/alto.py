"""Writes ALTO 4. Each file records what it was made from, which is all that resuming needs."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from lxml import etree
from lxml.builder import ElementMaker

from pipeline.ocr.engine import Block, Engine, Line, Word

NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_E = ElementMaker(namespace=NAMESPACE, nsmap={None: NAMESPACE})


@dataclass(frozen=True, slots=True)
class Origin:
    image: str  # absolute path
    frame: int
    stamp: str  # size and times: while they stand, the scan need not be read again
    checksum: str
    recipe: str  # engine, language and model


def to_alto(blocks: list[Block], size: tuple[int, int], origin: Origin, engine: Engine) -> bytes:
    words = [word for block in blocks for line in block for word in line]
    description = _E.Description(
        _E.MeasurementUnit("pixel"),
        _source(origin),
        _E.Processing(
            _E.processingCategory("contentGeneration"),
            _E.processingStepSettings(origin.recipe),
            _E.processingSoftware(_E.softwareName(engine.name), _E.softwareVersion(engine.version)),
            ID="ocr",
        ),
    )
    text_blocks = (
        _E.TextBlock(
            *map(_line, block), _extent(word for line in block for word in line), ID=f"b{number}"
        )
        for number, block in enumerate(blocks, 1)
    )
    page = _E.Page(
        _E.PrintSpace(*text_blocks, _extent(words)),
        ID="page",
        PHYSICAL_IMG_NR=str(origin.frame + 1),
        WIDTH=str(size[0]),
        HEIGHT=str(size[1]),
        PC=f"{fmean(word.confidence for word in words):.3f}",
    )
    return _serialise(_E.alto(description, _E.Layout(page)))


def origin_of(alto: Path) -> Origin | None:
    """From the head of the file. None if it is missing, or if something else wrote it."""
    try:
        with alto.open("rb") as file:
            _, page = next(etree.iterparse(file, events=("start",), tag="{*}Page"))
    except (OSError, etree.XMLSyntaxError, StopIteration):
        return None
    text = page.getroottree().findtext
    stamp, checksum = (
        text(f".//{{*}}fileIdentifier[@fileIdentifierLocation='azmina:{kind}']")
        for kind in ("stamp", "sha256")
    )
    if not stamp:
        return None
    frame = int(page.get("PHYSICAL_IMG_NR")) - 1
    recipe = text(".//{*}processingStepSettings")
    return Origin(text(".//{*}fileName"), frame, stamp, checksum, recipe)


def relinked(alto: Path, origin: Origin) -> bytes:
    """The same reading, pointing at the scan's new place."""
    root = etree.fromstring(alto.read_bytes())
    old = root.find(".//{*}sourceImageInformation")
    old.getparent().replace(old, _source(origin))
    return _serialise(root)


def _source(origin: Origin) -> etree._Element:
    return _E.sourceImageInformation(
        _E.fileName(origin.image),
        _E.fileIdentifier(origin.checksum, fileIdentifierLocation="azmina:sha256"),
        _E.fileIdentifier(origin.stamp, fileIdentifierLocation="azmina:stamp"),
    )


def _line(line: Line) -> etree._Element:
    element = _E.TextLine(_extent(line))
    for word in line:
        if len(element):
            etree.SubElement(element, f"{{{NAMESPACE}}}SP")
        reading = {"CONTENT": word.text, "WC": f"{word.confidence:.2f}"}
        etree.SubElement(element, f"{{{NAMESPACE}}}String", reading | _position(*word.box))
    return element


def _extent(words: Iterable[Word]) -> dict[str, str]:
    lefts, tops, rights, bottoms = zip(*(word.box for word in words), strict=True)
    return _position(min(lefts), min(tops), max(rights), max(bottoms))


def _position(left: int, top: int, right: int, bottom: int) -> dict[str, str]:
    width, height = right - left, bottom - top
    return {"HPOS": str(left), "VPOS": str(top), "WIDTH": str(width), "HEIGHT": str(height)}


def _serialise(root: etree._Element) -> bytes:
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
