"""Paper against paper: one word in two archives, and the words that they use most differently."""

import threading
from dataclasses import dataclass
from functools import lru_cache

from dash import html

from azmina.exports.tables import as_csv, change_rows, neighbour_rows
from azmina.glosses import glosses_of
from azmina.questions.compare import Comparison, Contrast
from azmina.scene.neighbourhood import Dress, neighbourhood_scene
from azmina.scene.player import film
from azmina.scene.shapes import CANVASES, Key, Scene
from azmina.view import Address, View
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.pages.changes import listing
from azmina.web.parts import Part
from pipeline.messages import AzminaError

_comparison_of = lru_cache(maxsize=2)(Comparison)  # making its space takes seconds
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Pair(Address):
    other: str = ""


def _other(page: Page) -> str:
    others = (name for name in page.library.names() if name != page.archive.name)
    return Pair.parse(page.search).other or next(others, "")


def _comparison(page: Page) -> Comparison:
    with _ONE_AT_A_TIME:
        second = page.library.open(_other(page))
        return _comparison_of(page.archive, second, page.view.start, page.view.end)


def render(page: Page) -> list[Part]:
    view = page.view
    shown: list[Part] = [html.H1(page.say("web.page_compare"))]
    if len(page.library.names()) < 2:
        return [*shown, parts.notice(page.say("web.needs_two"))]
    name, other = page.archive.name, _other(page)
    shown.append(
        parts.controls(
            parts.word_field(page, name, view.word or "", "period"),
            parts.submit(page.say("web.show")),
            parts.archive_field(page, name, "other period"),
            parts.field(
                page.say("web.against"),
                parts.select("other", [n for n in page.library.names() if n != name], other),
            ),
            parts.field(
                page.say("web.from"), parts.entry("from", view.start, size="6"), className="year"
            ),
            parts.field(
                page.say("web.to"), parts.entry("to", view.end, size="6"), className="year"
            ),
        )
    )
    try:
        comparison = _comparison(page)
        shown.append(
            html.P(
                page.say(
                    "web.shared_years", years=comparison.span.label, count=len(comparison.years)
                )
            )
        )
        if view.word:
            shown += _word(page, comparison)
    except AzminaError as error:
        return [*shown, parts.failure(page, error)]

    def link(word: str) -> str:
        years = {"from": view.start, "to": view.end}
        return page.href("/compare", archive=name, other=other, word=word, **years)

    listed = (
        listing(page, "compare", comparison.differences(), link) if "list" in page.opened else None
    )
    return [
        *shown,
        html.Div(parts.lazy_fold("list", page.say("web.differences"), listed), className="folds"),
    ]


def _contrast(page: Page) -> Contrast:
    return _comparison(page).contrast(page.view.word or "", k=page.view.k, filter=page.view.filter)


def _scenes(page: Page, contrast: Contrast, names: list[str]) -> dict[str, Scene]:
    keys = [
        Key(page.say("scene.shared"), "word"),
        Key(page.say("scene.distinctive"), "new", "ringed"),
    ]
    scenes = {}
    for name, side in zip(names, contrast.sides, strict=True):
        colours = {}
        for period, shared in zip(side.periods, contrast.shared, strict=True):
            for neighbour in period.neighbors:
                neighbour.new = neighbour.word not in shared
                colours[period.period, neighbour.word] = "new" if neighbour.new else "word"
        glosses = glosses_of(page.library, [side.word, *(word for _, word in colours)])
        canvas = CANVASES["phone" if page.narrow else "half"]
        scenes[name] = neighbourhood_scene(
            side, View(language=page.language), canvas, Dress(glosses, colours, keys)
        )
    return scenes


def _word(page: Page, comparison: Comparison) -> list[Part]:
    contrast, names = _contrast(page), [archive.name for archive in comparison.archives]
    scenes = _scenes(page, contrast, names)
    played = parts.data(
        film=film(scenes, page.language, page.theme),
        word=page.view.word or "",
        label=contrast.sides[0].word,
    )
    picture = [html.Div(className="player", **played), parts.legend(scenes[names[0]].legend[:2])]
    rows = [
        (
            parts.period_text(pair[0].period),
            *("، ".join(n.word for n in p.neighbors) or p.note(page.language) for p in pair),
        )
        for pair in zip(*(side.periods for side in contrast.sides), strict=True)
    ]
    table = parts.table(page.say("web.numbers"), [page.say("scene.period"), *names], rows)
    download = parts.download(page.say("web.csv"), "compare", "neighbours.csv")
    return [
        parts.verdict(page, contrast.verdict),
        html.Figure(picture, className="card"),
        html.Div(
            parts.fold("numbers", page.say("web.numbers"), table, download), className="folds"
        ),
    ]


def _note(page: Page) -> str:
    comparison = _comparison(page)
    return page.say(
        "web.list_note",
        archive=" / ".join(archive.name for archive in comparison.archives),
        periods=comparison.span.label,
        checksum=" / ".join(archive.manifest.checksum[:16] for archive in comparison.archives),
    )


def _neighbours_csv(page: Page) -> bytes:
    contrast, archives = _contrast(page), _comparison(page).archives
    tables = [neighbour_rows(side.word, side.periods, {}) for side in contrast.sides]
    rows = [(a.name, *row) for a, table in zip(archives, tables, strict=True) for row in table[1:]]
    note = f"{contrast.verdict.text(page.language)} {_note(page)}"
    return as_csv([("archive", *tables[0][0]), *rows], note)


def _differences_csv(page: Page) -> bytes:
    return as_csv(change_rows(_comparison(page).differences(1_000_000)), _note(page))


DOWNLOADS = {"neighbours.csv": _neighbours_csv, "compare.csv": _differences_csv}
