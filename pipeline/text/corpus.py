"""An archive's text as one run of word numbers in date order, with an index of every use.

Words are numbered from the commonest down, so the vocabulary is the first so many. A *position* is
a place in the run. Every count, passage and context comes from here, so they always agree.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from pipeline.arrays import Ints
from pipeline.text.periods import Period

GAP = 2**32 - 1  # stands between paragraphs, and MARGIN times around each document
MARGIN = 5


def fingerprints_of(keys: Iterable[str]) -> Ints:
    """They stand for words, so that the millions of rare ones need not be kept as strings."""
    digests = [blake2b(key.encode(), digest_size=8).digest() for key in keys]
    return np.frombuffer(b"".join(digests), "<u8")


@dataclass(frozen=True)
class Corpus:
    tokens: Ints
    postings: Ints  # positions, by word and then in order
    offsets: Ints  # where each word's postings start
    fingerprints: Ints  # ascending
    numbers: Ints  # the word behind each fingerprint
    starts: Ints  # each document's first position, and then the end
    days: Ints
    lengths: Ints
    records: Ints  # each document's row in the document store

    @property
    def size(self) -> int:
        """In words."""
        return int(self.offsets[-1])

    def counts(self, words: int) -> Ints:
        """The uses of each of the commonest so many."""
        return np.diff(self.offsets[: words + 1])

    def words_used(self, least: int) -> int:
        """How many words have this many uses or more."""
        offsets = self.offsets
        return bisect_right(
            range(len(self.numbers)), -least, key=lambda n: offsets[n] - offsets[n + 1]
        )

    def numbers_of(self, fingerprints: Ints) -> Ints:
        """-1 for a word that is never printed."""
        at = np.minimum(self.fingerprints.searchsorted(fingerprints), len(self.numbers) - 1)
        return np.where(self.fingerprints[at] == fingerprints, self.numbers[at].astype(int), -1)

    def words(self, keys: Iterable[str]) -> list[int]:
        return list(self.numbers_of(fingerprints_of(keys)).tolist())

    def positions(self, words: Sequence[int]) -> Ints:
        """Where a word, or a phrase's first word, stands."""
        rarest = max(words)
        found = self.postings[self.offsets[rarest] : self.offsets[rarest + 1]]
        if len(words) == 1:
            return found
        found = found.astype(np.int64) - words.index(rarest)
        for step, word in enumerate(words):
            found = found[self.tokens[found + step] == word]
        return found.astype(self.postings.dtype)

    def find(self, keys: Sequence[str]) -> Ints:
        words = self.words(keys)
        return self.positions(words) if min(words, default=-1) >= 0 else self.postings[:0]

    def documents(self, positions: Ints) -> Ints:
        return self.starts.searchsorted(positions, "right") - 1

    def locate(self, position: int) -> tuple[int, int, int]:
        """The document, the paragraph in it, and the word in that."""
        document = int(self.starts.searchsorted(position, "right")) - 1
        before = self.tokens[self.starts[document] : position]
        gaps = np.flatnonzero(before == GAP)
        return document, len(gaps), len(before) - (int(gaps[-1]) + 1 if len(gaps) else 0)

    def bounds(self, periods: Sequence[Period]) -> Ints:
        """The first document of each period, and the one after its last."""
        days = np.array([(period.first, period.last + 1) for period in periods], self.days.dtype)
        return self.days.searchsorted(days.reshape(-1, 2))

    def ranges(self, periods: Sequence[Period]) -> Ints:
        """The first position of each period, and the one after its last."""
        return self.starts[self.bounds(periods)].astype(self.postings.dtype)

    def sizes(self, periods: Sequence[Period]) -> Ints:
        return np.array([self.lengths[a:b].sum() for a, b in self.bounds(periods)], np.int64)


def split(positions: Ints, ranges: Ints) -> list[Ints]:
    return [positions[start:stop] for start, stop in positions.searchsorted(ranges)]


def count(positions: Ints, ranges: Ints) -> Ints:
    return np.diff(positions.searchsorted(ranges)).ravel()
