"""What unfolds under the map: options, forms, charts through time, glosses and downloads."""

from importlib.util import find_spec

from dash import html

from azmina.exports.frames import Format
from azmina.exports.tables import as_csv, reading_rows
from azmina.glosses import LONGEST_GLOSS
from azmina.questions import trends
from azmina.questions.neighbours import MOST_NEIGHBOURS
from azmina.questions.trends import Reading
from azmina.questions.variants import FILTERS
from azmina.scene.colouring import COLOURINGS
from azmina.scene.story import Story
from azmina.view import View
from azmina.web import charts, parts
from azmina.web.page import Page
from azmina.web.parts import Part, fold, setter
from pipeline.messages import AzminaError


def sections(page: Page, story: Story) -> list[Part]:
    """Charts and glosses are made only when their section is open."""
    lazy = {"time": _through_time} | ({"glosses": _glosses} if page.writable else {})
    opened = page.opened
    return [
        options(page, story.view, _forms(page, story)),
        *(
            parts.lazy_fold(
                name, page.say(f"web.{name}"), make(page, story) if name in opened else None
            )
            for name, make in lazy.items()
        ),
        fold("download", page.say("web.download"), *_downloads(page, story)),
    ]


def options(page: Page, view: View, *more: Part) -> Part:
    def named(prefix: str, values: tuple[str, ...]) -> dict[str, str]:
        return {value: page.say(f"web.{prefix}_{value}") for value in values}

    layouts = named("layout", ("refined", "tsne", "3d", "atlas"))
    counts = sorted({1, 5, 10, 15, 20, 30, 50, MOST_NEIGHBOURS} | {view.k})
    forms = {"0": page.say("web.forms_off"), "1": page.say("web.forms_on")}
    chosen = parts.controls(
        parts.choice(page.say("web.layout"), "layout", layouts, view.layout),
        parts.field(page.say("web.k"), parts.select("k", counts, view.k)),
        parts.choice(page.say("web.filter"), "filter", named("filter", FILTERS), view.filter),
        parts.choice(page.say("web.colour"), "colour", named("colour", COLOURINGS), view.colour),
        parts.choice(page.say("web.forms"), "forms", forms, str(int(view.forms)), without=""),
    )
    following = [_others(page, view, "web.follow")] if view.layout == "atlas" else []
    return fold("options", page.say("web.options"), chosen, *following, *more)


def _others(page: Page, view: View, label: str) -> Part:
    box = parts.entry("others", view.others, maxLength=200, placeholder=page.say("web.others_hint"))
    return parts.controls(
        parts.field(page.say(label), box, className="word"), parts.submit(page.say("web.show"), "")
    )


def _forms(page: Page, story: Story) -> Part:
    """Everything that was merged, left out, hidden or pinned, each with its way back."""
    view, forms = story.view, story.query.forms

    def chip(text: str, name: str, words: list[str], label: str) -> Part:
        return setter(html.Bdi(text), {name: words}, "chip", title=page.say(label))

    def undo(name: str, words: tuple[str, ...]) -> list[Part]:
        return [chip(w, name, [other for other in words if other != w], "web.undo") for w in words]

    counted = [
        chip(f"{f.spelling} {f.count or 0:,}", "without", [*view.without, f.spelling], "web.remove")
        for f in forms
    ]
    spellings = [html.Bdi(f"{word} {uses:,}") for word, uses in story.query.spellings()[:40]]
    rows = {
        "web.counted": counted if len(forms) > 1 else [],
        "web.left_out": undo("without", view.without),
        "web.spellings": spellings,
        "web.hidden_by_you": undo("hide", view.hide),
        "web.pinned": undo("pin", view.pin),
    }
    pin = parts.field(page.say("web.pin_word"), parts.entry("pin", maxLength=60))
    lists = [
        html.P([html.B(page.say(key)), *items], className="words")
        for key, items in rows.items()
        if items
    ]
    kept = [parts.hidden("pin", word) for word in view.pin]
    return html.Div([*lists, parts.controls(*kept, pin, parts.submit(page.say("web.pin"), ""))])


def _series(story: Story, chart: str) -> dict[str, list[Reading]]:
    years = {"start": story.view.start, "end": story.view.end}
    if chart == "frequency":
        return {q.label: trends.frequency(q, **years) for q in (story.query, *story.others)}
    return {other.label: trends.similarity(story.query, other, **years) for other in story.others}


def trend_csv(story: Story, chart: str) -> bytes:
    columns = ("year", "per_million") if chart == "frequency" else ("period", "similarity")
    return as_csv(reading_rows(_series(story, chart), *columns), story.methods())


def _through_time(page: Page, story: Story) -> list[Part]:
    shown = [_others(page, story.view, "web.others")]
    for chart in ("frequency", "similarity"):
        try:
            series = _series(story, chart)
        except AzminaError as error:
            shown.append(parts.failure(page, error))
            if error.message.key == "query.needs_text":
                continue
            break
        if series:
            title = page.say(f"web.chart_{chart}", word=story.found.word)
            axis = page.say(f"web.axis_{chart}")
            rows = [
                (
                    word,
                    parts.period_text(r.when),
                    *("—" if v is None else v for v in (r.value, r.low, r.high)),
                )
                for word, readings in series.items()
                for r in readings
            ]
            header = [
                page.say("web.word"),
                page.say("web.when"),
                axis,
                page.say("web.low"),
                page.say("web.high"),
            ]
            shown += [
                html.H3(title),
                parts.chart(
                    charts.readings(page, series, axis, by_year=chart == "frequency"), title
                ),
                fold(f"numbers-{chart}", page.say("web.numbers"), parts.table(title, header, rows)),
                parts.download(page.say("web.csv"), "explorer", f"{chart}.csv"),
            ]
    return shown


def _glosses(page: Page, story: Story) -> list[Part]:
    known = story.dress.glosses
    boxes = [
        parts.field(word, parts.entry(word, known.get(word, ""), maxLength=LONGEST_GLOSS))
        for word in story.words[:300]
    ]
    form = parts.action(
        "explorer", "glosses", html.Div(boxes, className="grid"), parts.submit(page.say("web.save"))
    )
    return [html.P(page.say("web.glosses_hint")), form]


def _downloads(page: Page, story: Story) -> list[Part]:
    def offer(label: str, *kinds: str, **parameters: str) -> Part:
        buttons = [
            parts.download(k.upper(), "explorer", f"azmina.{k}", **parameters) for k in kinds
        ]
        return html.Div(
            [html.Span(page.say(label)), html.Div(buttons, className="row")], className="field"
        )

    widths = {mm: page.say(f"web.width_{mm}") for mm in (85, 170, 254)}
    captions = {"0": page.say("web.caption_in"), "1": page.say("web.caption_out")}
    zips = [
        parts.download(k.upper(), "explorer", "azmina.zip", picture=k)
        for k in ("png", "svg", "pdf")
    ]
    sizes = html.Div(
        [
            parts.field(page.say("web.width"), parts.select("width", widths, int(Format.width))),
            parts.field(page.say("web.dpi"), parts.select("dpi", [96, 150, 300, 600], Format.dpi)),
            parts.field(page.say("web.caption"), parts.select("bare", captions, 0)),
        ],
        className="controls",
    )
    offers = [
        offer("web.get_panels", "png", "svg", "pdf"),
        offer("web.get_frame", "png", "svg", "pdf", only="shown"),
        html.Div(
            [html.Span(page.say("web.get_frames")), html.Div(zips, className="row")],
            className="field",
        ),
        offer("web.get_film", "gif", *["mp4"] * bool(find_spec("av")), "html"),
        offer("web.get_numbers", "csv"),
    ]
    note = story.methods()
    copies = [
        parts.copier(page, page.say("web.copy"), note),
        *(parts.download(k.upper(), "explorer", f"azmina.{k}") for k in ("txt", "json")),
    ]
    return [
        html.Form([sizes, html.Div(offers, className="controls"), html.P(role="alert")]),
        html.H3(page.say("web.methods")),
        html.P(note, className="methods"),
        html.Div(copies, className="row"),
    ]
