"""Words cut from transcribed pages of al-Muqtabas, and set again as new lines."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from ocr_training.text import plain
from pipeline.ocr.alphabet import DIGITS, LETTERS, fold
from pipeline.ocr.arabic import Arabic, ReadLine
from pipeline.ocr.network import Sample
from pipeline.ocr.pages import Page, open_page
from pipeline.ocr.strips import Array, ink_band
from pipeline.ocr.wear import wear

DEVELOPMENT = (2, 10, 17, 27)  # pages for choosing settings
HELD_OUT = (4, 9, 14, 19, 24, 29)  # pages for the final score only
_HEIGHT = 96

Cutting = tuple[Array, str]  # the ink of a word or two, and their text


class Real:
    def __init__(self, pages: Path, engine: Arabic, random: Random) -> None:
        self.random = random
        self.cuttings = [
            cutting
            for file in sorted(pages.glob("muqtabas_1906_*.tif"))
            if int(file.stem[-3:]) not in DEVELOPMENT + HELD_OUT
            for cutting in _cuttings(file, engine)
        ]

    def line(self) -> Sample:
        """Shuffled, so that the network cannot learn twenty pages by heart."""
        random = self.random
        chosen: list[Cutting] = []
        while sum(len(text) + 1 for _, text in chosen) < random.randint(14, 28):
            start = random.randrange(len(self.cuttings))
            chosen += self.cuttings[start : start + random.randint(1, 2)]
        space = random.choice([2, 4, 8, 12, 20])
        inks = [
            np.pad(
                np.roll(ink, round(random.gauss(0, 1)), 0),
                ((0, 0), (random.randint(0, space),) * 2),
            )
            for ink, _ in reversed(chosen)
        ]
        height = random.uniform(27, 64)
        bilevel = height > 36 and random.random() < 0.35
        ink, text = np.pad(np.hstack(inks), ((0, 0), (3, 3))), " ".join(text for _, text in chosen)
        return wear(ink, text, height, bilevel, random, 0.7), text


def _cuttings(file: Path, engine: Arabic) -> Iterator[Cutting]:
    lines = [line for block in engine.read_lines(open_page(Page(file))) for line in block]
    seen = " ".join(reading.text for line in lines for reading in line.readings) + " "
    labels = _corrected(seen, plain(file.with_suffix(".gt.txt").read_text("utf-8")) + " ")
    position = 0
    for line in lines:
        ink, start, first = _centred(line), position, 0
        for index, reading in enumerate(line.readings):
            position += len(reading.text) + 1
            touching = line.boxes[index][0] <= max(
                (box[2] for box in line.boxes[index + 1 :]), default=-1
            )
            if touching or not labels[position - 1].endswith(" "):
                continue  # no clean place to cut, or the engine split a word here
            text = " ".join("".join(labels[start:position]).split())
            errors = Levenshtein.distance(text, seen[start : position - 1])
            if text and errors <= min(2 + len(text) / 6, len(text) / 2):
                yield ink[:, line.boxes[index][0] : line.boxes[first][2]], text
            start, first = position, index + 1


def _corrected(seen: str, truth: str) -> list[str]:
    """What should stand for each character of `seen`.

    The edition adds hamzas, dots and punctuation that the print lacks. There the reading stays,
    or the network would learn to modernise.
    """
    labels = list(seen)
    for edit, at, source in Levenshtein.editops(fold(seen), fold(truth)):
        if at == len(seen):
            break
        read = "" if edit == "insert" else seen[at]
        right = "" if edit == "delete" else fold(truth[source])
        beside_mark = not seen[max(at - 1, 0) : at + 2].replace(" ", "").isalnum()
        if (right and right in LETTERS + DIGITS) or (right == " " and not beside_mark):
            kept = right
        elif read and read in LETTERS + DIGITS:
            kept = right or "." * (read == "٠")
        else:
            kept = "" if read == " " and not right and not beside_mark else read
        labels[at] = labels[at][:-1] + kept + (seen[at] if edit == "insert" else "")
    return labels


def _centred(line: ReadLine) -> Array:
    ink = line.printed.straightened()
    shift = np.array([[1, 0, 0], [0, 1, round((_HEIGHT - sum(ink_band(ink))) / 2)]], float)
    return cv2.warpAffine(ink, shift, (ink.shape[1], _HEIGHT))
