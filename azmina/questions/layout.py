"""Where a word's neighbours stand around it.

Distance from the centre is similarity to the query, on one scale for all periods. Each neighbour
keeps one direction, so it moves only when its similarity does. Directions start from the stored
t-SNE map and are refined by stress majorisation, so that similar words stand together.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.arrays import Floats, Marks, unit

INNER_RADIUS = 0.3  # of the nearest neighbour; the furthest is at 1
_STEPS = 30
_ROOM = 0.12  # between two dots


@dataclass(frozen=True)
class Scale:
    nearest: float  # similarities
    furthest: float

    @classmethod
    def spanning(cls, similarities: list[float]) -> "Scale":
        low, high = min(similarities, default=0.0), max(similarities, default=0.0)
        margin = max(0.1 - (high - low), 0) / 2  # a tiny range must not look like a large one
        return cls(high + margin, low - margin)

    def radius(self, similarity: float) -> float:
        share = (self.nearest - similarity) / (self.nearest - self.furthest)
        return INNER_RADIUS + (1 - INNER_RADIUS) * share


def directions(vectors: Floats, offsets: Floats, radii: Floats, dimensions: int) -> Floats:
    """A unit vector for each word.

    `offsets` are from the query in the stored map. `radii` is periods x words, 0 where absent.
    """
    words = len(vectors)
    present = (radii > 0).astype(np.float32)
    radius = (radii.sum(axis=0) / present.sum(axis=0)).astype(np.float32)[:, None]
    turns = np.arange(words) * 2.4  # the golden angle parts words that share a stored place
    start = unit(offsets) + 0.3 * np.stack([np.cos(turns), np.sin(turns)], axis=1)
    if dimensions == 3:
        start = np.column_stack([start, np.sin(turns * 1.7 + 1)])
    points = radius * unit(start).astype(np.float32)
    if words < 3:
        return unit(points)

    weights = present.T @ present + np.float32(0.05)  # words that never meet hardly matter
    np.fill_diagonal(weights, 0)
    unlike = 1 - vectors @ vectors.T
    # All neighbours are much alike, so it is their differences that are spread over the frame.
    usual = np.average(unlike, weights=weights)
    spread = np.sqrt(np.average((unlike - usual) ** 2, weights=weights)) + 1e-6
    wanted = np.clip(1.4 + 0.5 * (unlike - usual) / spread, 0.25, 2) * radius.mean() * weights
    for _ in range(_STEPS if words < 400 else _STEPS // 3):
        squares = (points**2).sum(axis=1)
        pushes = wanted / np.sqrt(
            np.maximum(squares + squares[:, None] - 2 * points @ points.T, 1e-4)
        )
        points = radius * unit((weights - pushes) @ points + pushes.sum(axis=1)[:, None] * points)
    if dimensions == 3:
        return unit(points)
    angles = _part(_spread(np.arctan2(*points.T[::-1]), present > 0), radii)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1)


def _spread(angles: Floats, present: Marks) -> Floats:
    """Eases each period's words towards even spacing, in the same order, to leave labels room."""
    frames = [np.flatnonzero(row) for row in present if row.any()]
    headings = np.exp(1j * angles)
    for _ in range(3):
        wanted = np.zeros_like(headings)
        for words in frames:
            ordered = words[np.argsort(np.angle(headings[words]), kind="stable")]
            even = np.exp(2j * np.pi * np.arange(len(words)) / len(words))
            wanted[ordered] += even * np.exp(1j * np.angle(np.vdot(even, headings[ordered])))
        headings = np.exp(1j * np.angle(headings + wanted / present.sum(axis=0)))
    spread: Floats = np.angle(headings)
    return spread


def _part(angles: Floats, radii: Floats) -> Floats:
    """Turns apart any two words whose dots would touch in some period."""
    pairs = []
    for frame in radii:
        words = np.flatnonzero(frame)
        first, second = (words[side] for side in np.triu_indices(len(words), 1))
        room = min(_ROOM, 2.5 / max(len(words), 1)) ** 2 - (frame[first] - frame[second]) ** 2
        needed = np.sqrt(np.maximum(room, 0) / (frame[first] * frame[second]))
        pairs.append(np.array([first, second, needed])[:, needed > 0])
    first, second, needed = np.hstack(pairs)
    first, second = first.astype(int), second.astype(int)
    for _ in range(_STEPS // 2):
        apart = (angles[first] - angles[second] + np.pi) % (2 * np.pi) - np.pi
        push = np.copysign(np.maximum(needed - np.abs(apart), 0), apart) / 2
        turn = np.bincount(first, push, len(angles)) - np.bincount(second, push, len(angles))
        angles = angles + np.clip(turn, -0.05, 0.05)
    return angles
