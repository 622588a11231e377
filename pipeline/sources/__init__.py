"""Files as historians have them, read into one stream of dated documents."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.ocr.settings import OcrSettings
    from pipeline.sources.options import ReadOptions
    from pipeline.text.documents import Document, Skipped, SourceFile


def read_sources(
    sources: Sequence[Path],
    options: ReadOptions,
    *,
    work: Path,
    ocr: OcrSettings | None,
    known: Container[str] = (),
) -> Iterator[SourceFile | Document | Skipped]:
    """Each file's SourceFile and then its records, in a repeatable order, scans last.

    A file whose checksum is `known` is announced but not read. `work` keeps OCR output and
    unpacked scans. With `ocr=None` nothing is written there, and each page that awaits OCR is a
    document with no text.
    """
    from pipeline.sources import reading

    reading.check(sources, options)
    return reading.read(sources, options, work, ocr, known)


def columns(sources: Sequence[Path]) -> list[str]:
    """The column names of the tables among the sources, each once."""
    from pipeline.sources import reading

    return reading.columns(sources)
