"""XML parsing that fetches and expands nothing, and the running text of an element."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from lxml import etree

from pipeline.messages import AzminaError
from pipeline.sources.entries import Entry

Element = Any
Role = Literal["inline", "word", "ends word", "paragraph", "joins", "aside", "hidden"]

_INERT = {"resolve_entities": False, "no_network": True, "load_dtd": False, "collect_ids": False}
# Faults of published files that cost no text.
_HARMLESS = ("ERR_ATTRIBUTE_REDEFINED", "DTD_", "NS_", "WAR_")
_NAMED = re.compile(rb"&(?:amp|lt|gt|quot|apos);")
_JOIN, _BREAK = "\0", "\1"  # XML allows neither


def parse(content: bytes) -> Element:
    parser = etree.XMLParser(recover=True, huge_tree=True, remove_comments=True, **_INERT)
    root = etree.fromstring(content.lstrip(), parser)
    faults = parser.error_log.filter_from_errors()
    for fault in faults:
        if not fault.type_name.startswith(_HARMLESS):
            raise AzminaError("sources.bad_xml", line=fault.line, cause=fault.message.strip())
    if faults:  # after any fault libxml2 drops &amp; and its like, but keeps numeric references
        numeric = _NAMED.sub(lambda name: b"&#%d;" % ord(html.unescape(name[0].decode())), content)
        root = etree.fromstring(numeric.lstrip(), parser)
    _refuse_entities(root)
    return root


def stream(entry: Entry, name: str) -> Iterator[Element]:
    """Each element of that name, forgotten once it has been used."""
    with entry.open() as content:
        for _, element in etree.iterparse(content, tag=f"{{*}}{name}", **_INERT):
            _refuse_entities(element)
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def root_name(entry: Entry) -> str:
    parser = etree.XMLPullParser(events=["start"], recover=True, **_INERT)
    parser.feed(entry.head(2**14).lstrip())
    return next((tag(element) for _, element in parser.read_events()), "")


def _refuse_entities(element: Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise AzminaError("sources.entities")


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def line_of(element: Element | None) -> str:
    """All of an element's text, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


def first_text(element: Element, *paths: str) -> str:
    """The first text on any of these paths, which are written without namespaces."""
    found = (match for path in paths for match in element.iterfind(anywhere(path)))
    return next(filter(None, map(line_of, found)), "")


def anywhere(path: str) -> str:
    return ".//" + re.sub(r"(^|/)(?=\w)", r"\1{*}", path)


def running_text(nodes: list[Element | str], role: Callable[[Element], Role]) -> str:
    """A line for each paragraph. Asides such as footnotes follow, so as not to split a sentence."""
    pieces: list[str] = []
    asides: list[Element] = []

    def inside(element: Element) -> None:
        pieces.append(element.text or "")
        for child in element:
            visit(child)
            pieces.append(child.tail or "")

    def visit(element: Element) -> None:
        if element.tag is etree.Entity:
            pieces.append(html.unescape(element.text))
        kind = role(element) if tag(element) else "hidden"
        if kind == "aside":
            asides.append(element)
        edge = {"word": " ", "aside": " ", "paragraph": _BREAK, "joins": _JOIN}.get(kind, "")
        pieces.append(edge)
        if kind not in ("aside", "hidden"):
            inside(element)
            pieces.append(" " if kind == "ends word" else edge)

    for node in nodes:
        if isinstance(node, str):
            pieces.append(node)
        else:
            visit(node)
    for aside in asides:  # grows when one holds another
        pieces.append(_BREAK)
        inside(aside)
    text = "".join(piece.strip() for piece in "".join(pieces).split(_JOIN))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split(_BREAK))))
