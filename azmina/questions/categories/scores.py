"""Cross-validation: how often an example is sorted rightly by a classifier that never saw it."""

import warnings
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from azmina.questions.categories.profiles import forms_of
from azmina.questions.categories.sorter import Sorter
from azmina.questions.query import within
from pipeline.arrays import Ints
from pipeline.library.archive import Archive
from pipeline.messages import say
from pipeline.text.forms import inflected_stems, stems

FOLDS = 7


@dataclass(frozen=True)
class CategoryScore:
    category: str
    words: int
    precision: float | None  # None if no word was put in it
    recall: float
    f1: float


@dataclass(frozen=True)
class Mistake:
    word: str
    category: str
    predicted: str


@dataclass(frozen=True)
class Scores:
    accuracy: float
    precision: float  # these three are plain averages over the categories
    recall: float
    f1: float
    interval: tuple[float, float]  # 95%, of the accuracy
    baseline: float  # the accuracy of always choosing the largest category
    folds: int
    categories: list[CategoryScore]
    confusion: list[list[int]]  # a row for each given category, a column for each predicted
    mistakes: list[Mistake]

    def text(self, language: str = "en") -> str:
        low, high = self.interval
        words = sum(category.words for category in self.categories)
        figures = {"accuracy": self.accuracy, "low": low, "high": high, "baseline": self.baseline}
        return say("categories.accuracy", language, words=words, folds=self.folds, **figures)


@lru_cache(maxsize=8)
def cross_validate(sorter: Sorter, folds: int = FOLDS) -> Scores | None:
    """None unless two categories have two examples each. Few examples make fewer folds."""
    from scipy.stats import binomtest
    from sklearn.metrics import confusion_matrix, precision_recall_fscore_support
    from sklearn.model_selection import StratifiedGroupKFold

    within("folds", folds, 2, 20)
    labels, names = sorter.labels, sorter.categories
    groups = families(sorter.archive, [word for word, _ in sorter.known])
    sizes = sorted(len(set(groups[labels == at])) for at in range(len(names)))
    if len(sizes) < 2 or sizes[-2] < 2:
        return None
    folds, predicted = min(folds, sizes[-1]), np.zeros_like(labels)
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=1)
    with warnings.catch_warnings(action="ignore"):  # of categories smaller than `folds`
        splits = list(splitter.split(labels, labels, groups))
    for seen, unseen in splits:
        if len(unseen):
            predicted[unseen] = sorter.fit(seen)(sorter.features[unseen])[:, :-1].argmax(axis=1)

    *each, words = precision_recall_fscore_support(labels, predicted, average=None, zero_division=0)
    right = binomtest(int((predicted == labels).sum()), len(labels))
    low, high = right.proportion_ci(method="wilson")
    precision, recall, f1 = np.mean(each, axis=1).round(4).tolist()
    return Scores(
        round(float(right.statistic), 4),
        precision,
        recall,
        f1,
        interval=(round(float(low), 4), round(float(high), 4)),
        baseline=round(float(words.max() / len(labels)), 4),
        folds=folds,
        categories=[
            CategoryScore(names[at], int(words[at]), p if at in predicted else None, r, f)
            for at, (p, r, f) in enumerate(np.transpose(each).round(4).tolist())
        ],
        confusion=confusion_matrix(labels, predicted).tolist(),
        mistakes=[
            Mistake(word, category, names[guess])
            for (word, category), guess in zip(sorter.known, predicted, strict=True)
            if names[guess] != category
        ],
    )


def families(archive: Archive, words: list[str]) -> Ints:
    """A number for each word, shared by all that may be forms of one word or share uses."""
    from scipy.cluster.hierarchy import DisjointSet

    tokeniser = archive.tokeniser

    def roots(key: str) -> set[str]:
        spelling = key[:-1] + "ة" if key.endswith("ه") else key  # which the key has merged
        found = inflected_stems(stems(key) | stems(spelling))
        return set(map(tokeniser.key, found))

    keys = [tokeniser.keys(word) for word in words]
    alone = set().union(*(roots(parts[0]) for parts in keys if len(parts) == 1))
    joined = DisjointSet(range(len(words)))
    owners: dict[str, int] = {}
    for at, word in enumerate(words):
        # A phrase's uses are also uses of any example that stands inside it.
        inside = alone & set().union(*map(roots, keys[at]))
        for mark in inside.union(forms_of(archive, word)):
            joined.merge(at, owners.setdefault(mark, at))
    return np.unique([joined[at] for at in range(len(words))], return_inverse=True)[1]
