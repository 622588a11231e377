"""Counting and numbering the words on disk, in memory that does not grow with their number."""

from collections import Counter
from pathlib import Path

import numpy as np

from pipeline.arrays import Ints, allocate, array_path
from pipeline.messages import AzminaError
from pipeline.text.corpus import Corpus

_BITS = 7  # of a fingerprint, which choose its bucket; one bucket is in memory at a time
_STEP = 1 << 22


class Tally:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._buckets = [folder / f"tally-{at}" for at in range(1 << _BITS)]

    def add(self, fingerprints: Ints, counts: Ints) -> None:
        rows = np.column_stack([fingerprints, counts.astype(np.uint64)])[fingerprints.argsort()]
        edges = (rows[:, 0] >> (64 - _BITS)).searchsorted(np.arange(1, 1 << _BITS, dtype=np.uint64))
        for bucket, part in zip(self._buckets, np.split(rows, edges), strict=True):
            with bucket.open("ab") as file:
                file.write(part.tobytes())

    def finish(self) -> Ints:
        """Writes the corpus's fingerprints, numbers and offsets, and returns the last."""
        words_with: Counter[int] = Counter()  # how many words have each count
        for bucket in self._buckets:
            added = np.fromfile(bucket, np.uint64).reshape(-1, 2)
            fingerprints, which = np.unique(added[:, 0], return_inverse=True)
            counts = np.bincount(which, added[:, 1]).astype(np.uint64)
            bucket.write_bytes(np.stack([fingerprints, counts]).tobytes())
            words_with.update(dict(np.transpose(np.unique_counts(counts.astype(int))).tolist()))
        if not words_with:
            raise AzminaError("build.no_words")
        counts, words = np.array(sorted(words_with.items(), reverse=True)).T
        self._number(counts, words)
        offsets, ends = self._allocate("offsets", words.sum() + 1, np.int64), words.cumsum()
        for start in range(0, ends[-1], _STEP):
            numbers = np.arange(start, min(start + _STEP, ends[-1]))
            offsets[numbers + 1] = (
                offsets[start] + counts[ends.searchsorted(numbers, "right")].cumsum()
            )
        return offsets

    def _number(self, counts: Ints, words: Ints) -> None:
        """From the commonest down, and by fingerprint among equals: a counting sort."""
        fingerprints = self._allocate("fingerprints", words.sum(), np.uint64)
        numbers = self._allocate("numbers", words.sum(), np.uint32)
        free, start = words.cumsum() - words, 0
        for bucket in self._buckets:
            own, uses = np.fromfile(bucket, np.uint64).reshape(2, -1)
            bucket.unlink()
            kinds = (-counts).searchsorted(-uses.astype(np.int64))
            order = kinds.argsort(kind="stable")
            fingerprints[start : start + len(own)] = own
            numbers[start + order] = next_places(free, kinds[order])
            start += len(own)

    def _allocate(self, field: str, size: int, dtype: type) -> Ints:
        return allocate(array_path(Corpus, self._folder, field), (int(size),), dtype)


def next_places(free: Ints, kinds: Ints) -> Ints:
    """A place for each of these sorted items. `free` has each kind's next place, and moves on."""
    present, firsts, sizes = np.unique(kinds, return_index=True, return_counts=True)
    places: Ints = np.repeat(free[present] - firsts, sizes) + np.arange(len(kinds))
    free[present] += sizes
    return places
