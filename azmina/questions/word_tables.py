"""Small tables of words, typed or saved from a spreadsheet, with or without a header."""

import re
import unicodedata
import warnings
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from io import BytesIO
from itertools import dropwhile, islice
from pathlib import Path
from zipfile import ZipFile

from pipeline.messages import AzminaError, Message
from pipeline.sources.entries import split_suffix
from pipeline.sources.failures import reason
from pipeline.sources.headings import folded
from pipeline.sources.listing import Allowance
from pipeline.sources.readers import delimited
from pipeline.text.decoding import decode
from pipeline.text.normalisation import direction_marks

LARGEST_FILE = 16 * 2**20
MOST_ROWS = 500_000
_SEPARATORS = "\t,;|؛،"
_HEADINGS = {
    "word": "word|words|term|terms|example|examples|first|second|a|b|w|word a|word b|mot"
    "|الكلمة|الكلمات|كلمة|المصطلح|المثال|الأمثلة|الكلمة الأولى|الكلمة الثانية",
    "group": "category|categories|label|class|topic|group|type|relation|section|catégorie"
    "|الفئة|فئة|التصنيف|تصنيف|الصنف|الموضوع|المجال|النوع|العلاقة",
    "score": "score|similarity|sim|rating|mean|الدرجة|التشابه",
    "status": "status",
}
_ROLES = {folded(name): role for role, names in _HEADINGS.items() for name in names.split("|")}
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class WordTable:
    name: str
    rows: list[Row]  # numbered as in the file, and all of one width
    roles: list[str]  # each column's heading: one of _HEADINGS, or ""

    def columns(self, role: str) -> list[int]:
        return [at for at, found in enumerate(self.roles) if found == role]

    @property
    def filled(self) -> list[int]:
        """The columns that hold more than the rows' numbers."""
        return [
            at
            for at in range(len(self.roles))
            if any(map(str.isalpha, "".join(cells[at] for _, cells in self.rows)))
        ]

    def repeating(self, columns: list[int]) -> int | None:
        """The column that names groups: the header's, or one with half as many values as rows."""
        if named := self.columns("group"):
            return named[0]
        values = {at: [cells[at] for _, cells in self.rows if cells[at]] for at in columns}
        repeats = [at for at in columns if 2 * len(set(values[at])) <= len(values[at])]
        return min(repeats, key=lambda at: len(set(values[at])), default=None)

    def cells(self, columns: list[int]) -> list[Row]:
        """These columns, of which no cell may be empty."""
        chosen = [(number, [cells[at] for at in columns]) for number, cells in self.rows]
        for number, cells in chosen:
            if not all(cells):
                raise AzminaError("evaluation.empty_cell").at(self.name, number)
        return chosen


def content_of(path: Path) -> bytes:
    """Reads no more than it takes to know that a file is too large."""
    with path.open("rb") as file:
        return file.read(LARGEST_FILE + 1)


def text_of(name: str, content: bytes) -> str:
    """A workbook gives no text."""
    try:
        if len(content) > LARGEST_FILE:
            raise AzminaError("evaluation.too_large", size=LARGEST_FILE // 2**20, rows=MOST_ROWS)
        if split_suffix(name)[1] in (".xls", ".ods", ".numbers", ".doc", ".docx", ".rtf", ".pdf"):
            raise AzminaError("evaluation.save_as")
        return "" if _is_workbook(content) else direction_marks(decode(content))
    except AzminaError as error:
        raise error.at(name) from None


def read_table(name: str, content: bytes) -> WordTable:
    text = text_of(name, content)
    grid = _workbook(name, content) if _is_workbook(content) else _separated(name, text)
    if len(grid) > MOST_ROWS:
        raise AzminaError("evaluation.too_large", size=LARGEST_FILE // 2**20, rows=MOST_ROWS)
    rows = [(n, [*map(_tidy, cells)]) for n, cells in enumerate(grid, 1)]
    rows = list(dropwhile(lambda row: _width(row[1]) < 2, [row for row in rows if any(row[1])]))
    if not rows:
        raise AzminaError("evaluation.no_columns").at(name)
    width = max(len(cells) for _, cells in rows)
    rows = [(number, cells + [""] * (width - len(cells))) for number, cells in rows]
    for at, (_, cells) in enumerate(rows[:10]):
        roles = [_ROLES.get(folded(re.sub(r"\d", "", cell)), "") for cell in cells]
        if "word" in roles and _width(roles) >= 2:
            return WordTable(name, [row for row in rows[at:] if row[1] != cells], roles)
    latin = ["".join(cells).isascii() for _, cells in rows]
    # A first line of Latin names over Arabic words is a header, whatever it says.
    return WordTable(name, rows[latin[0] and len(rows) > 1 and not any(latin[1:]) :], [""] * width)


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", direction_marks(cell)).split())


def _width(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def _separated(name: str, text: str) -> list[list[str]]:
    def evenness(separator: str) -> int:
        rows = islice(delimited.grid_of(text, separator), 200)
        widths = Counter(len(row) for row in rows if isinstance(row, list) and _width(row) > 1)
        return max(widths.values(), default=0)

    grid = []
    for row in islice(delimited.grid_of(text, max(_SEPARATORS, key=evenness)), MOST_ROWS + 1):
        if isinstance(row, Message):
            raise AzminaError(row.key, **row.values).at(name)
        grid.append(row)
    return grid


def _workbook(name: str, content: bytes) -> list[list[str]]:
    """The one sheet that has columns."""
    from openpyxl import load_workbook

    from pipeline.sources.readers import xlsx

    try:
        Allowance(16 * LARGEST_FILE).spend(ZipFile(BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(BytesIO(content), read_only=True, data_only=True)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()
            grids = [list(islice(xlsx.grid_of(sheet), MOST_ROWS + 1)) for sheet in book.worksheets]
    except Exception as error:
        why = reason(error)
        raise AzminaError(why.key, **why.values).at(name) from error
    grids = [grid for grid in grids if sum(_width(row) > 1 for row in grid) > 1]
    if len(grids) > 1:
        raise AzminaError("evaluation.several_sheets").at(name)
    return grids[0] if grids else []
