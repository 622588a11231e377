"""The evidence for a word's meaning: its average context in each document that uses it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Floats, Ints, evenly
from pipeline.text.corpus import MARGIN, Corpus, split

MOST_USES = 1000  # read in a period; more would add time and hardly any precision
REPETITION = 0.25  # how alike two uses in one document are taken to be
_STEPS = np.array([step for step in range(-MARGIN, MARGIN + 1) if step])
_CLOSENESS = ((MARGIN + 1 - np.abs(_STEPS)) / MARGIN).astype(np.float32)


@dataclass(frozen=True)
class Uses:
    positions: Ints
    width: int = 1  # words in the phrase


@dataclass(frozen=True)
class Votes:
    """One row for each entry and document, by entry and then by period."""

    vectors: Floats
    weights: Floats  # the document's uses, discounted for repetition
    cells: Ints  # entry * periods + period
    uses: Ints  # entries x periods, counting those that were not read

    def total(self, values: Floats) -> Floats:
        """Weighted sums, entries x periods x whatever each vote has."""
        from scipy.sparse import csr_array

        edges = self.cells.searchsorted(np.arange(self.uses.size + 1))
        votes = len(self.cells)
        sums = csr_array((self.weights, np.arange(votes), edges), (self.uses.size, votes)) @ values
        return np.reshape(sums, self.uses.shape + values.shape[1:])

    @property
    def support(self) -> Floats:
        """How many independent uses each entry has in each period."""
        return self.total(np.ones_like(self.weights))

    @property
    def documents(self) -> Ints:
        return np.bincount(self.cells, minlength=self.uses.size).reshape(self.uses.shape)

    @property
    def periods(self) -> Ints:
        return self.cells % int(self.uses.shape[1])


def gather(corpus: Corpus, contexts: Floats, entries: Sequence[Uses], ranges: Ints) -> Votes:
    """`contexts` has a row for each of the commonest words, and then a row of zeros."""
    from scipy.sparse import csr_array

    parts = [part for entry in entries for part in split(entry.positions, ranges)]
    read = [evenly(part, MOST_USES) for part in parts]
    positions = np.concatenate(read).astype(np.int64)
    cells = np.repeat(np.arange(len(parts)), [len(part) for part in read])
    widths = np.array([entry.width for entry in entries])[cells // len(ranges)]

    around = positions[:, None] + _STEPS + (widths[:, None] - 1) * (_STEPS > 0)
    words = corpus.tokens.take(around, mode="clip")
    nothing = len(contexts) - 1
    words[(words > nothing) | (words == corpus.tokens[positions, None])] = nothing

    documents = corpus.documents(positions)
    firsts = np.flatnonzero(np.diff(cells, prepend=-1) | np.diff(documents, prepend=-1))
    edges = np.append(firsts, len(positions))
    repeats = np.diff(edges).astype(np.float32)
    nearness = (np.tile(_CLOSENESS, len(positions)), words.ravel(), edges * len(_STEPS))
    vectors = csr_array(nearness, (len(firsts), len(contexts))) @ contexts
    vectors /= repeats[:, None]
    uses = np.array([len(part) for part in parts]).reshape(len(entries), len(ranges))
    return Votes(vectors, repeats / (1 + REPETITION * (repeats - 1)), cells[firsts], uses)


def context_table(vectors: Floats, counts: Ints, words: int) -> Floats:
    """Context vectors with common words played down, and an average context of zero."""
    weights = 1e-3 / (1e-3 + counts / words) * vectors.any(axis=1)
    mass = weights * counts
    table = np.zeros((len(vectors) + 1, vectors.shape[1]), np.float32)
    table[:-1] = vectors - (mass / max(mass.sum(), 1e-12)).astype(np.float32) @ vectors
    table[:-1] *= weights[:, None]
    return table
