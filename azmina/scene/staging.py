"""From words with places in each period to frames in which they glide, arrive and leave."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np

from azmina.scene.labels import Board, Box, leader
from azmina.scene.lettering import LINE_HEIGHT, width, wrapped
from azmina.scene.shapes import Canvas, Dot, Frame, Point, Text

Item = TypeVar("Item", Dot, Text)
RING = 1.9  # round a newcomer, in diameters of its dot
_GLOSS = 0.7


@dataclass(frozen=True)
class Mark:
    """A word in one period."""

    identity: Hashable
    dot: Dot
    label: str
    gloss: str = ""
    scale: float = 1.0  # of its lettering
    ink: str = "ink"
    bold: bool = False
    new: bool = False


@dataclass(frozen=True)
class Cast:
    period: str
    note: str
    marks: list[Mark]  # the most important first
    notice: str = ""  # stands in the middle of a period with nothing to show
    asides: list[list[Text]] = field(default_factory=list)  # each in its first free place, if any


def stage(casts: list[Cast], canvas: Canvas, *, right_to_left: bool) -> list[Frame]:
    choices: dict[Hashable, int] = {}
    placed = [_place(cast, canvas, choices, right_to_left) for cast in casts]
    dots = _in_every_frame([dots for dots, _, _ in placed])
    texts = _in_every_frame([texts for _, texts, _ in placed])
    led = list(
        dict.fromkeys(name for *_, lines in placed for name, (a, b) in lines.items() if a != b)
    )
    frames = []
    for cast, own_dots, own_texts, (*_, lines) in zip(casts, dots, texts, placed, strict=True):
        still = {name: (own_dots[name].x, own_dots[name].y) for name in led}
        leaders = [lines.get(name, (still[name], still[name])) for name in led]
        frames.append(Frame(cast.period, [*own_dots.values()], [*own_texts.values()], leaders))
    return frames


def _place(
    cast: Cast, canvas: Canvas, choices: dict[Hashable, int], right_to_left: bool
) -> tuple[dict[Hashable, Dot], dict[Hashable, Text], dict[Hashable, tuple[Point, Point]]]:
    texts = _headings(cast, canvas, right_to_left)
    radii = [mark.dot.size / 2 * (RING if mark.new else 1) for mark in cast.marks]
    spots = [(m.dot.x, m.dot.y, r, r) for m, r in zip(cast.marks, radii, strict=True)]
    board = Board(canvas, [*map(box_of, texts.values()), *spots])
    dots: dict[Hashable, Dot] = {}
    lines = {}
    for mark, radius in zip(cast.marks, radii, strict=True):
        name, dot, size = mark.identity, mark.dot, canvas.font * mark.scale
        if mark.new:
            dots["ring", name] = replace(dot, size=2 * radius, hollow=True, opacity=0.55)
        dots[name] = dot
        small = canvas.font * _GLOSS if mark.gloss else 0
        across = max(width(mark.label, mark.bold) * size, width(mark.gloss) * small)
        half = np.array([across * 0.51 + 2, (size + small) * LINE_HEIGHT / 2 + 0.6])
        outward = np.array([dot.x - canvas.width / 2, dot.y - canvas.height / 2 - 1e-6])
        outward /= np.hypot(*outward)
        if not (found := board.place((dot.x, dot.y), radius, half, outward, choices.get(name))):
            continue
        (x, y), choices[name] = found
        lines[name] = leader((dot.x, dot.y), radius, (x, y), half, canvas.font)
        top = y - small * LINE_HEIGHT / 2
        texts[name] = Text(x, top, size, mark.ink, mark.label, mark.bold, word=dot.word)
        if mark.gloss:
            texts["gloss", name] = Text(x, y + size * LINE_HEIGHT / 2, small, "muted", mark.gloss)
    for places in cast.asides:
        boxes = np.array([*map(box_of, places)])
        for at in np.flatnonzero(board.free(boxes[:, :2], boxes[0, 2:]))[:1]:
            board.take(box_of(aside := places[at]))
            texts["aside", aside.text, aside.x, aside.y] = aside
    return dots, texts, lines


def box_of(text: Text) -> Box:
    across = width(text.text, text.bold) * text.size
    return text.x, text.y, across * 0.51 + 2, text.size * LINE_HEIGHT / 2 + 1


def _headings(cast: Cast, canvas: Canvas, right_to_left: bool) -> dict[Hashable, Text]:
    """The period, large, in the corner where reading starts, and its note under it."""
    font, y = canvas.font, 4.0
    large = min(font * 1.9, canvas.width * 0.45 / width(cast.period, True))
    lines = [cast.note] if canvas.narrow else cast.note.split(" · ")
    notes = [(line, font * 0.72, "muted") for line in lines if line]
    texts: dict[Hashable, Text] = {}
    for at, (line, size, colour) in enumerate([(cast.period, large, "ink"), *notes]):
        x = font * 0.7 + width(line, not at) * size / 2
        x, height = canvas.width - x if right_to_left else x, size * LINE_HEIGHT + 1
        texts["heading", at] = Text(x, y + height / 2, size, colour, line, bold=not at)
        y += height
    for at, line in enumerate(wrapped(cast.notice, canvas.width / font - 4) if cast.notice else []):
        y = canvas.height / 2 + font * (3 + at * 1.6)
        texts["notice", at] = Text(canvas.width / 2, y, font, "muted", line)
    return texts


def _in_every_frame(frames: list[dict[Hashable, Item]]) -> list[dict[Hashable, Item]]:
    """An absent item waits, invisible, where it last was or where it will first be."""
    waiting: dict[Hashable, Item] = {}
    for items in frames:
        waiting |= {name: item for name, item in items.items() if name not in waiting}
    filled = []
    for items in frames:
        filled.append({n: items.get(n) or _unseen(item) for n, item in waiting.items()})
        waiting = filled[-1]
    return filled


def _unseen(item: Item) -> Item:
    return replace(item, opacity=0) if item.opacity else item
