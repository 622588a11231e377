"""Takes out of a page what is not body text: pictures, banners, headlines and rules."""

from collections.abc import Iterator

import cv2
import numpy as np

from pipeline.ocr.arabic.blots import Blots, Box, Window, morph
from pipeline.ocr.arabic.strips import Array


def slabs(mask: Array, blots: Blots, size: float) -> Iterator[tuple[Window, Array]]:
    """Dark, roughly oblong areas: pictures, and banners with white letters."""
    large = (blots.width > 5 * size) & (blots.height > 1.5 * size)
    for blot in np.flatnonzero(large & (blots.area > 6 * size**2)):
        rows, columns = window = blots.window(int(blot))
        shape = (blots.labels[window] == blot).view(np.uint8)
        outlines, nesting = cv2.findContours(shape, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        holes = [
            outline
            for outline, (*_, parent) in zip(outlines, nesting[0], strict=True)
            if parent >= 0 and cv2.boundingRect(outline)[3] < 7 * size
        ]
        cv2.fillPoly(shape, holes, (1,))
        parts = Blots.of(morph(shape, cv2.MORPH_OPEN, 1.2 * size, 1.2 * size))
        solid = (parts.width > 4 * size) & (parts.area > 0.6 * parts.width * parts.height)
        for part in np.flatnonzero(solid):
            down, across = parts.window(int(part))
            place = _moved(down, rows.start), _moved(across, columns.start)
            inside = (parts.labels[down, across] == part).view(np.uint8)
            if (mask[place] & inside).sum() > 0.55 * parts.area[part]:
                yield place, inside


def headlines(mask: Array, blots: Blots, size: float) -> Iterator[tuple[Window, Array]]:
    """Rows of tall, thick letters, with the dots and small letters among them."""
    edge = mask > cv2.erode(mask, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    stroke = blots.area / (np.bincount(blots.labels[edge], minlength=len(blots.area)) + 1)
    body = (blots.height > 0.6 * size) & (blots.height < 1.4 * size)
    if not body.any():
        return
    weight = stroke / np.median(stroke[body])
    tall = blots.height / size
    letters = (tall > 0.8) & (tall < 14) & (weight > 1.3) & (blots.width < 12 * blots.height)
    letters &= (weight > tall / 3) & (blots.height < 12 * blots.width)
    chosen = np.flatnonzero(letters)[:3000]
    left, top, height = blots.left[chosen], blots.top[chosen], blots.height[chosen]
    right, bottom = left + blots.width[chosen], top + height
    shorter, taller = np.minimum.outer(height, height), np.maximum.outer(height, height)
    gap = np.maximum.outer(left, left) - np.minimum.outer(right, right)
    shared = np.minimum.outer(bottom, bottom) - np.maximum.outer(top, top)
    near = (gap < 1.1 * taller) & (shared > 0.5 * shorter) & (taller < 2.6 * shorter)
    one, other = np.nonzero(near)
    groups = np.arange(len(chosen))
    while (groups[one] != groups[other]).any():
        np.minimum.at(groups, one, groups[other])

    free = blots.area > 0
    middle = blots.top + blots.height / 2
    rows = (chosen[groups == group] for group in np.flatnonzero(np.bincount(groups) >= 3))
    for row in sorted(rows, key=lambda row: -blots.area[row].sum()):
        usual = np.quantile(blots.height[row], 0.7)
        down, across = blots.window(row)
        span = across.stop - across.start
        if usual < 1.55 * size or not free[row].all():
            continue
        if down.stop - down.start > 2.2 * usual or blots.width[row].sum() < 0.45 * span:
            continue
        reach = usual * np.where((weight > 1.3) | (blots.height > 0.7 * usual), 0.3, 0)
        members = free & (middle > down.start - reach) & (middle < down.stop + reach)
        members &= (blots.left > across.start - 2 * reach - 1) & (blots.height < 2.2 * usual)
        members &= blots.left + blots.width <= across.stop + 2 * reach
        members &= blots.width < 12 * usual
        if members.any():
            free &= ~members
            window = blots.window(members)
            yield window, members.view(np.uint8).take(blots.labels[window])


def upright_rules(mask: Array, size: float) -> Array:
    """Found as pixels, not as blots, because letters often touch them."""
    return morph(morph(mask, cv2.MORPH_DILATE, 3, 1), cv2.MORPH_OPEN, 1, 4.5 * size)


def level_rules(mask: Array, size: float) -> tuple[Array, list[Box]]:
    level = morph(mask, cv2.MORPH_DILATE, 1, 3)
    rows = cv2.reduce(level, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32S)[:, 0] >= 14 * size
    level[~rows] = 0
    if rows.any():
        level[rows] = morph(level[rows], cv2.MORPH_OPEN, 14 * size, 1)
    boxes = []
    for outline in cv2.findContours(level, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, width, height = cv2.boundingRect(outline)
        around = slice(max(y - round(size), 0), y + height + round(size)), slice(x, x + width)
        beside = (
            morph(level[around], cv2.MORPH_DILATE, 1, 0.5 * size) & mask[around] & ~level[around]
        )
        # Heavy type can run together along its baseline, but a rule has paper on both sides.
        if beside.any(axis=0).mean() < 0.3:
            boxes.append((x, y, x + width, y + height))
        else:
            cv2.fillPoly(level, [outline], (0,))
    return level, boxes


def gutters(mask: Array, size: float) -> Array:
    """Channels of paper several lines tall, carried on past the specks that lie in them."""

    def cleaner(share: float, height: float) -> Array:
        shape = round(0.45 * size), round(height * size)
        ink = cv2.blur(mask * np.float32(1), shape, borderType=cv2.BORDER_CONSTANT)
        return (ink < share).view(np.uint8)

    tall = morph(cleaner(0.006, 7), cv2.MORPH_DILATE, 1, 13 * size)
    return tall & cleaner(0.08, 1.8)


def _moved(span: slice, by: int) -> slice:
    return slice(span.start + by, span.stop + by)
