"""An archive's test scores, for the Archives page."""

from collections.abc import Callable
from functools import lru_cache, partial
from urllib.parse import quote

from dash import html

from azmina.evaluation.results import TESTS, Record, Result, saved_result
from azmina.exports.tables import as_csv
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError

_TOPS = [f"top{top}{penalty}" for penalty in ("", "_with_penalty") for top in (1, 5, 10)]


@lru_cache(maxsize=8)
def _built_in(archive: Archive) -> Result:
    """Quick enough to run when asked for, so it needs no saving and is never stale."""
    from azmina.evaluation.analogies import analogies
    from azmina.evaluation.questions import read_relations

    return analogies(archive, read_relations())


def panel(page: Page, archive: Archive) -> Part:
    name = "scores-" + quote(archive.name)
    content = _content(page, archive) if name in page.opened else None
    return parts.lazy_fold(name, page.say("evaluation.title"), content)


def _content(page: Page, archive: Archive) -> list[Part]:
    try:
        shown = _section(page, archive, _built_in(archive), "built-in")
    except AzminaError as error:
        shown = [parts.notice(error.text(page.language))]
    for test in TESTS:
        if (result := saved_result(archive, test)) and (result.source or test != "analogies"):
            shown += _section(page, archive, result, test)
    return [*shown, html.P(page.say("evaluation.more"), className="methods")]


def _section(page: Page, archive: Archive, result: Result, file: str) -> list[Part]:
    title = page.say(f"evaluation.title_{result.test}")
    button = parts.download(page.say("web.csv"), "archives", f"{file}.csv", archive=archive.name)
    shown: list[Part] = [html.Div([html.H3(title), button], className="row spread")]
    shown.append(html.P(result.note(page.language), className="methods"))
    if result.test == "similarity":
        return [*shown, _table(page, title, result.records, result, "web.when")]
    shown.append(html.P(page.say("evaluation.explained"), className="methods"))
    if result.test == "sweep":
        return [*shown, _table(page, title, result.records, result, "")]
    periods = [record for record in result.records if record["table"] == "period"]
    return [
        *shown,
        _table(page, title, periods, result, "web.when"),
        _table(page, title, result.records[len(periods) :], result, "evaluation.relation"),
    ]


def _table(page: Page, title: str, records: list[Record], result: Result, name: str) -> Part:
    """`name` is the message that heads the column of names."""

    def cell(record: Record, column: str) -> Part:
        value = record[column]
        if value is None:
            return "—"
        if column in (*_TOPS, "coverage"):
            return f"{value:.1%}"
        if not isinstance(value, str):
            return f"{value:,}"
        if record.get("table") == "relation":
            return html.Bdi(value) if result.source else page.say(f"evaluation.relation_{value}")
        return page.say("evaluation.whole") if value == "all" else parts.period_text(value)

    columns = [column for column in records[0] if column != "table"]
    header = [page.say(name if c == "name" else f"evaluation.column_{c}") for c in columns]
    table = parts.table(title, header, [[cell(row, c) for c in columns] for row in records])
    return html.Div(table, className="scores")


def _csv(test: str | None, page: Page) -> bytes:
    result = saved_result(page.archive, test) if test else _built_in(page.archive)
    if not result:
        raise AzminaError("evaluation.stale")
    return as_csv(result.rows(), result.note(page.language))


DOWNLOADS: dict[str, Callable[[Page], bytes]] = {
    f"{test or 'built-in'}.csv": partial(_csv, test) for test in (None, *TESTS)
}
