"""Paper against paper: two archives over the same years.

Each archive's own model has seen its own text and not the other's, so it would find differences
between any two halves of one newspaper. The test uses a space made from both texts alike.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from azmina.questions.changes import DESCRIBED, Changes, ranked, worth_listing
from azmina.questions.evidence import LEVEL, Verdict
from azmina.questions.layout import Scale
from azmina.questions.neighbours import Neighbourhood, PeriodNeighbours, lay_out, rank
from azmina.questions.query import Date, Meaning, Query, days_between
from pipeline.arrays import Floats, Ints, blocks, centred, evenly, unit
from pipeline.library.archive import Archive
from pipeline.meaning import anchored
from pipeline.meaning.chance import TESTED_USES, Summary, shuffle_test, summarise
from pipeline.meaning.votes import MOST_USES, Uses, Votes, context_table, gather
from pipeline.messages import AzminaError
from pipeline.settings import PERIOD_USES
from pipeline.text.corpus import MARGIN, count
from pipeline.text.forms import inflected_stems, stems
from pipeline.text.periods import Period

MOST_COMPARED = 20_000
_CONTEXT_WORDS, _COLUMNS, _DIMENSIONS, _SAMPLED_USES = 8000, 1000, 80, 1_000_000


@dataclass(frozen=True)
class Contrast:
    """One word in two archives."""

    sides: list[Neighbourhood]
    shared: list[set[str]]  # for each period, the neighbours that both archives have
    verdict: Verdict


class Comparison:
    """Works on a matched sample: in every shared year, the two archives in the same proportion."""

    def __init__(self, first: Archive, second: Archive, start: Date = None, end: Date = None):
        self.archives = (first, second)
        if first.name == second.name:
            raise AzminaError("query.same_archive")
        if first.tokeniser != second.tokeniser:
            raise AzminaError("query.other_rules", first=first.name, second=second.name)
        corpora = [archive.text.corpus for archive in self.archives]
        sizes = np.array([np.bincount(c.days // 10_000, c.lengths, 10_000) for c in corpora])
        low, high = (day // 10_000 for day in days_between(start, end))
        self.years = [int(y) for y in np.flatnonzero(sizes.all(axis=0)) if low <= y <= high]
        if not self.years:
            raise AzminaError("query.no_shared_years", first=first.name, second=second.name)
        shared = np.zeros_like(sizes)
        shared[:, self.years] = sizes[:, self.years]
        shares = shared / shared.sum(axis=1, keepdims=True)
        keep = shares.min(axis=0) / np.maximum(shares, 1e-12)
        random = np.random.default_rng(0)
        self._kept = [
            random.random(len(corpus.days)) < chance[corpus.days // 10_000]
            for corpus, chance in zip(corpora, keep, strict=True)
        ]

    @property
    def label(self) -> str:
        return Period.of_years(self.years[0], self.years[-1]).label

    def _matched(self, side: int, uses: Uses) -> Uses:
        documents = self.archives[side].text.corpus.documents(uses.positions)
        return Uses(uses.positions[self._kept[side][documents]], uses.width)

    @cached_property
    def _common(self) -> tuple[Ints, Ints]:
        """The rows in each archive of the words that both know, and their uses, commonest first."""
        first, second = self.archives
        keys = (key for key in first.keys[: first.manifest.words] if key in second.rows)
        rows = np.array([(first.rows[key], second.rows[key]) for key in keys]).reshape(-1, 2).T
        uses = np.zeros_like(rows)
        for side, archive in enumerate(self.archives):
            corpus, words = archive.text.corpus, archive.manifest.words
            counts, kept = np.zeros(words + 1, np.int64), np.flatnonzero(self._kept[side])
            for block in blocks(corpus.lengths[kept], 4_000_000):
                run = [
                    corpus.tokens[corpus.starts[at] : corpus.starts[at + 1]] for at in kept[block]
                ]
                counts += np.bincount(np.minimum(np.concatenate(run), words), minlength=words + 1)
            uses[side] = counts[rows[side]]
        order = np.argsort(-uses.sum(axis=0), kind="stable")[: np.count_nonzero(uses.sum(axis=0))]
        if len(order) < 2:
            raise AzminaError("query.no_shared_words", first=first.name, second=second.name)
        return rows[:, order], uses[:, order]

    @cached_property
    def _contexts(self) -> list[Floats]:
        """For each archive, context vectors from both texts: positive PMI, reduced by PCA."""
        rows, uses = (array[:, :_CONTEXT_WORDS] for array in self._common)
        size, columns = rows.shape[1], min(rows.shape[1], _COLUMNS)
        together, numberings = np.zeros((size + 1) * (columns + 1)), []
        stride = max(1, int(uses.sum()) // _SAMPLED_USES)
        for side, archive in enumerate(self.archives):
            corpus, words = archive.text.corpus, archive.manifest.words
            numberings.append(np.full(words + 1, size))
            numberings[side][rows[side]] = np.arange(size)
            kept = np.flatnonzero(self._kept[side])
            at = np.concatenate(
                [np.arange(corpus.starts[d], corpus.starts[d + 1], stride) for d in kept]
            )
            word, *beside = (
                numberings[side][np.minimum(corpus.tokens.take(at + step, mode="clip"), words)]
                for step in (0, *range(-MARGIN, 0), *range(1, MARGIN + 1))
            )
            pairs = word * (columns + 1) + np.minimum(beside, columns)
            together += np.bincount(pairs.ravel(), minlength=len(together))
        seen = together.reshape(size + 1, -1)[:size, :columns].astype(np.float32)
        usual = np.outer(seen.sum(axis=1) + 1, (seen.sum(axis=0) + 1) / (seen.sum() + 1))
        surprise = centred(np.log(np.maximum(seen / usual, 1)))
        axes = np.linalg.eigh(surprise.T @ surprise)[1][:, -_DIMENSIONS:]
        table = context_table(unit(surprise @ axes), uses.sum(axis=0), int(uses.sum()))
        return [table[numbering] for numbering in numberings]

    def _votes(self, entries: list[list[Uses]]) -> Votes:
        """`entries` has the same words' uses in each archive. The archives become two periods."""
        sides = []
        for side, archive in enumerate(self.archives):
            corpus = archive.text.corpus
            matched = [self._matched(side, uses) for uses in entries[side]]
            everything = corpus.ranges([Period(*days_between(None, None))])
            sides.append(gather(corpus, self._contexts[side], matched, everything))
        cells = np.concatenate([2 * votes.cells + side for side, votes in enumerate(sides)])
        order = np.argsort(cells, kind="stable")
        return Votes(
            np.concatenate([votes.vectors for votes in sides])[order],
            np.concatenate([votes.weights for votes in sides])[order],
            cells[order],
            np.hstack([votes.uses for votes in sides]),
        )

    def _votes_of(self, common: Ints) -> Votes:
        rows = self._common[0][:, common].tolist()
        corpora = [archive.text.corpus for archive in self.archives]
        return self._votes(
            [
                [Uses(c.positions([row])) for row in own]
                for c, own in zip(corpora, rows, strict=True)
            ]
        )

    @cached_property
    def _styles(self) -> Floats:
        """Each archive's house style: how the contexts of all its words differ from the other's."""
        common = np.arange(self._common[0].shape[1])[:_CONTEXT_WORDS]
        return anchored.drift(self._votes_of(evenly(common, 1000)))

    def _summary(self, votes: Votes) -> Summary:
        return summarise(votes, votes.vectors - self._styles[votes.periods])

    @cached_property
    def _tested(self) -> tuple[Ints, Summary]:
        rows, uses = self._common
        enough = (uses.sum(axis=0) >= TESTED_USES) & (uses.min(axis=0) >= PERIOD_USES)
        common = np.flatnonzero(enough & worth_listing(self.archives[0], rows[0]))[:MOST_COMPARED]
        common = common if len(common) else np.arange(1)
        reading = np.minimum(uses[:, common], MOST_USES).sum(axis=0)
        parts = [self._summary(self._votes_of(common[block])) for block in blocks(reading, 60_000)]
        return rows[0, common], Summary.join(parts)

    def differences(self, top: int = 50) -> Changes:
        """The words that the two archives use most differently."""
        rows, summary = self._tested
        outcome = shuffle_test(summary, np.ones(2, bool))
        listed, significant = ranked(
            self.archives[0], rows, summary.uses.sum(axis=1), outcome, top, outcome.p
        )
        span = [Period.of_years(self.years[0], self.years[-1])]
        for change in listed[:DESCRIBED]:
            queries = [Query(archive, change.word) for archive in self.archives]
            sides = [self._neighbours(side, q, span, 5)[0][0] for side, q in enumerate(queries)]
            change.sides = [archive.name for archive in self.archives]
            change.before, change.after = ([n.word for n in side.neighbors] for side in sides)
        return Changes(int(outcome.tested.sum()), significant, [self.label], listed)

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

        summary = self._summary(self._votes([[query.uses] for query in queries]))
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
        archive, uses = self.archives[side], self._matched(side, query.uses)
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
            size = corpus.lengths[slice(*bounds)][self._kept[side][slice(*bounds)]].sum()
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
