"""Commands that make, describe and export archives."""

from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from azmina.cli import options
from azmina.cli.options import print_json, print_table, printable
from pipeline.messages import AzminaError, located, say
from pipeline.ocr.settings import ENGINES
from pipeline.sources.options import ReadOptions
from pipeline.text.normalisation import MERGING

if TYPE_CHECKING:
    from pipeline.indexing.intake import Preview
    from pipeline.library.manifest import Manifest
    from pipeline.text.documents import Skipped

_SKIPS_SHOWN = 10
_read_options = options.together(
    *(
        click.option(
            f"--{field.name.replace('_', '-')}",
            type=click.Choice(c) if (c := field.metadata.get("choices")) else type(field.default),
            help=field.metadata["help"],
        )
        for field in fields(ReadOptions)
    )
)
_sources = click.Path(path_type=Path)
_file = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)


@click.command()
@click.argument("sources", nargs=-1, type=_sources)
@options.archive_options
@click.option("--periods", help="A width in years (default 10), or cuts: 1975,1982-06,1990.")
@click.option("--method", type=click.Choice(["anchored", "separate"]), help="Default: anchored.")
@click.option("--preset", type=click.Choice(["paper", "thesis"]), help="A published set-up.")
@click.option("--add", is_flag=True, help="Add these sources to the archive.")
@click.option("--replace", is_flag=True, help="Start the archive afresh from these sources.")
@click.option("--dry-run", is_flag=True, help="Only show what would be read.")
@click.option(
    "--workers", type=click.IntRange(1, 1024), help="Default: all cores. 1 is repeatable."
)
@_read_options
@click.option("--engine", type=click.Choice(ENGINES), help="The OCR engine for scans.")
@click.option("--model", type=_file, help="An OCR network from `azmina ocr --adapt`.")
@click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler for the OCR.")
@click.option("--phrases", type=click.Choice(["on", "off"]), help="Default: on.")
@click.option("--phrase", "own_phrases", multiple=True, help="A phrase of your own.")
@click.option("--phrase-list", type=_file, help="A text file of your own phrases, one a line.")
@click.option("--distinguish", multiple=True, type=click.Choice(MERGING), help="Switch a rule off.")
@click.option("--min-count", type=click.IntRange(1), help="Default: by the archive's size.")
@click.option("--dimensions", type=click.IntRange(2, 1000), help="Default: 100.")
@click.option("--epochs", type=click.IntRange(1, 1000), help="Default: by the archive's size.")
@click.option("--skip-gram", is_flag=True, default=None, help="In place of CBOW.")
@click.option("--seed", type=click.IntRange(0, 2**31), help="Default: 1.")
@options.json_option
def build(
    sources: tuple[Path, ...],
    archive: str,
    library: Path | None,
    add: bool,
    replace: bool,
    dry_run: bool,
    workers: int | None,
    phrase_list: Path | None,
    as_json: bool,
    **named: Any,
) -> None:
    """Build an archive from text, tables or scans.

    With no SOURCES, build it again from the documents that it holds, as for new periods.
    """
    from pipeline import build as building
    from pipeline.library import Library

    choices = {name: value for name, value in named.items() if value not in (None, ())}
    if (add and replace) or ((add or replace or dry_run) and not sources):
        raise AzminaError("build.add_or_replace")
    if phrase_list:
        choices["own_phrases"] = named["own_phrases"] + building.read_phrases(phrase_list)
    shelf = Library(library)
    if dry_run:
        found = building.preview(shelf, archive, sources, choices, add=add, workers=workers)
        _print_preview(found, sources, as_json)
        return
    building.build(shelf, archive, sources, choices, add=add, replacing=replace, workers=workers)
    built = shelf.open(archive)
    _report(archive, built.manifest, as_json)
    if built.manifest.skipped:
        click.echo(say("build.skipped", count=built.manifest.skipped), err=True)
        _print_skipped(built.text.store.skipped(_SKIPS_SHOWN), err=True)
        if built.manifest.skipped > _SKIPS_SHOWN:
            click.echo(say("build.skipped_more"), err=True)


def _print_preview(found: "Preview", sources: tuple[Path, ...], as_json: bool) -> None:
    from pipeline.indexing.intake import why_nothing
    from pipeline.sources.reading import columns

    if as_json:
        totals = {"documents": sum(year.documents for year in found.years)}
        said = {"skipped": _skips(found.skipped), "warnings": [w.text() for w in found.warnings]}
        print_json(
            totals | asdict(found) | said | {"notes": found.warnings, "columns": columns(sources)}
        )
    else:
        counts = {year.year: (year.documents, year.tokens) for year in found.years}
        years = sorted(counts.keys() | found.scans.keys())
        rows = [(year, *counts.get(year, (0, 0)), found.scans.get(year, 0)) for year in years]
        print_table([("year", "documents", "words", "scans to read"), *rows])
        click.echo("\n".join([", ".join(found.periods), *(w.text() for w in found.warnings)]))
        _print_skipped(found.skipped)
    if not found.years and not found.scans:
        raise why_nothing(found.skipped)


def _skips(skipped: "list[Skipped]") -> list[dict[str, object]]:
    return [
        {"file": s.file, "row": s.row, "reason": s.reason.text()} | asdict(s.reason)
        for s in skipped
    ]


def _print_skipped(skipped: "list[Skipped]", err: bool = False) -> None:
    for skip in skipped:
        click.echo(printable(located(skip.file, skip.row, skip.reason)), err=err)


def _described(name: str, manifest: "Manifest") -> dict[str, Any]:
    sizes = zip(manifest.periods, manifest.tokens, strict=True)
    return {
        "name": name,
        "documents": manifest.documents,
        "periods": [{"period": period.label, "tokens": tokens} for period, tokens in sizes],
        "years": manifest.years,
        "vocabulary": manifest.words,
        "settings": manifest.settings,
        "checksum": manifest.checksum,
        "confidence": manifest.confidence,
        "warnings": [warning.text() for warning in manifest.warnings],
    }


def _report(name: str, manifest: "Manifest", as_json: bool) -> None:
    described = _described(name, manifest)
    if as_json:
        print_json(described)
    else:
        click.echo(f"{name}: {manifest.documents:,} documents, {manifest.settings.method}")
        sizes = [
            (f"  {p['period']}", p["tokens"] and f"{p['tokens']:>13,} words")
            for p in described["periods"]
        ]
        print_table(sizes)
    for warning in described["warnings"]:
        click.echo(warning, err=True)


@click.command()
@click.option("--archive", metavar="NAME", help="Only this one, with all that was left out of it.")
@options.library_option
@options.json_option
def info(archive: str | None, library: Path | None, as_json: bool) -> None:
    """List the archives and their periods."""
    from pipeline.library import Library

    shelf = Library(library)
    opened, faults = shelf.survey() if archive is None else ([shelf.open(archive)], [])
    skipped = opened[0].text.store.skipped() if archive and opened[0].has_text else []
    if as_json:
        more = {"skipped": _skips(skipped)} if archive else {}
        print_json({"archives": [_described(one.name, one.manifest) | more for one in opened]})
    elif not opened and not faults:
        click.echo(say("library.empty"))
    else:
        for one in opened:
            _report(one.name, one.manifest, as_json)
        _print_skipped(skipped)
    if faults:
        raise faults[0]


@click.command("export-vectors")
@options.archive_options
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
def export_vectors(archive: str, library: Path | None, out: Path) -> None:
    """Write each period's vectors, and all.bin, as word2vec binaries."""
    from azmina.exports.vectors import export_vectors

    export_vectors(options.open_archive(archive, library), out)


@click.command("import-vectors")
@click.argument("files", nargs=-1, required=True, type=_sources)
@options.archive_options
@click.option("--language", default="ar", show_default=True)
@click.option("--replace", is_flag=True, help="Replace an archive made from other files.")
@options.json_option
def import_vectors(
    files: tuple[Path, ...],
    archive: str,
    library: Path | None,
    language: str,
    replace: bool,
    as_json: bool,
) -> None:
    """Make an archive of published models, each named after its years."""
    from pipeline.importing import import_vectors
    from pipeline.library import Library

    manifest = import_vectors(Library(library), archive, files, language, replacing=replace)
    _report(archive, manifest, as_json)
