"""From a layout's coordinates to the canvas, with the guides that belong to each layout."""

import math
from dataclasses import dataclass, field

import numpy as np

from azmina.questions.layout import Scale
from azmina.questions.neighbours import Neighbourhood
from azmina.scene.shapes import Canvas, Line, Point, Text
from azmina.view import View
from pipeline.arrays import Floats

_CIRCLE = np.linspace(0, 2 * np.pi, 73)
_TURNS = np.radians(sorted(range(-165, 181, 15), key=abs))
_ROUND_FROM_BELOW = np.stack([np.sin(_TURNS), np.cos(_TURNS)], axis=1)  # where a value may stand


@dataclass(frozen=True)
class Stagecraft:
    """How a layout is put on the canvas. `matrix` gives pixels across and down, and depth."""

    matrix: Floats
    centre: Point
    lines: list[Line] = field(default_factory=list)
    asides: list[list[Text]] = field(default_factory=list)

    def project(self, points: Floats) -> Floats:
        projected: Floats = points @ self.matrix + (*self.centre, 0)
        return projected

    def line(self, points: Floats) -> Line:
        return Line([(x, y) for x, y, _ in self.project(points).round(1).tolist()])


def around_the_word(found: Neighbourhood, view: View, canvas: Canvas) -> Stagecraft:
    centre = (canvas.width / 2, canvas.height / 2 + 1.9 * canvas.font * canvas.narrow)
    radius = min(canvas.width / 2 - 2.2 * canvas.font, canvas.height / 2 - 1.9 * canvas.font)
    if view.layout == "tsne":
        far = [max(abs(n.x), abs(n.y)) for period in found.periods for n in period.neighbors]
        radius /= max(far, default=0) or 1
    craft = Stagecraft(np.diag([radius, -radius, 1.0]), centre)
    cos, sin, zero = np.cos(_CIRCLE), np.sin(_CIRCLE), np.zeros_like(_CIRCLE)
    if view.layout == "3d":
        craft = Stagecraft(_rotation(view.yaw, view.pitch) @ craft.matrix, centre)
        circles = (cos, sin, zero), (cos, zero, sin), (zero, cos, sin)
        craft.lines.extend(craft.line(np.stack(circle, axis=1)) for circle in circles)
    elif view.layout == "refined" and any(period.neighbors for period in found.periods):
        for similarity in _round_values(found.scale):
            ring = found.scale.radius(similarity)
            craft.lines.append(craft.line(ring * np.stack([cos, sin, zero], axis=1)))
            places = (centre + ring * radius * _ROUND_FROM_BELOW).tolist()
            value, size = f"{similarity:.2f}", canvas.font * 0.62
            craft.asides.append([Text(x, y, size, "muted", value) for x, y in places])
    return craft


def _round_values(scale: Scale) -> list[float]:
    step = next(
        s for s in (0.025, 0.05, 0.1, 0.2, 0.5) if (scale.nearest - scale.furthest) / s <= 4
    )
    step = 0.02 if step == 0.025 else step
    first, last = math.ceil(scale.furthest / step), math.floor(min(scale.nearest, 1) / step)
    return [value * step for value in range(first, last + 1)]


def _rotation(yaw: float, pitch: float) -> Floats:
    (cy, cp), (sy, sp) = np.cos(np.radians([yaw, pitch])), np.sin(np.radians([yaw, pitch]))
    turn = np.array([[cy, 0, -sy], [0, 1, 0], [sy, 0, cy]])
    rotation: Floats = turn @ np.array([[1, 0, 0], [0, cp, sp], [0, -sp, cp]])
    return rotation
