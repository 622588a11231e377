"""Connected components and the other operations on masks that layout needs."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from pipeline.ocr.arabic.strips import Array

Window = tuple[slice, slice]
Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(frozen=True)
class Blots:
    """The connected components of a mask. Number 0 is the paper, and has no size."""

    labels: Array
    left: Array
    top: Array
    width: Array
    height: Array
    area: Array

    @classmethod
    def of(cls, mask: Array) -> "Blots":
        count, labels = cv2.connectedComponents(mask)
        return cls.labelled(labels, count)

    @classmethod
    def labelled(cls, labels: Array, count: int) -> "Blots":
        """Measured run by run, which is several times faster than OpenCV's pixel by pixel."""
        changes = np.ones(labels.shape, bool)
        np.not_equal(labels[:, 1:], labels[:, :-1], out=changes[:, 1:])
        starts = np.flatnonzero(changes)
        lengths, blot = np.diff(starts, append=labels.size), labels.take(starts)
        inked = blot > 0
        lengths, blot = lengths[inked], blot[inked]
        rows, columns = np.divmod(starts[inked], labels.shape[1])
        right, bottom = np.zeros((2, count), int)
        np.maximum.at(right, blot, columns + lengths)
        np.maximum.at(bottom, blot, rows + 1)
        left, top = right.copy(), bottom.copy()
        np.minimum.at(left, blot, columns)
        np.minimum.at(top, blot, rows)
        return cls(labels, left, top, right - left, bottom - top, np.bincount(blot, lengths, count))

    @cached_property
    def pixels(self) -> tuple[Array, Array]:
        """Where the ink is in the flattened mask, and whose it is."""
        places = np.flatnonzero(self.labels > 0)
        return places, self.labels.take(places).astype(np.intp)

    def window(self, chosen: Array | int) -> Window:
        top, left = self.top[chosen], self.left[chosen]
        bottom, right = top + self.height[chosen], left + self.width[chosen]
        return slice(int(top.min()), int(bottom.max())), slice(int(left.min()), int(right.max()))

    def mask(self, chosen: Array) -> Array:
        places, blot = self.pixels
        mask = np.zeros(self.labels.shape, np.uint8)
        mask.ravel()[places] = chosen.take(blot)
        return mask


def morph(mask: Array, operation: int, width: float, height: float) -> Array:
    kernel = np.ones((int(height) | 1, int(width) | 1), np.uint8)
    return cv2.morphologyEx(mask, operation, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0)


def rescale(image: Array, scale: float) -> Array:
    while scale <= 0.5 and min(image.shape) > 1:  # OpenCV halves far faster than it averages
        image, scale = cv2.resize(image, None, None, 0.5, 0.5, cv2.INTER_AREA), scale * 2
    if scale == 1:
        return image
    size = [max(round(side * scale), 1) for side in image.shape[::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR if scale < 1 else cv2.INTER_CUBIC)
