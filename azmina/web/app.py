"""The Dash app: a header, a page and a reading panel, each drawn from the address."""

import itertools
import json
import re
from collections.abc import Callable
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, dcc, html
from flask_caching import Cache
from plotly.io.json import to_json_plotly

from azmina.scene.player import theme_css
from azmina.web import guard, routes
from azmina.web.page import Page
from azmina.web.pages import PAGES, page_module
from azmina.web.parts import Part, aria, data, failure, setter
from pipeline.files import bundled
from pipeline.library import Library
from pipeline.messages import AzminaError

_INDEX = """<!doctype html>
<html lang="en"><head>{%metas%}<title>{%title%}</title>
<link rel="icon" href="/assets/icon.svg"><style>THEMES</style>{%css%}
<link rel="preload" as="font" crossorigin href="/assets/fonts/IBMPlexSansArabic-Regular.ttf">
<link rel="preload" as="font" crossorigin href="/assets/fonts/IBMPlexSansArabic-SemiBold.ttf">
<script async id="plotly" src="PLOTLY"></script></head>
<body>{%app_entry%}<div hidden>{%config%}{%scripts%}{%renderer%}</div></body></html>"""
_NEVER_CACHED = ("archives", "reader")  # they show running builds, and whether a scan is there
_LARGEST_CACHED = 500_000  # characters; with the number of entries, it bounds the cache's memory


class _Lean(Dash):
    def interpolate_index(self, *_: Any, **parts: Any) -> str:
        """Without the scripts for Dash's tables and for browsers that could not run the app."""
        scripts = parts["scripts"].split("\n")
        used = (line for line in scripts if not re.search("/dash_table/|/polyfill@", line))
        return str(Dash.interpolate_index(self, **parts | {"scripts": "\n".join(used)}))


def create_app(library: Library, *, writable: bool = False) -> Dash:
    """`writable` is for a server that only this computer can reach."""
    app: Dash = _Lean(
        __name__,
        assets_folder=str(bundled("assets")),
        index_string=_INDEX.replace("THEMES", theme_css()).replace("PLOTLY", routes.PLOTLY),
        title="Azmina · أزمنة",
        update_title="",
        compress=True,
    )
    app.layout = html.Div(
        [
            dcc.Store(id="page-request"),
            dcc.Store(id="reader-request"),
            html.Header(id="header"),
            html.Main(id="page", tabIndex=-1),
            html.Dialog(id="reader", **aria(labelledby="reader-title")),
        ],
        id="azmina",
    )
    serials = itertools.count()
    cache = Cache(app.server, config={"CACHE_TYPE": "SimpleCache", "CACHE_THRESHOLD": 200})

    def page_of(request: dict[str, Any]) -> Page:
        theme = "dark" if request.get("theme") == "dark" else "light"
        return Page(
            library, str(request.get("search", "")), writable, theme, bool(request.get("narrow"))
        )

    def drawn(page: Page, name: str, render: Callable[[], Part]) -> Any:
        # The library's state is part of the key, so no answer outlives a rebuild or a new gloss.
        key = json.dumps([name, page.search, page.theme, page.narrow, library.state()])
        if (answer := cache.get(key)) is None:
            try:
                answer = to_json_plotly(render())
            except AzminaError as error:
                start = html.A(page.say("web.start"), href=page.href())
                answer = to_json_plotly([failure(page, error), start])
            # A fault is not kept, since it can be mended without any change to that state.
            if len(answer) < _LARGEST_CACHED and name not in _NEVER_CACHED and not page.faults:
                cache.set(key, answer)
        # A new id makes React replace the elements, so the script sets each up afresh.
        return html.Div(json.loads(answer), id=f"drawn-{next(serials)}")

    @app.callback(
        Output("header", "children"),
        Output("page", "children"),
        Input("page-request", "data"),
        prevent_initial_call=True,
    )
    def show_page(request: dict[str, Any]) -> tuple[Part, Part]:
        page, name = page_of(request), str(request.get("path", "")).strip("/") or PAGES[0]
        return _header(page, name), drawn(page, name, lambda: page_module(name).render(page))

    @app.callback(
        Output("reader", "children"), Input("reader-request", "data"), prevent_initial_call=True
    )
    def show_reader(request: dict[str, Any]) -> Part:
        from azmina.web import reader

        page = page_of(request)
        return drawn(page, "reader", lambda: reader.render(page))

    app.clientside_callback(ClientsideFunction("azmina", "start"), Input("azmina", "id"))
    guard.install(app, writable=writable)
    routes.install(app.server, library, writable=writable)
    return app


def _header(page: Page, current: str) -> Part:
    links = [
        html.A(
            page.say(f"web.page_{name}"),
            href="/" if name == PAGES[0] else f"/{name}",
            **data(carry="archive lang"),
            **aria(current="page" if name == current else "false"),
        )
        for name in PAGES
    ]
    other = "en" if page.language == "ar" else "ar"
    switches = [
        setter(page.say("web.other_language"), {"lang": other}, "quiet", lang=other, id="language"),
        html.Button(id="theme", className="quiet", **aria(label=page.say("web.theme"))),
    ]
    return [
        html.A(
            [html.B("أزمنة", lang="ar"), html.Span("Azmina")], href=page.href(), className="brand"
        ),
        html.Nav(links),
        html.Div(switches, className="switches", **data(offline=page.say("web.offline"))),
    ]
