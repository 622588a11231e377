"""The shuffle test: do a word's contexts differ between periods more than if dates were random?

Each document has one vote. The mean, variance and skewness of the statistic over *all* shuffles
have closed forms, so no shuffle is run, and p is fine enough for a list of thousands of words.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Floats, Ints, Marks, evenly, unit
from pipeline.meaning.votes import Votes
from pipeline.settings import PERIOD_USES

TESTED_USES = 50
PERIOD_DOCUMENTS = 3
LEAST_DOCUMENTS = 10
_MOST_CUTS = 8


@dataclass(frozen=True)
class Summary:
    """All that the test needs of each word, for any choice of periods."""

    uses: Ints  # words x periods
    documents: Ints  # words x periods
    products: Floats  # words x periods x periods, of the periods' summed votes
    meanings: Floats  # the same of their average votes, before centring
    moments: Floats  # words x 3, of the votes' similarities: squares, cubes, triangles

    def take(self, words: list[int]) -> "Summary":
        return Summary(*(column[words] for column in vars(self).values()))

    @staticmethod
    def join(parts: list["Summary"]) -> "Summary":
        return Summary(*map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True)))


@dataclass(frozen=True)
class Outcome:
    tested: Marks
    p: Floats
    distance: Floats  # between the periods' average contexts: about 1 - cosine
    effect: Floats  # the same without what chance adds to it


def summarise(votes: Votes, contexts: Floats) -> Summary:
    """`contexts` has a vector for each vote."""
    documents = votes.documents
    words, periods = documents.shape
    products, meanings = np.zeros((2, words, periods, periods), np.float32)
    moments = np.zeros((words, 3))
    for word, vectors in enumerate(np.split(unit(contexts), documents.sum(axis=1).cumsum()[:-1])):
        size = len(vectors)
        if size < LEAST_DOCUMENTS:
            continue
        member = np.repeat(np.eye(periods, dtype=np.float32), documents[word], axis=1)
        means = member @ vectors / np.maximum(documents[word], 1)[:, None]
        meanings[word] = means @ means.T
        mean = np.full(size, 1 / size, np.float32)
        for _ in range(3):  # converges on unit vectors that add up to zero
            vectors = unit(vectors - mean @ vectors)
        vectors -= mean @ vectors
        sums = member @ vectors
        length = float(np.vdot(vectors, vectors)) / size
        products[word] = sums @ sums.T - np.diag(documents[word] * length)
        moments[word] = _similarity_moments(vectors, length)
    return Summary(votes.uses, documents, products, meanings, moments)


def _similarity_moments(vectors: Floats, length: float) -> tuple[float, float, float]:
    """Of the matrix of similarities, with a zero diagonal and rows that add up to zero."""
    size, dimensions = vectors.shape
    few = vectors[evenly(np.arange(size), 200)]
    similar = few @ few.T
    small = similar if size <= min(dimensions, len(few)) else vectors.T @ vectors
    squares, cubes = float(np.vdot(small, small)), float(np.vdot(small @ small, small))
    shift = length * size / (size - 1)
    similar += length / (size - 1)
    np.fill_diagonal(similar, 0)
    sampled = len(few) * (len(few) - 1) / (size * (size - 1))
    return (
        squares - shift**2 * (size - 1),
        float(np.vdot(similar * similar, similar)) / sampled,
        cubes - 3 * shift * squares + 2 * shift**3 * (size - 1),
    )


def counted_periods(summary: Summary, chosen: Marks) -> Marks:
    """Of the chosen periods, those in which each word has enough text to take part."""
    return chosen & (summary.uses >= PERIOD_USES) & (summary.documents >= PERIOD_DOCUMENTS)


def shuffle_test(summary: Summary, periods: Marks) -> Outcome:
    """Tests every word for a difference among the periods marked, for all words or for each."""
    from scipy.special import gammaincc

    counted = counted_periods(summary, periods)
    sizes = summary.documents * counted
    tested = (counted.sum(axis=1) > 1) & (sizes.sum(axis=1) >= LEAST_DOCUMENTS)
    tested &= ((summary.uses * counted).sum(axis=1) >= TESTED_USES) & (summary.moments[:, 0] > 1e-3)
    p, (distance, effect) = np.ones(len(sizes)), np.zeros((2, len(sizes)))
    every = np.flatnonzero(tested)
    for at in np.array_split(every, 1 + len(every) * sizes.shape[1] ** 2 // 100_000):
        documents, chosen = summary.documents[at].astype(float), sizes[at].astype(float)
        design = _design(documents, chosen)
        statistic = np.einsum("wpq,wpq->w", design, summary.products[at])
        deviation, skewness = _over_all_shuffles(design, documents, summary.moments[at])
        # Pearson's type III curve. It is never given a thinner tail than the normal curve's.
        shape = 4 / np.maximum(skewness, 0.01) ** 2
        p[at] = gammaincc(shape, np.maximum(shape + statistic / deviation * np.sqrt(shape), 0))
        shares = chosen / chosen.sum(axis=1, keepdims=True)
        apart = np.einsum("wp,wpp->w", shares, summary.meanings[at]) + 1e-9
        common = np.einsum("wp,wpq,wq->w", shares, summary.meanings[at], shares)
        # As if the periods were of one size, so that a change in a thin one counts in full.
        balance = 1 - (shares**2).sum(axis=1)
        distance[at] = (1 - common / apart) / balance
        effect[at] = statistic * (1 - common) / apart / balance / chosen.sum(axis=1)
    return Outcome(tested, p, distance, effect)


def clearest_step(summary: Summary, periods: Marks) -> Floats:
    """The least p of before against after, over some cuts: keener on a change that lasts."""
    counted, least = counted_periods(summary, periods), np.ones(len(summary.uses))
    counts = np.stack([summary.uses, summary.documents], axis=2).astype(np.float32)
    for cut in evenly(np.flatnonzero(counted.any(axis=0))[1:], _MOST_CUTS):
        later = np.arange(counted.shape[1]) >= cut
        merge = np.stack([counted & ~later, counted & later, ~counted], axis=1).astype(np.float32)
        uses, documents = (merge @ counts).transpose(2, 0, 1)
        products = merge @ summary.products @ merge.mT
        merged = Summary(uses, documents, products, np.zeros_like(products), summary.moments)
        least = np.minimum(least, shuffle_test(merged, np.array([True, True, False])).p)
    return least


def _design(documents: Floats, chosen: Floats) -> Floats:
    """What a pair of documents adds to the between-period sum of squares, by their periods.

    Centred so that each document's pairs add up to zero, which leaves few terms in the moments.
    """
    inside = chosen > 0
    design = -1.0 * (inside[:, :, None] & inside[:, None, :]) / chosen.sum(axis=1)[:, None, None]
    np.einsum("wpp->wp", design)[:] += inside / np.maximum(chosen, 1)
    rows = np.einsum("wpq,wq->wp", design, documents) - np.einsum("wpp->wp", design)
    n = documents.sum(axis=1)[:, None, None]
    total = (rows * documents).sum(axis=1)[:, None, None]
    balanced: Floats = design - (rows[:, :, None] + rows[:, None, :] - total / (n - 1)) / (n - 2)
    return balanced


def _over_all_shuffles(design: Floats, documents: Floats, moments: Floats) -> tuple[Floats, Floats]:
    """The statistic's standard deviation and skewness (Mielke's moments). Its mean is zero."""
    pairs = documents[:, :, None] * (documents[:, None, :] - np.eye(documents.shape[1]))
    within, scaled = np.einsum("wpp->wp", design), design * documents[:, None, :]
    squared = pairs * design**2
    squares, cubes = np.einsum("wpq->w", squared), np.einsum("wpq,wpq->w", squared, design)
    triangles = (
        np.einsum("wpq,wqp->w", scaled @ scaled, scaled)
        - 3 * np.einsum("wp,wpq,wpq->w", documents * within, scaled, design)
        + 2 * np.einsum("wp,wp->w", documents * within, within**2)
    )
    n = documents.sum(axis=1)
    variance = 2 * squares * moments[:, 0] / (n * (n - 3))
    # The ways in which three pairs can share documents: how many orders each has, how many
    # documents it takes, and its sum in terms of cubes and triangles.
    shapes = (
        (4, 2, 1, 0), (24, 3, -1, 0), (8, 3, 0, 1), (14, 4, 2, 0),
        (24, 4, 1, -1), (12, 5, -4, 2), (1, 6, 16, -8),
    )  # fmt: skip
    ways = np.cumprod(n - np.arange(6)[:, None], axis=0)
    third = sum(
        orders
        * (a * cubes + b * triangles)
        * (a * moments[:, 1] + b * moments[:, 2])
        / ways[size - 1]
        for orders, size, a, b in shapes
    )
    return np.sqrt(variance), third / variance**1.5


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's adjusted p."""
    order = np.argsort(-p, kind="stable")
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return adjusted
