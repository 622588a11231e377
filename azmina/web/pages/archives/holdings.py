"""What an archive holds, and what was left out of it."""

from typing import Any

from azmina.exports.tables import Rows
from azmina.scene.figure import literal
from azmina.scene.shapes import THEMES
from azmina.web import charts, parts
from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.library.manifest import Year
from pipeline.text.documents import Skipped

SKIPS_SHOWN = 100


def years_chart(page: Page, name: str, years: list[Year]) -> list[Part]:
    """A year without text has no bar, so gaps show."""
    colours, title = THEMES[page.theme], page.say("archives.words")
    when, confidence = [year.year for year in years], page.say("archives.confidence")
    bars = {
        "type": "bar",
        "x": when,
        "y": [year.tokens for year in years],
        "name": literal(title),
        "width": 0.8,
    }
    traces: list[dict[str, Any]] = [bars | {"marker": {"color": colours["word"]}}]
    layout: dict[str, Any] = {"height": 190, "xaxis": {"tickformat": "d"}}
    if when[-1] - when[0] < 10:
        layout["xaxis"]["dtick"] = 1
    if any(year.confidence is not None for year in years):
        marks = {"mode": "markers", "marker": {"color": colours["new"], "size": 8}, "yaxis": "y2"}
        traces.append(
            marks | {"x": when, "y": [y.confidence for y in years], "name": literal(confidence)}
        )
        side = "left" if page.language == "ar" else "right"
        layout["yaxis2"] = {
            "overlaying": "y",
            "side": side,
            "range": [0, 1.05],
            "showgrid": False,
            "automargin": True,
            "fixedrange": True,
        }
    header = [page.say("archives.year"), page.say("archives.documents"), title, confidence]
    return [
        parts.chart(charts.figure(page, traces, title, **layout), title),
        parts.fold(
            f"years-{name}", page.say("web.numbers"), parts.table(title, header, year_rows(years))
        ),
    ]


def year_rows(years: list[Year]) -> Rows:
    return [(y.year, y.documents, y.tokens, y.confidence and round(y.confidence, 3)) for y in years]


def skipped_table(
    page: Page, name: str, skipped: list[Skipped], total: int, *more: Part
) -> list[Part]:
    title = page.say("build.skipped", count=total)
    header = [page.say(key) for key in ("archives.file", "archives.row", "archives.reason")]
    rows = [(s.file, s.row or "", s.reason.text(page.language)) for s in skipped[:SKIPS_SHOWN]]
    table = parts.table(title, header, rows)
    return (
        [parts.fold(f"skipped-{name}", title, table, *more, opened=name == "preview")]
        if total
        else []
    )
