"""Azmina's own engine for Arabic print: the line finder, the network and the word list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from PIL import Image

from pipeline.files import bundled, checksum
from pipeline.messages import AzminaError
from pipeline.ocr.arabic.alphabet import ALPHABET, BLANK, PUNCTUATION, SPACE
from pipeline.ocr.arabic.blots import Box
from pipeline.ocr.arabic.decode import Reading, decode
from pipeline.ocr.arabic.lexicon import Lexicon
from pipeline.ocr.arabic.lines import PrintedLine, find_lines, to_strips
from pipeline.ocr.arabic.order import reading_order
from pipeline.ocr.arabic.sheet import INKED, Sheet, prepare
from pipeline.ocr.arabic.strips import (
    COLUMNS_A_CHARACTER,
    MARGIN,
    STRIDE,
    USUAL_PACE,
    Array,
    like_sized,
    to_batch,
)
from pipeline.ocr.engine import Block, Word

_LAG = 4  # columns by which the network reports a space after passing it
# Sureness: print scores about 0.9, and print seen upside down 0.5.
_UPRIGHT, _ILLEGIBLE, _GUESSING = 0.8, 0.65, 0.58


@dataclass(frozen=True)
class ReadLine:
    sheet: Sheet
    printed: PrintedLine
    readings: list[Reading]
    boxes: list[Box]  # of the readings, within the line


@dataclass(frozen=True)
class _View:
    """The page seen one way up."""

    sheet: Sheet
    lines: list[PrintedLine]
    rules: list[Box]
    sureness: float
    pace: float


class Arabic:
    name = "azmina"

    def __init__(self, model: Path) -> None:
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        try:
            self._session = onnxruntime.InferenceSession(
                model.read_bytes(), options, ["CPUExecutionProvider"]
            )
            self.probabilities([np.zeros((30, 30), np.uint8)])[0].reshape(10, len(ALPHABET))
        except Exception as error:  # onnxruntime's errors share no other base
            raise AzminaError("ocr.bad_model", file=str(model)) from error
        self.lexicon: Lexicon | None = Lexicon(bundled("data/ocr"))
        self.version = checksum(model)[:12]

    def read(self, image: Image.Image) -> list[Block]:
        return [[_words(line, image.size) for line in block] for block in self.read_lines(image)]

    def read_lines(self, image: Image.Image) -> list[list[ReadLine]]:
        """Blocks of lines in reading order."""
        views: list[_View] = []
        for quarter_turns in (0, 2, 1, 3):
            if sheet := prepare(image, quarter_turns):
                views.append(self._glance(sheet))
                if views[-1].sureness > _UPRIGHT:
                    break
        if not views:
            return []
        view = max(views, key=lambda view: view.sureness + 0.05 * (view is views[0]))
        if view.sureness < _ILLEGIBLE:
            return []

        strips = to_strips(view.lines, view.pace)
        lines = []
        for line, strip, output in zip(view.lines, strips, self.probabilities(strips), strict=True):
            if readings := self._legible(output):
                lines.append(ReadLine(view.sheet, line, readings, _boxes(line, strip, readings)))
        order = reading_order([line.printed.box for line in lines], view.rules, view.sheet.size)
        return [[lines[index] for index in block] for block in order]

    def _legible(self, probabilities: Array) -> list[Reading]:
        """Nothing for pictures, ornaments and other scripts, which leave the network guessing."""
        marks = _sureness(probabilities)
        if not len(marks) or marks.mean() < _GUESSING:
            return []
        readings = decode(probabilities, self.lexicon)
        words = [r.text.strip(PUNCTUATION) for r in readings if r.confidence > 0.4]
        sure = marks.mean() > 0.7 + 0.35 / len(marks) ** 0.7  # a mark or two can be luck
        plainly_arabic = sum(len(word) for word in words if len(word) > 2 and word.isalpha()) > 7
        return readings if plainly_arabic or (sure and any(words)) else []

    def _glance(self, sheet: Sheet) -> _View:
        """Reads a few lines, to learn whether the page is upright and how wide its type is."""
        lines, rules = find_lines(sheet.ink, sheet.size)
        longer = sorted(lines, key=lambda line: line.ink.shape[1])[len(lines) // 2 :]
        sample = longer[:: len(longer) // (4 + len(longer) // 50) + 1]
        strips = [strip[:, :500] for strip in to_strips(sample, USUAL_PACE)]
        outputs = self.probabilities(strips)
        sureness = [marks.mean() for marks in map(_sureness, outputs) if len(marks)]
        if not sureness:
            return _View(sheet, lines, rules, 0, USUAL_PACE)
        steps = [len(output) / (_characters(output) + 1) for output in outputs]
        pace = USUAL_PACE * float(np.median(steps)) * STRIDE / COLUMNS_A_CHARACTER
        return _View(sheet, lines, rules, float(np.quantile(sureness, 0.7)), pace)

    def probabilities(self, strips: Sequence[Array]) -> list[Array]:
        """For each strip, (steps, characters)."""
        outputs = {}
        for group in like_sized(strips, 4):
            batch = to_batch([strips[index] for index in group])
            output = np.exp(self._session.run(None, {"strips": batch})[0])
            for place, index in enumerate(group):
                outputs[index] = output[: -(-strips[index].shape[1] // STRIDE), place]
        return [outputs[index] for index in range(len(strips))]


def _sureness(probabilities: Array) -> Array:
    """Wherever the network sees a mark, how sure it is which."""
    marks = probabilities[probabilities[:, BLANK] + probabilities[:, SPACE] < 0.5, SPACE + 1 :]
    return np.asarray(marks.max(axis=1) / marks.sum(axis=1))


def _characters(probabilities: Array) -> int:
    best = probabilities.argmax(axis=1)
    return int(((best != BLANK) & (best != np.roll(best, 1))).sum())


def _boxes(line: PrintedLine, strip: Array, readings: list[Reading]) -> list[Box]:
    """The network places a space only roughly, so each is moved to the clearest gap near it."""
    inked = line.ink > INKED
    width = inked.shape[1]
    scale = width / (strip.shape[1] - 2 * MARGIN)
    reach = 0.1 * len(strip) * scale
    columns = cv2.GaussianBlur(np.minimum(inked.sum(axis=0), 3.0)[None], (0, 0), reach / 3)[0]
    places = np.arange(width)
    edges = [width]
    for right, left in pairwise(readings):
        guess = ((right.start + left.stop + 1) / 2 * STRIDE - MARGIN - _LAG) * scale
        edges.append(min(int(np.argmin(columns + ((places - guess) / reach) ** 2)), edges[-1]))
    boxes = []
    for stop, start in zip(edges, [*edges[1:], 0], strict=True):
        x, y, across, down = cv2.boundingRect(
            inked[:, start : max(stop, start + 1)].astype(np.uint8)
        )
        boxes.append((start + x, y, start + x + max(across, 1), y + (down or len(inked))))
    return boxes


def _words(line: ReadLine, size: tuple[int, int]) -> list[Word]:
    sheet = line.sheet
    boxes = np.array(line.boxes) + line.printed.box[:2] * 2
    corners = boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ sheet.to_scan[:, :2].T
    corners = np.clip((corners + sheet.to_scan[:, 2]).round(), 0, size).astype(int)
    extents = np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()
    return [
        Word(reading.text, tuple(extent), reading.confidence)
        for reading, extent in zip(line.readings, extents, strict=True)
    ]
