"""Paper against paper: two archives over the same years."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from azmina.questions.changes import DESCRIBED, Changes, ranked
from azmina.questions.evidence import LEVEL, Verdict
from azmina.questions.layout import Scale
from azmina.questions.matching import MatchedSample
from azmina.questions.neighbours import Neighbourhood, PeriodNeighbours, lay_out, rank
from azmina.questions.query import Date, Meaning, Query
from pipeline.arrays import unit
from pipeline.library.archive import Archive
from pipeline.meaning.chance import shuffle_test
from pipeline.meaning.votes import gather
from pipeline.messages import AzminaError
from pipeline.settings import PERIOD_USES
from pipeline.text.corpus import count
from pipeline.text.forms import inflected_stems, stems
from pipeline.text.periods import Period


@dataclass(frozen=True)
class Contrast:
    """One word in two archives."""

    sides: list[Neighbourhood]
    shared: list[set[str]]  # for each period, the neighbours that both archives have
    verdict: Verdict


class Comparison:
    def __init__(self, first: Archive, second: Archive, start: Date = None, end: Date = None):
        self._sample = MatchedSample(first, second, start, end)
        self.archives, self.years = self._sample.archives, self._sample.years
        self.span = Period.of_years(self.years[0], self.years[-1])

    def differences(self, top: int = 50) -> Changes:
        """The words that the two archives use most differently."""
        rows, summary = self._sample.tested
        outcome = shuffle_test(summary, np.ones(2, bool))
        listed, significant = ranked(
            self.archives[0], rows, summary.uses.sum(axis=1), outcome, top, lambda: outcome.p
        )
        for change in listed[:DESCRIBED]:
            queries = [Query(archive, change.word) for archive in self.archives]
            sides = [
                self._neighbours(side, q, [self.span], 5)[0][0] for side, q in enumerate(queries)
            ]
            change.sides = [archive.name for archive in self.archives]
            change.before, change.after = ([n.word for n in side.neighbors] for side in sides)
        return Changes(int(outcome.tested.sum()), significant, [self.span.label], listed)

    @cached_property
    def periods(self) -> list[Period]:
        """The shared years, cut wherever either archive begins a period."""
        cuts = np.unique([p.years[0] for archive in self.archives for p in archive.periods])
        groups = np.split(np.array(self.years), np.searchsorted(self.years, cuts))
        return [Period.of_years(int(years[0]), int(years[-1])) for years in groups if len(years)]

    def contrast(self, word: str, *, k: int = 20, filter: str = "smart") -> Contrast:
        queries = [Query(archive, word) for archive in self.archives]
        found = [self._neighbours(s, q, self.periods, k, filter) for s, q in enumerate(queries)]
        sides = []
        for archive, (periods, meanings) in zip(self.archives, found, strict=True):
            # Cosines of different models are not on one scale.
            scale = Scale.spanning([n.similarity for period in periods for n in period.neighbors])
            lay_out(archive, periods, meanings, scale, "refined")
            sides.append(Neighbourhood(queries[0].label, periods, scale))
        shared = [_shared(*pair) for pair in zip(*(side.periods for side in sides), strict=True)]

        summary = self._sample.summary(*(query.uses for query in queries))
        outcome = shuffle_test(summary, np.ones(2, bool))
        p, effect, documents = outcome.p[0], outcome.effect[0], int(summary.documents.sum())
        result = Verdict(
            "differs" if p <= LEVEL else "alike", float(p), float(effect), (), documents
        )
        return Contrast(sides, shared, result if outcome.tested[0] else Verdict("thin"))

    def _neighbours(
        self, side: int, query: Query, periods: list[Period], k: int, filter: str = "smart"
    ) -> tuple[list[PeriodNeighbours], list[Meaning | None]]:
        """From the word's uses in the matched sample alone, not from its stored vector."""
        archive, uses = self.archives[side], self._sample.matched(side, query.uses)
        if archive.settings.method != "anchored":
            raise AzminaError("query.needs_anchored", name=archive.name)
        corpus, space = archive.text.corpus, archive.text.space
        ranges = corpus.ranges(periods)
        votes = gather(corpus, space.contexts, [uses], ranges)
        described, meanings = [], []
        everywhere = count(query.uses.positions, ranges)
        for at, (period, bounds) in enumerate(zip(periods, corpus.bounds(periods), strict=True)):
            middle = corpus.days[sum(bounds) // 2]
            index = next(i for i, own in enumerate(archive.periods) if own.last >= middle)
            context = votes.total(votes.vectors - space.baselines[index])[0, at]
            vector, used = unit(context @ space.projection @ space.balance), int(votes.uses[0, at])
            meanings.append(Meaning(vector, np.zeros(2), 1) if used >= PERIOD_USES else None)
            size = corpus.lengths[slice(*bounds)][self._sample.chosen[side][slice(*bounds)]].sum()
            status = "ok" if meanings[-1] else "rare" if everywhere[at] else "absent"
            rate = round(used / max(int(size), 1) * 1e6, 2)
            described.append(PeriodNeighbours(period.label, index, used, rate, status, 1))
        rank(query, described, meanings, k=k, filter=filter)
        return described, meanings


def _shared(first: PeriodNeighbours, second: PeriodNeighbours) -> set[str]:
    """Two archives may name one point by different forms of its word."""
    ours, theirs = (
        {n.word: inflected_stems(stems(n.word)) for n in period.neighbors}
        for period in (first, second)
    )
    return {word for a in ours for b in theirs if ours[a] & theirs[b] for word in (a, b)}
