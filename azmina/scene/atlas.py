"""The scene of the whole vocabulary's t-SNE map, with the trails of some words across it."""

from dataclasses import replace

import numpy as np

from azmina.questions.neighbours import Neighbourhood
from azmina.questions.query import Query, within
from azmina.scene.neighbourhood import Dress, legend, neighbour_mark, query_mark
from azmina.scene.shapes import GROUPS, Canvas, Key, Line, Point, Scene, Text
from azmina.scene.staging import Cast, Mark, stage
from azmina.view import View
from pipeline.arrays import Floats
from pipeline.meaning.layers import WHOLE

MOST_ZOOM = 200
_DUST, _NAMED = 3500, 60


def atlas_scene(
    followed: list[tuple[Query, Neighbourhood]], view: View, canvas: Canvas, dress: Dress
) -> Scene:
    """The neighbourhoods are in the `tsne` layout. The first word's neighbours are lit."""
    (query, found), language = followed[0], view.language
    archive, size = query.archive, np.array([canvas.width, canvas.height])
    centre, zoom = _window(followed, view)

    def on_canvas(points: Floats) -> Floats:
        places: Floats = (points - centre) * (1, -1) * zoom * size.min() * 0.48 + size / 2
        return places.round(1)

    def at(point: Floats) -> Point:
        x, y = on_canvas(point).tolist()
        return x, y

    def visible(mark: Mark) -> bool:
        return 5 < mark.dot.x < canvas.width - 5 and 5 < mark.dot.y < canvas.height - 5

    whole = archive.layers[WHOLE]
    places = on_canvas(whole.points)
    inside = np.flatnonzero(((places > 0) & (places < size)).all(axis=1))
    named = inside[~archive.function[whole.rows[inside]]][: _NAMED * 3]
    words = [archive.spellings[row] for row in whole.rows[named]]
    lit = {n.word for _, each in followed for p in each.periods for n in p.neighbors}
    lit.update(each.word for _, each in followed)
    asides = [
        Text(x, y, canvas.font * 0.72, "faint", word, word=word)
        for word, (x, y) in zip(words, places[named].tolist(), strict=True)
        if word not in lit
    ]

    for each, near in followed:
        for period in near.periods:
            if meaning := each.meanings[period.index]:
                x, y = at(meaning.point)
                asides.insert(
                    0, Text(x, y - canvas.font, canvas.font * 0.7, "muted", period.period)
                )

    colours = ["ink", *(f"group{(n + 2) % len(GROUPS)}" for n in range(len(followed) - 1))]
    casts = []
    for step, period in enumerate(found.periods):
        marks = []
        for (each, near), colour in zip(followed, colours, strict=True):
            if meaning := each.meanings[period.index]:
                place, own = at(meaning.point), near.periods[step]
                mark = query_mark(near.word, place, own, canvas, dress, language)
                marks.append(replace(mark, dot=replace(mark.dot, colour=colour), scale=1.15))
        if meaning := query.meanings[period.index]:
            for n in period.neighbors:
                place = at(meaning.point + (n.x, n.y))
                marks.append(neighbour_mark(n, place, -0.5, period, canvas, dress, language))
        shown, quiet = [*filter(visible, marks)], [[aside] for aside in asides]
        casts.append(Cast(period.period, period.note(language), shown, asides=quiet))

    trails = [
        Line([at(m.point) for p in near.periods if (m := each.meanings[p.index])], colour, 1.2)
        for (each, near), colour in zip(followed, colours, strict=True)
    ]
    keys = [Key(near.word, colour) for (_, near), colour in zip(followed, colours, strict=True)]
    return Scene(
        canvas,
        stage(casts, canvas, right_to_left=language == "ar"),
        trails,
        [(x, y) for x, y in places[inside[:_DUST]].tolist()],
        keys + legend(found.periods, dress, language),
        (float(centre[0]), float(centre[1]), zoom),
    )


def _window(followed: list[tuple[Query, Neighbourhood]], view: View) -> tuple[Floats, float]:
    """The user's, or else one that holds every trail and most of the neighbours."""
    if view.zoom:
        within("zoom", view.zoom, 0.5, MOST_ZOOM)
        return np.array([view.x, view.y]), view.zoom
    trails = [m.point for q, near in followed for p in near.periods if (m := q.meanings[p.index])]
    if not trails:
        return np.zeros(2), 1
    query, found = followed[0]
    around = [
        meaning.point + (neighbour.x, neighbour.y)
        for period in found.periods
        if (meaning := query.meanings[period.index])
        for neighbour in period.neighbors
    ]
    points = np.vstack([trails, np.percentile(around or trails, [15, 85], axis=0)])
    low, high = points.min(axis=0), points.max(axis=0)
    return (low + high) / 2, float(np.clip(1.4 / max((high - low).max(), 1e-6), 1, 8))
