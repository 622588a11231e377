"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import io
import json
import os
import sys

import click

from azmina.cli import archives, evaluate, frames, ocr, options, questions, serving, words
from pipeline.messages import AzminaError, refusal


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="azmina")
def cli() -> None:
    """Watch a word's meaning change across a newspaper archive."""


@cli.group("evaluate")
def scoring() -> None:
    """Score an archive's vectors, or the OCR, as the paper did."""


for command in (
    serving.demo,
    serving.serve,
    ocr.ocr,
    archives.build,
    archives.info,
    archives.export_vectors,
    archives.import_vectors,
    questions.neighbors,
    frames.frames,
    questions.passages,
    questions.changes,
    questions.compare,
    words.categories,
    words.clusters,
):
    cli.add_command(command)
for command in (evaluate.analogies, evaluate.similarity, evaluate.sweep, ocr.evaluate_ocr):
    scoring.add_command(command)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes would not take Arabic
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli(arguments, prog_name="azmina")
    except (AzminaError, OSError) as raised:
        error = refusal(raised) if isinstance(raised, OSError) else raised
        if os.environ.get("AZMINA_PROGRESS") == "json":  # the page says it in the user's language
            said = {"error": error.message.key, "values": error.message.values}
            sys.exit("\n" + json.dumps(said | {"at": [error.file, error.row]}))
        sys.exit(f"azmina: {options.printable(str(error))}")
