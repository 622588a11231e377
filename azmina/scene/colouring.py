"""Colouring a word's neighbours by cluster or by the user's categories."""

from azmina.questions.neighbours import Neighbourhood
from azmina.scene.shapes import Key
from azmina.view import View
from pipeline.archive import Archive

COLOURINGS = ("new",)


def colouring(
    archive: Archive, found: Neighbourhood, view: View
) -> tuple[dict[tuple[str, str], str] | None, list[Key]]:
    """A colour for each period and word, and the legend; None where newcomers are coloured."""
    return None, []
