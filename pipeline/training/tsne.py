"""One PCA-initialised t-SNE map for an archive, with a place in it for each word in each period.

The commonest words are the landmarks that t-SNE lays out. Every other word, and any word whose
vector differs in some period, is placed among its nearest landmarks.
"""

from functools import partial
from pathlib import Path

import numpy as np

from pipeline.arrays import Floats, Ints, largest, load
from pipeline.meaning.layers import WHOLE, Layers
from pipeline.meaning.placing import LANDMARKS, place
from pipeline.progress import progress
from pipeline.workers import Started, Workers

PERPLEXITY = 20
_UNMOVED = 0.95  # a period's vector this like the whole archive's keeps its place
_BATCH = 1000


def start(layers: Layers, seed: int, workers: Workers) -> Started[Floats]:
    """Starts laying out the landmarks, which takes one core; the others can do other work."""
    return workers.start_here(embed, np.array(layers[WHOLE].vectors[:LANDMARKS]), seed)


def finish(folder: Path, layers: Layers, landmarks: Started[Floats], workers: Workers) -> None:
    whole, first = layers[WHOLE], int(layers.edges[WHOLE - 1])
    home = first + whole.slots(layers.rows)
    moved = np.ones(len(home), bool)
    for start in range(0, first, 100_000):
        part = slice(start, min(start + 100_000, first))
        alike = np.einsum("ij,ij->i", layers.vectors[part], layers.vectors[home[part]])
        moved[part] = (alike < _UNMOVED) | (home[part] < first)
    with progress("build.mapping", int(moved.sum())) as bar:
        points = landmarks()
        whole.points[: len(points)], moved[first : first + len(points)] = points, False
        bar.update(len(points))
        batches = np.array_split(np.flatnonzero(moved), 1 + moved.sum() // (5 * _BATCH))
        placed = workers.map(partial(_place, folder, points), batches)
        for slots, places in zip(batches, placed, strict=True):
            layers.points[slots] = places
            bar.update(len(slots))
    layers.points[~moved] = layers.points[home[~moved]]


def embed(vectors: Floats, seed: int) -> Floats:
    from openTSNE import TSNE, affinity, initialization, nearest_neighbors

    if len(vectors) < 5 or np.ptp(vectors, axis=0).max() < 1e-4:  # nothing for t-SNE to go on
        angles = np.linspace(0, 2 * np.pi, len(vectors), endpoint=False)
        return np.stack([np.cos(angles), np.sin(angles)], axis=1).astype(np.float32)
    perplexity = min(PERPLEXITY, (len(vectors) - 1) // 3)
    nearest, distances = [], []
    for start in range(0, len(vectors), _BATCH):
        similar = vectors[start : start + _BATCH] @ vectors.T
        np.fill_diagonal(similar[:, start:], -2)
        nearest.append(largest(similar, 3 * perplexity))
        distances.append(np.sqrt(np.abs(2 - 2 * np.take_along_axis(similar, nearest[-1], 1))))
    graph = nearest_neighbors.PrecomputedNeighbors(np.vstack(nearest), np.vstack(distances))
    points = TSNE(
        early_exaggeration_iter=100,
        n_iter=250,
        negative_gradient_method="fft" if len(vectors) > 2000 else "bh",
        ints_in_interval=2,  # a coarser grid takes a third of the time, for nearly as good a map
        min_num_intervals=20,
        random_state=seed,
    ).fit(
        affinities=affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=graph),
        initialization=initialization.pca(vectors.astype(np.float64), random_state=seed),
    )
    points = np.asarray(points) - np.mean(points, axis=0)
    return np.asarray(points / np.abs(points).max(), np.float32)


def _place(folder: Path, points: Floats, slots: Ints) -> Floats:
    layers = load(Layers, folder)
    whole = layers[WHOLE]
    return np.vstack(
        [
            place(
                layers.vectors[at],
                whole.vectors[: len(points)],
                points,
                whole.slots(layers.rows[at]),
            )
            for at in np.array_split(slots, 1 + len(slots) // 100)
        ]
    )
