"""Words cut from real pages, and set again as new lines to train on."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.ocr.arabic.decode import Reading
from pipeline.ocr.arabic.engine import ReadLine
from pipeline.ocr.arabic.strips import Array, Sample, ink_band
from pipeline.ocr.arabic.wear import wear

_HEIGHT = 96


class Cutting(NamedTuple):
    ink: Array
    text: str


def cut(line: ReadLine, texts: Sequence[str]) -> Iterator[tuple[Cutting, list[Reading]]]:
    """`texts` labels each reading, and ends with a space wherever a word really ends."""
    ink = line.printed.straightened()
    shift = np.array([[1, 0, 0], [0, 1, round((_HEIGHT - sum(ink_band(ink))) / 2)]], float)
    ink = cv2.warpAffine(ink, shift, (ink.shape[1], _HEIGHT))
    first = 0
    for after, (left, *_) in enumerate(line.boxes, 1):
        touching = any(box[2] >= left for box in line.boxes[after:])
        if texts[after - 1].endswith(" ") and not touching:
            text = " ".join("".join(texts[first:after]).split())
            word = ink[:, left : line.boxes[first][2]]
            if text and word.any():
                yield Cutting(word.copy(), text), line.readings[first:after]
            first = after


def reset(cuttings: Sequence[Cutting], heights: tuple[float, float], random: Random) -> Sample:
    """A worn line of shuffled words, so that the network cannot learn the pages by heart."""
    chosen: list[Cutting] = []
    while sum(len(cutting.text) + 1 for cutting in chosen) < random.randint(14, 28):
        start = random.randrange(len(cuttings))
        chosen += cuttings[start : start + random.randint(1, 2)]
    space = random.choice([2, 4, 8, 12, 20])
    inks = []
    for cutting in reversed(chosen):
        lifted = np.roll(cutting.ink, round(random.gauss(0, 1)), axis=0)
        inks.append(np.pad(lifted, ((0, 0), (random.randint(0, space),) * 2)))
    ink = np.pad(np.hstack(inks), ((0, 0), (3, 3)))
    text = " ".join(cutting.text for cutting in chosen)
    height = random.uniform(*heights)
    return wear(ink, text, height, height > 36 and random.random() < 0.35, random, 0.7), text
