"""The command that exports an animation."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from azmina.cli.questions import neighbour_options, query_options


@click.command()
@query_options
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A folder or a file.")
@neighbour_options
@click.option("--layout", type=click.Choice(["refined", "tsne", "3d", "atlas"]))
@click.option("--colour", type=click.Choice(["new", "cluster", "category"]))
@click.option("--hide", multiple=True, metavar="WORD", help="Leave this neighbour out.")
@click.option("--pin", multiple=True, metavar="WORD", help="Show this word in every period.")
@click.option("--others", metavar="WORDS", help="More words to follow across the atlas.")
@click.option("--yaw", type=click.FloatRange(-360, 360), help="Turns the 3D view, in degrees.")
@click.option("--pitch", type=click.FloatRange(-360, 360), help="Tilts it.")
@click.option("--zoom", type=float, help="Of the atlas: 1 shows all of it. Default: fit the words.")
@click.option("--x", type=click.FloatRange(-2, 2), help="The centre of the atlas, with --zoom.")
@click.option("--y", type=click.FloatRange(-2, 2))
@click.option("--language", type=click.Choice(["en", "ar"]), help="Of the legend and caption.")
@click.option("--width", type=float, metavar="MM", help="The printed width. Default: 170.")
@click.option("--dpi", type=int, help="Default: 300.")
@click.option("--pixels", type=int, help="The width of a GIF or MP4. Default: 960.")
@click.option("--picture", type=click.Choice(["png", "svg", "pdf"]), help="Frames' kind of file.")
@click.option("--only", metavar="YEAR", help="One period's frame, in place of panels of all.")
@click.option("--bare", is_flag=True, help="Leave the caption out of the picture.")
def frames(library: Path | None, out: Path, **asked: Any) -> None:
    """Export a word's animation.

    OUT is a folder for numbered frames, or ends in .zip (the same, zipped), .png, .svg or .pdf
    (one figure, the periods as panels), .gif, .mp4, .html, .csv, or .txt or .json (methods note).
    """
    from azmina.exports.frames import Format, write
    from azmina.scene.story import Story
    from azmina.view import View
    from pipeline.library import Library

    view, form = (
        {field.name: asked[field.name] for field in fields(kind) if asked[field.name] is not None}
        for kind in (View, Format)
    )
    write(Story.of(Library(library), View(**view)), out, Format(**form))
