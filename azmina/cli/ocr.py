"""Commands that read scans, and score the reading."""

from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import click

from azmina.cli import options
from azmina.cli.options import print_json, print_table, printable
from pipeline.messages import AzminaError, say
from pipeline.ocr.settings import ENGINES, OcrSettings

_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_scan_options = options.together(
    click.argument("sources", nargs=-1, required=True, type=click.Path(path_type=Path)),
    click.option("--language", default="ar", help="As in ar, fr or ara+fra. Default: ar."),
    click.option("--workers", type=click.IntRange(1, 1024), help="Default: all cores."),
    click.option("--scheduler", metavar="ADDRESS", help="Read on this Dask cluster."),
    click.option("--model", type=_FILE, help="A network to use in place of the bundled one."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        default=OcrSettings.timeout,
        show_default=True,
        help="Seconds that Tesseract may spend on a page.",
    ),
    options.json_option,
)


@click.command()
@click.option("--out", required=True, type=_FOLDER, help="The folder for the ALTO files.")
@click.option("--engine", type=click.Choice(ENGINES), help="Default: azmina for Arabic.")
@click.option("--adapt", is_flag=True, help="First learn the typeface of these scans.")
@_scan_options
def ocr(sources: tuple[Path, ...], out: Path, adapt: bool, as_json: bool, **chosen: Any) -> None:
    """Read TIFF, PNG, JPEG, JPEG 2000 and PDF scans into ALTO, a file a page.

    Stop it at any time: the same command carries on where it left off.
    """
    from pipeline.ocr.listing import list_pages
    from pipeline.ocr.run import recognise

    settings = OcrSettings(**chosen)
    pages, unopened = list_pages(sources)
    if adapt:
        from pipeline.ocr.arabic.adaptation import adapted

        settings = adapted(settings, pages, out / "adapted.onnx")
    counts = {"read": 0, "reused": 0}
    failed = []
    for result in chain(unopened, recognise(pages, out, settings)):
        if result.failure:
            file, page = click.format_filename(result.page.file), result.page.frame + 1
            failed.append({"file": file, "page": page, "reason": result.failure.text()})
        else:
            counts["reused" if result.reused else "read"] += 1
    if as_json:
        print_json(counts | {"failed": failed})
    else:
        for failure in failed:
            click.echo(printable(say("ocr.failure", **failure)), err=True)
        click.echo(say("ocr.summary", **counts, failed=len(failed), folder=str(out)))
    if not any(counts.values()):
        raise AzminaError("ocr.nothing_read")


@click.command("ocr")
@click.option("--truth", type=_FOLDER, help="The transcriptions' folder. Default: the scans'.")
@click.option(
    "--engine", "engines", multiple=True, type=click.Choice(ENGINES), help="Default: all."
)
@_scan_options
def evaluate_ocr(
    sources: tuple[Path, ...],
    truth: Path | None,
    engines: tuple[str, ...],
    as_json: bool,
    **chosen: Any,
) -> None:
    """Score the engines against your transcriptions, named STEM.txt or STEM.gt.txt."""
    from pipeline.ocr.evaluation import evaluate, transcriptions
    from pipeline.ocr.listing import list_pages

    default = OcrSettings(**chosen).chosen_engine
    pages, unopened = list_pages(sources)
    truths = transcriptions(pages, truth, chosen["language"])
    notes = [result.failure.text() for result in unopened if result.failure]
    if untranscribed := len({page.file for page in pages}) - len(truths):
        notes.append(say("ocr.untranscribed", count=untranscribed))
    found = {}
    for engine in dict.fromkeys(engines or (default, "tesseract")):
        try:
            found[engine] = evaluate(pages, truths, OcrSettings(engine=engine, **chosen))
        except AzminaError as error:
            if engines or engine == default:
                raise
            notes.append(str(error))  # Tesseract was only there for comparison
        else:
            notes += [f"{engine}: {failure.text()}" for failure in found[engine].failures]
    for note in notes:
        click.echo(printable(note), err=True)

    if as_json:
        described = [
            {"engine": engine, **asdict(result.total)}
            | {"files": [{"file": str(f), **asdict(score)} for f, score in result.files.items()]}
            for engine, result in found.items()
        ]
        print_json({"engines": described})
        return
    rows = []
    for engine, result in found.items():
        for name, score in [*result.files.items(), (say("ocr.all_files"), result.total)]:
            words, *rates = asdict(score).values()
            rows.append((engine, words, *(r if r is None else f"{r:.3f}" for r in rates), name))
    print_table([("engine", "words", "precision", "recall", "F1", "CER", "file"), *rows])
