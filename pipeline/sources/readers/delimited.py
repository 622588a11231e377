"""CSV and TSV, with whichever separator reveals the header."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from pipeline.messages import Message
from pipeline.sources.entries import MAX_WHOLE_FILE, Entry
from pipeline.sources.options import ReadOptions
from pipeline.sources.readers import grids
from pipeline.sources.rows import Row, Table
from pipeline.text.documents import Skipped

_SEPARATORS = ",\t;|؛،"
_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")


def tables(entry: Entry, options: ReadOptions) -> Iterator[Table]:
    csv.field_size_limit(MAX_WHOLE_FILE)
    text = entry.read_text()
    grid = max(
        (partial(grid_of, text, separator) for separator in _SEPARATORS),
        key=lambda grid: grids.find_header(grid, options)[0],
    )
    for table in grids.table(entry.name, grid, options):
        yield replace(table, rows=partial(_whole_rows, table))


def grid_of(text: str, separator: str) -> Iterator[list[str] | Message]:
    lines = (line[0] for line in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            yield [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error:
            yield Message("sources.stray_quote", {"first": first, "last": reader.line_num})


def _whole_rows(table: Table) -> Iterator[Row | Skipped]:
    """An unquoted separator in the text would cut it short and shift the later columns."""
    for row in table.rows():
        if isinstance(row, tuple) and any(row[2][len(table.header) :]):
            yield Skipped(table.name, row[0], Message("sources.too_many_cells"))
        else:
            yield row
