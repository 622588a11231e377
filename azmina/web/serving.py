"""Serving the app with waitress."""

import logging
import sys
import threading
import webbrowser
from contextlib import suppress

from pipeline.library import Library
from pipeline.messages import AzminaError, say


def serve(
    library: Library,
    host: str = "127.0.0.1",
    port: int = 8050,
    *,
    browser: bool = True,
    read_only: bool = False,
) -> None:
    from threadpoolctl import threadpool_limits
    from waitress import create_server

    from azmina.web.app import create_app
    from azmina.web.guard import LOOPBACK
    from azmina.web.uploads import LARGEST_UPLOAD

    writable = host in LOOPBACK and not read_only
    app = create_app(library, writable=writable)
    largest = LARGEST_UPLOAD if writable else 1 << 20
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue in a class is no fault
    try:
        server = create_server(
            app.server, host=host, port=port, max_request_body_size=largest, connection_limit=500
        )
    except (OSError, ValueError) as error:
        raise AzminaError("web.no_port", host=host, port=port, cause=str(error)) from None
    shown = "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
    address = f"http://{shown}:{getattr(server, 'effective_port', port)}/"
    print(say("web.serving", address=address), file=sys.stderr, flush=True)
    threading.Thread(target=_warm_up, args=[library], daemon=True).start()
    if browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    with threadpool_limits(1):  # requests share the cores better than one product of matrices does
        server.run()


def _warm_up(library: Library) -> None:
    """Gets ready for the first picture while the browser is starting."""
    from azmina.web import routes
    from azmina.web.page import Page
    from azmina.web.pages import explorer

    routes.plotly_script("br")
    with suppress(AzminaError):
        explorer.render(Page(library, ""))
