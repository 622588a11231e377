"""The words that changed most, and those that appear and vanish."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from azmina.questions.evidence import LEVEL
from azmina.questions.neighbours import describe, rank
from azmina.questions.query import Date, Query, periods_between, within
from pipeline.arrays import Floats, Ints, Marks, largest
from pipeline.library.archive import Archive
from pipeline.meaning.chance import (
    Outcome,
    clearest_step,
    counted_periods,
    false_discovery_rates,
    shuffle_test,
)
from pipeline.messages import AzminaError
from pipeline.text.function_words import is_wordless

FALSE_DISCOVERIES = 0.05
DESCRIBED = 50  # the words at the top that get their neighbours listed
_CERTAIN, _NEAR_MISS = 0.001, 0.025
_COMMON = 1 / 2500
_SURPRISING_DOCUMENTS = 10  # an absence counts if this many documents were to be expected


@dataclass
class Change:
    word: str
    p: float
    q: float  # the false discovery rate of a list that includes it
    significant: bool
    effect: float
    distance: float
    count: int
    row: int
    sides: list[str] = field(default_factory=list)  # the two periods, or archives, described
    before: list[str] = field(default_factory=list)
    after: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Turnover:
    word: str
    count: int
    documents: int


@dataclass(frozen=True)
class Changes:
    tested: int
    significant: int
    periods: list[str]
    changes: list[Change]
    appeared: list[Turnover] = field(default_factory=list)
    vanished: list[Turnover] = field(default_factory=list)


def changes(
    archive: Archive,
    *,
    start: Date = None,
    end: Date = None,
    ends: bool = False,
    least: int = 0,
    top: int = 50,
    near_misses: bool = True,
) -> Changes:
    """Over all the periods from `start` to `end`, or with `ends`, between those two alone.

    `least` leaves out the words with fewer uses there. Without `near_misses`, the list ends at the
    last significant word.
    """
    text, chosen = archive.text, periods_between(archive, start, end)
    if len(chosen) < 2:
        raise AzminaError("query.one_period")
    chosen = [chosen[0], chosen[-1]] if ends else chosen
    uses = text.summary.uses[:, chosen].sum(axis=1)
    wanted = worth_listing(archive, text.tested) & (uses >= least)
    marked = np.isin(range(len(archive.periods)), chosen) & wanted[:, None]
    outcome = shuffle_test(text.summary, marked)
    steps = partial(clearest_step, text.summary, marked) if near_misses else None
    listed, significant = ranked(archive, text.tested, uses, outcome, top, steps)
    counted = counted_periods(text.summary, marked)
    for change in listed[:DESCRIBED]:
        periods = np.flatnonzero(counted[text.tested.searchsorted(change.row)])
        _describe(archive, change, [int(periods[0]), int(periods[-1])])
    return Changes(
        int(outcome.tested.sum()),
        significant,
        [archive.periods[at].label for at in chosen],
        listed,
        _only_in(archive, chosen[-1], chosen[0]),
        _only_in(archive, chosen[0], chosen[-1]),
    )


def worth_listing(archive: Archive, rows: Ints) -> Marks:
    """Not numbers, initials or the common function words. A rare one can have a history."""
    common = archive.totals[rows] > _COMMON * archive.text.space.sizes.sum()
    listed: Marks = ~archive.function[rows]
    for at in np.flatnonzero(~listed & ~common):
        listed[at] = not is_wordless(archive.keys[rows[at]])
    return listed


def ranked(
    archive: Archive,
    rows: Ints,
    uses: Ints,
    outcome: Outcome,
    top: int,
    steps: Callable[[], Floats] | None,
) -> tuple[list[Change], int]:
    """The strongest `top`, significant ones first, and how many are significant in all.

    `steps` gives the p of each word's clearest step, which orders the near misses.
    """
    within("top", top, 1, 1_000_000)
    q = np.ones(len(rows))
    q[outcome.tested] = false_discovery_rates(outcome.p[outcome.tested])
    significant = (q <= FALSE_DISCOVERIES) & (outcome.p <= LEVEL)
    top = top if steps else min(top, int(significant.sum()))
    step = steps() if steps and top > significant.sum() else outcome.p
    # Distance alone would put noisy words first, so it orders words of like evidence: the certain,
    # the significant, and those about which the test has nothing to say.
    near_miss = ~significant & (step <= _NEAR_MISS)
    size = np.where(near_miss, step, -outcome.distance)
    order = np.lexsort([size, ~near_miss, ~significant, q > _CERTAIN])
    return [
        Change(
            archive.spellings[rows[at]],
            float(outcome.p[at]),
            float(q[at]),
            bool(significant[at]),
            round(float(outcome.effect[at]), 5),
            round(float(outcome.distance[at]), 5),
            int(uses[at]),
            int(rows[at]),
        )
        for at in order[outcome.tested[order]][:top]
    ], int(significant.sum())


def _describe(archive: Archive, change: Change, ends: list[int]) -> None:
    query = Query(archive, change.word)
    meanings = [query.meanings[at] for at in ends]
    periods = [describe(archive, at, query.counts[at], query.meanings[at]) for at in ends]
    rank(query, periods, meanings, k=5)
    change.sides = [period.period for period in periods]
    change.before, change.after = ([n.word for n in period.neighbors] for period in periods)


def _only_in(archive: Archive, present: int, absent: int, most: int = 30) -> list[Turnover]:
    text = archive.text
    uses, documents = text.summary.uses, text.summary.documents[:, present]
    expected = documents * text.space.sizes[absent] / text.space.sizes[present]
    surprising = np.minimum(expected, documents) >= _SURPRISING_DOCUMENTS
    score = documents * (surprising & (uses[:, absent] == 0) & ~archive.function[text.tested])
    return [
        Turnover(archive.spellings[text.tested[at]], int(uses[at, present]), int(documents[at]))
        for at in largest(score, most)
        if score[at]
    ]
