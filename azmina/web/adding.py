"""Adding an archive without a terminal: choose the files, check the preview, build."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from dash import html

from azmina.jobs import Job
from azmina.view import Address
from azmina.web import parts, uploads
from azmina.web.holdings import skipped_table, years_chart
from azmina.web.page import Page
from azmina.web.parts import Part, data
from azmina.web.progress import PREVIEWS, progress_card, start_build
from pipeline.archive import Year
from pipeline.documents import Skipped
from pipeline.messages import AzminaError, Message
from pipeline.sources.options import ReadOptions

_OPTIONS = [option.name for option in fields(ReadOptions)]
_LISTED_FOLDERS = 200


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


def _given(job: Job) -> dict[str, str]:
    pairs = (argument[2:].partition("=") for argument in job.arguments[:-2])
    return {name.replace("-", "_"): value for name, _, value in pairs if value}


def _preview(page: Page, asked: Draft, job: Job) -> list[Part]:
    found, given = job.result or {}, _given(job)
    years = [Year(**year) for year in found.get("years", [])]
    skipped = [
        Skipped(s["file"], s["row"], Message(s["key"], s["values"]))
        for s in found.get("skipped", [])
    ]
    scans = sum(found.get("scans", {}).values())
    counts = {"documents": sum(y.documents for y in years), "words": sum(y.tokens for y in years)}
    shown = [parts.failure(page, job.error)] if job.error else []
    if years:
        periods = ", ".join(found["periods"])
        shown += [
            html.P(page.say("archives.understood", periods=periods, **counts)),
            *years_chart(page, "preview", years),
        ]
    if scans:
        shown.append(parts.notice(page.say("archives.scans", count=scans)))
    shown += [
        parts.notice(Message(**w).text(page.language), "warning") for w in found.get("notes", [])
    ]
    shown += skipped_table(page, "preview", skipped, len(skipped))

    def option(name: str, choices: Any) -> Part:
        value, columns = given.get(name, ""), found.get("columns", [])
        if name.endswith("_column"):
            control = parts.select(
                name, {"": page.say("archives.detect")} | {c: c for c in columns}, value
            )
        elif choices:
            control = parts.select(
                name, {c: page.say(f"archives.choice_{c}") for c in choices}, value or choices[0]
            )
        else:
            control = parts.entry(name, value)
        return parts.field(page.say(f"archives.option_{name}"), control)

    corrections = html.Div(
        [option(f.name, f.metadata.get("choices")) for f in fields(ReadOptions)], className="grid"
    )
    source = Path(job.arguments[-1])
    name = asked.into or given.get("name") or ("" if source.name == asked.draft else source.stem)
    form = parts.action(
        "archives",
        "preview",
        parts.fold(
            "corrections",
            page.say("archives.correct"),
            corrections,
            opened=bool(job.error or skipped),
        ),
        parts.field(
            page.say("archives.name"),
            parts.entry("name", name, maxLength=60, readOnly=bool(asked.into)),
        ),
        periods_field(page, given.get("periods", "")),
        parts.field(
            page.say("archives.phrases"),
            parts.entry("phrases", placeholder=page.say("web.others_hint")),
        ),
        parts.submit(page.say("archives.check_again"), ""),
        parts.submit(
            page.say("archives.build"), name="build", value="1", disabled=not (years or scans)
        ),
    )
    return [
        html.Section([html.H2(page.say("archives.preview")), *shown], className="card"),
        html.Section(form, className="card"),
    ]


def periods_field(page: Page, value: str) -> Part:
    return parts.field(
        page.say("archives.periods"), parts.entry("periods", value, placeholder="10")
    )


def preview_or_build(page: Page, form: dict[str, Any]) -> str:
    asked = Draft.parse(page.search)
    draft = (
        form.get("draft") or asked.draft or "".join(chr(97 + byte % 26) for byte in os.urandom(16))
    )
    waiting, earlier = uploads.waiting(page.library, draft), PREVIEWS.get(draft)
    source = Path(form["path"].strip().strip('"')).expanduser() if form.get("path") else waiting
    source = Path(earlier.arguments[-1]) if earlier and "path" not in form else source
    named = {
        name: str(form[name]).strip()
        for name in (*_OPTIONS, "periods")
        if str(form.get(name, "")).strip()
    }
    options = [f"--{name.replace('_', '-')}={value}" for name, value in named.items()]
    if earlier:
        earlier.cancel()
    if not form.get("build"):
        PREVIEWS[draft] = Job(page.library, "preview", ["--dry-run", *options, "--", str(source)])
        return page.href("/archives", add=1, into=asked.into, draft=draft)

    name = asked.into or form.get("name", "").strip()
    if not asked.into and name in page.library:
        raise AzminaError("library.taken", name=name)
    kept = page.library.home(name) / "sources" / draft if source == waiting else source
    options += phrase_arguments(form.get("phrases", "")) + ["--add"] * bool(asked.into)

    def give_back(job: Job) -> None:
        """After a failure the files wait again, so that the user can correct and retry."""
        if job.error and kept != source:
            kept.rename(source)
            with suppress(OSError):
                kept.parent.rmdir()

    if kept != source:
        with page.library.locked(name):
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, kept)
    start_build(page, name, [*options, "--", str(kept)], give_back)
    return page.href("/archives")


def phrase_arguments(typed: str) -> list[str]:
    return [
        f"--phrase={phrase.strip()}"
        for phrase in typed.replace("،", ",").split(",")
        if phrase.strip()
    ]
