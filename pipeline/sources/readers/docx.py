"""Word documents. Their own dates say when they were typed, so only the name dates them."""

from collections.abc import Iterator
from dataclasses import replace
from zipfile import ZipFile

from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.sources.listing import Allowance
from pipeline.sources.readers.markup import Element, Role, parse, running_text, tag
from pipeline.text.documents import Document

_ROLES: dict[Role, str] = {
    "paragraph": "p",
    "word": "tab br cr noBreakHyphen",
    "hidden": "pPr del moveFrom instrText Fallback posOffset align pctWidth pctHeight",
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def read(entry: Entry, labels: Labels) -> Iterator[Document]:
    label = labels.of(entry)
    with entry.on_disk() as path, ZipFile(path) as package:
        Allowance.of(path).spend(package)
        names = ["word/document.xml", *(name for name in _NOTES if name in package.namelist())]
        parts = [parse(package.read(name)) for name in names]
    yield replace(label, text=running_text(parts, _role))


def _role(element: Element) -> Role:
    return _ROLE_OF.get(tag(element), "inline")
