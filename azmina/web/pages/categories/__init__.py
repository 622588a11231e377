"""Categories: example words in, the archive's other words sorted. With no examples, clusters."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from dash import html

from azmina.exports.tables import as_csv
from azmina.questions.categories.examples import Examples, change_examples, saved_examples
from azmina.questions.categories.reading import is_starter, read_examples, starter
from azmina.questions.categories.scores import cross_validate
from azmina.questions.categories.sorter import Sorted, Sorter, sorter_of
from azmina.questions.clusters import clusters
from azmina.questions.query import within
from azmina.view import Address
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.pages.categories import category_charts
from azmina.web.parts import Part
from pipeline.messages import AzminaError

_LENGTHS = (10, 30, 100)


@dataclass(frozen=True)
class Listing(Address):
    top: int = _LENGTHS[0]

    def __post_init__(self) -> None:
        within("top", self.top, 1, _LENGTHS[-1])


def render(page: Page) -> list[Part]:
    archive, examples = page.archive, saved_examples(page.archive)
    shown = [
        html.H1(page.say("web.page_categories")),
        parts.controls(parts.archive_field(page, archive.name, resets="word")),
    ]
    try:
        if not examples.labelled:
            shown.append(_card(page.say("categories.examples"), *_editor(page, examples)))
            return [*shown, _card(page.say("categories.clusters"), *_clusters(page))]
        edit = parts.fold("examples", page.say("categories.examples"), *_editor(page, examples))
        shown.append(html.Div(edit, className="folds"))
        sorter = sorter_of(archive, examples)
    except AzminaError as error:
        return [*shown, parts.failure(page, error)]
    if is_starter(examples):
        shown.append(parts.notice(page.say("categories.starter_note")))
    if sorter.unknown:
        lacking = page.say("categories.lacking", count=len(sorter.unknown))
        shown.append(parts.notice([lacking, " ", html.Bdi("، ".join(sorter.unknown))], "warning"))
    groups = _clusters(page) if "clusters" in page.opened else None
    return [
        *shown,
        _card(page.say("categories.scores"), *category_charts.scores(page, cross_validate(sorter))),
        _card(page.say("categories.suggestions"), *_suggestions(page, sorter)),
        _card(page.say("categories.shares"), *category_charts.shares(page, sorter)),
        html.Div(
            parts.lazy_fold("clusters", page.say("categories.clusters"), groups), className="folds"
        ),
    ]


def _card(title: str, *children: Part) -> Part:
    return html.Section([html.H2(title), *children], className="card")


def _stamp(examples: Examples) -> str:
    return str(zlib.crc32(examples.typed().encode()))


def _editor(page: Page, examples: Examples) -> list[Part]:
    if not page.writable:
        lines = [html.P(line, dir="auto") for line in examples.typed().splitlines()]
        return [*lines, parts.notice(page.say("web.read_only"))]
    # The key makes the box afresh when the examples change, or it would keep its old text.
    box = html.Textarea(
        examples.typed(),
        name="typed",
        key=_stamp(examples),
        rows=min(14, max(4, 2 * len(examples.categories))),
        dir="auto",
        placeholder=page.say("categories.placeholder"),
    )
    buttons = [
        parts.submit(page.say("web.save")),
        html.Button(
            page.say("categories.upload"), type="button", name="file", **parts.data(pick="file")
        ),
    ]
    if not examples.labelled and page.archive.settings.language == "ar":
        buttons.append(
            parts.submit(page.say("categories.use_starter"), "", name="starter", value="1")
        )
    typed = parts.field(page.say("categories.hint"), box, className="typed")
    return [
        parts.action(
            "categories", "examples", typed, parts.hidden("seen", _stamp(examples)), *buttons
        )
    ]


def _suggestions(page: Page, sorter: Sorter) -> list[Part]:
    top, lists = Listing.parse(page.search).top, []
    for name in sorter.categories:
        found = sorter.suggestions(name)
        rejected = [word for word, category in sorter.examples.rejected if category == name]
        lists.append(_list(page, name, found, top, rejected))
    others = sorted(sorter.suggestions(None), key=lambda word: -(word.count or 0))
    lists.append(_list(page, None, others, top, []))
    lengths = parts.field(
        page.say("categories.shown"), parts.select("top", sorted({*_LENGTHS, top}), top)
    )
    tools = parts.controls(
        lengths, parts.download(page.say("web.csv"), "categories", "categories.csv")
    )
    grid = html.Div(lists, className="sorted")
    return [
        html.P(
            page.say("categories.confidence", words=len(sorter.vocabulary)), className="methods"
        ),
        tools,
        parts.action("categories", "decide", grid) if page.writable else grid,
    ]


def _list(page: Page, name: str | None, found: list[Sorted], top: int, rejected: list[str]) -> Part:
    def button(decision: str, word: str, text: str, style: str = "quiet") -> Part:
        label = page.say(f"categories.{decision}", word=word)
        named = {"name": decision, "value": f"{name}:{word}", "title": label}
        return parts.submit(text, style, **named, **parts.aria(label=label))

    rows = []
    for word in found[:top]:
        row = [
            parts.word_link(page, page.archive.name, word.word),
            html.Span(f"{word.confidence:.2f}"),
        ]
        if name and page.writable:
            row += [button("accept", word.word, "✓"), button("reject", word.word, "✕")]
        rows.append(html.Li(row))
    title = html.H3([html.Bdi(name or page.say("categories.none")), html.Small(f"{len(found):,}")])
    shown = [title, html.Ol(rows) if rows else html.P(page.say("web.none"))]
    if rejected and page.writable:
        chips = [button("undo", word, word, "chip") for word in rejected]
        shown.append(
            html.P([html.Small(page.say("categories.rejected")), *chips], className="words")
        )
    return html.Div(shown)


def _clusters(page: Page) -> list[Part]:
    found = clusters(page.archive)
    rows = [
        (
            html.Bdi(cluster.name, className="headword"),
            parts.word_links(page, page.archive.name, cluster.words[:12]),
            f"{len(cluster.words):,}",
            f"{cluster.cohesion:.2f}",
            f"{cluster.separation:.2f}",
        )
        for cluster in found.clusters
    ]
    names = (
        "web.colour_cluster",
        "categories.central",
        "categories.words",
        "categories.cohesion",
        "categories.separation",
    )
    return [
        html.P(found.text(page.language), className="methods"),
        parts.download(page.say("web.csv"), "categories", "clusters.csv"),
        html.Div(
            parts.table(page.say("categories.clusters"), [*map(page.say, names)], rows),
            className="clusters",
        ),
    ]


def _set_examples(page: Page, form: dict[str, Any]) -> None:
    """The typed text replaces the examples. A file or the starter set adds to that text."""
    typed, seen = (str(form.get(name, "")) for name in ("typed", "seen"))
    given = read_examples("", typed.encode("utf-8-sig")) if typed.strip() else Examples()
    added = starter() if form.get("starter") else Examples()
    if isinstance(form.get("file"), tuple):
        added = read_examples(*form["file"])
    examples = Examples.of(given.labelled + added.labelled)

    def change(old: Examples) -> Examples:
        if _stamp(old) != seen:
            raise AzminaError("categories.changed_elsewhere")
        return old.replaced_by(examples)

    _change(page, change)


def _decide(page: Page, form: dict[str, Any]) -> None:
    decision = next((name for name in ("accept", "reject", "undo") if name in form), "")
    category, _, word = str(form.get(decision, "")).partition(":")
    if not word.strip():
        raise AzminaError("query.empty")

    def change(old: Examples) -> Examples:
        if decision == "undo":
            return replace(old, rejected=tuple(p for p in old.rejected if p != (word, category)))
        return (old.accepting if decision == "accept" else old.rejecting)(word, category)

    _change(page, change)


def _change(page: Page, change: Callable[[Examples], Examples]) -> None:
    with page.library.writing():
        change_examples(page.archive, change)


def _sorter(page: Page) -> Sorter:
    if not (examples := saved_examples(page.archive)).labelled:
        raise AzminaError("categories.none_saved", name=page.archive.name)
    return sorter_of(page.archive, examples)


def _note(page: Page, sorter: Sorter) -> str:
    credit = [page.say("categories.starter_note")] if is_starter(sorter.examples) else []
    return " ".join([sorter.note(page.language), *credit])


def _words_csv(page: Page) -> bytes:
    return as_csv(_sorter(page).rows(), _note(page, _sorter(page)))


def _shares_csv(page: Page) -> bytes:
    return as_csv(category_charts.share_rows(page, _sorter(page)), _note(page, _sorter(page)))


def _clusters_csv(page: Page) -> bytes:
    found = clusters(page.archive)
    return as_csv(found.rows(), found.text(page.language))


ACTIONS = {"examples": _set_examples, "decide": _decide}
DOWNLOADS = {"categories.csv": _words_csv, "shares.csv": _shares_csv, "clusters.csv": _clusters_csv}
