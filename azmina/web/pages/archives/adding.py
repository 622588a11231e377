"""Adding an archive without a terminal: choose the files, check the preview, build."""

import random
from dataclasses import Field, dataclass, fields
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from dash import html

from azmina.jobs import Job
from azmina.view import Address
from azmina.web import parts, uploads
from azmina.web.page import Page
from azmina.web.pages.archives.holdings import skipped_table, years_chart
from azmina.web.pages.archives.progress import PREVIEWS, progress_card, start_build
from azmina.web.parts import Part, data
from pipeline.library.manifest import Year
from pipeline.messages import AzminaError, Message
from pipeline.sources.options import ReadOptions
from pipeline.text.documents import Skipped

_OPTIONS = [option.name for option in fields(ReadOptions)]
_LISTED_FOLDERS = 200
_TYPED: dict[str, dict[str, str]] = {}  # the form of each draft


@dataclass(frozen=True)
class Draft(Address):
    add: bool = False
    into: str = ""  # an archive to grow
    browse: str = ""
    draft: str = ""  # names a preview, and the files that were uploaded for it


def render(page: Page, asked: Draft) -> list[Part]:
    title = page.say("archives.add_to", name=asked.into) if asked.into else page.say("archives.add")
    job = PREVIEWS.get(asked.draft)
    if job is None:
        return [html.H1(title), *_choose(page, asked)]
    job.ended.wait(1.5)  # most previews are quicker than a second look
    body = (
        _preview(page, asked, job)
        if job.ended.is_set()
        else [progress_card(page, asked.draft, job)]
    )
    return [html.H1(title), *body]


def _choose(page: Page, asked: Draft) -> list[Part]:
    pickers = [
        html.Button(
            page.say("archives.choose_files"),
            type="button",
            className="primary",
            **data(pick="files"),
        ),
        html.Button(page.say("archives.upload_folder"), type="button", **data(pick="folder")),
    ]
    drop = html.Div(
        [
            html.H2(page.say("archives.drop")),
            html.P(page.say("archives.formats")),
            html.Div(pickers, className="row"),
        ]
        + [html.Progress(hidden=True, **parts.aria(label=page.say("archives.uploading")))],
        className="drop",
    )
    here = Path(asked.browse or Path.home()).expanduser()
    try:
        folders = sorted(p for p in here.iterdir() if p.is_dir() and not p.name.startswith("."))
    except (OSError, ValueError):
        folders = []
    steps = [parts.setter(page.say("archives.up"), {"browse": str(here.parent)})]
    steps += [parts.setter(html.Bdi(p.name), {"browse": str(p)}) for p in folders[:_LISTED_FOLDERS]]
    path = parts.field(
        page.say("archives.path"), parts.entry("path", str(here)), className="word path"
    )
    in_place = [
        html.H2(page.say("archives.in_place")),
        html.P(page.say("archives.in_place_hint")),
        html.Div(steps, className="row small"),
        parts.action("archives", "preview", path, parts.submit(page.say("archives.use_folder"))),
    ]
    return [parts.action("archives", "preview", drop), html.Section(in_place, className="card")]


def _understood(page: Page, job: Job) -> list[Part]:
    found = job.result or {}
    years = [Year(**year) for year in found.get("years", [])]
    shown = [parts.failure(page, job.error)] if job.error else []
    if years:
        counts = {"documents": found["documents"], "words": sum(year.tokens for year in years)}
        said = page.say("archives.understood", periods=", ".join(found["periods"]), **counts)
        shown += [html.P(said), *years_chart(page, "preview", years)]
    if scans := sum(found.get("scans", {}).values()):
        shown.append(parts.notice(page.say("archives.scans", count=scans)))
    for note in found.get("notes", []):
        shown.append(parts.notice(Message(**note).text(page.language), "warning"))
    skipped = [
        Skipped(skip["file"], skip["row"], Message(skip["key"], skip["values"]))
        for skip in found.get("skipped", [])
    ]
    return shown + skipped_table(page, "preview", skipped, len(skipped))


def _option(page: Page, option: Field[Any], value: str, columns: list[str]) -> Part:
    name = option.name
    if name.endswith("_column"):
        control = parts.select(
            name, {"": page.say("archives.detect")} | {c: c for c in columns}, value
        )
    elif choices := option.metadata.get("choices"):
        named = {choice: page.say(f"archives.choice_{choice}") for choice in choices}
        control = parts.select(name, named, value or choices[0])
    else:
        control = parts.entry(name, value)
    # The reasons for leaving a file out name the option as the command line has it.
    flag = html.Small(f"--{name.replace('_', '-')}", dir="ltr")
    return parts.field(page.say(f"archives.option_{name}"), [control, flag])


def _preview(page: Page, asked: Draft, job: Job) -> list[Part]:
    found, typed = job.result or {}, _TYPED[asked.draft]
    columns = found.get("columns", [])
    options = [_option(page, o, typed.get(o.name, ""), columns) for o in fields(ReadOptions)]
    doubtful = bool(job.error or found.get("skipped"))
    name = parts.entry("name", typed["name"], maxLength=60, readOnly=bool(asked.into))
    ready = found.get("years") or found.get("scans")
    form = parts.action(
        "archives",
        "preview",
        parts.fold(
            "corrections",
            page.say("archives.correct"),
            html.Div(options, className="grid"),
            opened=doubtful,
        ),
        parts.field(page.say("archives.name"), name),
        *period_fields(page, typed.get("periods", ""), typed.get("phrases", "")),
        parts.submit(page.say("archives.check_again"), ""),
        parts.submit(page.say("archives.build"), name="build", value="1", disabled=not ready),
    )
    understood = [html.H2(page.say("archives.preview")), *_understood(page, job)]
    return [html.Section(understood, className="card"), html.Section(form, className="card")]


def period_fields(page: Page, periods: str = "", phrases: str = "") -> list[Part]:
    hint = page.say("web.others_hint")
    return [
        parts.field(
            page.say("archives.periods"), parts.entry("periods", periods, placeholder="10")
        ),
        parts.field(
            page.say("archives.phrases"), parts.entry("phrases", phrases, placeholder=hint)
        ),
    ]


def preview_or_build(page: Page, form: dict[str, Any]) -> str:
    asked = Draft.parse(page.search)
    draft = form.get("draft") or asked.draft or "".join(random.choices(ascii_lowercase, k=16))
    typed = _TYPED.get(draft, {}) | {name: str(value).strip() for name, value in form.items()}
    waiting = uploads.waiting(page.library, draft)
    source = Path(typed["path"].strip('"')).expanduser() if typed.get("path") else waiting
    first = min(waiting.glob("*"), default=source)
    typed["name"] = asked.into or typed.get("name") or first.name.partition(".")[0]
    named = (name for name in (*_OPTIONS, "periods") if typed.get(name))
    options = [f"--{name.replace('_', '-')}={typed[name]}" for name in named]
    options += ["--add"] * bool(asked.into)
    if earlier := PREVIEWS.get(draft):
        earlier.cancel()
    _TYPED[draft] = typed
    if not form.get("build"):
        arguments = ["--dry-run", *options, "--", str(source)]
        PREVIEWS[draft] = Job(page.library, asked.into or "preview", arguments)
        return page.href("/archives", add=1, into=asked.into, draft=draft)

    name = typed["name"]
    if not asked.into and name in page.library:
        raise AzminaError("library.taken", name=name)
    options += phrase_arguments(typed.get("phrases", ""))
    if source == waiting:
        source = uploads.hand_over(page.library, draft, name)
    give_back = partial(uploads.take_back, page.library, draft, name)
    start_build(page, name, [*options, "--", str(source)], give_back)
    return page.href("/archives")


def phrase_arguments(typed: str) -> list[str]:
    return [
        f"--phrase={phrase.strip()}"
        for phrase in typed.replace("،", ",").split(",")
        if phrase.strip()
    ]
