"""Takes each file to its reader, and the pages that have no text to OCR."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path

from pipeline.messages import AzminaError, Message
from pipeline.ocr.settings import OcrSettings
from pipeline.scratch import scratch
from pipeline.sources import rows
from pipeline.sources.entries import Entry
from pipeline.sources.failures import reason
from pipeline.sources.formats import LAYOUTS, SCANS, TABLES, format_of
from pipeline.sources.labels import Labels
from pipeline.sources.listing import Listing
from pipeline.sources.manifests import is_manifest
from pipeline.sources.options import ReadOptions
from pipeline.sources.scans import Scans, Unparsed, Unread, recognised
from pipeline.sources.units import Unit, group
from pipeline.text.documents import Document, Skipped, SourceFile
from pipeline.workers import Workers

Record = SourceFile | Document | Skipped
_Found = Document | Skipped | Unread | Unparsed


def read_sources(
    sources: Sequence[Path],
    options: ReadOptions,
    *,
    work: Path,
    ocr: OcrSettings | None,
    known: Container[str] = (),
    workers: Workers | None = None,
) -> Iterator[Record]:
    """Each file's SourceFile and then its records, in a repeatable order, scans last.

    A file whose checksum is `known` is announced but not read. `work` keeps OCR output and
    unpacked scans. With `ocr=None` nothing is written there, and each page that awaits OCR is a
    document with no text.
    """
    _check(sources, options)
    workers = workers or Workers()
    jobs = (
        workers.start(_parsed, record) if isinstance(record, Unparsed) else partial(list, [record])
        for record in _read(sources, options, work, ocr, known)
    )
    return chain.from_iterable(workers.in_order(jobs))


def _parsed(page: Unparsed) -> list[Record]:
    try:
        found: list[Record] = [*map(_with_text, page.parse())]
    except Exception as error:
        return [Skipped(page.file, page.row, reason(error))]
    return found or [Skipped(page.file, page.row, Message("sources.no_text"))]


def _check(sources: Sequence[Path], options: ReadOptions) -> None:
    """Refuses a missing source, a bad pattern or a bad date before anything is read."""
    Labels(options)
    for source in sources:
        if not source.exists():
            raise AzminaError("sources.missing", source=str(source))


def columns(sources: Sequence[Path]) -> list[str]:
    """The column names of the tables among the sources, each once."""
    _check(sources, ReadOptions())
    names: dict[str, None] = {}
    with _listed(sources) as (entries, _):
        for entry in entries:
            with suppress(Exception):  # reading reports it
                for table in _tables(entry, format_of(entry), ReadOptions()):
                    names |= dict.fromkeys(filter(None, table.header))
    return list(names)


@contextmanager
def _listed(
    sources: Sequence[Path], work: Path | None = None
) -> Iterator[tuple[list[Entry], list[Skipped]]]:
    with scratch() as folder, closing(Listing(folder, ignored=work)) as listing:
        found = list(listing.entries(sources))
        entries = [entry for entry in found if isinstance(entry, Entry)]
        yield entries, [refusal for refusal in found if isinstance(refusal, Skipped)]


def _read(
    sources: Sequence[Path],
    options: ReadOptions,
    work: Path,
    ocr: OcrSettings | None,
    known: Container[str],
) -> Iterator[Record | Unparsed]:
    with _listed(sources, work) as (entries, refusals):
        yield from refusals
        units = group(entries)
        reader = _Reader(Labels(options, entries), work.absolute() / "scans" if ocr else None)
        reader.load_manifests(units, entries)
        waiting: list[tuple[SourceFile, Unit]] = []
        unread: dict[tuple[str, int], None] = {}
        for unit in units:
            try:
                source = SourceFile(unit.entry.name, unit.checksum())
            except Exception as error:
                yield Skipped(unit.entry.name, 0, reason(error))
                continue
            if source.checksum in known:
                yield source
                continue
            records: Iterable[_Found] = reader.records(unit)
            if ocr and unit.format in (*SCANS, *LAYOUTS, "mets"):
                records = list(records)
                if pages := [(r.image, r.frame) for r in records if isinstance(r, Unread)]:
                    unread |= dict.fromkeys(pages)
                    waiting.append((source, unit))  # read again later: its text is not held
                    continue
            yield source
            yield from (r.preview() if isinstance(r, Unread) else r for r in records)
        if ocr and waiting:
            outcomes = _recognise(unread, work / "ocr", ocr)
            for source, unit in waiting:
                yield source
                for record in reader.records(unit):
                    yield _finished(record, outcomes) if isinstance(record, Unread) else record


class _Reader:
    def __init__(self, labels: Labels, scans: Path | None) -> None:
        self._labels = labels
        self._scans = Scans(labels, scans)

    def load_manifests(self, units: Sequence[Unit], entries: Sequence[Entry]) -> None:
        if all(unit.format in TABLES for unit in units):
            return
        options, manifests = self._labels.options, self._labels.manifests
        for unit in units:
            with suppress(Exception):  # reported when the file's turn comes
                for table in _tables(unit.entry, unit.format, options):
                    if is_manifest(table, options):
                        manifests.add(table, unit.entry, options)
        for entry in entries:
            manifests.find(entry)

    def records(self, unit: Unit) -> Iterator[_Found]:
        """Something for every file: its text, or why it has none."""
        yield from unit.notes
        is_silent = not unit.notes
        try:
            for record in self._parse(unit) if unit.format else ():
                is_silent = False
                if record:
                    yield _with_text(record) if isinstance(record, Document) else record
        except Exception as error:
            yield Skipped(unit.entry.name, 0, reason(error))
        else:
            if is_silent:
                yield Skipped(unit.entry.name, 0, Message("sources.no_text"))

    def _parse(self, unit: Unit) -> Iterator[_Found | None]:
        """None stands for a manifest, which has done its work without giving any text."""
        entry, labels = unit.entry, self._labels
        if unit.format in TABLES:
            for table in _tables(entry, unit.format, labels.options):
                if labels.manifests.holds(table.name):
                    yield from [None, *labels.manifests.faults(table.name)]
                else:
                    yield from rows.documents(table, entry, labels)
        elif unit.format in SCANS:
            yield from self._scans.read_scan(entry, labels.of(entry), done=unit.done)
        elif unit.format in LAYOUTS:
            yield from self._scans.read_layout(unit)
        elif unit.format == "mets":
            from pipeline.sources.readers import mets

            yield from mets.read(entry, unit.leaves, labels, self._scans)
        else:
            yield from import_module(f"pipeline.sources.readers.{unit.format}").read(entry, labels)


def _tables(entry: Entry, format: str, options: ReadOptions) -> Iterator[rows.Table]:
    if format in TABLES:
        yield from import_module(f"pipeline.sources.readers.{format}").tables(entry, options)


def _with_text(document: Document) -> Document | Skipped:
    if document.text:
        return document
    return Skipped(document.file, document.row, Message("sources.no_text"))


def _recognise(
    pages: Iterable[tuple[str, int]], out: Path, settings: OcrSettings
) -> dict[tuple[str, int], Path | Message | None]:
    from pipeline.ocr.pages import Page
    from pipeline.ocr.run import recognise

    results = recognise([Page(Path(image), frame) for image, frame in pages], out, settings)
    return {(str(r.page.file), r.page.frame): r.alto or r.failure for r in results}


def _finished(
    page: Unread, outcomes: dict[tuple[str, int], Path | Message | None]
) -> Unparsed | Skipped:
    outcome = outcomes.get((page.image, page.frame))
    if isinstance(outcome, Path):
        return recognised(page, Entry(outcome.name, outcome.stem, outcome))
    return Skipped(page.label.file, page.row, outcome or Message("sources.no_text"))
