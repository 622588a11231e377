"""Traces the lines of body text: Arabic ink is densest along the baseline."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.ocr.arabic.blots import Blots, morph, rescale
from pipeline.ocr.arabic.regions import gutters
from pipeline.ocr.arabic.strips import Array

_SIZE = 7  # letter size at which lines are traced


@dataclass(frozen=True)
class Baselines:
    territory: Array  # for each pixel the number of the nearest line; 0 if none is near
    curves: Array  # for each line, the polynomial that gives its row from the column


def trace(mask: Array, upright_rules: Array, size: float) -> Baselines:
    small = rescale(mask * 255, _SIZE / size)
    scale = np.divide(small.shape, mask.shape)
    walls = (rescale(upright_rules * 255, _SIZE / size) > 30).view(np.uint8)
    walls = morph(walls, cv2.MORPH_CLOSE, 1, 8 * _SIZE)
    inked = (small > 70).view(np.uint8)
    open_paper = (walls | gutters(inked, _SIZE)) == 0

    density = cv2.blur(small.astype(np.float32), (4 * _SIZE + 1, 1))
    density = cv2.GaussianBlur(density, (0, 0), sigmaX=0.6 * _SIZE, sigmaY=0.3 * _SIZE)
    crest = density >= morph(density, cv2.MORPH_DILATE, 1, 1.7 * _SIZE)
    written = crest & (inked > 0)
    if not written.any():
        return Baselines(np.zeros(mask.shape, np.int32), np.zeros((1, 3)))
    crest &= density > 0.2 * np.median(density[written])
    by_ink = morph(inked, cv2.MORPH_DILATE, 1, _SIZE)
    near_ink = morph(by_ink, cv2.MORPH_CLOSE, 2 * _SIZE, 1)
    ridges = morph(crest.view(np.uint8), cv2.MORPH_DILATE, 3, 3) & near_ink & open_paper
    pieces = Blots.of(ridges)
    lines = _join(pieces, by_ink, walls).take(pieces.labels)

    curves, cores = _fit(lines * crest)
    stretch = np.array([scale[1] ** 2, scale[1], 1]) / scale[0]
    return Baselines(_territory(cores, mask.shape), curves * stretch)


def _fit(lines: Array) -> tuple[Array, Array]:
    """A parabola through each line's points, and an image of the parabolas."""
    rows, columns = np.nonzero(lines)
    line, count = lines[rows, columns], int(lines.max()) + 1
    middle = np.bincount(line, columns, count) / np.maximum(np.bincount(line, minlength=count), 1)
    reach = 10 * _SIZE
    powers = np.vander((columns - middle[line]) / reach, 5, increasing=True).T
    sums = np.array([np.bincount(line, power, count) for power in powers]).T
    targets = np.array([np.bincount(line, power * rows, count) for power in powers[:3]]).T
    # Slope and bend are held back, so that only long lines get any.
    system = sums[:, np.add.outer(range(3), range(3))] + np.diag([1e-9, 5, 10])
    level, slope, bend = np.linalg.solve(system, targets[..., None])[..., 0].T
    slope, bend = slope / reach, bend / reach**2
    curves = np.array([bend, slope - 2 * bend * middle, level + (bend * middle - slope) * middle])

    cores = np.zeros(lines.shape, np.int32)
    baseline = np.polyval(curves[:, line], columns)
    for rise in (0, 0.3 * _SIZE):  # letters reach further up than down
        cores[np.clip((baseline - rise).round(), 0, len(lines) - 1).astype(int), columns] = line
    return curves.T, cores


def _join(pieces: Blots, by_ink: Array, walls: Array) -> Array:
    """Each piece's line. Pieces in a row are one line unless a rule or a margin parts them."""
    rows, columns = np.nonzero(pieces.labels * by_ink)
    labels, count = pieces.labels[rows, columns], len(pieces.area)
    left, right = np.full(count, walls.shape[1]), np.zeros(count, int)
    np.minimum.at(left, labels, columns)
    np.maximum.at(right, labels, columns + 1)
    width = np.maximum(right - left, 0)

    def row_at(end: Array) -> Array:
        close = np.abs(columns - end[labels]) < 3 * _SIZE
        total = np.bincount(labels[close], rows[close], count)
        return total / np.maximum(np.bincount(labels[close], minlength=count), 1)

    left_row, right_row = row_at(left), row_at(right)
    # Crumbs one above the other are what is left of a dotted rule.
    crumbs = np.flatnonzero((width > 0) & (width < 0.8 * _SIZE))
    for crumb, x, y in zip(crumbs, left[crumbs], left_row[crumbs], strict=True):
        peers = (np.abs(left[crumbs] - x) < 0.4 * _SIZE) & (
            np.abs(left_row[crumbs] - y) < 7 * _SIZE
        )
        width[crumb] *= peers.sum() < 4
    left[width == 0], right[width == 0] = walls.shape[1], 0

    def is_gutter(piece: int, other: int) -> bool:
        """Do more lines end flush with this gap than a chance river of spaces would explain?"""
        start, stop, row = right[piece], left[other], right_row[piece]
        drop = (left_row + right_row) / 2 - row
        crossing = (left < start - _SIZE) & (right > stop + _SIZE)
        top = drop[crossing & (drop < 0)].max(initial=-16 * _SIZE)
        bottom = drop[crossing & (drop > 0)].min(initial=16 * _SIZE)
        along = (drop > top) & (drop < bottom) & (np.abs(drop) > _SIZE) & (width > 2 * _SIZE)
        flush = sum(
            int((along & (np.abs(edge - end) <= 0.3 * _SIZE)).sum())
            for edge, end in ((right, start), (left, stop))
        )
        return bool(
            flush >= (7 if stop - start < 0.8 * _SIZE else 4 if stop - start < 2 * _SIZE else 3)
        )

    line = np.arange(count, dtype=np.int32)
    for piece in map(int, np.argsort(-right)[: np.count_nonzero(width)]):
        gap, step = left - right[piece], np.abs(left_row - right_row[piece])
        beside = (gap > -1.5 * _SIZE) & (gap < 4 * _SIZE) & (step < 0.75 * _SIZE)
        beside &= (right > right[piece]) & (left > left[piece])
        if not beside.any():
            continue
        other = int(np.flatnonzero(beside)[gap[beside].argmin()])
        ruled = walls[int(right_row[piece]), right[piece] - 1 : left[other] + 1].any()
        if not ruled and (gap[other] < 0.4 * _SIZE or not is_gutter(piece, other)):
            line[piece] = line[other]
    return np.where(np.bincount(line, width, count)[line] > 0.7 * _SIZE, line, 0)


def _territory(cores: Array, shape: tuple[int, ...]) -> Array:
    _, nearest = cv2.distanceTransformWithLabels(
        (cores == 0).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    owners = np.asarray(np.insert(cores[cores > 0], 0, 0).take(nearest, mode="clip"))
    in_reach = morph((cores > 0).view(np.uint8), cv2.MORPH_DILATE, 1.1 * _SIZE, 2.4 * _SIZE)
    owners *= in_reach
    return np.asarray(cv2.resize(owners, shape[::-1], interpolation=cv2.INTER_NEAREST))
