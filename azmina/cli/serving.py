"""Commands that start the web app."""

from pathlib import Path
from typing import Any

import click

from azmina.cli import options

_serving_options = options.together(
    click.option("--host", default="127.0.0.1", show_default=True, help="Any other is read-only."),
    click.option("--read-only", is_flag=True, help="On 127.0.0.1 too, as behind a proxy."),
    click.option("--port", default=8050, show_default=True, type=click.IntRange(0, 65535)),
    click.option("--no-browser", is_flag=True, help="Do not open a browser."),
    options.library_option,
)


@click.command()
@_serving_options
@click.pass_context
def demo(context: click.Context, /, library: Path | None, **_: Any) -> None:
    """Build the sample periodicals once, then serve."""
    from azmina.samples import build_samples
    from pipeline.library import Library

    build_samples(Library(library))
    context.forward(serve)


@click.command()
@_serving_options
def serve(host: str, read_only: bool, port: int, no_browser: bool, library: Path | None) -> None:
    """Open the library in a browser."""
    from azmina.web import serving
    from pipeline.library import Library

    serving.serve(Library(library), host, port, browser=not no_browser, read_only=read_only)
