"""The scene of one word and its neighbours: flat, as stored, or in three dimensions."""

from dataclasses import dataclass, field

import numpy as np

from azmina.questions.evidence import SHAKY
from azmina.questions.neighbours import Neighbour, Neighbourhood, PeriodNeighbours
from azmina.scene.geometry import around_the_word
from azmina.scene.shapes import Canvas, Dot, Key, Point, Scene
from azmina.scene.staging import Cast, Mark, stage
from azmina.view import View
from pipeline.messages import say


@dataclass(frozen=True)
class Dress:
    """What the user and the question add to the words."""

    glosses: dict[str, str] = field(default_factory=dict)
    colours: dict[tuple[str, str], str] | None = None  # by period and word; the rest are grey
    legend: list[Key] = field(default_factory=list)  # of those colours


def neighbourhood_scene(found: Neighbourhood, view: View, canvas: Canvas, dress: Dress) -> Scene:
    craft, language = around_the_word(found, view, canvas), view.language
    casts = []
    for period in found.periods:
        places = craft.project(np.array([(n.x, n.y, n.z) for n in period.neighbors]).reshape(-1, 3))
        marks = [query_mark(found.word, craft.centre, period, canvas, dress, language)]
        for neighbour, (x, y, depth) in zip(period.neighbors, places.tolist(), strict=True):
            marks.append(neighbour_mark(neighbour, (x, y), depth, period, canvas, dress, language))
        note, empty = period.note(language), period.status != "ok"
        casts.append(
            Cast(period.period, "" if empty else note, marks, note if empty else "", craft.asides)
        )
    frames = stage(casts, canvas, right_to_left=language == "ar")
    return Scene(canvas, frames, craft.lines, legend=legend(found.periods, dress, language))


def query_mark(
    word: str, place: Point, period: PeriodNeighbours, canvas: Canvas, dress: Dress, language: str
) -> Mark:
    hover = f"{word} · {period.note(language)}"
    dot = Dot(*place, canvas.font * 0.85, "ink", period.status != "ok", word=word, hover=hover)
    label = word if len(word) <= 24 else word[:23] + "…"
    return Mark(("query", word), dot, label, dress.glosses.get(word, ""), 1.35, bold=True)


def neighbour_mark(
    neighbour: Neighbour,
    place: Point,
    depth: float,
    period: PeriodNeighbours,
    canvas: Canvas,
    dress: Dress,
    language: str,
) -> Mark:
    word, shaky = neighbour.word, is_shaky(neighbour)
    colour = "new" if neighbour.new else "word"
    if dress.colours is not None:
        colour = dress.colours.get((period.period, word), "faint")
    facts = [word, say("scene.similarity", language, value=neighbour.similarity)]
    if neighbour.count is not None:
        facts.append(say("evidence.status_ok", language, count=neighbour.count))
    if neighbour.stability is not None:
        facts.append(say("scene.stability", language, value=neighbour.stability))
    size = canvas.font * 0.55 * (1 + 0.45 * depth)
    dot = Dot(*place, size, colour, shaky, word=word, hover=" · ".join(facts))
    gloss, ink = dress.glosses.get(word, ""), "muted" if shaky else "ink"
    return Mark(neighbour.point, dot, word, gloss, 1 + 0.15 * depth, ink, new=neighbour.new)


def is_shaky(neighbour: Neighbour) -> bool:
    return neighbour.stability is not None and neighbour.stability < SHAKY


def legend(periods: list[PeriodNeighbours], dress: Dress, language: str) -> list[Key]:
    shown = [neighbour for period in periods for neighbour in period.neighbors]
    plain = dress.colours is None
    keys = [Key(say("scene.neighbour", language), "word")] if plain else list(dress.legend)
    if any(neighbour.new for neighbour in shown):
        keys.append(Key(say("scene.new", language), "new" if plain else "muted", "ringed"))
    if any(map(is_shaky, shown)):
        keys.append(Key(say("scene.shaky", language), "word" if plain else "muted", "hollow"))
    return keys
