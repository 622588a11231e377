"""Turns any scan into level ink on clean paper, at a size that suits the line finder.

Lengths in the layout code are in `size`: the usual height of a run of joined letters, which is
about half the distance between lines.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from pipeline.ocr.arabic.blots import Blots, morph, rescale
from pipeline.ocr.arabic.strips import Array

INKED = 110  # of 255: darker than this is ink
_LARGEST_SIZE = 24  # finer scans are reduced to this
_SMALLEST_SIZE = 10  # and coarser ones enlarged to this


@dataclass(frozen=True)
class Sheet:
    ink: Array  # bytes, 0 for paper
    size: float
    to_scan: Array  # 2 x 3: from these pixels to the scan's


def prepare(image: Image.Image, quarter_turns: int = 0) -> Sheet | None:
    """None if nothing on the page looks like print."""
    grey = np.ascontiguousarray(np.rot90(np.asarray(image.convert("L")), quarter_turns))
    bilevel = image.mode == "1"
    preview = 1 / round(max(grey.size / 5e6, 1) ** 0.5)
    ink = _ink(rescale(grey, preview), bilevel)
    mask = ink > INKED
    size = letter_size(mask)
    if size is None:
        return None
    angle = _skew(mask, size)
    # Faint print falls apart into small pieces, but keeps its line spacing.
    size = float(np.clip(_pitch(ink, size) / 2.3, size, 1.6 * size))
    scale = min(_LARGEST_SIZE * preview / size, max(1, _SMALLEST_SIZE * preview / size))
    scale = min(scale, (40e6 / grey.size) ** 0.5)
    if scale < preview:
        ink = rescale(ink, scale / preview)
    elif scale > preview:
        ink = _ink(rescale(grey, scale), bilevel)

    height, width = ink.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    if angle:
        extent = np.abs(turn[:, :2]) @ (width, height)
        turn[:, 2] += np.round((extent - (width, height)) / 2)
        ink = cv2.warpAffine(ink, turn, extent.astype(int).tolist(), flags=cv2.INTER_CUBIC)
    # To fractions of the turned page, then of the scan, then to the scan's pixels.
    to_scan = cv2.invertAffineTransform(turn) / [[width], [height]]
    for _ in range(quarter_turns):
        to_scan = np.array([(0, 0, 1) - to_scan[1], to_scan[0]])
    return Sheet(ink, size * scale / preview, to_scan * [[image.width], [image.height]])


def letter_size(mask: Array) -> float | None:
    blots = Blots.of(mask.view(np.uint8))
    width, height, area = blots.width, blots.height, blots.area
    # Dots, halftone and rules are solid, thin or long.
    lettered = (height >= 5) & (width > 0.7 * height) & (width < 6 * height)
    lettered &= (area < 0.68 * width * height) & (area > 0.1 * width * height)
    if not lettered.any():
        return None
    height, width = height[lettered], width[lettered]
    weights = np.minimum(width, np.quantile(width, 0.95))
    return float(np.quantile(height, 0.6, weights=weights, method="inverted_cdf"))


def _ink(grey: Array, bilevel: bool) -> Array:
    """How much darker each pixel is than the paper around it, against the ink around it."""
    step = max(min(max(grey.shape) // 300, min(grey.shape) // 24), 1)
    sample = np.ascontiguousarray(grey[::3, ::3])
    if sample.mean() < 128 and sample.mean() > cv2.medianBlur(sample, 21).mean():
        grey, sample = 255 - grey, 255 - sample  # a microfilm negative
    if bilevel or ((sample > 20) & (sample < 235)).mean() < 0.001:
        return 255 - grey

    def local_peak(image: Array, reach: int, floor: float) -> Array:
        peak = cv2.dilate(cv2.blur(image, (2, 2)), np.ones((step, step), np.uint8))[::step, ::step]
        peak = cv2.blur(cv2.medianBlur(np.ascontiguousarray(peak), reach), (3, 3))
        return np.asarray(np.maximum(peak, round(floor * np.quantile(peak, 0.85))))

    # The floor keeps black banners and pictures from passing for shaded paper.
    paper = cv2.resize(local_peak(grey, 5, 0.4), grey.shape[::-1])
    ink = cv2.subtract(255 - cv2.divide(grey, paper, scale=255), np.full_like(grey, 12))
    darkest = max(np.quantile(ink[::3, ::3], 0.995), 50)
    depth = np.maximum(local_peak(ink, 11, 0.45), round(0.38 * darkest))
    # Pale marks are faded print on their own, but a watermark beside black print.
    blackest = cv2.blur(morph(local_peak(ink, 3, 0), cv2.MORPH_DILATE, 11, 11), (3, 3))
    depth = np.maximum(depth, cv2.convertScaleAbs(blackest, alpha=0.7))
    return cv2.divide(ink, cv2.resize(depth, grey.shape[::-1]), scale=255)


def _skew(mask: Array, size: float) -> float:
    """The angle in degrees at which ink falls into the sharpest rows, column by column."""
    scale = min(1, 8 / size)
    small = rescale(mask.view(np.uint8) * 255, scale)
    rows, columns = np.nonzero(small > 100)
    if not len(rows):
        return 0
    step = len(rows) // 30_000 + 1
    rows, columns = rows[::step], columns[::step]
    spread = rows + np.random.default_rng(0).random(len(rows))  # or the pixel grid favours 0
    strip, across = np.divmod(columns, round(30 * size * scale))
    start = spread + strip * (len(small) + 200) + 100

    def sharpness(angle: float) -> float:
        counts = np.bincount((start - across * np.tan(np.radians(angle))).astype(int))
        return float(counts @ counts)

    coarse = max(np.arange(-12, 12.1, 0.75), key=sharpness)
    angle = float(max(coarse + np.arange(-0.6, 0.61, 0.1), key=sharpness))
    return angle if abs(angle) > 0.25 else 0  # turning blurs, and lines are straightened anyway


def _pitch(ink: Array, size: float) -> int:
    """The distance between lines, or 0 if the page has no rhythm."""
    first, last = round(1.3 * size), round(4.5 * size)
    if len(ink) < 4 * last:
        return 0
    strips = max(round(ink.shape[1] / (6 * size)), 1)
    rows = ink[:, : ink.shape[1] // strips * strips].reshape(len(ink) * strips, -1)
    rows = cv2.reduce(rows, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F).reshape(len(ink), strips)
    rows = cv2.subtract(rows, cv2.blur(rows, (1, last)))
    likeness = np.array([np.vdot(rows[lag:], rows[:-lag]) for lag in range(first, last)])
    peaks = np.flatnonzero((likeness[1:-1] > likeness[:-2]) & (likeness[1:-1] >= likeness[2:])) + 1
    strong = peaks[likeness[peaks] > 0.15 * np.vdot(rows, rows)]
    return first + int(strong[0]) if len(strong) else 0
