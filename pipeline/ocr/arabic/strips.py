"""One line of print, cut and scaled as the network expects. Training uses the same steps."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Sample = tuple[Array, str]  # a strip and its text

STRIDE = 3  # columns of a strip for each step of the network's output
MARGIN = 6  # empty columns at each end
COLUMNS_A_CHARACTER = 9.5
USUAL_PACE = 0.24


def ink_band(ink: Array) -> tuple[float, float]:
    """The rows to keep. They follow the ink, not the leading, which differs between printers."""
    mass = np.cumsum([0, *(ink > ink.max() // 2).sum(axis=1) + 1e-6])
    top, bottom = np.interp([0.02 * mass[-1], 0.98 * mass[-1]], mass, np.arange(len(mass)))
    return float(top - 0.2 * (bottom - top)), float(bottom + 0.2 * (bottom - top))


def to_strip(ink: Array, top: float, bottom: float, pace: float = USUAL_PACE) -> Array:
    """`ink` and the result are bytes, with 0 for paper.

    `pace` is the width of a character over the height of the band. The network needs about three
    steps for each, so narrow old type is read large, and squat newsprint small and quickly.
    """
    top, bottom = round(top), max(round(bottom), round(top) + 1)
    band = np.zeros((bottom - top, ink.shape[1]), np.uint8)
    rows = ink[max(top, 0) : max(bottom, 0)]
    band[max(-top, 0) :][: len(rows)] = rows
    height = min(max(6 * round(1.75 / pace), 30), 42)
    scale = min(max(COLUMNS_A_CHARACTER / pace, 0.75 * height), 1.3 * height) / len(band)
    size = max(round(band.shape[1] * scale), 1), height
    if scale < 0.9:
        strip = cv2.resize(band, size, interpolation=cv2.INTER_AREA)
    else:
        strip = cv2.resize(cv2.GaussianBlur(band, (3, 3), 0.5), size)
    strip = cv2.convertScaleAbs(strip, alpha=255 / max(int(strip.max()), 64))
    return cv2.copyMakeBorder(strip, 0, 0, MARGIN, MARGIN, cv2.BORDER_CONSTANT)


def like_sized(strips: Sequence[Array], count: int) -> Iterator[list[int]]:
    """Indices in groups of one height and similar width, which need little padding."""
    order = sorted(range(len(strips)), key=lambda index: strips[index].shape)
    for _, same_height in groupby(order, lambda index: len(strips[index])):
        indices = list(same_height)
        yield from (indices[start : start + count] for start in range(0, len(indices), count))


def to_batch(strips: Sequence[Array]) -> Array:
    """Strips of one height, padded on the right, with paper 1 and ink -1."""
    width = -(-max(strip.shape[1] for strip in strips) // STRIDE) * STRIDE
    batch = np.ones((len(strips), 1, len(strips[0]), width), np.float32)
    for row, strip in zip(batch, strips, strict=True):
        row[0, :, : strip.shape[1]] -= strip * np.float32(2 / 255)
    return batch
