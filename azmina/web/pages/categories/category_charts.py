"""The Categories page's figures: the scores, and categories among a word's neighbours."""

from typing import Any

from dash import html

from azmina.exports.tables import Rows
from azmina.questions.categories.scores import Scores
from azmina.questions.categories.sorter import Shares, Sorter
from azmina.questions.evidence import verdict
from azmina.questions.neighbours import neighbours
from azmina.questions.query import Query
from azmina.scene.colouring import category_colours
from azmina.scene.figure import literal
from azmina.scene.shapes import THEMES, Key
from azmina.web import charts, parts
from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.messages import AzminaError

NEIGHBOURS = 50
_MISTAKES_SHOWN = 200


def scores(page: Page, found: Scores | None) -> list[Part]:
    if not found:
        return [parts.notice(page.say("categories.no_score"))]
    figures = ("categories.precision", "categories.recall")
    header = [*map(page.say, ("web.colour_category", "categories.words", *figures)), "F1"]
    numbers = [f"{number}" for number in range(1, len(found.categories) + 1)]
    rows: list[list[Part]] = [
        [
            html.Span([html.B(number), " ", html.Bdi(c.category)]),
            c.words,
            *("—" if value is None else f"{value:.2f}" for value in (c.precision, c.recall, c.f1)),
            *(
                _cell(count, c.words, other == number)
                for other, count in zip(numbers, row, strict=True)
            ),
        ]
        for number, c, row in zip(numbers, found.categories, found.confusion, strict=True)
    ]
    means = [f"{value:.2f}" for value in (found.precision, found.recall, found.f1)]
    rows.append([page.say("categories.mean"), "", *means, *[""] * len(numbers)])
    shown = [
        html.P(found.text(page.language)),
        *[parts.notice(page.say("categories.weak"), "warning")]
        * (found.interval[0] <= found.baseline),
        html.Div(
            parts.table(page.say("categories.scores"), header + numbers, rows), className="scores"
        ),
        html.P(page.say("categories.matrix"), className="methods"),
    ]
    if found.mistakes:
        title = page.say("categories.mistakes", count=len(found.mistakes))
        header = [*map(page.say, ("web.word", "web.colour_category", "categories.sorted_as"))]
        listed = [[*map(html.Bdi, vars(m).values())] for m in found.mistakes[:_MISTAKES_SHOWN]]
        shown.append(parts.fold("mistakes", title, parts.table(title, header, listed)))
    return shown


def _cell(count: int, words: int, right: bool) -> Part:
    colour, strength = "word" if right else "new", 10 + 25 * count // words
    shade = f"color-mix(in srgb, var(--{colour}) {strength}%, transparent)"
    return html.Span(count or "·", className="cell", style={"background": shade} if count else {})


def _shares(page: Page, sorter: Sorter) -> tuple[Query, list[tuple[Shares, str]]]:
    """Each period's shares, with a note on how much text they rest on."""
    query = Query(page.archive, page.view.word or "")
    periods = neighbours(query, k=NEIGHBOURS, layout="tsne").periods
    notes = [period.note(page.language) for period in periods]
    return query, list(zip(sorter.shares(periods), notes, strict=True))


def shares(page: Page, sorter: Sorter) -> list[Part]:
    name, word = page.archive.name, page.view.word or ""
    shown = [
        parts.controls(parts.word_field(page, name, word), parts.submit(page.say("web.show"), ""))
    ]
    if not word:
        return [
            html.P(page.say("categories.shares_hint", k=NEIGHBOURS), className="methods"),
            *shown,
        ]
    try:
        query, found = _shares(page, sorter)
    except AzminaError as error:
        return [*shown, parts.failure(page, error)]
    sizes = {c: sum(len(period.words[c]) for period, _ in found) for c in sorter.categories}
    palette, title = (
        category_colours(sizes),
        page.say("categories.shares_of", word=query.label, k=NEIGHBOURS),
    )
    occurring = [category for category in sizes if sizes[category]]
    keys = {category: palette.get(category, "faint") for category in occurring}
    rows = [
        [
            html.Span([parts.period_text(period.period), html.Small(note)]),
            *(_share(period, c) for c in occurring),
        ]
        for period, note in found
    ]
    on_map = page.href(archive=name, word=word, colour="category")
    return [
        *shown,
        html.H3(title),
        parts.legend(Key(*key) for key in keys.items()),
        parts.chart(_bars(page, [period for period, _ in found], keys), title)
        if keys
        else parts.notice(page.say("categories.no_shares")),
        html.P(verdict(query).text(page.language)),
        html.Div(parts.table(title, [page.say("web.when"), *occurring], rows), className="shares"),
        html.Div(
            [
                parts.download(page.say("web.csv"), "categories", "shares.csv"),
                html.A(page.say("categories.on_map"), href=on_map, className="button"),
            ],
            className="row",
        ),
    ]


def _share(period: Shares, category: str) -> Part:
    if (share := period.share(category)) is None:
        return "—"
    return html.Span([f"{share:.0%}", html.Small(html.Bdi("، ".join(period.words[category][:6])))])


def _bars(page: Page, periods: list[Shares], colours: dict[str, str]) -> dict[str, Any]:
    """A period in which the word has no neighbours has no bar, and a mark that says so."""
    theme = THEMES[page.theme]
    traces = [
        {
            "type": "bar",
            "name": literal(category),
            "x": [period.period for period in periods],
            "y": [period.share(category) for period in periods],
            "marker": {"color": theme[colour], "line": {"color": theme["paper"], "width": 1}},
        }
        for category, colour in colours.items()
    ]
    text = literal(page.say("categories.too_rare"))
    gaps = [
        {"x": at, "y": 0, "yanchor": "bottom", "text": text, "showarrow": False}
        for at, period in enumerate(periods)
        if not period.neighbours
    ]
    # The axis reaches at least a half, so that a neighbour or two cannot look like a large share.
    upright = {"tickformat": ".0%", "rangemode": "tozero", "autorangeoptions": {"include": 0.5}}
    axes = {"xaxis": {"type": "category"}, "yaxis": upright}
    title = page.say("categories.share")
    return charts.figure(
        page, traces, title, barmode="stack", showlegend=False, annotations=gaps, **axes
    )


def share_rows(page: Page, sorter: Sorter) -> Rows:
    query, found = _shares(page, sorter)
    return [("query", "period", "evidence", "neighbours", "category", "share", "words")] + [
        (query.label, p.period, note, p.neighbours, name, p.share(name), "، ".join(words))
        for p, note in found
        for name, words in p.words.items()
    ]
