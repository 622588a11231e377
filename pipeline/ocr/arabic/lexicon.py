"""How likely a run of letters is to begin or to be an Arabic word, alone and after another."""

import lzma
from bisect import bisect_left
from functools import lru_cache
from pathlib import Path

import numpy as np

UNKNOWN = 0.02  # the share of running words, names above all, that no list holds
_BASE = 0x620  # letters count up from here; 0 marks the edge of a word
_SYMBOLS = 43


class Lexicon:
    """Word counts, mixed with a model of letter sequences that gives any word a chance."""

    def __init__(self, folder: Path) -> None:
        fields = lzma.decompress((folder / "words.tsv.xz").read_bytes()).decode().split()
        self._words = tuple(fields[::2])  # folded, in code-point order
        counts = np.fromstring(" ".join(fields[1::2]), int, sep=" ")
        self._below = np.concatenate([[0], np.cumsum(counts)]).data
        self._next_letter = _letter_model(self._words[::3])

        with np.load(folder / "pairs.npz") as file:
            pairs, times = np.cumsum(file["steps"], dtype=np.int64), file["counts"] - 0.75
        first, second = np.divmod(pairs, len(counts))
        share = times / counts[first]
        self._pairs = pairs.data
        self._attraction = (share / (counts[second] / counts.sum())).data
        self._other_followers = (1 - np.bincount(first, share, len(counts))).data

        self._place = lru_cache(50_000)(self._find)
        self._beginning = lru_cache(200_000)(self._narrow)

    def frequency(self, word: str) -> float:
        place = self._place(word)
        return (
            0 if place is None else (self._below[place + 1] - self._below[place]) / self._below[-1]
        )

    def affinity(self, first: str, second: str) -> float:
        """How many times likelier than usual `second` is after `first`."""
        one, other = self._place(first), self._place(second)
        if one is None:
            return 1
        affinity = float(self._other_followers[one])
        if other is not None:
            pair = one * len(self._words) + other
            place = bisect_left(self._pairs, pair, hi=len(self._pairs) - 1)
            if self._pairs[place] == pair:
                affinity += self._attraction[place]
        return affinity

    def _find(self, word: str) -> int | None:
        place = bisect_left(self._words, word, hi=len(self._words) - 1)
        return place if self._words[place] == word else None

    def chance(self, letters: str, whole: bool) -> float:
        """That a word starts with `letters` or, if `whole`, is just that."""
        first, last, spelt, context = self._beginning(letters)
        if whole:
            last = first + (first < last and self._words[first] == letters)
            spelt *= self._next_letter[context][0]
        listed = (self._below[last] - self._below[first]) / self._below[-1]
        return (1 - UNKNOWN) * listed + UNKNOWN * spelt

    def _narrow(self, letters: str) -> tuple[int, int, float, int]:
        """The range of words that begin so, the letter model's chance, and its context."""
        if not letters:
            return 0, len(self._words), 1, 0
        first, last, spelt, context = self._beginning(letters[:-1])
        first = bisect_left(self._words, letters, first, last)
        last = bisect_left(self._words, letters + "\uffff", first, last)
        code = ord(letters[-1]) - _BASE
        spelt *= self._next_letter[context][code]
        return first, last, spelt, context % _SYMBOLS * _SYMBOLS + code


def _letter_model(words: tuple[str, ...]) -> list[list[float]]:
    """The chance of each letter after each two."""
    edge = chr(_BASE) * 2
    codes = (
        np.frombuffer(edge.join(["", *words, ""]).encode("utf-16-le"), "<u2").astype(int) - _BASE
    )
    triples = (codes[:-2] * _SYMBOLS + codes[1:-1]) * _SYMBOLS + codes[2:]
    counts = np.bincount(triples, minlength=_SYMBOLS**3).reshape(-1, _SYMBOLS) + 0.2
    return list((counts / counts.sum(axis=1, keepdims=True)).tolist())
