"""Two archives over the same years, in a space made from both texts alike.

Each archive's own model has seen its own text and not the other's, so it would find differences
between any two halves of one newspaper.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from azmina.questions.changes import worth_listing
from azmina.questions.query import Date, days_between
from pipeline.arrays import Floats, Ints, blocks, centred, evenly, unit
from pipeline.library.archive import Archive
from pipeline.library.kept import kept
from pipeline.meaning import anchored
from pipeline.meaning.chance import TESTED_USES, Summary, summarise
from pipeline.meaning.votes import MOST_USES, Uses, Votes, context_table, gather
from pipeline.messages import AzminaError
from pipeline.settings import PERIOD_USES
from pipeline.text.corpus import MARGIN
from pipeline.text.periods import Period
from pipeline.workers import in_threads

MOST_COMPARED = 20_000
_CONTEXT_WORDS, _COLUMNS, _DIMENSIONS, _SAMPLED_USES = 8000, 1000, 80, 1_000_000


class _Shared(NamedTuple):
    rows: Ints  # in each archive, of the words that both know, commonest first
    uses: Ints  # the same words' uses in each
    contexts: Floats  # of the commonest of them, and then a row of zeros


class MatchedSample:
    """In every shared year, the two archives in the same proportion."""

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
        self.chosen = [
            random.random(len(corpus.days)) < chance[corpus.days // 10_000]
            for corpus, chance in zip(corpora, keep, strict=True)
        ]

    def matched(self, side: int, uses: Uses) -> Uses:
        documents = self.archives[side].text.corpus.documents(uses.positions)
        return Uses(uses.positions[self.chosen[side][documents]], uses.width)

    def _kept(self, make: Callable[[], Sequence[NDArray[Any]]]) -> Sequence[NDArray[Any]]:
        first, second = self.archives
        return kept(first, [make.__name__, second.manifest.build, self.years], make)

    @cached_property
    def _shared(self) -> "_Shared":
        return _Shared(*self._kept(self._make_shared))

    def _make_shared(self) -> Sequence[NDArray[Any]]:
        rows, uses = self._common()
        return rows, uses, self._contexts(rows[:, :_CONTEXT_WORDS], uses[:, :_CONTEXT_WORDS])

    def _common(self) -> tuple[Ints, Ints]:
        first, second = self.archives
        keys = (key for key in first.keys[: first.manifest.words] if key in second.rows)
        rows = np.array([(first.rows[key], second.rows[key]) for key in keys]).reshape(-1, 2).T
        uses = np.zeros_like(rows)
        for side, archive in enumerate(self.archives):
            corpus, words = archive.text.corpus, archive.manifest.words
            counts, chosen = np.zeros(words + 1, np.int64), np.flatnonzero(self.chosen[side])
            for block in blocks(corpus.lengths[chosen], 4_000_000):
                run = [
                    corpus.tokens[corpus.starts[at] : corpus.starts[at + 1]] for at in chosen[block]
                ]
                counts += np.bincount(np.minimum(np.concatenate(run), words), minlength=words + 1)
            uses[side] = counts[rows[side]]
        order = np.argsort(-uses.sum(axis=0), kind="stable")[: np.count_nonzero(uses.sum(axis=0))]
        if len(order) < 2:
            raise AzminaError("query.no_shared_words", first=first.name, second=second.name)
        return rows[:, order], uses[:, order]

    def _numbering(self, side: int, rows: Ints) -> Ints:
        """Each of an archive's words as its place among `rows`, or as the place after them."""
        numbering = np.full(self.archives[side].manifest.words + 1, rows.shape[1])
        numbering[rows[side]] = np.arange(rows.shape[1])
        return numbering

    def _contexts(self, rows: Ints, uses: Ints) -> Floats:
        """Positive PMI in both texts, reduced by PCA."""
        size, columns = rows.shape[1], min(rows.shape[1], _COLUMNS)
        together = np.zeros((size + 1) * (columns + 1))
        stride = max(1, int(uses.sum()) // _SAMPLED_USES)
        for side, archive in enumerate(self.archives):
            corpus, words = archive.text.corpus, archive.manifest.words
            numbering, chosen = self._numbering(side, rows), np.flatnonzero(self.chosen[side])
            at = np.concatenate(
                [np.arange(corpus.starts[d], corpus.starts[d + 1], stride) for d in chosen]
            )
            word, *beside = (
                numbering[np.minimum(corpus.tokens.take(at + step, mode="clip"), words)]
                for step in (0, *range(-MARGIN, 0), *range(1, MARGIN + 1))
            )
            pairs = word * (columns + 1) + np.minimum(beside, columns)
            together += np.bincount(pairs.ravel(), minlength=len(together))
        seen = together.reshape(size + 1, -1)[:size, :columns].astype(np.float32)
        usual = np.outer(seen.sum(axis=1) + 1, (seen.sum(axis=0) + 1) / (seen.sum() + 1))
        surprise = centred(np.log(np.maximum(seen / usual, 1)))
        axes = np.linalg.eigh(surprise.T @ surprise)[1][:, -_DIMENSIONS:]
        return context_table(unit(surprise @ axes), uses.sum(axis=0), int(uses.sum()))

    @cached_property
    def _tables(self) -> list[Floats]:
        """The shared contexts, in each archive's own word numbers."""
        rows, _, contexts = self._shared
        return [contexts[self._numbering(side, rows[:, :_CONTEXT_WORDS])] for side in (0, 1)]

    def _votes(self, entries: list[list[Uses]]) -> Votes:
        """`entries` has the same words' uses in each archive. The archives become two periods."""
        sides = []
        for side, archive in enumerate(self.archives):
            corpus = archive.text.corpus
            matched = [self.matched(side, uses) for uses in entries[side]]
            everything = corpus.ranges([Period(*days_between(None, None))])
            sides.append(gather(corpus, self._tables[side], matched, everything))
        cells = np.concatenate([2 * votes.cells + side for side, votes in enumerate(sides)])
        order = np.argsort(cells, kind="stable")
        return Votes(
            np.concatenate([votes.vectors for votes in sides])[order],
            np.concatenate([votes.weights for votes in sides])[order],
            cells[order],
            np.hstack([votes.uses for votes in sides]),
        )

    def _votes_of(self, common: Ints) -> Votes:
        rows = self._shared.rows[:, common].tolist()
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
        return self._kept(self._make_styles)[0]

    def _make_styles(self) -> Sequence[Floats]:
        common = np.arange(self._shared.rows.shape[1])[:_CONTEXT_WORDS]
        return [anchored.drift(self._votes_of(evenly(common, 1000)))]

    def _summary(self, votes: Votes) -> Summary:
        return summarise(votes, votes.vectors - self._styles[votes.periods])

    def summary(self, first: Uses, second: Uses) -> Summary:
        """Of one word, given its uses in each archive."""
        return self._summary(self._votes([[first], [second]]))

    @cached_property
    def tested(self) -> tuple[Ints, Summary]:
        """The first archive's rows of the words that can be tested, and their summary."""
        rows, *columns = self._kept(self._make_tested)
        return rows, Summary(*columns)

    def _make_tested(self) -> Sequence[NDArray[Any]]:
        rows, uses, _ = self._shared
        enough = (uses.sum(axis=0) >= TESTED_USES) & (uses.min(axis=0) >= PERIOD_USES)
        common = np.flatnonzero(enough & worth_listing(self.archives[0], rows[0]))[:MOST_COMPARED]
        common = common if len(common) else np.arange(1)
        reading = np.minimum(uses[:, common], MOST_USES).sum(axis=0)
        some = (common[block] for block in blocks(reading, 60_000))
        parts = in_threads(lambda words: self._summary(self._votes_of(words)), some)
        return rows[0, common], *vars(Summary.join(parts)).values()
