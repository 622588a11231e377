"""Keeping other sites from reading or driving the app."""

from urllib.parse import urlsplit

from dash import Dash
from flask import Flask, Response, abort, request

from pipeline.messages import say

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_LARGEST_CALLBACK = 100_000  # bytes
_LARGEST_FORM = 20_000_000


def install(app: Dash, *, writable: bool) -> None:
    server: Flask = app.server
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(app.csp_hashes())}; "
        "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; frame-ancestors 'none'"
    )

    @server.before_request
    def check() -> None:
        # A page on another site can point its own name at this computer, but not forge the Host.
        if writable and urlsplit(f"//{request.host}").hostname not in LOOPBACK:
            abort(Response(say("web.foreign_host"), 403, mimetype="text/plain"))
        if request.path.startswith(("/action/", "/upload/")):
            if not writable or request.headers.get("Origin") != request.host_url.rstrip("/"):
                abort(Response(say("web.read_only"), 403, mimetype="text/plain"))
            if request.path.startswith("/action/"):
                request.max_content_length = request.max_form_memory_size = _LARGEST_FORM
        elif (request.content_length or 0) > _LARGEST_CALLBACK:
            abort(
                Response(say("query.too_long", limit=_LARGEST_CALLBACK), 413, mimetype="text/plain")
            )

    @server.after_request
    def protect(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        response.headers["Referrer-Policy"] = "same-origin"
        return response
