"""Tables that give the date and citation of other files, one row for each."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pipeline.messages import AzminaError, Message
from pipeline.sources.dates.written import Date
from pipeline.sources.entries import Entry, split_suffix
from pipeline.sources.headings import roles
from pipeline.sources.options import ReadOptions
from pipeline.sources.rows import Table, citation, written_date
from pipeline.text.documents import Skipped


@dataclass(slots=True)
class Listed:
    table: str
    row: int
    file: str
    date: Date | Message
    citation: dict[str, Any]
    found: bool = False


def is_manifest(table: Table, options: ReadOptions) -> bool:
    at = roles(table.header, options)
    return "file" in at and "text" not in at and ("date" in at or "year" in at)


class Manifests:
    def __init__(self) -> None:
        self._listed: dict[tuple[tuple[str, ...], tuple[str, ...]], Listed] = {}
        self._faults: dict[str, list[Skipped]] = {}  # by table

    def holds(self, name: str) -> bool:
        return name in self._faults

    def add(self, table: Table, entry: Entry, options: ReadOptions) -> None:
        dates = table.dates(options)
        folder = _parts(entry.place)[:-1]
        faults = self._faults.setdefault(table.name, [])
        for row in table.rows():
            if isinstance(row, Skipped):
                faults.append(row)
                continue
            number, header, cells = row
            at = roles(header, options)
            file = cells[at["file"]] if "file" in at else ""
            date: Date | Message
            try:
                date = dates.read(written_date(cells, at))
            except AzminaError as error:
                date = error.message
            listed = Listed(table.name, number, file, date, citation(cells, at))
            earlier = self._listed.setdefault((folder, _parts(split_suffix(file)[0])), listed)
            if earlier.date != date:
                earlier.date = Message("sources.listed_twice", {"manifest": table.name})

    def find(self, entry: Entry) -> Listed | None:
        """A manifest speaks for the files below its own folder, by the ends of their paths."""
        parts = _parts(entry.place) if self._listed else ()
        for depth in reversed(range(len(parts))):
            for start in range(len(parts)):
                if listed := self._listed.get((parts[:depth], parts[start:])):
                    listed.found = True
                    return listed
        return None

    def faults(self, name: str) -> Iterator[Skipped]:
        """Those of one table, once every file has been looked up."""
        yield from self._faults[name]
        for listed in self._listed.values():
            if listed.table == name and not listed.found:
                yield Skipped(name, listed.row, Message("sources.not_found", {"file": listed.file}))


def _parts(path: str) -> tuple[str, ...]:
    names = path.replace("\\", "/").casefold().split("/")
    return tuple(name for name in names if name.strip("."))
