"""The builds and previews that this server has started, and how they are getting on."""

import json
from collections.abc import Callable
from typing import Any

from dash import html

from azmina.jobs import Job
from azmina.web import parts
from azmina.web.page import Page
from azmina.web.parts import Part
from pipeline.messages import AzminaError

BUILDS: dict[str, Job] = {}  # by archive
PREVIEWS: dict[str, Job] = {}  # by draft


def start_build(
    page: Page, name: str, arguments: list[str], after: Callable[[], None] | None = None
) -> None:
    def finish() -> None:
        if after:
            after()
        page.library.sweep()  # of what a cancelled build left

    if name in BUILDS and not BUILDS[name].ended.is_set():
        raise AzminaError("library.busy", name=name)
    BUILDS[name] = Job(page.library, name, arguments, finish)


def progress_card(page: Page, key: str, job: Job) -> Part:
    title = html.H2(
        page.say("archives.building", name=key)
        if key in BUILDS
        else page.say("archives.previewing")
    )
    if not job.ended.is_set():
        state = [html.P(_stage(page, job), role="status"), html.Progress(**parts.aria(label=key))]
        polled = parts.data(poll=page.href("/download/archives/progress.json", job=key))
        button = page.say("archives.cancel")
    else:
        link = html.A(
            page.say("archives.explore"), href=page.href(archive=key), className="button primary"
        )
        done = [parts.notice(page.say("build.done", name=key)), link]
        state, polled = [parts.failure(page, job.error)] if job.error else done, {}
        title, button = html.H2(html.Bdi(key)), page.say("web.close")
    stop = parts.action("archives", "stop", parts.hidden("job", key), parts.submit(button, ""))
    return html.Section([title, *state, stop], className="card job", **polled)


def _stage(page: Page, job: Job) -> str:
    state = job.progress
    text = page.say(state["stage"]) + (f" · {state['done']:,.0f}" if state["done"] else "")
    text += f" / {state['total']:,.0f}" if state["done"] and state["total"] else ""
    if remaining := state.get("remaining"):
        minutes, seconds = divmod(round(remaining), 60)
        text += " · " + page.say(
            "archives.remaining", time=f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        )
    return text


def report(page: Page) -> bytes:
    job = (PREVIEWS | BUILDS).get(page.parameters.get("job", "")) if page.writable else None
    if job is None or job.ended.is_set():
        return b"null"
    share = job.progress["total"] and job.progress["done"] / job.progress["total"]
    return json.dumps({"text": _stage(page, job), "share": share}).encode()


def stop(_: Page, form: dict[str, Any]) -> None:
    """Cancels a running job, or takes a finished one off the page."""
    key = form.get("job", "")
    if (job := (PREVIEWS | BUILDS).get(key)) and not job.ended.is_set():
        job.cancel()
    else:
        BUILDS.pop(key, None)
