"""The pages of the scans in the user's files and folders."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pipeline.messages import AzminaError
from pipeline.ocr.pages import Page, pages_of
from pipeline.ocr.run import Result
from pipeline.ocr.settings import SCAN_SUFFIXES
from pipeline.progress import progress


class _Pages(Sequence[Page]):
    """Holds each page as a string and a number, in a third of the memory that a Path takes."""

    def __init__(self) -> None:
        self.rows: list[tuple[str, int]] = []

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        file, frame = self.rows[index]
        return Page(Path(file), frame)


def list_pages(sources: Sequence[Path]) -> tuple[Sequence[Page], list[Result]]:
    """The pages in a repeatable order, and the files that could not be opened."""
    for source in sources:
        if not source.exists():
            raise AzminaError("ocr.no_source", source=str(source))
    seen: set[int] = set()
    pages = _Pages()
    failures = []
    with progress("ocr.listing") as bar:
        for file in (file for source in sources for file in _files(source, seen)):
            try:
                pages.rows += ((str(file), page.frame) for page in pages_of(file))
            except AzminaError as error:
                failures.append(Result(Page(file), None, error.message))
            bar.update()
    if not pages and not failures:
        raise AzminaError("ocr.no_scans", source=", ".join(map(str, sources)))
    return pages, failures


def _files(path: Path, seen: set[int]) -> Iterator[Path]:
    """Each once, however many links or arguments lead to it."""
    real = hash(os.path.realpath(path))
    if real in seen:
        return
    seen.add(real)
    if not path.is_dir():
        yield path
        return
    for name in sorted(child.name for child in path.iterdir()):
        child = path / name
        wanted = child.is_dir() or (child.suffix.lower() in SCAN_SUFFIXES and child.is_file())
        if wanted and not name.startswith("."):
            yield from _files(child, seen)
