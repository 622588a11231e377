"""Finds the header in a grid of cells, below whatever title stands above it."""

from collections.abc import Callable, Iterator
from itertools import islice

from pipeline.messages import Message
from pipeline.sources.headings import roles
from pipeline.sources.options import ReadOptions
from pipeline.sources.rows import Row, Table
from pipeline.text.documents import Skipped

Grid = Callable[[], Iterator[list[str] | Message]]
"""Yields each row's cells, or why it has none."""

_TOP = 50  # rows that may stand above the header
_LONGEST_NAME = 100


def find_header(grid: Grid, options: ReadOptions) -> tuple[tuple[int, ...], int, list[str]]:
    """How much like a header the likeliest row is, then its number and cells."""
    best: tuple[tuple[int, ...], int, list[str]] = ((), 0, [])
    for number, cells in enumerate(islice(grid(), _TOP), 1):
        if isinstance(cells, Message) or not any(cells):
            continue
        found = roles([cell[:_LONGEST_NAME] for cell in cells], options)
        essentials = bool(found.keys() & {"text", "file"}) + bool(found.keys() & {"date", "year"})
        is_short = max(map(len, cells)) <= _LONGEST_NAME
        names = sum(not any(map(str.isdigit, cell)) for cell in cells if cell)
        likeness = (is_short, essentials, len(found), names)
        if likeness > best[0]:
            best = likeness, number, cells
    return best


def table(name: str, grid: Grid, options: ReadOptions) -> Iterator[Table]:
    """Nothing for an empty grid."""
    _, start, names = find_header(grid, options)
    header = tuple(names)

    def rows() -> Iterator[Row | Skipped]:
        for number, cells in islice(enumerate(grid(), 1), start, None):
            if isinstance(cells, Message):
                yield Skipped(name, number, cells)
            elif any(cells) and cells != names:
                yield number, header, cells + [""] * (len(header) - len(cells))

    if header:
        yield Table(name, header, rows)
