"""Plain text: one document for each file."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.text.documents import Document


def read(entry: Entry, labels: Labels) -> Iterator[Document]:
    label = labels.of(entry)
    lines = (line.strip() for line in entry.read_text().splitlines())
    yield replace(label, text="\n".join(filter(None, lines)))
