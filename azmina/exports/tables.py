"""The numbers behind a picture, as CSV that Excel opens properly."""

import csv
import io
from collections.abc import Iterable, Sequence

from azmina.questions.changes import Changes
from azmina.questions.neighbours import PeriodNeighbours
from azmina.questions.trends import Reading

Rows = list[Sequence[object]]


def as_csv(rows: Iterable[Sequence[object]], note: str = "") -> bytes:
    """The first row is the header. The note goes in a last column, once."""
    table = [[_inert(cell) for cell in row] for row in rows]
    if note:
        for row, cell in zip(table, ["methods", _inert(note), *[""] * len(table)], strict=False):
            row.append(cell)
    file = io.StringIO()
    csv.writer(file).writerows(table)
    return file.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running the text as a formula."""
    risky = isinstance(cell, str) and (cell.lstrip()[:1] in (*"=+-@",) or cell[:1] in (*"\t\r",))
    return f"'{cell}" if risky else cell


def neighbour_rows(word: str, periods: list[PeriodNeighbours], glosses: dict[str, str]) -> Rows:
    """A period without neighbours still has its row, which says why."""
    columns = ("similarity", "count", "stability", "new", "pinned", "x", "y", "z")
    header = ("query", "period", "status", "uses", "per_million", "own_share", "rank", "word")
    rows: Rows = [(*header, "gloss", *columns)]
    for p in periods:
        start = (word, p.period, p.status, p.count, p.per_million, p.own)
        rows += [
            (*start, rank, n.word, glosses.get(n.word), *(getattr(n, name) for name in columns))
            for rank, n in enumerate(p.neighbors, 1)
        ] or [(*start, *[None] * (3 + len(columns)))]
    return rows


def reading_rows(series: dict[str, list[Reading]], when: str, value: str) -> Rows:
    return [("word", when, value, "low", "high", "uses")] + [
        (word, r.when, r.value, r.low, r.high, r.count) for word in series for r in series[word]
    ]


def change_rows(found: Changes) -> Rows:
    return [
        ("rank", "word", "distance", "effect", "p", "q", "significant", "uses", "before", "after")
    ] + [
        (
            rank,
            c.word,
            c.distance,
            c.effect,
            c.p,
            c.q,
            c.significant,
            c.count,
            *map("، ".join, (c.before, c.after)),
        )
        for rank, c in enumerate(found.changes, 1)
    ]
