"""Sets text in free fonts, piece by piece, with the uneven spacing of real presses."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from random import Random

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from pipeline.ocr.arabic.alphabet import DIGITS, LETTERS, turn_numbers
from pipeline.ocr.arabic.strips import Array

ALEF, HEIGHT, BASELINE = 34, 104, 66  # pixels

# A font is drawn as often as it is named.
LETTERPRESS = """
    Amiri-Regular Amiri-Regular Amiri-Regular Amiri-Regular Amiri-Bold Amiri-Bold Amiri-Bold
    mry_KacstQurn mry_KacstQurn KacstQurn KacstBook KacstNaskh Scheherazade-Regular
    Scheherazade-Bold Lateef-Regular UKIJBasma UKIJTuzB UKIJTuzK UKIJNsq UKIJMe ae_Furat FreeSerif
    NotoNaskhArabic-Regular nazli ae_Tholoth
"""
NEWSPRINT = """
    KacstOne-Bold KacstOne-Bold KacstOne KacstLetter KacstOffice KacstDecorative KacstPoster
    NotoNaskhArabic-Bold NotoNaskhArabic-Bold NotoSansArabic-Bold NotoSansArabic-Regular
    NotoKufiArabic-Bold DejaVuSansCondensed-Bold DejaVuSans FreeFarsi-Bold FreeFarsi FreeSerifBold
    nazlib nazlib titr homa Scheherazade-Bold Lateef-Bold Harmattan-Bold Amiri-Bold UKIJTor UKIJTor
    UKIJTuT UKIJTuzBold UKIJTuzBB UKIJNsqb UKIJQara-b UKIJQara UKIJEkran UKIJ_MacEkranBold
    UKIJQol_Tuz UKIJEsBold ae_AlArabiya ae_Arab ae_Rasheeq-Bold ae_Salem ae_Khalid ae_Sharjah
    ae_Tarablus ae_Ouhod-Bold ae_Hani ae_Cortoba
"""
_SPARE = "Amiri-Bold"  # for characters that a font lacks
_PERSIAN = ("nazli", "nazlib", "titr", "homa", "UKIJQol_Tuz")  # with other shapes for 4, 5 and 6
_JOINING = "".join(letter for letter in LETTERS if letter not in "ءآأؤإاةدذرزوى")
_PIECE = re.compile(f"[{_JOINING}]+[{LETTERS}]?|.")
_JOINT = re.compile(f"(?<=[{_JOINING}])(?=[{LETTERS[1:]}])(?!(?<=ل)[اأإآ])")
_VOWELS = "\u064e\u064e\u064f\u064f\u0650\u0651\u0651\u0652\u064c\u064d"


@dataclass(frozen=True)
class Font:
    face: ImageFont.FreeTypeFont
    characters: frozenset[str]


@cache
def font(name: str) -> Font:
    path = next(Path("/usr/share/fonts").rglob(f"{name}.ttf"))
    alef = -ImageFont.truetype(path, 100).getbbox("ا", anchor="ls")[1]
    characters = frozenset(map(chr, TTFont(path, lazy=True).getBestCmap()))
    return Font(ImageFont.truetype(path, round(100 * ALEF / alef)), characters)


def typeset(text: str, name: str, old: bool, random: Random) -> Array:
    """Clean ink, HEIGHT rows high. Vowel marks and kashidas are printed but not in the text."""
    kashida = random.choice([0, 0, 0.04, 0.1] if old else [0, 0, 0.1, 0.3, 0.6])
    vowels = random.choice([0, 0, 0, 0.02, 0.05, 0.3] if old else [0] * 7 + [0.03])
    space = random.uniform(0.1, 0.7) if old else random.uniform(0.18, 0.6)
    gap, unevenness = (random.uniform(-0.02, 0.1), 0.06) if old else (random.gauss(0, 0.03), 0.015)
    lift = random.uniform(0, 1.2) if old else 0
    ligatures = not old and random.random() < 0.65
    figure_gap = round(ALEF * random.choice([0, 0, 0.08, 0.16]))
    ink = np.zeros((HEIGHT, 2 * ALEF * (len(text) + 30)), np.uint8)
    pen = ink.shape[1] - ALEF
    if random.random() < 0.03:
        cv2.circle(ink, (pen, BASELINE - ALEF // 3), random.randint(8, 15), (255,), -1)  # a bullet
        pen -= ALEF
    for piece in _PIECE.findall(turn_numbers(text)):
        if piece == " ":
            pen -= round(ALEF * space * random.uniform(0.6, 1.4))
            continue
        if ligatures and piece.startswith("لم") and len(piece) > 2:
            image, left, advance = _lam_meem(piece[2:], name, kashida, random)
        else:
            image, left, advance = _draw(_embellish(piece, kashida, vowels, old, random), name)
        pen -= figure_gap * (piece in DIGITS)
        pen -= advance + round(ALEF * random.gauss(gap, unevenness))
        if old and piece == "." and random.random() < 0.7:
            image = np.roll(image, -random.randint(3, 10), axis=0)  # the old raised full stop
        image = np.roll(image, round(random.gauss(0, lift)), axis=0)
        place = ink[:, pen + left : pen + left + image.shape[1]]
        np.maximum(place, image, out=place)
    inked = np.flatnonzero(ink.any(axis=0))
    return ink[:, max(inked[0] - 4, 0) : inked[-1] + 5] if len(inked) else ink


def _embellish(piece: str, kashida: float, vowels: float, old: bool, random: Random) -> str:
    if piece[0] not in LETTERS:
        return piece
    if old and piece == "في" and random.random() < 0.2:
        return "فے"  # the tail swept back, as Beirut type has it
    piece = _JOINT.sub(lambda _: "ـ" * (random.random() < kashida) * random.randint(1, 3), piece)
    if old and random.random() < 0.2:
        piece = re.sub("ك(?=.)", "ڪ", piece)
    piece = "".join(c + (random.choice(_VOWELS) if random.random() < vowels else "") for c in piece)
    return piece + "\u064b" * (piece[-1] == "ا" and random.random() < 0.08)


def _lam_meem(rest: str, name: str, kashida: float, random: Random) -> tuple[Array, int, int]:
    """Newspaper faces shrink the meem to a knob behind the lam's foot. Few free fonts do."""
    joint = "ـ" * (rest[0] in "اأإآ")  # or the lam would join that alef
    image, left, advance = _draw("ل" + joint + _embellish(rest, kashida, 0, False, random), name)
    stems = np.flatnonzero(image[BASELINE - ALEF // 2] > 128)
    reach = random.randint(5, 9)
    centre = int(stems.max(initial=0)) + reach // 2, BASELINE - random.randint(2, 8)
    image = np.pad(image, ((0, 0), (0, reach)))
    cv2.ellipse(image, centre, (reach, random.randint(3, 6)), 0, 0, 360, (255,), -1)
    return image, left, advance + reach


@lru_cache(maxsize=60_000)
def _draw(piece: str, name: str) -> tuple[Array, int, int]:
    """A piece's ink, where that starts from the pen, and how far the pen moves."""
    lacking = not font(name).characters.issuperset(piece)
    face = font(_SPARE if lacking or (name in _PERSIAN and piece in "٤٥٦") else name).face
    direction = "ltr" if piece in DIGITS else "rtl"
    advance = round(face.getlength(piece, direction=direction))
    image = Image.new("L", (advance + ALEF, HEIGHT))
    ImageDraw.Draw(image).text((ALEF // 2, BASELINE), piece, 255, face, "ls", direction=direction)
    return np.asarray(image), -(ALEF // 2), advance
