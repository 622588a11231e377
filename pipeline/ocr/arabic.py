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
from pipeline.ocr.decode import Reading, decode
from pipeline.ocr.engine import Block, Word
from pipeline.ocr.lexicon import Lexicon
from pipeline.ocr.lines import Box, PrintedLine, find_lines, to_strips
from pipeline.ocr.order import reading_order
from pipeline.ocr.sheet import INKED, Sheet, prepare
from pipeline.ocr.strips import MARGIN, STRIDE, Array, like_sized, to_batch

_LAG = 4  # columns by which the network reports a space after passing it


@dataclass(frozen=True)
class ReadLine:
    printed: PrintedLine
    readings: list[Reading]
    boxes: list[Box]  # of the readings, within the line


class Arabic:
    name = "azmina"

    def __init__(self, model: Path) -> None:
        cv2.setNumThreads(1)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            model.read_bytes(), options, ["CPUExecutionProvider"]
        )
        self.lexicon: Lexicon | None = Lexicon(bundled("data/ocr"))
        self.version = checksum(model)[:12]

    def read(self, image: Image.Image) -> list[Block]:
        sheet = prepare(image)
        if sheet is None:
            return []
        return [
            [_words(line, sheet, image.size) for line in block] for block in self.read_sheet(sheet)
        ]

    def read_sheet(self, sheet: Sheet) -> list[list[ReadLine]]:
        printed, rules = find_lines(sheet.ink, sheet.size)
        strips = to_strips(printed)
        lines = []
        for line, strip, output in zip(printed, strips, self.probabilities(strips), strict=True):
            if _is_text(output):
                readings = decode(output, self.lexicon)
                if readings:
                    lines.append(ReadLine(line, readings, _boxes(line, strip, readings)))
        order = reading_order([line.printed.box for line in lines], rules, sheet.size)
        return [[lines[index] for index in block] for block in order]

    def probabilities(self, strips: Sequence[Array]) -> list[Array]:
        """For each strip, (steps, characters)."""
        outputs = {}
        for group in like_sized(strips, 8):
            batch = to_batch([strips[index] for index in group])
            output = np.exp(self._session.run(None, {"strips": batch})[0])
            for place, index in enumerate(group):
                outputs[index] = output[: -(-strips[index].shape[1] // STRIDE), place]
        return [outputs[index] for index in range(len(strips))]


def _is_text(probabilities: Array) -> bool:
    """Pictures, ornaments and other scripts leave the network guessing."""
    marks = probabilities[probabilities[:, :2].sum(axis=1) < 0.5, 2:]
    if not len(marks):
        return False
    sureness = (marks.max(axis=1) / marks.sum(axis=1)).mean()
    return bool(sureness > 0.62 + 0.5 / (len(marks) + 0.5))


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


def _words(line: ReadLine, sheet: Sheet, size: tuple[int, int]) -> list[Word]:
    boxes = np.array(line.boxes) + line.printed.box[:2] * 2
    corners = boxes[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ sheet.to_scan[:, :2].T
    corners = np.clip((corners + sheet.to_scan[:, 2]).round(), 0, size).astype(int)
    extents = np.hstack([corners.min(axis=1), corners.max(axis=1)]).tolist()
    return [
        Word(reading.text, tuple(extent), reading.confidence)
        for reading, extent in zip(line.readings, extents, strict=True)
    ]
