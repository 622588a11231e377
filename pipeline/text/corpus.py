"""An archive's text as one run of word numbers in date order, with an index of every use.

Words are numbered from the commonest down, so the vocabulary is the first so many. A *position* is
a place in the run. Every count, passage and context comes from here, so they always agree.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Ints
from pipeline.text.periods import Period

GAP = 2**32 - 1  # stands between paragraphs, and MARGIN times around each document
MARGIN = 5


def fingerprint(key: str) -> int:
    """Stands for a word, so that the millions of rare ones need not be kept as strings."""
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=8).digest(), "little")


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

    def number(self, key: str) -> int | None:
        wanted = np.uint64(fingerprint(key))
        at = min(int(self.fingerprints.searchsorted(wanted)), len(self.fingerprints) - 1)
        return int(self.numbers[at]) if self.fingerprints[at] == wanted else None

    def positions(self, words: Sequence[int]) -> Ints:
        """Where a word, or a phrase's first word, stands."""
        rarest = max(range(len(words)), key=words.__getitem__)
        found = self.postings[self.offsets[words[rarest]] : self.offsets[words[rarest] + 1]]
        if len(words) == 1:
            return found
        found = found.astype(np.int64) - rarest
        for step, word in enumerate(words):
            found = found[self.tokens[found + step] == word]
        return found.astype(self.postings.dtype)

    def find(self, keys: Sequence[str]) -> Ints:
        words = [number for key in keys if (number := self.number(key)) is not None]
        return self.positions(words) if keys and len(words) == len(keys) else self.postings[:0]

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
