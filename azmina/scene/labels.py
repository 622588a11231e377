"""Placing labels so that none overlaps another, covers a dot or leaves the canvas."""

import math

import numpy as np

from azmina.scene.shapes import Canvas, Point
from pipeline.arrays import Floats, Marks

Box = tuple[float, float, float, float]  # centre, then half the width and half the height

_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_GAPS = np.array([0, 0.6, 1.3, 2.2, 3.3, 4.6, 6.2, 8, 10.5, 13.5, 17])  # in font sizes
_HEADINGS = np.tile(np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=1), (len(_GAPS), 1))
_DISTANCES = np.repeat(_GAPS, len(_TURNS))
_PER_WIDTH, _PER_HEIGHT = 1 / np.maximum(np.abs(_HEADINGS.T), 1e-9)
_COSTS = _DISTANCES + 0.5 * np.abs(_HEADINGS.prod(axis=1))  # a diagonal reads less well
_MOVING = 0.7  # the cost of a label that changes sides, against one further from its dot


class Board:
    """One frame. Labels are placed in order of importance."""

    def __init__(self, canvas: Canvas, taken: list[Box]) -> None:
        self._canvas = canvas
        self._taken = np.array(taken, float).reshape(-1, 4)

    def take(self, box: Box) -> None:
        self._taken = np.vstack([self._taken, box])

    def free(self, centres: Floats, half: Floats) -> Marks:
        limit = np.array([self._canvas.width, self._canvas.height]) - half - 2
        inside = ((centres >= half + 2) & (centres <= limit)).all(axis=1)
        x, y, wide, high = self._taken.T
        across = np.abs(centres[:, :1] - x) < wide + half[0]
        clear: Marks = inside & ~(across & (np.abs(centres[:, 1:] - y) < high + half[1])).any(
            axis=1
        )
        return clear

    def place(
        self, dot: Point, radius: float, half: Floats, outward: Floats, before: int | None
    ) -> tuple[Point, int] | None:
        """The label's centre and which of the choices that was; None if there is no room.

        `before` is its choice in the last frame, which it keeps if it can.
        """
        # As far out along each heading as the label's own edge, and then the gap.
        reach = half + radius + 1
        edge = np.minimum(reach[0] * _PER_WIDTH, reach[1] * _PER_HEIGHT)
        centres = dot + _HEADINGS * (edge + _DISTANCES * self._canvas.font)[:, None]
        cost = _COSTS - 0.35 * (_HEADINGS @ outward)
        if before is not None:
            cost[before] -= _MOVING
        # One of the best few is mostly free, so they are tried first.
        for choices in np.split(cost.argsort(kind="stable"), [12]):
            for choice in choices[self.free(centres[choices], half)].tolist():
                x, y = centres[choice].tolist()
                self.take((x, y, half[0], half[1]))
                return (x, y), choice
        return None


def leader(
    dot: Point, radius: float, label: Point, half: Floats, font: float
) -> tuple[Point, Point]:
    """The line from a dot to a label that had to stand apart. Otherwise it has no length."""
    (x, y), (wide, high) = label, half.tolist()
    end = min(max(dot[0], x - wide), x + wide), min(max(dot[1], y - 0.6 * high), y + 0.6 * high)
    if (length := math.dist(dot, end)) < radius + 0.9 * font:
        return dot, dot
    across, down = (
        start + (stop - start) * radius / length for start, stop in zip(dot, end, strict=True)
    )
    return (across, down), end
