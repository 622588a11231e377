"""The pieces that pages are made of. `assets/app.js` gives the `data-` attributes their effect."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from dash import dcc, html

from azmina.questions.evidence import Verdict
from azmina.questions.query import periods_between
from azmina.scene.shapes import Key
from azmina.view import query_string
from azmina.web.page import Page
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError

Part = Any


def tag(name: str, children: Part = None, /, **props: Any) -> Part:
    """`html.NAME` as plain data, which is ten times quicker where a page has hundreds."""
    props["children"] = children
    return {"type": name, "namespace": "dash_html_components", "props": props}


def data(**attributes: str) -> dict[str, Any]:
    return {f"data-{name}": value for name, value in attributes.items()}


def controls(*children: Part, className: str = "controls", **more: Any) -> Part:
    """A form whose fields are parameters of the address."""
    return html.Form(list(children), className=className, **data(navigate=""), **more)


def action(page_name: str, name: str, *children: Part, confirm: str = "") -> Part:
    """A form that is posted to one of a page's ACTIONS."""
    posted = data(action=f"/action/{page_name}/{name}", confirm=confirm)
    return html.Form([*children, html.P(role="alert")], className="controls", **posted)


def field(label: str, control: Part, *, resets: str = "", className: str = "") -> Part:
    """`resets` names the parameters that lose their meaning when this one changes."""
    return html.Label(
        [html.Span(label), *(control if isinstance(control, list) else [control])],
        className=f"field {className}",
        **data(resets=resets),
    )


def select(name: str, options: Mapping[Any, str] | Sequence[Any], chosen: object) -> Part:
    labels = options if isinstance(options, Mapping) else {value: str(value) for value in options}
    items = [tag("Option", label, value=str(value), dir="auto") for value, label in labels.items()]
    return html.Select(items, name=name, id=f"choose-{name}", **data(value=str(chosen)))


def entry(name: str, value: object = "", **more: Any) -> Part:
    return dcc.Input(
        value="" if value is None else str(value), name=name, autoComplete="off", **more
    )


def hidden(name: str, value: str) -> Part:
    return html.Output(value, name=name, hidden=True)


def submit(label: str, className: str = "primary", **more: Any) -> Part:
    return html.Button(label, type="submit", className=className, **more)


def setter(label: Part, changes: Mapping[str, object], className: str = "", **more: Any) -> Part:
    """A button that changes some parameters of the address. An empty value removes one."""
    patch = query_string({name: value or "" for name, value in changes.items()})
    return tag("Button", label, type="button", className=className, **data(set=patch), **more)


def choice(label: str, name: str, options: Mapping[str, str], chosen: str, **also: str) -> Part:
    buttons = [
        setter(text, {name: value} | also, id=f"{name}-{value}", **pressed(value == chosen))
        for value, text in options.items()
    ]
    group = html.Div(buttons, className="choice", role="group", **aria(label=label))
    return html.Div([html.Span(label), group], className="field")


def aria(**attributes: str) -> dict[str, Any]:
    return {f"aria-{name}": value for name, value in attributes.items()}


def pressed(yes: bool) -> dict[str, Any]:
    return aria(pressed="true" if yes else "false")


def download(label: str, page_name: str, file: str, **parameters: str) -> Part:
    """A button for one of a page's DOWNLOADS, named by `file`, of the view now on screen."""
    address = f"/download/{page_name}/{file}?{query_string(parameters)}"
    return tag("Button", label, type="button", **data(download=address))


def copier(page: Page, label: str, text: str) -> Part:
    return html.Button(label, type="button", **data(copy=text, done=page.say("web.copied")))


def word_link(page: Page, archive: str, word: str, **kept: object) -> Part:
    return tag("A", word, href=page.href(archive=archive, word=word, **kept), dir="auto")


def word_links(page: Page, archive: str, words: Iterable[str]) -> Part:
    return html.P([word_link(page, archive, word) for word in words], className="words")


def fold(name: str, summary: str, *children: Part, opened: bool = False) -> Part:
    """What unfolds when asked for. It stays as the user left it when the page is drawn again."""
    return html.Details([html.Summary(summary), *children], id=f"fold-{name}", open=opened)


def lazy_fold(name: str, summary: str, children: list[Part] | None) -> Part:
    """A fold whose content costs time. Opening it adds its name to `Page.opened`."""
    content = [html.Summary(summary), *(children or [html.Progress(**aria(label=summary))])]
    return html.Details(content, id=f"fold-{name}", open=bool(children), **data(lazy=name))


def notice(text: Part, kind: str = "info") -> Part:
    return html.P(text, className=f"notice {kind}", role="alert" if kind == "error" else "note")


def failure(page: Page, error: AzminaError) -> Part:
    page.faults.append(error)
    return notice(error.text(page.language), "error")


def verdict(page: Page, found: Verdict) -> Part:
    title = html.H2(page.say(f"web.verdict_{found.outcome}"))
    return html.Section(
        [title, html.P(found.text(page.language))], className=f"verdict {found.outcome}"
    )


def table(caption: str, header: Sequence[str], rows: Iterable[Sequence[Part]]) -> Part:
    head = html.Thead(html.Tr([html.Th(name, scope="col") for name in header]))
    body = html.Tbody([tag("Tr", [tag("Td", cell) for cell in row]) for row in rows])
    whole = html.Table([head, body])
    return html.Div(whole, className="table", tabIndex=0, role="region", **aria(label=caption))


def chart(figure: dict[str, Any], description: str) -> Part:
    described = data(figure=json.dumps(figure, ensure_ascii=False)) | aria(label=description)
    return html.Div(className="chart", role="img", **described)


def period_text(label: str) -> str:
    """Years keep their order inside Arabic text."""
    return f"\u2066{label}\u2069"


def archive_field(page: Page, chosen: str, resets: str = "from to period") -> Part:
    return field(
        page.say("web.archive"), select("archive", page.library.names(), chosen), resets=resets
    )


def year_fields(page: Page, archive: Archive) -> list[Part]:
    labels = [period.label for period in archive.periods]
    try:
        chosen = periods_between(archive, page.view.start, page.view.end)
    except AzminaError:  # the page says what is wrong, and these are how to mend it
        chosen = list(range(len(labels)))
    options = {label: period_text(label) for label in labels}
    return [
        field(page.say("web.from"), select("from", options, labels[chosen[0]])),
        field(page.say("web.to"), select("to", options, labels[chosen[-1]])),
    ]


def word_field(page: Page, archive: str, word: str, resets: str = "") -> Part:
    box = entry("word", word, id="word", list="suggestions", maxLength=200, type="search")
    suggestions = html.Datalist(id="suggestions", **data(archive=archive))
    return field(
        page.say("web.word"), html.Span([box, suggestions]), resets=resets, className="word"
    )


def legend(keys: Iterable[Key]) -> Part:
    items = [
        html.Li(
            [html.I(className=k.shape, style={"color": f"var(--{k.colour})"}), html.Bdi(k.text)]
        )
        for k in keys
    ]
    return html.Ul(items, className="legend")
