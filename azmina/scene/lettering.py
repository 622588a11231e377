"""The bundled fonts, and how much room a text takes in them."""

import re
from functools import cache, lru_cache
from typing import Any

import uharfbuzz

from pipeline.files import bundled

REGULAR, BOLD = "IBMPlexSansArabic-Regular.ttf", "IBMPlexSansArabic-SemiBold.ttf"
FALLBACK = "Amiri-Regular.ttf"  # has the letters of transliteration: ā, ḥ, ʿ
LINE_HEIGHT = 1.5
BASELINE = 0.25  # below a text's centre, in font sizes, as Plotly sets it
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_LETTER = re.compile(r"[^\W\d_]")


@cache
def _font(name: str) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face(bundled(f"assets/fonts/{name}").read_bytes()))


@lru_cache(maxsize=20_000)
def width(text: str, bold: bool = False) -> float:
    """In font sizes, with the letters joined as they will be drawn."""
    font, buffer = _font(BOLD if bold else REGULAR), uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    glyphs = zip(buffer.glyph_infos, buffer.glyph_positions or [], strict=True)
    return float(sum(at.x_advance / font.face.upem if it.codepoint else 0.9 for it, at in glyphs))


def starts_right_to_left(text: str) -> bool:
    first = _LETTER.search(text)
    return bool(text.startswith("\u200f") or (first and _RIGHT_TO_LEFT.match(first[0])))


def wrapped(text: str, room: float) -> list[str]:
    """Lines no wider than `room` font sizes."""
    lines = [""]
    for word in text.split(" "):
        if (
            lines[-1]
            and sum(map(width, (f"{lines[-1]} {word}").split())) + 0.25 * (lines[-1].count(" ") + 1)
            > room
        ):
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines
