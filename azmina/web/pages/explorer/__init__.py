"""The first page: a word, an archive, the years, and the map."""

from dataclasses import replace
from functools import partial
from typing import Any

from dash import html

from azmina.examples import examples
from azmina.exports.frames import KINDS, Format, export
from azmina.glosses import set_glosses
from azmina.questions.query import near_spellings
from azmina.scene.player import film
from azmina.scene.shapes import Scene
from azmina.scene.story import Story
from azmina.view import View
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.pages.explorer import unfolding
from azmina.web.pages.explorer.ranking import ranking
from azmina.web.parts import Part, data
from pipeline.messages import AzminaError

_OF_ONE_WORD = "without hide pin zoom x y period"


def render(page: Page) -> list[Part]:
    if not page.library.names():
        add = html.A(page.say("web.add_first"), href=page.href("/archives"), className="button")
        return [html.H1(page.say("web.welcome")), parts.notice(page.say("library.empty")), add]
    archive, view = page.archive, _view(page)
    search = parts.controls(
        parts.word_field(page, archive.name, view.word or "", _OF_ONE_WORD),
        parts.submit(page.say("web.show")),
        parts.archive_field(page, archive.name, f"from to {_OF_ONE_WORD}"),
        *parts.year_fields(page, archive),
        role="search",
    )
    tries = [
        html.Span(page.say("web.try")),
        parts.word_links(page, archive.name, examples(archive)),
    ]
    top = [html.H1(page.say("web.page_explorer"), className="unseen"), search]
    top.append(html.Div(tries, className="examples"))
    try:
        story = story_of(page)
        played, scene = film_of(page, story)
    except AzminaError as error:
        return [*top, *_explained(page, error), unfolding.options(page, view)]
    warnings = [parts.notice(w.text(page.language), "warning") for w in archive.manifest.warnings]
    camera = view.layout if view.layout in ("3d", "atlas") else ""
    picture = [
        html.Div(
            className="player",
            **data(film=played, camera=camera, word=view.word or "", label=story.found.word),
        ),
        html.Div([parts.legend(scene.legend), _camera(page, camera)], className="under"),
    ]
    side = [
        parts.verdict(page, story.verdict),
        *(ranking(page, story, p) for p in story.found.periods),
    ]
    return [
        *top,
        html.Div(
            [html.Figure(picture, className="card"), html.Div(side, className="side")],
            className="stage",
        ),
        *warnings,
        html.Div(unfolding.sections(page, story), className="folds"),
    ]


def _view(page: Page) -> View:
    word = page.view.word
    if word is None:
        word = next(iter(examples(page.archive)), "")
    return replace(page.view, archive=page.archive.name, word=word)


def story_of(page: Page) -> Story:
    return Story.of(page.library, _view(page))


def film_of(page: Page, story: Story) -> tuple[str, Scene]:
    scene = story.scene("phone" if page.narrow else "wide")
    return film({story.caption(): scene}, page.language, page.theme), scene


def _explained(page: Page, error: AzminaError) -> list[Part]:
    if error.message.key == "query.empty":
        return [parts.notice(error.text(page.language))]
    if error.message.key != "query.unknown_near":
        return [parts.failure(page, error)]
    word, name = error.message.values["word"], page.archive.name
    return [
        parts.notice(page.say("web.not_found", word=word, name=name), "error"),
        parts.word_links(page, name, near_spellings(page.archive, word)),
    ]


def _camera(page: Page, kind: str) -> Part:
    moves = {
        "3d": ("left", "right", "up", "down"),
        "atlas": ("left", "right", "up", "down", "in", "out", "all"),
    }
    signs = dict(zip(moves["atlas"], "←→↑↓+−", strict=False))
    buttons = [
        html.Button(
            signs.get(move, page.say("web.move_all")),
            **data(move=move),
            **parts.aria(label=page.say(f"web.move_{move}")),
        )
        for move in moves.get(kind, ())
    ]
    return html.Div(buttons, className="camera", dir="ltr")


def _export(kind: str, page: Page) -> bytes:
    return export(story_of(page), kind, Format.parse(page.search))


def _save_glosses(page: Page, form: dict[str, Any]) -> None:
    set_glosses(page.library, {word: str(gloss) for word, gloss in form.items()})


DOWNLOADS = {f"azmina.{kind}": partial(_export, kind) for kind in KINDS} | {
    f"{chart}.csv": partial(lambda chart, page: unfolding.trend_csv(story_of(page), chart), chart)
    for chart in ("frequency", "similarity")
}
ACTIONS = {"glosses": _save_glosses}
