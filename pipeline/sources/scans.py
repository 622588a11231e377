"""Pages that have an image: their text is in a layout file or a text layer, or awaits OCR."""

import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath

from pipeline.sources import layout
from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.sources.units import Unit
from pipeline.text.documents import Document, Scan

_MANY_PAGES = (".tif", ".tiff", ".pdf")


@dataclass(frozen=True, slots=True)
class Unread:
    """A dated page for OCR."""

    label: Document
    image: str
    frame: int

    @property
    def row(self) -> int:
        """For a report: the page of a file that has several."""
        return self.frame + 1 if self.frame else 0

    def preview(self) -> Document:
        return replace(self.label, scan=Scan(self.image, self.frame, 0, 0, []))


@dataclass(frozen=True, slots=True)
class Unparsed:
    """Word boxes take as long to parse as to train on, so that is left to any worker."""

    file: str
    row: int
    parse: Callable[[], list[Document]]


class Scans:
    """`folder` keeps the images that came in zips. A preview has none, and writes nothing."""

    def __init__(self, labels: Labels, folder: Path | None) -> None:
        self._labels, self._folder = labels, folder

    def keep(self, image: Entry | None) -> str:
        """Where the image can be opened for as long as the archive lasts."""
        if image is None:
            return ""
        if image.path or not self._folder:
            return str(image.path or image.name)
        stem = re.sub(r"[^\w-]", "_", PurePosixPath(image.place).name)[-60:]
        kept = self._folder / f"{stem}-{image.checksum()[:16]}{image.suffix}"
        if not kept.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            image.copy_to(kept)
        return str(kept)

    def read_layout(self, unit: Unit) -> Iterator[Document | Unread | Unparsed]:
        named = unit.image if unit.image and not self._labels.dates_file(unit.entry) else unit.entry
        label = replace(self._labels.of(named), file=unit.entry.name)
        image = self.keep(unit.image)
        parse = partial(_pages, unit.format, unit.entry.portable(), label, image, unit.frame)
        if unit.image and unit.owns_image and not self._is_one_page(unit.image):
            yield from (pages := parse())
            yield from self.read_scan(unit.image, label, first=len(pages))
        else:
            yield Unparsed(label.file, 0, parse)

    def _is_one_page(self, scan: Entry) -> bool:
        with suppress(Exception):  # reading it reports the fault, after its text
            return scan.suffix not in _MANY_PAGES or len(self._text_layers(scan)[1]) == 1
        return False

    def read_scan(
        self, scan: Entry, label: Document, first: int = 0, done: dict[int, Entry] | None = None
    ) -> Iterator[Document | Unread | Unparsed]:
        """`done` holds the ALTO of pages that were read by an earlier run of OCR."""
        image, layers = self._text_layers(scan)
        for at, (frame, text) in list(enumerate(layers.items()))[first:]:
            page = Unread(_numbered(label, at, len(layers)), image, frame)
            if text:
                yield replace(page.preview(), text=text)
            elif done and frame in done:
                yield recognised(page, done[frame])
            else:
                yield page

    def _text_layers(self, scan: Entry) -> tuple[str, dict[int, str | None]]:
        """Where the scan is kept, and any sound text of each of its frames."""
        image = self.keep(scan)
        with nullcontext(Path(image)) if self._folder else scan.on_disk() as path:
            if path.suffix.lower() == ".pdf":
                from pipeline.sources.readers.pdf import text_layers

                return image, dict(enumerate(text_layers(path, self._labels.options.language)))
            from pipeline.ocr.pages import pages_of

            return image, dict.fromkeys(page.frame for page in pages_of(path))


def recognised(page: Unread, reading: Entry) -> Unparsed:
    parse = partial(_pages, "alto", reading.portable(), page.label, page.image, page.frame)
    return Unparsed(page.label.file, page.row, parse)


def _pages(format: str, entry: Entry, label: Document, image: str, frame: int) -> list[Document]:
    sheets = list(import_module(f"pipeline.sources.readers.{format}").sheets(entry))
    return [
        layout.document(_numbered(label, at, len(sheets)), sheet, image, frame + at)
        for at, sheet in enumerate(sheets)
    ]


def _numbered(label: Document, at: int, count: int) -> Document:
    if count == 1:
        return label
    return replace(label, page=str(at + (int(label.page) if label.page.isdecimal() else 1)))
