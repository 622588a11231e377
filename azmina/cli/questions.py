"""Commands that ask about words."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from azmina.cli import options
from azmina.cli.options import open_archive, print_json, print_table, printable

if TYPE_CHECKING:
    from azmina.questions.changes import Changes
    from azmina.questions.neighbours import PeriodNeighbours

query_options = options.together(
    click.argument("word"),
    options.archive_options,
    options.year_options,
    click.option("--forms", is_flag=True, help="Count its attached forms with it."),
    click.option("--without", multiple=True, metavar="FORM", help="Leave this form out."),
)
neighbour_options = options.together(
    click.option("-k", default=20, show_default=True, help="How many neighbours."),
    click.option("--filter", type=click.Choice(["smart", "paper", "off"]), default="smart"),
)
_top_option = click.option("--top", default=50, show_default=True, help="How many words.")


@click.command()
@query_options
@neighbour_options
@click.option("--layout", type=click.Choice(["refined", "tsne", "3d"]), default="refined")
@click.option("--evidence", is_flag=True, help="Add the verdict, and each neighbour's stability.")
@options.json_option
def neighbors(
    word: str,
    archive: str,
    library: Path | None,
    forms: bool,
    without: tuple[str, ...],
    evidence: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """List a word's nearest neighbours in each period."""
    from azmina.questions.evidence import add_stability, verdict
    from azmina.questions.neighbours import neighbours
    from azmina.questions.query import Query

    query = Query(open_archive(archive, library), word, forms=forms, without=without)
    found = neighbours(query, **asked)
    judged = verdict(query, start=asked["start"], end=asked["end"]) if evidence else None
    if evidence:
        add_stability(query, found.periods)
    if as_json:
        answer = {"word": found.word, "forms": query.forms, "spellings": dict(query.spellings())}
        print_json(answer | {"periods": found.periods, "verdict": judged})
        return
    if len(spellings := query.spellings()) > 1:
        click.echo("Counted: " + ", ".join(f"{spelling} {uses:,}" for spelling, uses in spellings))
    _print_periods(found.periods)
    if judged:
        click.echo(f"\n{judged.text()}")


def _print_periods(periods: "list[PeriodNeighbours]") -> None:
    for period in periods:
        click.echo(f"\n{period.period}: {period.note()}")
        print_table(
            (
                f"  {n.similarity:.3f}",
                None if n.stability is None else f"{n.stability:4.0%}",
                n.count,
                n.word,
            )
            for n in period.neighbors
        )


@click.command()
@query_options
@click.option("--near", metavar="WORD", help="Only where this word is close by.")
@click.option("--order", type=click.Choice(["oldest", "newest", "sample"]), default="oldest")
@click.option("--limit", default=20, show_default=True, help="Passages on a page.")
@click.option("--page", default=1, show_default=True)
@options.json_option
def passages(
    word: str,
    archive: str,
    library: Path | None,
    forms: bool,
    without: tuple[str, ...],
    near: str | None,
    as_json: bool,
    **asked: Any,
) -> None:
    """Read a word in context, with citations."""
    from azmina.questions.passages import passages
    from azmina.questions.query import Query

    query = Query(open_archive(archive, library), word, forms=forms, without=without)
    found = passages(query, near=Query(query.archive, near) if near else None, **asked)
    if as_json:
        cited = [
            asdict(p)
            | {"citation": p.citation.footnote, "bibtex": p.citation.bibtex, "ris": p.citation.ris}
            for p in found.passages
        ]
        print_json(vars(found) | {"passages": cited, "forms": query.forms})
        return
    click.echo(f"{found.total:,} uses in {found.documents:,} documents")
    for passage in found.passages:
        click.echo(f"\n{printable(passage.text)}\n  {printable(passage.citation.footnote)}")


@click.command()
@options.archive_options
@options.year_options
@click.option("--least", default=0, help="Leave out words with fewer uses.")
@click.option("--ends", is_flag=True, help="Compare only the first period with the last.")
@_top_option
@options.json_option
def changes(archive: str, library: Path | None, as_json: bool, **asked: Any) -> None:
    """Rank the words whose contexts changed most."""
    from azmina.questions.changes import changes

    _print_changes(changes(open_archive(archive, library), **asked), as_json)


def _print_changes(found: "Changes", as_json: bool) -> None:
    if as_json:
        print_json(found)
        return
    click.echo(f"{found.significant:,} of {found.tested:,} words tested differ more than chance.")
    rows = [
        (f"{c.p:.1e}", f"{c.distance:.3f}", "yes" if c.significant else "no", c.count, c.word)
        + tuple(", ".join(side) for side in (c.before, c.after))
        for c in found.changes
    ]
    sides = found.changes[0].sides if len(found.periods) == 1 and rows else ("before", "after")
    print_table([("p", "distance", "significant", "uses", "word", *sides), *rows])


@click.command()
@click.argument("word", required=False)
@click.option("--archives", nargs=2, required=True, metavar="A B")
@options.library_option
@options.year_options
@neighbour_options
@_top_option
@options.json_option
def compare(
    word: str | None,
    archives: tuple[str, str],
    library: Path | None,
    start: str | None,
    end: str | None,
    top: int,
    as_json: bool,
    **asked: Any,
) -> None:
    """Compare two archives over the same years: one word, or all."""
    from azmina.questions.compare import Comparison

    first, second = (open_archive(name, library) for name in archives)
    comparison = Comparison(first, second, start, end)
    if word is None:
        _print_changes(comparison.differences(top), as_json)
        return
    found = comparison.contrast(word, **asked)
    sides = list(zip(archives, found.sides, strict=True))
    if as_json:
        described = [{"name": name, "periods": side.periods} for name, side in sides]
        print_json({"archives": described, "shared": found.shared, "verdict": found.verdict})
        return
    for name, side in sides:
        click.echo(f"\n== {name}")
        _print_periods(side.periods)
    click.echo(f"\n{found.verdict.text()}")
