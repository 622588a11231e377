"""Excel workbooks: every sheet is a table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from functools import partial
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from pipeline.sources.entries import Entry
from pipeline.sources.listing import Allowance
from pipeline.sources.options import ReadOptions
from pipeline.sources.readers import grids
from pipeline.sources.rows import Table

_LITERALS = re.compile(r'\[.*?\]|".*?"')


def tables(entry: Entry, options: ReadOptions) -> Iterator[Table]:
    with entry.on_disk() as path, path.open("rb") as stream:
        Allowance.of(path).spend(ZipFile(stream))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = load_workbook(stream, read_only=True, data_only=True)
        with closing(book):
            for position, sheet in enumerate(book.worksheets):
                sheet.reset_dimensions()  # some programs declare too few rows
                name = f"{entry.name} [{sheet.title}]" if position else entry.name
                yield from grids.table(name, partial(grid_of, sheet), options)


def grid_of(sheet: Any) -> Iterator[list[str]]:
    for row in sheet.iter_rows():
        yield [_shown(cell) for cell in row]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, date):
        # Excel stores "March 1910" as the first of March; only the format tells them apart.
        shown = _LITERALS.sub("", cell.number_format).lower()
        return value.isoformat()[: 10 if "d" in shown else 7 if "m" in shown else 4]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(unescape(str(value))).strip()
