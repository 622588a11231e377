"""Spoils clean ink as presses, microfilm and scanners do, to make training lines."""

from functools import cache
from random import Random

import cv2
import numpy as np

from pipeline.ocr.arabic.strips import Array, ink_band, to_strip


def wear(
    ink: Array, text: str, height: float, bilevel: bool, random: Random, spread: float = 1
) -> Array:
    """A strip from `ink`, as if scanned with the line's band `height` pixels high.

    Ink that has been through a real press already needs less `spread`.
    """
    top, bottom = ink_band(ink)
    band = bottom - top
    image = _warp(_neighbours(ink, band, random).astype(np.float32) / 255, band, random)

    # Blur, then a threshold that wanders: strokes swell, thin out and break.
    blurred = cv2.GaussianBlur(image, (0, 0), band * random.uniform(0.008, 0.022) * spread)
    depth = float((blurred * image).sum() / (image.sum() + 1))  # hairlines must not vanish whole
    image = blurred / min(depth + 0.25, 1)
    level = _noise(image, band / 9, random) * random.uniform(0, 0.13)
    level += 0.58 - random.uniform(0, 0.33) * spread
    image = np.clip((image - np.maximum(level, 0.1)) * 5 + 0.5, 0, 1)

    scale = height / band
    width = max(round(image.shape[1] * scale * random.uniform(0.8, 1.2)), 4)
    size = width, round(len(image) * scale)
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    image = _bilevel(image, random) if bilevel else _grey(image, height, random)
    scanned = (np.clip(image, 0, 1) * 255).astype(np.uint8)
    top, bottom = (row + random.gauss(0, 0.04 * height) for row in ink_band(scanned))
    # A page is read at one pace, from which each of its lines strays.
    pace = width / max(bottom - top, 1) / (len(text) + 1) * random.uniform(0.75, 1.15)
    return to_strip(scanned, top, bottom, pace)


def _neighbours(ink: Array, band: float, random: Random) -> Array:
    """Specks, and tips of the lines above and below, which the line finder can leave in."""
    ink = ink.copy()
    for _ in range(random.choice([0, 0, 1, 2, 5])):
        y = ink_band(ink)[random.randrange(2)] + random.gauss(0, 0.14 * band)
        axes = round(band * random.uniform(0.01, 0.06)), round(band * random.uniform(0.01, 0.05))
        centre = random.randrange(ink.shape[1]), round(y)
        cv2.ellipse(ink, centre, axes, random.uniform(0, 180), 0, 360, (255,), -1)
    return ink


def _warp(image: Array, band: float, random: Random) -> Array:
    grid: Array = np.indices(image.shape, np.float32)
    rows, columns = grid
    wobble = band * random.uniform(0, 0.016)
    x = columns + (rows - len(image) / 2) * random.gauss(0, 0.04)
    y = rows + (columns / image.shape[1] - 0.5) * random.gauss(0, 0.04 * band)
    x += _noise(image, band / 3, random) * wobble * 1.5
    y += _noise(image, band / 3, random) * wobble
    return cv2.remap(image, x, y, cv2.INTER_LINEAR)


def _bilevel(image: Array, random: Random) -> Array:
    """Sheet-fed scanners shift alternate rows and columns, which frays the edges."""
    for axis in (0, 1):
        if random.random() < 0.4:
            lines = np.moveaxis(image, axis, 0)[::2]
            lines += random.uniform(0.2, 0.8) * (np.roll(lines, 1, axis=1) - lines)
    image = cv2.GaussianBlur(image, (3, 3), random.uniform(0.3, 0.7))
    grain = _noise(image, 1, random) * random.uniform(0.01, 0.1)
    return (image + grain > random.uniform(0.33, 0.52)).astype(np.float32)


def _grey(image: Array, height: float, random: Random) -> Array:
    image = np.asarray(cv2.GaussianBlur(image, (0, 0), random.uniform(0.3, 0.9)), np.float32)
    image *= np.clip(1 + _noise(image, height, random) * random.uniform(0, 0.2), 0.4, 1.2)
    if random.random() < 0.15:  # a watermark, a stain or the other side showing through
        stain = _noise(image, height * random.uniform(0.2, 0.8), random) > random.uniform(0.3, 1.2)
        image += (1 - image) * stain * random.uniform(0.1, 0.4)
    return image + _noise(image, 1.5, random) * random.uniform(0, 0.05)


def _noise(like: Array, grain: float, random: Random) -> Array:
    """Smooth noise of about unit spread, whose features are `grain` pixels wide."""
    rows, columns = (int(side / grain) + 2 for side in like.shape)
    start = random.randrange(len(_normals()) - rows * columns)
    coarse = _normals()[start : start + rows * columns].reshape(rows, columns)
    return cv2.resize(coarse, like.shape[::-1])


@cache
def _normals() -> Array:
    return np.random.default_rng(0).standard_normal(2_000_000, np.float32)
