"""Commands that sort an archive's words into groups."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from azmina.cli import options
from azmina.cli.options import open_archive, print_json, print_table, printable
from pipeline.files import write_atomically
from pipeline.messages import AzminaError, say

if TYPE_CHECKING:
    from azmina.questions.categories.examples import Examples
    from azmina.questions.categories.scores import Scores
    from pipeline.library.archive import Archive

_out_option = click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Write every word to a CSV file."
)


@click.command()
@click.argument(
    "labels", type=click.Path(exists=True, dir_okay=False, path_type=Path), required=False
)
@options.archive_options
@click.option("--starter", is_flag=True, help="Use the model-labelled starter set.")
@click.option("--classifier", type=click.Choice(["best", "thesis"]), default="best")
@click.option("--folds", default=7, show_default=True, help="For cross-validation.")
@click.option(
    "--suggest",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="List the N surest new words of each category.",
)
@click.option(
    "--save/--no-save",
    default=None,
    help="Keep the examples with the archive. Default: only if it has none.",
)
@_out_option
@options.json_option
def categories(
    labels: Path | None,
    archive: str,
    library: Path | None,
    starter: bool,
    classifier: str,
    folds: int,
    suggest: int,
    save: bool | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Sort words into your categories, from a few examples of each.

    LABELS has lines of "category: word, word", or is a table (CSV, TSV or XLSX) of words and their
    categories. Without it, the examples saved with the archive are used.
    """
    from azmina.exports.tables import as_csv
    from azmina.questions.categories.reading import is_starter
    from azmina.questions.categories.scores import cross_validate
    from azmina.questions.categories.sorter import Sorter

    if labels and starter:
        raise click.UsageError("Give LABELS or --starter, not both.")
    opened = open_archive(archive, library)
    sorter = Sorter(opened, _examples(opened, labels, starter), classifier)
    scores = cross_validate(sorter, folds)
    if (labels or starter) and save is not False:
        _save(opened, sorter.examples, replacing=bool(save))
    suggested = {name: sorter.suggestions(name)[:suggest] for name in sorter.categories if suggest}
    notes = [say("categories.starter_note")] if is_starter(sorter.examples) else []
    if as_json:
        figures = (
            vars(scores) if scores else dict.fromkeys(("accuracy", "precision", "recall", "f1"))
        )
        counts = {"known": len(sorter.known), "unknown": len(sorter.unknown)}
        words = {"unknown_words": sorter.unknown, "suggestions": suggested, "notes": notes}
        print_json(figures | counts | words)
    else:
        _print_scores(scores)
        if sorter.unknown:
            lacking = say("categories.lacking", count=len(sorter.unknown))
            click.echo("\n" + printable(f"{lacking} {'، '.join(sorter.unknown)}"))
        for note in notes:
            click.echo(f"\n{printable(note)}")
        for name, found in suggested.items():
            click.echo(f"\n{printable(name)}")
            print_table((f"  {word.confidence:.2f}", word.count, word.word) for word in found)
    if out:
        write_atomically(out, as_csv(sorter.rows(), " ".join([sorter.note(), *notes])))


def _examples(archive: "Archive", labels: Path | None, starter: bool) -> "Examples":
    from azmina.questions.categories import reading
    from azmina.questions.categories.examples import saved_examples
    from azmina.questions.word_tables import content_of

    if labels:
        return reading.read_examples(labels.name, content_of(labels))
    if (examples := reading.starter() if starter else saved_examples(archive)).labelled:
        return examples
    raise AzminaError("categories.none_saved", name=archive.name)


def _save(archive: "Archive", examples: "Examples", *, replacing: bool) -> None:
    from azmina.questions.categories.examples import change_examples

    try:
        kept = change_examples(
            archive, lambda old: old.replaced_by(examples) if replacing or not old.labelled else old
        )
    except OSError:
        if replacing:
            raise
        click.echo(say("categories.unwritable"), err=True)
    else:
        if kept.labelled != examples.labelled:
            click.echo(say("categories.not_saved"), err=True)


def _print_scores(scores: "Scores | None") -> None:
    if not scores:
        click.echo(say("categories.no_score"))
        return
    click.echo(scores.text() + "\n")
    numbers = range(1, len(scores.categories) + 1)
    rows = [
        (number, c.words, *map(_figure, (c.precision, c.recall, c.f1)), *row, c.category)
        for number, c, row in zip(numbers, scores.categories, scores.confusion, strict=True)
    ]
    total = ("", sum(c.words for c in scores.categories))
    means = (*total, *map(_figure, (scores.precision, scores.recall, scores.f1)))
    header = ("#", "words", "precision", "recall", "F1", *(f">{n}" for n in numbers), "category")
    print_table([header, *rows, (*means, *[""] * len(numbers), "mean")])


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"


@click.command()
@options.archive_options
@click.option("-k", type=int, help="How many clusters. Default: 40, or fewer in a small archive.")
@click.option("--words", default=5000, show_default=True, help="How many of the commonest words.")
@_out_option
@options.json_option
def clusters(
    archive: str, library: Path | None, k: int | None, words: int, out: Path | None, as_json: bool
) -> None:
    """Group an archive's words with no labels."""
    from azmina.exports.tables import as_csv
    from azmina.questions.clusters import clusters

    found = clusters(open_archive(archive, library), k, words)
    if as_json:
        print_json(found)
    else:
        click.echo(found.text() + "\n")
        rows = [
            (_figure(c.cohesion), _figure(c.separation), len(c.words), "، ".join(c.words[:8]))
            for c in found.clusters
        ]
        print_table([("cohesion", "separation", "words", "the most central"), *rows])
    if out:
        write_atomically(out, as_csv(found.rows(), found.text()))
