"""The reading panel: a word's passages, a whole article, and its scan."""

import io
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dash import html

from azmina.questions import passages as reading
from azmina.questions.citations import Citation
from azmina.questions.query import Query
from azmina.view import Address
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.parts import Part, data, setter
from pipeline.messages import AzminaError
from pipeline.text.documents import Scan

_PASSAGES = 10
_SCAN_SIDE = 5000  # pixels
_AROUND = 150_000  # characters of an article on either side of the word


@dataclass(frozen=True)
class Reading(Address):
    read: str = ""
    source: str = ""  # the archive, where the page shows two
    near: str = ""  # the word whose neighbour it is
    alone: bool = False  # all its uses, not only those near that word
    during: str = ""
    order: str = "oldest"
    page: int = 1
    use: int = -1  # opens the article


def _query(page: Page, asked: Reading, word: str) -> Query:
    archive, view = page.library.open(asked.source) if asked.source else page.archive, page.view
    if word == view.word and not asked.source:
        return Query(archive, word, forms=view.forms, without=view.without)
    return Query(archive, word)


def render(page: Page) -> list[Part]:
    close = html.Button(
        "×", className="quiet close", **data(close=""), **parts.aria(label=page.say("web.close"))
    )
    try:
        asked = Reading.parse(page.search)
        query = _query(page, asked, asked.read)
        body = _article(page, asked, query) if asked.use >= 0 else _passages(page, asked, query)
    except AzminaError as error:
        return [
            close,
            html.H2(page.say("web.passages"), id="reader-title"),
            parts.failure(page, error),
        ]
    return [close, html.H2(html.Bdi(query.label), id="reader-title"), *body]


def _passages(page: Page, asked: Reading, query: Query) -> list[Part]:
    archive, during = query.archive, asked.during
    listed = partial(
        reading.passages,
        query,
        start=during,
        end=during,
        order=asked.order,
        page=asked.page,
        limit=_PASSAGES,
    )
    other = _query(page, asked, asked.near) if asked.near else None
    near = None if asked.alone else other
    found = listed(near=near)
    shown = _as_neighbour(page, asked, query, other) if other else []
    if near and not found.total:
        shown.append(parts.notice(page.say("web.never_together", word=near.label)))
        found = listed()

    periods = {"": page.say("web.all_years")}
    periods |= {
        p: parts.period_text(p) for p in [*(p.label for p in archive.periods), asked.during] if p
    }
    orders = {order: page.say(f"web.order_{order}") for order in reading.ORDERS}
    first = reading.passages(query, limit=1).passages[0]
    covered = f"{archive.manifest.years[0].year}-{archive.manifest.years[-1].year}"
    earliest = page.say("web.earliest", date=first.date, years=covered)
    shown += [
        parts.controls(
            parts.field(
                page.say("scene.period"),
                parts.select("during", periods, asked.during),
                resets="page",
            ),
            parts.field(
                page.say("web.order"), parts.select("order", orders, asked.order), resets="page"
            ),
        ),
        html.P(page.say("web.total", total=found.total, documents=found.documents), id="total"),
        html.P(setter(earliest, {"use": first.position}, "link")),
        html.Ol([_passage(page, passage) for passage in found.passages], className="passages"),
    ]
    if found.pages > 1:
        turns = [
            setter(page.say("web.back"), {"page": asked.page - 1}, disabled=asked.page <= 1),
            html.Span(page.say("web.page_of", page=asked.page, pages=found.pages)),
            setter(
                page.say("web.on"), {"page": asked.page + 1}, disabled=asked.page >= found.pages
            ),
        ]
        shown.append(html.Div(turns, className="row pager"))
    return shown


def _as_neighbour(page: Page, asked: Reading, query: Query, other: Query) -> list[Part]:
    name, view, word = query.archive.name, page.view, query.label
    buttons = [
        html.A(page.say("web.go_to"), href=page.href(archive=name, word=word), className="button")
    ]
    if not asked.source:
        buttons += [
            setter(page.say("web.hide"), {"hide": [*view.hide, word], "read": ""}),
            setter(page.say("web.pin"), {"pin": [*view.pin, word], "read": ""}),
        ]
    shared = reading.shared_contexts(query, other, start=asked.during, end=asked.during)
    scopes = {"0": page.say("web.together", word=other.label), "1": page.say("web.all_uses")}
    return [
        html.Div(buttons, className="row"),
        html.H3(page.say("web.shared_contexts", word=other.label)),
        parts.word_links(page, name, shared) if shared else html.P(page.say("web.no_shared")),
        parts.choice(page.say("web.passages"), "alone", scopes, str(int(asked.alone)), page=""),
    ]


def _marked(text: str, spans: list[reading.Span]) -> list[Part]:
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], html.Mark(text[max(start, done) : end])]
        done = max(done, end)
    return [*pieces, text[done:]]


def _citations(page: Page, citation: Citation) -> list[Part]:
    forms = {
        page.say("web.footnote"): citation.footnote,
        "BibTeX": citation.bibtex,
        "RIS": citation.ris,
    }
    return [parts.copier(page, label, text) for label, text in forms.items()]


def _passage(page: Page, passage: reading.Passage) -> Part:
    where = [html.B(parts.period_text(passage.date)), html.Bdi(passage.title)]
    if passage.page:
        where.append(html.Span(page.say("web.page_number", page=passage.page)))
    opener = page.say("web.open_scan" if passage.has_scan else "web.open_article")
    tools = [setter(opener, {"use": passage.position}), html.Span(page.say("web.copy_as"))]
    return html.Li(
        [
            html.P(where, className="where"),
            html.Blockquote(_marked(passage.text, passage.highlights), dir="auto"),
            html.Div(tools + _citations(page, passage.citation), className="row small"),
        ]
    )


def _article(page: Page, asked: Reading, query: Query) -> list[Part]:
    article = reading.article(query, asked.use)
    document, (start, end) = article.document, article.highlight
    first = max(start - _AROUND, 0)
    text = _marked(document.text[first : end + _AROUND], [(start - first, end - first)])
    tools = [setter(page.say("web.to_passages"), {"use": ""}), html.Span(page.say("web.copy_as"))]
    shown = [
        html.Div(tools + _citations(page, article.citation), className="row small"),
        html.P(article.citation.footnote, className="methods", dir="ltr"),
    ]
    if article.scan:
        shown += _scan(page, article.scan, article.boxes)
    return [*shown, html.Blockquote(text, dir="auto", className="article", tabIndex=0)]


def _scan(page: Page, scan: Scan, boxes: list[tuple[int, int, int, int]]) -> list[Part]:
    if not Path(scan.image).is_file():
        place = scan.image if page.writable else Path(scan.image).name
        return [parts.notice(page.say("web.scan_moved", file=place), "warning")]
    sizes = (scan.width or 1, scan.height or 1) * 2
    marks = [
        html.I(
            style={
                side: f"{100 * v / size:.3f}%"
                for side, v, size in zip(
                    ("left", "top", "width", "height"), box, sizes, strict=True
                )
            }
        )
        for box in boxes
    ]
    image = html.Img(src=f"/scan?{page.search.lstrip('?')}", alt=page.say("web.scan"))
    zooms = [
        html.Button(sign, **data(zoom=factor), **parts.aria(label=page.say(label)))
        for sign, factor, label in (("+", "1.6", "web.move_in"), ("−", "0.625", "web.move_out"))
    ]
    sheet = html.Div([image, *marks], style={"aspectRatio": f"{sizes[0]} / {sizes[1]}"})
    viewer = html.Div(
        sheet,
        className="scan",
        dir="ltr",
        tabIndex=0,
        role="group",
        **parts.aria(label=page.say("web.scan")),
    )
    return [html.Div(zooms, className="row small"), viewer]


def scan_image(page: Page) -> bytes:
    """The request names a use of a word, never a file, so only the archive's scans are served."""
    from pipeline.ocr import pages

    asked = Reading.parse(page.search)
    if not (scan := reading.article(_query(page, asked, asked.read), asked.use).scan):
        raise AzminaError("query.no_passage")
    try:
        image = pages.open_page(pages.Page(Path(scan.image), scan.frame))
    except AzminaError:
        raise AzminaError("web.scan_moved", file=Path(scan.image).name) from None
    image = image.convert("RGB" if image.mode == "RGB" else "L")
    image.thumbnail((_SCAN_SIDE, _SCAN_SIDE))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    return file.getvalue()
