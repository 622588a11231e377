"""What changed? The words whose contexts changed most, and those that appear and vanish."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import html

from azmina.exports.tables import as_csv, change_rows
from azmina.questions.changes import DESCRIBED, Change, Changes, changes
from azmina.questions.query import within
from azmina.view import Address
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.meaning.chance import TESTED_USES
from pipeline.messages import AzminaError


@dataclass(frozen=True)
class Listing(Address):
    ends: bool = False
    least: int = TESTED_USES
    top: int = DESCRIBED

    def __post_init__(self) -> None:
        within("top", self.top, 1, 500)


def _changes(page: Page, **extent: Any) -> Changes:
    view, asked = page.view, Listing.parse(page.search)
    return changes(
        page.archive, start=view.start, end=view.end, ends=asked.ends, least=asked.least, **extent
    )


def render(page: Page) -> list[Part]:
    archive, asked = page.archive, Listing.parse(page.search)
    scopes = {"0": page.say("web.all_periods"), "1": page.say("web.two_periods")}
    shown = [
        html.H1(page.say("web.page_changes")),
        parts.controls(
            parts.archive_field(page, archive.name),
            *parts.year_fields(page, archive),
            parts.choice(page.say("web.scope"), "ends", scopes, str(int(asked.ends))),
            parts.field(
                page.say("web.least"),
                parts.select("least", sorted({TESTED_USES, 200, 1000, asked.least}), asked.least),
            ),
        ),
    ]
    try:
        found = _changes(page, top=asked.top, near_misses=False)
    except AzminaError as error:
        return [*shown, parts.failure(page, error)]
    years = {"from": page.view.start, "to": page.view.end}
    shown += listing(
        page, "changes", found, lambda word: page.href(archive=archive.name, word=word, **years)
    )
    first, last = found.periods[0], found.periods[-1]
    for key, words in (("web.appeared", found.appeared), ("web.vanished", found.vanished)):
        listed = parts.word_links(page, archive.name, [turnover.word for turnover in words])
        title = html.H2(page.say(key, first=first, last=last))
        shown.append(
            html.Section(
                [title, listed if words else html.P(page.say("web.none"))], className="card"
            )
        )
    return shown


def listing(page: Page, name: str, found: Changes, link: Callable[[str], str]) -> list[Part]:
    """Only words that beat chance are listed: the rest would be a ranking of noise."""

    def side(change: Change, at: int) -> Part:
        words = (change.before, change.after)[at]
        return words and [
            html.Small(parts.period_text(change.sides[at])),
            html.Bdi("، ".join(words)),
        ]

    summary = page.say("web.significant", significant=found.significant, tested=found.tested)
    rows = [
        (
            rank,
            html.A(c.word, href=link(c.word), dir="auto", className="headword"),
            side(c, 0),
            side(c, 1),
            f"{c.count:,}",
            f"{c.distance:.2f}",
            parts.period_text("< 0.0001" if c.p < 1e-4 else f"{c.p:.4f}"),
        )
        for rank, c in enumerate(found.changes, 1)
        if c.significant
    ]
    sides = ("web.before", "web.after") if name == "changes" else ("web.in_first", "web.in_second")
    header = ["#", *map(page.say, ("web.word", *sides, "web.uses", "web.distance")), "p"]
    intro = [html.P(summary), parts.download(page.say("web.csv"), name, f"{name}.csv")]
    table = [parts.table(summary, header, rows)] if rows else [parts.notice(page.say("web.quiet"))]
    return [html.Section([html.Div(intro, className="row spread"), *table], className="card")]


def _csv(page: Page) -> bytes:
    found, checksum = _changes(page, top=1_000_000), page.archive.manifest.checksum[:16]
    periods = ", ".join(found.periods)
    note = page.say("web.list_note", archive=page.archive.name, periods=periods, checksum=checksum)
    return as_csv(change_rows(found), note)


DOWNLOADS = {"changes.csv": _csv}
