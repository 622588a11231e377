"""Groups of words with no labels: those of a whole archive, and the senses among neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from azmina.questions.categories.bases import distinct_rows
from azmina.questions.neighbours import Neighbourhood
from azmina.questions.query import within
from pipeline.arrays import Floats, Ints, centred, unit
from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE
from pipeline.messages import AzminaError, say

CLUSTERS = 40
MOST_CLUSTERS = 500
WORDS = 5000
NAMING_WORDS = 3
_SMALLEST_SENSE = 3
_CLEAR_SPLIT = 0.1  # the least mean silhouette at which neighbours are shown as groups
_SAME_SENSE = 0.8  # any cloud of words can be cut in two, but its halves' centres are this alike


@dataclass(frozen=True)
class Cluster:
    name: str
    words: list[str]  # the most central first
    cohesion: float  # its words' mean cosine with their centre
    separation: float  # the cosine distance from its centre to the nearest other
    nearest: str


@dataclass(frozen=True)
class Clustering:
    clusters: list[Cluster]  # the most cohesive first
    words: int
    cohesion: float
    separation: float
    silhouette: float

    def text(self, language: str = "en") -> str:
        figures = {name: value for name, value in vars(self).items() if name != "clusters"}
        return say("categories.clustering", language, clusters=len(self.clusters), **figures)

    def rows(self) -> list[Sequence[object]]:
        return [("word", "category", "rank", "cohesion", "separation")] + [
            (word, cluster.name, rank, cluster.cohesion, cluster.separation)
            for cluster in self.clusters
            for rank, word in enumerate(cluster.words, 1)
        ]


@dataclass(frozen=True)
class Sense:
    name: str
    points: list[int]  # of the neighbours in it


@lru_cache(maxsize=8)
def clusters(archive: Archive, k: int | None = None, words: int = WORDS) -> Clustering:
    """k-means on the commonest content words. With no `k`, a small archive gets fewer clusters."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    within("words", words, 10, 50_000)
    rows = np.fromiter(islice(distinct_rows(archive), words), int)
    k = int(np.clip(len(rows) // 12, 2, CLUSTERS)) if k is None else k
    within("k", k, 2, MOST_CLUSTERS)
    if len(rows) < 2 * k:
        raise AzminaError("categories.too_few_words", name=archive.name, words=len(rows))
    whole, seed = archive.layers[WHOLE], archive.settings.seed
    vectors = centred(whole.vectors[whole.slots(rows)])
    with threadpool_limits(1, "blas"):  # or its threads and OpenMP's wait for each other
        found = KMeans(k, n_init=3, random_state=seed).fit_predict(vectors)
    labels = np.unique(found, return_inverse=True)[1]
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    centres = unit(np.array([vectors[some].mean(axis=0) for some in members]))
    closeness = np.einsum("ij,ij->i", vectors, centres[labels])
    distances = 1 - centres @ centres.T + 2 * np.eye(len(centres))
    listed = [
        [archive.spellings[row] for row in rows[some[np.argsort(-closeness[some])]]]
        for some in members
    ]
    names = ["، ".join(central[:NAMING_WORDS]) for central in listed]
    described = [
        Cluster(name, central, _mean(closeness[some]), _mean(apart.min()), names[apart.argmin()])
        for name, central, some, apart in zip(names, listed, members, distances, strict=True)
    ]
    return Clustering(
        sorted(described, key=lambda cluster: -cluster.cohesion),
        len(rows),
        _mean(closeness),
        _mean(distances.min(axis=1)),
        _mean(silhouettes(vectors, labels)),
    )


def _mean(values: Floats) -> float:
    return round(float(np.mean(values)), 3)


def senses(archive: Archive, found: Neighbourhood, most: int) -> list[Sense]:
    """The neighbours of all periods together, so that a word keeps its group throughout.

    The largest group comes first. Where they fall into no clear groups there is only one.
    """
    vectors: dict[int, list[Floats]] = {}
    names: dict[int, str] = {}
    for period in found.periods:
        layer = archive.layers[period.index]
        for neighbour in period.neighbors:
            vectors.setdefault(neighbour.point, []).append(layer.vectors[layer.slot(neighbour.row)])
            names.setdefault(neighbour.point, neighbour.word)
    if not vectors:
        return []
    points = np.array(list(vectors))
    means = unit(np.array([np.mean(each, axis=0) for each in vectors.values()]))
    labels, groups = _divide(means, most), []
    for label in np.argsort(-np.bincount(labels), kind="stable"):
        some = np.flatnonzero(labels == label)
        central = points[some[np.argsort(-means[some] @ means[some].sum(axis=0))]].tolist()
        groups.append(Sense("، ".join(names[point] for point in central[:2]), central))
    return groups


def _divide(vectors: Floats, most: int) -> Ints:
    """Ward's tree, cut where the silhouette is best."""
    from scipy.cluster.hierarchy import fcluster, ward

    best, labels = _CLEAR_SPLIT, np.zeros(len(vectors), int)
    if len(vectors) < 2 * _SMALLEST_SENSE:
        return labels
    tree = ward(vectors)
    for count in range(2, most + 1):
        cut = fcluster(tree, count, "maxclust") - 1
        if not cut.any() or np.bincount(cut).min() < _SMALLEST_SENSE:
            continue
        centres = unit(np.eye(cut.max() + 1)[cut].T @ vectors)
        distinct = np.triu(centres @ centres.T, 1).max() < _SAME_SENSE
        if distinct and (silhouette := silhouettes(vectors, cut).mean()) > best:
            best, labels = silhouette, cut
    return labels


def silhouettes(vectors: Floats, labels: Ints) -> Floats:
    """Of unit vectors, by cosine: each group's sum stands in for the distances of all pairs.

    scikit-learn takes a second to import, and this runs for every map that is coloured by cluster.
    """
    member = np.eye(labels.max() + 1, dtype=bool)[labels]
    sizes = member.sum(axis=0)
    means = (sizes - vectors @ (vectors.T @ member)) / np.maximum(sizes - member, 1)
    own, other = means[member], np.where(member, np.inf, means).min(axis=1)
    return np.where(sizes[labels] > 1, (other - own) / np.maximum(np.maximum(own, other), 1e-9), 0)
