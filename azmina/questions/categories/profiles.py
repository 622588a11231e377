"""What the default classifier knows of a word: its vector and its company, over all its forms.

Example words are often rare, and Arabic spreads their few uses over forms such as والحصان. So the
uses are read from the text itself, which also has the forms that are too rare for a vector.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from azmina.questions.categories.bases import bare, content_rows, distinct_rows, only_bases
from pipeline.arrays import Floats, Ints, evenly, unit
from pipeline.library.archive import Archive
from pipeline.library.kept import kept
from pipeline.meaning.layers import WHOLE
from pipeline.meaning.votes import context_table
from pipeline.text.forms import ARTICLE, attached_forms
from pipeline.text.tokeniser import Tokeniser
from pipeline.workers import in_threads

FEWEST_USES = 5
MOST_SORTED = 20_000
_ORDINARY_WORDS = 2000  # before other forms are dropped
_ORDINARY_AMONG = 30_000
_BLOCK = 500


@dataclass(frozen=True)
class _Window:
    before: int
    after: int
    uses: int  # how many are read

    def steps(self) -> tuple[Ints, Floats]:
        """Where the words stand, and their weights, which fall with distance."""
        steps = np.array([step for step in range(-self.before, self.after + 1) if step])
        reach = max(self.before, self.after)
        return steps, np.minimum(reach + 1 - np.abs(steps), 5).astype(np.float32)


# The word before and the word after tell its grammar; the wider windows tell its subject.
_WINDOWS = (_Window(1, 0, 300), _Window(0, 1, 300), _Window(5, 5, 300), _Window(20, 20, 100))


def forms_of(archive: Archive, word: str) -> list[str]:
    """The keys counted as the word. Pronouns and bare particles would bring in other words."""
    return _forms_of_all(archive.tokeniser, [word])[0]


def _forms_of_all(tokeniser: Tokeniser, words: Sequence[str]) -> list[list[str]]:
    printed = ("\t".join(tokeniser.printed(word)) for word in words)
    lines = []
    for spelling in tokeniser.spelling("\n".join(printed)).split("\n"):
        first, space, rest = spelling.replace("\t", " ").partition(" ")
        forms = [first]
        if first and tokeniser.language == "ar":
            definite = first if first.startswith(ARTICLE) and len(first) > 3 else ARTICLE + first
            forms += [bare(first), "و" + bare(first), *attached_forms(definite)]
        lines.append(",".join([form + space + rest for form in forms]))
    keys = tokeniser.key("\n".join(lines)).split("\n")
    return [list(dict.fromkeys(line.split(","))) if line else [] for line in keys]


def sorted_rows(archive: Archive) -> Ints:
    """The entries that are sorted into categories: the commonest, one form of each."""
    return np.fromiter(islice(distinct_rows(archive), MOST_SORTED), int)


class Profiles:
    def __init__(self, archive: Archive) -> None:
        self.archive, self._whole = archive, archive.layers[WHOLE]

    def of(self, words: Sequence[str]) -> Floats:
        """A row for each word: of length one at most, and zero if the archive lacks the word."""
        _, _, centre, whitening = self._ordinary
        blocks = (words[start : start + _BLOCK] for start in range(0, len(words), _BLOCK))
        found = in_threads(lambda some: _whitened(self._parts(some), centre, whitening), blocks)
        return np.concatenate([np.zeros((0, centre.size), np.float32), *found])

    @property
    def ordinary(self) -> tuple[Ints, Floats]:
        """Entries from all over the vocabulary, which stand for "none of these"."""
        return self._ordinary[0], self._ordinary[1]

    @cached_property
    def vocabulary(self) -> tuple[Ints, Floats]:
        """The `sorted_rows`, and their profiles."""

        def make() -> tuple[Ints, Floats]:
            rows = sorted_rows(self.archive)
            return rows, self.of([self.archive.spellings[row] for row in rows])

        rows, profiles = kept(self.archive, "profiles", make)
        return rows, profiles

    @cached_property
    def _ordinary(self) -> Sequence[NDArray[Any]]:
        """With each part's centre, and a map that plays down the directions in which all vary."""

        def make() -> Sequence[NDArray[Any]]:
            archive = self.archive
            rows = only_bases(
                archive, evenly(content_rows(archive)[:_ORDINARY_AMONG], _ORDINARY_WORDS)
            )
            parts = self._parts([archive.spellings[row] for row in rows])
            centre = parts.sum(axis=1, keepdims=True) / max(1, len(rows))
            values, directions = np.linalg.eigh((parts - centre).mT @ (parts - centre))
            values = np.maximum(values, 0) + 0.01 * values.mean(axis=1, keepdims=True) + 1e-6
            whitening = directions * values[:, None, :] ** -0.25
            return np.array(rows, int), _whitened(parts, centre, whitening), centre, whitening

        return kept(self.archive, "ordinary", make)

    @cached_property
    def _contexts(self) -> Floats:
        text = self.archive.text
        corpus, anchors = text.corpus, text.space.anchors
        return context_table(anchors, corpus.counts(len(anchors)), corpus.size)

    def _parts(self, words: Sequence[str]) -> Floats:
        """Parts x words x dimensions."""
        forms = _forms_of_all(self.archive.tokeniser, words)
        parts = [self._pooled(forms)]
        if self.archive.has_text:
            uses = self._uses(forms)
            widths = np.array([len(keys[0].split()) if keys else 1 for keys in forms])
            parts += [self._company(uses, widths, window) for window in _WINDOWS]
        return unit(np.array(parts, np.float32))

    def _pooled(self, forms: list[list[str]]) -> Floats:
        from scipy.sparse import csr_array

        rows, whole = self.archive.rows, self._whole
        slots = whole.slots([rows.get(key, -1) for keys in forms for key in keys])
        words = np.repeat(np.arange(len(forms)), [*map(len, forms)])[slots >= 0]
        slots = slots[slots >= 0]
        weights = np.sqrt(np.maximum(self.archive.totals[whole.rows[slots]], 1), dtype=np.float32)
        pooled: Floats = (
            csr_array((weights, (words, slots)), (len(forms), len(whole.rows))) @ whole.vectors
        )
        return pooled

    def _uses(self, forms: list[list[str]]) -> list[Ints]:
        """Most forms occur nowhere, so all are looked up at once."""
        corpus, uses = self.archive.text.corpus, []
        parts = [part for keys in forms for key in keys for part in key.split()]
        numbers = dict(zip(parts, corpus.words(parts), strict=True))
        for keys in forms:
            begun = (key.split() for key in keys if numbers.get(key) != -1)
            phrases = ([numbers[part] for part in key] for key in begun)
            found = [corpus.positions(words) for words in phrases if -1 not in words]
            total = sum(map(len, found))
            read = [each[:: max(1, total // 1000)] for each in found if total >= FEWEST_USES]
            uses.append(np.concatenate([np.zeros(0, np.int64), *read]))
        return uses

    def _company(self, uses: list[Ints], widths: Ints, window: _Window) -> Floats:
        from scipy.sparse import csr_array

        read, (steps, weights) = [evenly(found, window.uses) for found in uses], window.steps()
        sizes, positions = [len(found) for found in read], np.concatenate(read)
        around = positions[:, None] + steps + (np.repeat(widths, sizes)[:, None] - 1) * (steps > 0)
        nothing = len(self._contexts) - 1
        words = np.minimum(self.archive.text.corpus.tokens.take(around, mode="clip"), nothing)
        cells = np.tile(weights, len(positions)), words.ravel(), np.cumsum([0, *sizes]) * len(steps)
        company: Floats = csr_array(cells, (len(uses), nothing + 1)) @ self._contexts
        return company


def _whitened(parts: Floats, centre: Floats, whitening: Floats) -> Floats:
    parts = unit((parts - centre * parts.any(axis=2, keepdims=True)) @ whitening)
    profiles: Floats = parts.transpose(1, 0, 2).reshape(-1, centre.size) / len(parts) ** 0.5
    return profiles


@lru_cache(maxsize=4)
def profiles_of(archive: Archive) -> Profiles:
    return Profiles(archive)
