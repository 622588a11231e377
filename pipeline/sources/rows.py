"""Rows into documents, for every kind of table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pipeline.messages import AzminaError
from pipeline.sources.dates.words import plain
from pipeline.sources.dates.written import Date, DateReader
from pipeline.sources.entries import Entry
from pipeline.sources.headings import CITATION, conditions, folded, listed, roles
from pipeline.sources.options import ReadOptions
from pipeline.text.documents import Document, Skipped

if TYPE_CHECKING:
    from pipeline.sources.labels import Labels

Header = tuple[str, ...]
Row = tuple[int, Header, Sequence[str]]
"""A row's number, its column names (which in JSON may change from row to row) and its cells."""


@dataclass(frozen=True)
class Table:
    name: str
    header: Header
    rows: Callable[[], Iterator[Row | Skipped]]

    def dates(self, options: ReadOptions) -> DateReader:
        def column() -> Iterator[str]:
            found: dict[Header, dict[str, int]] = {}
            try:
                for _, header, cells in (row for row in self.rows() if isinstance(row, tuple)):
                    if header not in found:
                        found[header] = roles(header, options)
                    yield written_date(cells, found[header])
            except EOFError:  # the main pass reports it, after the rows that are whole
                return

        return DateReader(options, column)


def written_date(cells: Sequence[str], at: dict[str, int]) -> str:
    if "date" in at and cells[at["date"]]:
        return cells[at["date"]]
    year, month, day = (cells[at[part]] if part in at else "" for part in ("year", "month", "day"))
    if not (year and month):
        return year
    return f"{year}-{month}-{day}" if plain(day).isdigit() else f"{year}-{month}"


def citation(cells: Sequence[str], at: dict[str, int]) -> dict[str, Any]:
    cited = {role: " ".join(cells[at[role]].split()) for role in CITATION if role in at}
    if "page" in cited:
        cited["page"] = cited["page"].removesuffix(".0")  # as pandas writes a column with gaps
    return cited


class _Columns:
    """How to read the rows under one header."""

    def __init__(self, header: Header, entry: Entry, labels: "Labels") -> None:
        options = labels.options
        self.at = roles(header, options)
        self.file_date: Date | None = None
        for role, column in (("text", options.text_column), ("date", options.date_column)):
            if column and role not in self.at:
                raise AzminaError("sources.no_such_column", column=column, columns=listed(header))
            if (
                role in self.at
                and list(map(folded, header)).count(folded(header[self.at[role]])) > 1
            ):
                raise AzminaError("sources.column_twice", column=header[self.at[role]])
        if "text" not in self.at:
            raise AzminaError("sources.no_text_column", columns=listed(header))
        self.conditions = conditions(header, options)
        if "date" not in self.at and "year" not in self.at:
            # An unknown column may hold the dates, and export-2024.csv would then misdate them all.
            all_known = len(self.at) + len(self.conditions) >= sum(map(bool, header))
            self.file_date = labels.table_date(entry, trust_name=all_known)
            if not self.file_date:
                raise AzminaError("sources.no_date_column", columns=listed(header))


def documents(table: Table, entry: Entry, labels: "Labels") -> Iterator[Document | Skipped]:
    dates = table.dates(labels.options)
    columns_under = lru_cache(maxsize=256)(lambda header: _Columns(header, entry, labels))
    try:
        columns_under(table.header)
    except AzminaError as error:
        yield Skipped(table.name, 0, error.message)
        return
    for row in table.rows():
        if isinstance(row, Skipped):
            yield row
            continue
        number, header, cells = row
        try:
            yield _document(table.name, number, cells, columns_under(header), dates)
        except AzminaError as error:
            yield Skipped(table.name, number, error.message)


def _document(
    file: str, row: int, cells: Sequence[str], columns: _Columns, dates: DateReader
) -> Document:
    at = columns.at
    for condition in columns.conditions:
        if condition.excludes(value := cells[condition.at]):
            raise AzminaError("sources.filtered", column=condition.column, value=value[:60])
    date = columns.file_date or dates.read(written_date(cells, at))
    text = cells[at["text"]]
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    approximate = date.approximate or ("date_note" in at and bool(cells[at["date_note"]]))
    return Document(date.iso, text, file, row, date.printed, approximate, **citation(cells, at))
