"""What the pages fetch besides themselves: suggestions, scans, downloads, and the actions."""

import gzip
import io
from functools import cache
from importlib.metadata import version
from importlib.resources import files

import brotli
from flask import Flask, Response, jsonify, request, send_file

from azmina.web.page import Page
from azmina.web.pages import page_module
from pipeline.library import Library
from pipeline.messages import AzminaError

PLOTLY = f"/plotly-{version('plotly')}.js"


def install(server: Flask, library: Library, *, writable: bool) -> None:
    server.config["COMPRESS_MIMETYPES"] = [
        *("text/html", "text/css", "text/javascript", "application/javascript"),
        *("application/json", "font/ttf"),
    ]

    def page() -> Page:
        theme = "dark" if request.args.get("theme") == "dark" else "light"
        search = request.query_string.decode(errors="replace")
        return Page(library, search, writable, theme, bool(request.args.get("narrow")))

    @server.errorhandler(AzminaError)
    def explain(error: AzminaError) -> Response:
        return Response(error.text(page().language), 400, mimetype="text/plain")

    @server.get(PLOTLY)
    def plotly() -> Response:
        encoding = "br" if request.accept_encodings["br"] else "gzip"
        headers = {"Content-Encoding": encoding, "Cache-Control": "max-age=31536000, immutable"}
        return Response(plotly_script(encoding), mimetype="text/javascript", headers=headers)

    @server.get("/suggest")
    def suggest() -> Response:
        from azmina.questions.query import completions

        return jsonify(completions(page().archive, page().view.word or ""))

    @server.get("/film")
    def film() -> Response:
        from azmina.web.pages.explorer import film_of, story_of

        return Response(film_of(page(), story_of(page()))[0], mimetype="application/json")

    @server.get("/scan")
    def scan() -> Response:
        from azmina.web.reader import scan_image

        return Response(scan_image(page()), mimetype="image/jpeg")

    @server.get("/download/<name>/<file>")
    def download(name: str, file: str) -> Response:
        if not (make := getattr(page_module(name), "DOWNLOADS", {}).get(file)):
            raise AzminaError("web.no_page")
        return send_file(io.BytesIO(make(page())), as_attachment=True, download_name=file)

    @server.post("/action/<name>/<action>")
    def act(name: str, action: str) -> Response:
        if not (run := getattr(page_module(name), "ACTIONS", {}).get(action)):
            raise AzminaError("web.no_page")
        uploads = {key: (file.filename, file.read()) for key, file in request.files.items()}
        return jsonify(run(page(), request.form.to_dict() | uploads))

    @server.put("/upload/<draft>")
    def upload(draft: str) -> Response:
        from azmina.web.uploads import receive

        receive(library, draft, request.args.get("name", ""), request.stream)
        return jsonify(None)


@cache
def plotly_script(encoding: str) -> bytes:
    script = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    return bytes(
        brotli.compress(script, quality=5) if encoding == "br" else gzip.compress(script, 6)
    )
