"""The library's archives: what each holds, and adding, re-cutting, renaming and deleting them."""

from typing import Any

from dash import html

from azmina.exports.tables import as_csv
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.pages.archives import adding, evaluation, holdings, progress
from azmina.web.parts import Part
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError
from pipeline.text.periods import parse_cuts

_SETTINGS = ("method", "language", "dimensions", "window", "min_count", "phrases", "seed")


def render(page: Page) -> list[Part]:
    asked = adding.Draft.parse(page.search)
    if asked.add and page.writable:
        return adding.render(page, asked)
    top: list[Part] = [html.H1(page.say("web.page_archives"))]
    shown: list[Part] = [html.Div(top, className="row spread")]
    if page.writable:
        top.append(
            html.A(
                page.say("archives.add"),
                href=page.href("/archives", add=1),
                className="button primary",
            )
        )
        shown += [
            progress.progress_card(page, name, job) for name, job in list(progress.BUILDS.items())
        ]
    else:
        shown.append(parts.notice(page.say("web.read_only")))
    for name in page.library.names():
        try:
            body = _described(page, page.library.open(name))
        except AzminaError as error:
            body = [html.H2(html.Bdi(name)), parts.failure(page, error)]
        shown.append(
            html.Section([*body, *[_manage(page, name)] * page.writable], className="card archive")
        )
    return shown if page.library.names() else [*shown, parts.notice(page.say("library.empty"))]


def _described(page: Page, archive: Archive) -> list[Part]:
    manifest, name = archive.manifest, archive.name
    sizes = zip(manifest.periods, manifest.tokens, strict=True)
    periods = [html.Span([html.B(parts.period_text(p.label)), n and f" {n:,}"]) for p, n in sizes]
    title = html.H2(html.A(name, href=page.href(archive=name), dir="auto"))
    shown = [title, html.P(periods, className="words")]
    if archive.has_text:
        words = sum(year.tokens for year in manifest.years)
        shown.insert(
            1,
            html.P(
                page.say(
                    "archives.holds",
                    documents=manifest.documents,
                    words=words,
                    vocabulary=manifest.words,
                )
            ),
        )
        chart, numbers = holdings.years_chart(page, name, manifest.years)
        numbers.children.append(
            parts.download(page.say("web.csv"), "archives", "years.csv", archive=name)
        )
        every = parts.download(page.say("web.csv"), "archives", "skipped.csv", archive=name)
        skipped = archive.text.store.skipped(holdings.SKIPS_SHOWN) if page.writable else []
        shown += [
            chart,
            *(parts.notice(w.text(page.language), "warning") for w in manifest.warnings),
            numbers,
        ]
        shown += holdings.skipped_table(
            page, name, skipped, manifest.skipped * page.writable, every
        )
    else:
        shown.append(parts.notice(page.say("query.needs_text", name=name)))
    named = _SETTINGS if archive.has_text else _SETTINGS[:3]
    rows = [
        (page.say(f"archives.setting_{key}"), str(getattr(manifest.settings, key))) for key in named
    ]
    rows += [(page.say("archives.engine"), engine) for engine in manifest.engines]
    rows.append((page.say("archives.checksum"), manifest.checksum[:16]))
    label = page.say("archives.settings")
    return [
        *shown,
        parts.fold(
            f"settings-{name}", label, parts.table(label, [label, page.say("archives.value")], rows)
        ),
        evaluation.panel(page, archive),
    ]


def _manage(page: Page, name: str) -> Part:
    which = parts.hidden("name", name)
    new_name = parts.field(
        page.say("archives.new_name"), parts.entry("new_name", name, maxLength=60)
    )
    return parts.fold(
        f"manage-{name}",
        page.say("archives.manage"),
        parts.action(
            "archives",
            "recut",
            which,
            *adding.period_fields(page),
            parts.submit(page.say("archives.recut"), ""),
        ),
        parts.action(
            "archives", "rename", which, new_name, parts.submit(page.say("archives.rename"), "")
        ),
        html.P(
            html.A(
                page.say("archives.add_issues"),
                href=page.href("/archives", add=1, into=name),
                className="button",
            )
        ),
        parts.action(
            "archives",
            "delete",
            which,
            parts.submit(page.say("archives.delete"), "danger"),
            confirm=page.say("archives.sure", name=name),
        ),
    )


def _recut(page: Page, form: dict[str, Any]) -> None:
    name, periods = form.get("name", ""), form.get("periods", "").strip()
    settings = page.library.open(name).settings
    parse_cuts(periods := periods or settings.periods)
    phrases = adding.phrase_arguments(",".join([*settings.own_phrases, form.get("phrases", "")]))
    progress.start_build(page, name, [f"--periods={periods}", *phrases])


def _rename(page: Page, form: dict[str, Any]) -> None:
    page.library.rename(form.get("name", ""), form.get("new_name", "").strip())
    progress.BUILDS.pop(form["name"], None)


def _delete(page: Page, form: dict[str, Any]) -> None:
    page.library.delete(form.get("name", ""))
    progress.BUILDS.pop(form["name"], None)


def _years_csv(page: Page) -> bytes:
    header = ("year", "documents", "words", "ocr_confidence")
    return as_csv([header, *holdings.year_rows(page.archive.manifest.years)])


def _skipped_csv(page: Page) -> bytes:
    if not page.writable:
        raise AzminaError("web.read_only")
    rows = [
        (s.file, s.row or None, s.reason.text(page.language))
        for s in page.archive.text.store.skipped()
    ]
    return as_csv([("file", "row", "reason"), *rows])


DOWNLOADS = {
    "years.csv": _years_csv,
    "skipped.csv": _skipped_csv,
    "progress.json": progress.report,
} | evaluation.DOWNLOADS
ACTIONS = {
    "preview": adding.preview_or_build,
    "stop": progress.stop,
    "recut": _recut,
    "rename": _rename,
    "delete": _delete,
}
