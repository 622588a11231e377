"""Sources -> the document store, with an account of what was read and what was not."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.arrays import Ints
from pipeline.library.manifest import Year
from pipeline.library.store import Store
from pipeline.messages import AzminaError, Message
from pipeline.ocr.settings import OcrSettings
from pipeline.progress import progress
from pipeline.scratch import scratch
from pipeline.settings import Settings
from pipeline.sources.options import ReadOptions
from pipeline.sources.reading import read_sources
from pipeline.text.documents import Document, Skipped, SourceFile
from pipeline.text.periods import Period, cut, first_day
from pipeline.workers import Workers

THIN_WORDS = 200_000
THIN_DOCUMENTS = 8
_DUPLICATE = "build.duplicate"


@dataclass(frozen=True)
class Preview:
    """What a build would read."""

    years: list[Year]
    periods: list[str]
    scans: dict[int, int]  # pages awaiting OCR, by year
    skipped: list[Skipped]
    warnings: list[Message]


def take_in(
    store: Store,
    sources: Sequence[Path],
    options: ReadOptions,
    work: Path,
    ocr: OcrSettings | None,
    workers: Workers,
) -> Counter[int]:
    """Adds what the store lacks. Without `ocr`, returns the scans that await it, by year."""
    # A file that lost rows is read again, since new options may save them.
    troubled = "SELECT source FROM skipped WHERE key != ?"
    earlier = {checksum for (checksum,) in store.rows("SELECT checksum FROM files")}
    known = earlier - {checksum for (checksum,) in store.rows(troubled, _DUPLICATE)}
    source = ""
    scans: Counter[int] = Counter()
    with progress("build.reading") as bar:
        for record in read_sources(
            sources, options, work=work, ocr=ocr, known=known, workers=workers
        ):
            if isinstance(record, SourceFile):
                source = record.checksum
                if source in earlier:
                    forget = "DELETE FROM skipped WHERE source = ? AND key != ?"
                    store.rows(forget, source, _DUPLICATE)
                store.add_file(record)
            elif isinstance(record, Skipped):
                store.add_skipped(record, source)
            elif _awaits_ocr(record):
                scans[int(record.date[:4])] += 1
            elif store.add(record):
                bar.update()
            elif source not in earlier:
                store.add_skipped(Skipped(record.file, record.row, Message(_DUPLICATE)), source)
    store.connection.commit()
    return scans


def _awaits_ocr(document: Document) -> bool:
    return document.scan is not None and not document.text


def why_nothing(skipped: list[Skipped]) -> AzminaError:
    """When no document was read, the first reason names the cause and the remedy."""
    for skip in skipped:
        return AzminaError(skip.reason.key, **skip.reason.values).at(skip.file, skip.row)
    return AzminaError("build.no_documents")


def preview(
    sources: Sequence[Path], options: ReadOptions, settings: Settings, workers: Workers
) -> Preview:
    """Reads the sources as a build would, without OCR, and keeps nothing."""
    with scratch() as folder, closing(Store(folder, writable=True)) as store:
        scans = dict(take_in(store, sources, options, folder, None, workers))
        listing = store.rows("SELECT id, day FROM documents ORDER BY day")
        if not listing:
            return Preview([], [], scans, store.skipped(), [])
        records, days = np.array(listing).T
        printed = settings.tokeniser.printed
        lengths = np.array([len(printed(text)) for text in store.texts(records.tolist())])
        periods = cut(days, lengths, settings.periods, from_first_year=settings.from_first_year)
        return Preview(
            tally_years(store, days, lengths),
            [period.label for period in periods],
            scans,
            store.skipped(),
            find_warnings(store, periods, days, lengths),
        )


def tally_years(store: Store, days: Ints, lengths: Ints) -> list[Year]:
    query = "SELECT day / 10000, COUNT(*), AVG(confidence) FROM documents GROUP BY 1 ORDER BY 1"
    words = np.bincount(days // 10_000, lengths)
    return [Year(year, n, int(words[year]), sure) for year, n, sure in store.rows(query)]


def find_warnings(store: Store, periods: list[Period], days: Ints, lengths: Ints) -> list[Message]:
    warnings = [Message("build.one_period")] if len(periods) == 1 else []
    thin, few = [], []
    for period in periods:
        inside = lengths[(days >= period.first) & (days <= period.last)]
        if inside.sum() < THIN_WORDS:
            thin.append(period.label)
        if len(inside) < THIN_DOCUMENTS:
            few.append(period.label)
    if thin:
        warnings.append(Message("build.thin", {"periods": ", ".join(thin), "words": THIN_WORDS}))
    if few:
        warnings.append(Message("build.few", {"periods": ", ".join(few), "count": THIN_DOCUMENTS}))
    vague = "SELECT date, day, COUNT(*) FROM documents WHERE LENGTH(date) < 10 GROUP BY date"
    if straddling := sum(
        count
        for date, day, count in store.rows(vague)
        if any(first_day(date) < period.first <= day for period in periods[1:])
    ):
        warnings.append(Message("build.straddling", {"count": straddling}))
    return warnings
