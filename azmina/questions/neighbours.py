"""A word's nearest neighbours in each period, filtered and laid out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from azmina.questions import variants
from azmina.questions.layout import Scale, directions
from azmina.questions.query import Date, Meaning, Query, one_of, periods_between, within
from pipeline.arrays import Floats, largest
from pipeline.library.archive import UNKNOWN, Archive
from pipeline.messages import say

MOST_NEIGHBOURS = 100
LAYOUTS = ("refined", "tsne", "3d")
_NEARLY_AS_NEAR = 0.12  # a commoner variant this close to the nearest one names the point


@dataclass
class Neighbour:
    word: str
    similarity: float
    count: int | None
    row: int
    point: int  # shared by the variants of one word, so it is the same point in every period
    folded: list[int] = field(default_factory=list)  # the entries of its other variants
    new: bool = False  # it was not a neighbour in the last period that had any
    pinned: bool = False  # shown at the user's wish, though it is not among the nearest
    stability: float | None = None
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


@dataclass(frozen=True)
class Hidden:
    word: str
    similarity: float
    reason: str  # form, inflection, misspelling, phrase, levenshtein or user
    of: str  # the query, or the neighbour that it was folded into


@dataclass
class PeriodNeighbours:
    period: str
    index: int
    count: int | None
    per_million: float | None
    status: str  # ok, absent, rare, or missing from a published model
    own: float | None = None  # the share of the query's evidence that is from this period
    neighbors: list[Neighbour] = field(default_factory=list)
    hidden: list[Hidden] = field(default_factory=list)

    def note(self, language: str = "en") -> str:
        """How much text there is, and whether the neighbours rest mostly on other periods."""
        status = "once" if self.status == "rare" and self.count == 1 else self.status
        parts = []
        if status != "ok" or self.count is not None:
            parts.append(say(f"evidence.status_{status}", language, count=self.count))
        if status == "ok" and self.per_million is not None:
            parts.append(say("evidence.per_million", language, rate=self.per_million))
        if self.own is not None and self.own < 0.5:
            parts.append(say("evidence.pooled", language))
        return " · ".join(parts)


@dataclass(frozen=True)
class Neighbourhood:
    word: str
    periods: list[PeriodNeighbours]
    scale: Scale


def neighbours(
    query: Query,
    *,
    start: Date = None,
    end: Date = None,
    k: int = 20,
    filter: str = "smart",
    layout: str = "refined",
    hide: Sequence[str] = (),
    pin: Sequence[str] = (),
) -> Neighbourhood:
    one_of("layout", layout, LAYOUTS)
    archive, chosen = query.archive, periods_between(query.archive, start, end)
    periods = [describe(archive, at, query.counts[at], query.meanings[at]) for at in chosen]
    meanings = [query.meanings[at] for at in chosen]
    rank(query, periods, meanings, k=k, filter=filter, hide=hide, pin=pin)
    scale = Scale.spanning([n.similarity for period in periods for n in period.neighbors])
    lay_out(archive, periods, meanings, scale, layout)
    return Neighbourhood(query.label, periods, scale)


def describe(
    archive: Archive, index: int, count: int | None, meaning: Meaning | None
) -> PeriodNeighbours:
    tokens = archive.manifest.tokens[index]
    rate = round(count / tokens * 1e6, 2) if count is not None and tokens else None
    status = "ok" if meaning else "missing" if count is None else "rare" if count else "absent"
    own = round(meaning.own, 3) if meaning else None
    return PeriodNeighbours(archive.periods[index].label, index, count, rate, status, own)


def rank(
    query: Query,
    periods: list[PeriodNeighbours],
    meanings: list[Meaning | None],
    *,
    k: int,
    filter: str = "smart",
    hide: Sequence[str] = (),
    pin: Sequence[str] = (),
) -> None:
    """Fills in each period's neighbours, and what the filter kept from being one."""
    within("k", k, 1, MOST_NEIGHBOURS)
    one_of("filter", filter, variants.FILTERS)
    archive = query.archive
    scored = [
        (period, archive.layers[period.index].vectors @ meaning.vector)
        for period, meaning in zip(periods, meanings, strict=True)
        if meaning
    ]
    unwanted = {archive.row(word) for word in hide}
    pinned = [row for word in pin if (row := archive.row(word)) not in (None, *query.rows)]
    depth = 2 * k + 15
    while True:
        nearest = [_nearest(query, period, scores, depth) for period, scores in scored]
        best: dict[int, float] = {}
        for similarities in nearest:
            best |= {row: max(near, best.get(row, -1)) for row, near in similarities.items()}
        reasons = {row: _hides(query, row, near, filter) for row, near in best.items()}
        reasons |= dict.fromkeys(unwanted & best.keys(), "user")  # type: ignore[arg-type]
        shown = [row for row, why in reasons.items() if not why and row not in pinned]
        folded = variants.fold(archive, shown) if filter == "smart" and shown else {}
        reasons |= {row: "user" for row, (head, _) in folded.items() if head in unwanted}
        for (period, _), similarities in zip(scored, nearest, strict=True):
            _choose(query, period, similarities, reasons, folded, k)
        if all(len(p.neighbors) == k or depth >= len(scores) for p, scores in scored):
            break
        depth *= 2

    before: set[int] | None = None
    for period, scores in scored:
        _add_pinned(archive, period, scores, [row for row in pinned if row is not None])
        for neighbour in period.neighbors:
            neighbour.new = before is not None and neighbour.point not in before
        before = {neighbour.point for neighbour in period.neighbors}


def _nearest(
    query: Query, period: PeriodNeighbours, scores: Floats, depth: int
) -> dict[int, float]:
    slots, own = largest(scores, depth), query.rows
    rows = query.archive.layers[period.index].rows[slots].tolist()
    return {
        row: near for row, near in zip(rows, scores[slots].tolist(), strict=True) if row not in own
    }


def _hides(query: Query, row: int, similarity: float, filter: str) -> str | None:
    archive, form = query.archive, query.forms[0]
    if filter == "paper":
        return "levenshtein" if variants.paper_rule(form.key, archive.keys[row]) else None
    if filter == "off":
        return None
    uses = form.count or variants.commonness(archive, query.rows[0])
    return variants.reason(archive, form.spelling, uses, row, similarity)


def _choose(
    query: Query,
    period: PeriodNeighbours,
    similarities: dict[int, float],
    reasons: dict[int, str | None],
    folded: dict[int, tuple[int, str]],
    k: int,
) -> None:
    archive = query.archive
    groups: defaultdict[int, list[int]] = defaultdict(list)
    for row in similarities:
        if not reasons[row]:
            groups[folded[row][0] if row in folded else row].append(row)
    names = {
        point: min(r for r in rows if similarities[r] >= similarities[rows[0]] - _NEARLY_AS_NEAR)
        for point, rows in groups.items()
    }
    points = sorted(names, key=lambda point: -similarities[names[point]])[:k]
    furthest = similarities[names[points[-1]]] if len(points) == k else -1
    period.neighbors = []
    period.hidden = [
        Hidden(archive.spellings[row], round(near, 4), why, query.label)
        for row, near in similarities.items()
        if (why := reasons[row]) and near >= furthest
    ]
    for point in points:
        neighbour = _neighbour(archive, period, names[point], similarities[names[point]], point)
        period.neighbors.append(neighbour)
        for row in groups[point]:
            if row != neighbour.row and similarities[row] >= furthest:
                neighbour.folded.append(row)
                why = folded[row if row in folded else neighbour.row][1]
                near = round(similarities[row], 4)
                period.hidden.append(Hidden(archive.spellings[row], near, why, neighbour.word))


def _add_pinned(
    archive: Archive, period: PeriodNeighbours, scores: Floats, rows: list[int]
) -> None:
    shown = {neighbour.point for neighbour in period.neighbors}
    for row, slot in zip(rows, archive.layers[period.index].slots(rows), strict=True):
        if slot >= 0 and row not in shown:
            period.neighbors.append(_neighbour(archive, period, row, float(scores[slot]), row))
            period.neighbors[-1].pinned = True


def _neighbour(
    archive: Archive, period: PeriodNeighbours, row: int, similarity: float, point: int
) -> Neighbour:
    count = int(archive.counts[row, period.index])
    known = None if count == UNKNOWN else count
    return Neighbour(archive.spellings[row], round(similarity, 4), known, row, point)


def lay_out(
    archive: Archive,
    periods: list[PeriodNeighbours],
    meanings: list[Meaning | None],
    scale: Scale,
    layout: str,
) -> None:
    """Gives each neighbour its coordinates, with the query at the origin."""
    points = dict.fromkeys(n.point for period in periods for n in period.neighbors)
    column = {point: at for at, point in enumerate(points)}
    vectors = np.zeros((len(points), archive.layers.vectors.shape[1]), np.float32)
    offsets, radii = np.zeros((len(points), 2)), np.zeros((len(periods), len(points)))
    for at, (period, meaning) in enumerate(zip(periods, meanings, strict=True)):
        if meaning and period.neighbors:
            layer = archive.layers[period.index]
            slots = layer.slots([neighbour.row for neighbour in period.neighbors])
            columns = [column[neighbour.point] for neighbour in period.neighbors]
            vectors[columns] = layer.vectors[slots]
            offsets[columns] = layer.points[slots] - meaning.point
            radii[at, columns] = [scale.radius(n.similarity) for n in period.neighbors]
            for neighbour, offset in zip(period.neighbors, offsets[columns].tolist(), strict=True):
                neighbour.x, neighbour.y = (round(value, 6) for value in offset)
    if layout == "tsne" or not points:
        return
    headings = np.zeros((len(points), 3))
    dimensions = 3 if layout == "3d" else 2
    headings[:, :dimensions] = directions(vectors, offsets, radii, dimensions)
    places = (radii[..., None] * headings).round(5).tolist()
    for period, frame in zip(periods, places, strict=True):
        for neighbour in period.neighbors:
            neighbour.x, neighbour.y, neighbour.z = frame[column[neighbour.point]]
