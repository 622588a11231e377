"""Options and output that many commands share."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pipeline.library.archive import Archive

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


library_option = click.option(
    "--library",
    type=click.Path(file_okay=False, path_type=Path),
    help="The library's folder. Default: AZMINA_LIBRARY, else your user data folder.",
)
archive_options = together(
    click.option("--archive", required=True, metavar="NAME", help="The archive's name."),
    library_option,
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
year_options = together(
    click.option("--from", "start", metavar="YEAR", help="The first year, or a date."),
    click.option("--to", "end", metavar="YEAR", help="The last year, or a date."),
)


def open_archive(name: str, library: Path | None) -> "Archive":
    from pipeline.library import Library

    return Library(library).open(name)


def print_json(document: object) -> None:
    def plain(value: Any) -> object:
        return (
            asdict(value) if is_dataclass(value) and not isinstance(value, type) else sorted(value)
        )

    click.echo(json.dumps(document, ensure_ascii=False, allow_nan=False, default=plain))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """Numbers are best put first: terminals reorder what follows an Arabic word."""
    cells = [["" if cell is None else printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        click.echo("  ".join(map(str.ljust, row, widths)).rstrip())


def printable(text: str) -> str:
    """Without control characters, with which a document could drive the terminal."""
    return text.translate(dict.fromkeys([*range(32), *range(127, 160)], " "))
