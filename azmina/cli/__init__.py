"""The command line. Each command imports what it needs when it runs, so that all start quickly."""

import sys

import click

from pipeline.messages import AzminaError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="azmina")
def cli() -> None:
    """Watch a word's meaning change across a newspaper archive."""


def main() -> None:
    try:
        cli()
    except AzminaError as error:
        sys.exit(f"azmina: {error}")
