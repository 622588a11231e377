"""Commands that score an archive's vectors as the paper did."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from azmina.cli import options
from azmina.cli.options import open_archive, print_json, print_table, printable

if TYPE_CHECKING:
    from azmina.evaluation.results import Result
    from pipeline.library.archive import Archive

_existing = click.Path(exists=True, path_type=Path)
_result_options = options.together(
    options.archive_options,
    click.option(
        "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write a CSV file."
    ),
    options.json_option,
)


@click.command()
@click.argument("pairs", type=_existing, required=False)
@_result_options
def analogies(pairs: Path | None, archive: str, library: Path | None, **output: Any) -> None:
    """Ask "a is to b as c is to what?", by period and by relation.

    PAIRS is a table of relation, word and word; a folder with a table of two words for each
    relation; or a questions-words file. Without it, a small model-labelled Arabic set is used.
    """
    from azmina.evaluation.analogies import analogies
    from azmina.evaluation.questions import read_relations

    opened = open_archive(archive, library)
    _report(opened, analogies(opened, read_relations(pairs), _name(pairs)), **output)


@click.command()
@click.argument("ratings", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_result_options
def similarity(ratings: Path, archive: str, library: Path | None, **output: Any) -> None:
    """Correlate similarities with RATINGS, a table of word, word and score."""
    from azmina.evaluation.similarity import read_ratings, similarity

    opened = open_archive(archive, library)
    _report(opened, similarity(opened, read_ratings(ratings), ratings.name), **output)


def _several(name: str, kind: click.ParamType[Any], *default: object) -> options.Decorator:
    return click.option(
        name, type=kind, multiple=True, default=default, show_default=True, help="Repeat for more."
    )


@click.command()
@click.argument("pairs", type=_existing, required=False)
@_several("--model", click.Choice(["cbow", "skip-gram"]), "cbow", "skip-gram")
@_several("--dimensions", click.IntRange(2, 1000), 200, 250, 300)
@_several("--min-count", click.IntRange(1), 10, 100, 300, 500)
@click.option("--workers", type=click.IntRange(1, 1024), help="Default: all cores.")
@_result_options
def sweep(
    pairs: Path | None,
    archive: str,
    library: Path | None,
    model: tuple[str, ...],
    dimensions: tuple[int, ...],
    min_count: tuple[int, ...],
    workers: int | None,
    **output: Any,
) -> None:
    """Train a model for each combination of settings, and score it on analogies.

    The defaults are the paper's 24 combinations. The archive's own vectors do not change.
    """
    from azmina.evaluation.questions import read_relations
    from azmina.evaluation.results import Result
    from azmina.evaluation.sweep import sweep
    from pipeline.progress import progress
    from pipeline.workers import all_cores

    opened, relations = open_archive(archive, library), read_relations(pairs)
    result = Result("sweep", _name(pairs), opened.manifest.build, [])
    grid = {"dimensions": dimensions, "min_counts": min_count}
    with progress("evaluation.sweeping", len(model) * len(dimensions) * len(min_count)) as bar:
        for record in sweep(
            opened, relations, models=model, workers=workers or all_cores(), **grid
        ):
            result.records.append(record)
            _keep(opened, result)  # so that an interrupted sweep leaves what it has done
            bar.update()
    _report(opened, result, **output)


def _name(path: Path | None) -> str:
    return path.resolve().name if path else ""


def _keep(archive: "Archive", result: "Result") -> None:
    from azmina.evaluation.results import save_result

    with suppress(OSError):  # a library that cannot be written to can still be scored
        save_result(archive, result)


def _report(archive: "Archive", result: "Result", out: Path | None, as_json: bool) -> None:
    from azmina.exports.tables import as_csv
    from pipeline.files import write_atomically

    _keep(archive, result)
    if as_json:
        print_json({"archive": archive.name, "note": result.note(), "results": result.records})
    else:
        header, *rows = result.rows()
        names = [str(name).replace("_with_penalty", " (penalty)") for name in header]
        print_table([names, *(["-" if cell is None else cell for cell in row] for row in rows)])
        click.echo(printable(result.note()))
    if out:
        write_atomically(out, as_csv(result.rows(), result.note()))
