"""Giving a vector a place in the t-SNE map, among the landmarks that are most like it."""

import numpy as np

from pipeline.arrays import Floats, Ints

LANDMARKS = 8000  # the commonest words, which t-SNE lays out
_CONSULTED = 6
_REACH = 0.04  # landmarks this close together make one region; the map's radius is about 1


def place(vectors: Floats, landmarks: Floats, points: Floats, itself: Ints) -> Floats:
    """In the region where most of its nearest landmarks are. An average could fall in a void.

    `itself` is each vector's own landmark, or -1. It is passed over, or no word would ever move.
    """
    similar, each = vectors @ landmarks.T, np.arange(len(vectors))
    known = (itself >= 0) & (itself < len(landmarks))
    similar[each[known], itself[known]] = -2
    nearest, closeness = [], []
    for _ in range(_CONSULTED):  # far quicker than a partial sort
        nearest.append(similar.argmax(axis=1))
        closeness.append(similar[each, nearest[-1]])
        similar[each, nearest[-1]] = -2
    places = points[np.transpose(nearest)]
    weights = np.exp(10 * (np.array(closeness) - closeness[0])).T
    apart = ((places[:, :, None] - places[:, None]) ** 2).sum(axis=-1)
    support = weights[:, None] * np.exp(-apart / (2 * _REACH**2))
    region = support[each, support.sum(axis=2).argmax(axis=1)]
    placed: Floats = (region[..., None] * places).sum(axis=1) / region.sum(axis=1)[:, None]
    return placed
