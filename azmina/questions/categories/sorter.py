"""A classifier fitted to the user's examples, and what it makes of the archive's other words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from azmina.questions.categories.bases import bases
from azmina.questions.categories.classifiers import Predictor, classifier_of
from azmina.questions.categories.examples import Examples
from azmina.questions.categories.profiles import forms_of
from azmina.questions.neighbours import PeriodNeighbours
from pipeline.arrays import Floats, Ints
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError, say

LIKELY = 0.5  # a word that is less likely than this in every category is in none


@dataclass(frozen=True)
class Sorted:
    word: str
    category: str | None  # None is "none of these"
    confidence: float | None  # None for the user's own word
    count: int | None


@dataclass(frozen=True)
class Shares:
    period: str
    neighbours: int
    words: dict[str, list[str]]  # the neighbours in each category

    def share(self, category: str) -> float | None:
        return len(self.words[category]) / self.neighbours if self.neighbours else None


class Sorter:
    def __init__(self, archive: Archive, examples: Examples, classifier: str = "best") -> None:
        self.archive, self.examples = archive, examples
        self.classifier = classifier_of(archive, classifier)
        features = self.classifier.features([word for word, _ in examples.labelled])
        found = list(zip(examples.labelled, map(np.any, features), strict=True))
        self.known = [pair for pair, is_known in found if is_known]
        self.unknown = [word for (word, _), is_known in found if not is_known]
        if not self.known:
            raise AzminaError("categories.none_known", name=archive.name)
        present = {category for _, category in self.known}
        self.categories = [name for name in examples.categories if name in present]
        self.features = features[features.any(axis=1)]
        self.labels: Ints = np.array([self.categories.index(name) for _, name in self.known])

        self._given = {key: c for word, c in self.known for key in forms_of(archive, word)}
        self._given |= {self._key(word): category for word, category in self.known}
        self._refused: dict[str, list[int]] = {}
        for word, category in examples.rejected:
            for key in forms_of(archive, word) if category in present else ():
                self._refused.setdefault(key, []).append(self.categories.index(category))

    def fit(self, chosen: Ints, *, rejections: bool = False) -> Predictor:
        """To these of the known examples."""
        features, allowed = self.features, np.eye(len(self.categories) + 1, dtype=bool)[self.labels]
        features, allowed = features[chosen], allowed[chosen]
        refused = [word for word, _ in self.examples.rejected if rejections]
        refused = [word for word in refused if self._key(word) not in self._given]
        if refused:
            others = np.ones((len(refused), allowed.shape[1]), bool)
            for at, word in enumerate(refused):
                others[at, self._refused.get(self._key(word), [])] = False
            features = np.vstack([features, self.classifier.features(refused)])
            allowed = np.vstack([allowed, others])
        return self.classifier.fit(features, allowed, set(self._given))

    @cached_property
    def _predict(self) -> Predictor:
        return self.fit(np.arange(len(self.known)), rejections=True)

    @cached_property
    def vocabulary(self) -> list[Sorted]:
        """The archive's other words, the surest first."""
        found = self._sort(*self.classifier.vocabulary())
        others = [word for word in found if word.confidence is not None]
        return sorted(others, key=lambda word: -(word.confidence or 0))

    def suggestions(self, category: str | None) -> list[Sorted]:
        return [word for word in self.vocabulary if word.category == category]

    def sort(self, rows: Sequence[int]) -> list[Sorted]:
        """Any entries. A form goes where the word that it is a form of does."""
        archive = self.archive
        entries = np.array(rows, int)
        given = [archive.keys[row] in self._given for row in rows]
        entries = np.where(given, entries, bases(archive, entries))
        features = self.classifier.features([archive.spellings[row] for row in entries])
        return self._sort(entries, features)

    def shares(self, periods: Sequence[PeriodNeighbours]) -> list[Shares]:
        rows = list({neighbour.row: None for period in periods for neighbour in period.neighbors})
        categories = {row: found.category for row, found in zip(rows, self.sort(rows), strict=True)}
        shares = []
        for period in periods:
            words = {
                name: [n.word for n in period.neighbors if categories[n.row] == name]
                for name in self.categories
            }
            shares.append(Shares(period.period, len(period.neighbors), words))
        return shares

    def note(self, language: str = "en") -> str:
        """How the words were sorted, for an export."""
        made = {"archive": self.archive.name, "checksum": self.archive.manifest.checksum[:16]}
        name = type(self.classifier).__name__.lower()
        return say("categories.note", language, classifier=name, examples=len(self.known), **made)

    def rows(self) -> list[Sequence[object]]:
        """Everything, for export. It can be read back, as the examples alone."""
        examples, unknown = self.examples, set(self.unknown)
        kinds = dict.fromkeys(examples.accepted, "accepted") | dict.fromkeys(unknown, "missing")
        return [
            ("word", "category", "status", "confidence", "uses"),
            *((w, name, kinds.get(w, "example"), None, None) for w, name in examples.labelled),
            *((word, name, "rejected", None, None) for word, name in examples.rejected),
            *(
                (s.word, s.category, "suggested" if s.category else "none", s.confidence, s.count)
                for s in sorted(self.vocabulary, key=lambda s: (not s.category, s.category))
            ),
        ]

    def _key(self, word: str) -> str:
        return " ".join(self.archive.tokeniser.keys(word))

    def _sort(self, rows: Ints, features: Floats) -> list[Sorted]:
        if not len(rows):
            return []
        archive, chances = self.archive, self._predict(features)[:, :-1]
        keys = [archive.keys[row] for row in rows.tolist()]
        for at, key in enumerate(keys):
            if key in self._refused:
                chances[at, self._refused[key]] = 0
        found = []
        bests, totals = chances.argmax(axis=1).tolist(), archive.totals[rows].tolist()
        for at, chance in enumerate(chances.max(axis=1).tolist()):
            word, count = archive.spellings[rows[at]], totals[at] or None
            if keys[at] in self._given:
                found.append(Sorted(word, self._given[keys[at]], None, count))
            elif chance >= LIKELY:
                found.append(Sorted(word, self.categories[bests[at]], round(chance, 3), count))
            else:
                found.append(Sorted(word, None, round(1 - chance, 3), count))
        return found


@lru_cache(maxsize=8)
def sorter_of(archive: Archive, examples: Examples) -> Sorter:
    return Sorter(archive, examples)
