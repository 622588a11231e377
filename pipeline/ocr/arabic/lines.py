"""Finds every line of print on a sheet, and cuts it out clean of its neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.ocr.arabic.baselines import trace
from pipeline.ocr.arabic.blots import Blots, Box, Window, morph
from pipeline.ocr.arabic.regions import headlines, level_rules, slabs, upright_rules
from pipeline.ocr.arabic.sheet import INKED, letter_size
from pipeline.ocr.arabic.strips import Array, ink_band, to_strip


@dataclass(frozen=True)
class PrintedLine:
    left: int
    top: int
    ink: Array  # this line's alone
    sag: Array  # for each column, how far the baseline lies below its mean

    @property
    def box(self) -> Box:
        return self.left, self.top, self.left + self.ink.shape[1], self.top + len(self.ink)

    def straightened(self) -> Array:
        if np.ptp(self.sag) < 1.5:
            return self.ink
        grid: Array = np.indices(self.ink.shape, np.float32)
        rows, columns = grid
        return cv2.remap(self.ink, columns, rows + self.sag.astype(np.float32), cv2.INTER_LINEAR)


def find_lines(
    ink: Array, size: float, banners: bool = True
) -> tuple[list[PrintedLine], list[Box]]:
    """The lines, in no order, and the level rules between them."""
    mask = (ink > INKED).view(np.uint8)
    lines: list[PrintedLine] = []
    blots = Blots.of(mask)
    for window, inside in list(slabs(mask, blots, size)):
        if banners:
            lines += _white_lines(ink, window, inside, size)
        mask[window] &= ~morph(inside, cv2.MORPH_DILATE, 5, 5)
        blots.labels[window] *= mask[window]
    for window, letters in list(headlines(mask, blots, size)):
        lines.append(_cut(ink, window, letters, np.zeros(1)))
        mask[window] &= ~letters

    upright = upright_rules(mask, size)
    level, dividers = level_rules(mask, size)
    mask &= ~morph(upright | level, cv2.MORPH_DILATE, 3, 3)
    blots = Blots.of(mask)
    broken_rule = (blots.height > 2 * size) & (blots.width < 0.45 * size)
    thin = blots.height < 0.3 * size + blots.width / 50
    dash = thin & (blots.width > 3 * size)
    picture = (blots.height > 6 * size) | (blots.height > 4 * size) & (blots.width < size)
    text = ~(broken_rule | dash | picture) & (blots.area > 0)
    speck = blots.area < 0.035 * size**2
    baselines = trace(blots.mask(text & ~speck), upright | blots.mask(broken_rule), size)

    owners = _owners(blots, text, baselines.territory)
    for number in map(int, np.flatnonzero(owners.height > 0.5 * size)):
        window = owners.window(number)
        letters = (owners.labels[window] == number).view(np.uint8)
        lines.append(_cut(ink, window, letters, baselines.curves[number]))
    return [line for line in lines if line.ink.any()], dividers


def to_strips(lines: list[PrintedLine], pace: float) -> list[Array]:
    """A word or two say little about the size of type, so short lines borrow the page's."""
    inks = [line.straightened() for line in lines]
    bands = np.array([ink_band(ink) for ink in inks]).reshape(-1, 2)
    heights, widths = bands[:, 1] - bands[:, 0], np.array([ink.shape[1] for ink in inks])
    if not lines:
        return []
    usual = np.quantile(heights, 0.5, weights=widths, method="inverted_cdf")
    trust = np.where(heights > 1.3 * usual, 1, widths / (widths + 6 * usual))
    heights = trust * heights + (1 - trust) * usual
    return [
        to_strip(ink, middle - height / 2, middle + height / 2, pace)
        for ink, middle, height in zip(inks, bands.mean(axis=1), heights, strict=True)
    ]


def _owners(blots: Blots, text: Array, territory: Array) -> Blots:
    """The ink of each line. A blot stays whole unless it bridges two lines."""
    places, blot = blots.pixels
    line = territory.take(places)
    count = int(line.max(initial=0)) + 1
    pairs, votes = np.unique((blot * count + line)[::3], return_counts=True)
    clear = votes > 0.72 * np.bincount(pairs // count, votes)[pairs // count]
    whole = np.full(len(blots.area), -1, np.int32)
    whole[pairs[clear] // count] = pairs[clear] % count
    whole[~text] = 0
    owner = whole.take(blot)
    owners = np.zeros(territory.shape, np.int32)
    owners.ravel()[places] = np.where(owner >= 0, owner, line)
    return Blots.labelled(owners, count)


def _cut(ink: Array, window: Window, letters: Array, curve: Array) -> PrintedLine:
    """Pale strokes and soft edges near the line's letters are kept; other lines' ink is not."""
    rows, columns = window
    reach = max(3, len(letters) / 6)
    pale = (ink[window] <= INKED) & morph(letters, cv2.MORPH_DILATE, reach, reach)
    baseline = np.polyval(curve, np.arange(columns.start, columns.stop))
    own = ink[window] * (letters | pale)
    return PrintedLine(int(columns.start), int(rows.start), own, baseline - baseline.mean())


def _white_lines(ink: Array, window: Window, inside: Array, size: float) -> Iterator[PrintedLine]:
    negative = (255 - ink[window]) * morph(inside, cv2.MORPH_ERODE, 3, 3)
    own_size = letter_size(negative > INKED)
    if not own_size or own_size < 0.7 * size:
        return
    blots = Blots.of((negative > INKED).view(np.uint8))
    lettered = (blots.height > 0.4 * own_size) & (blots.height < 2.2 * own_size)
    if blots.area[lettered].sum() > 0.6 * blots.area.sum():  # or it is a photograph
        for line in find_lines(negative, own_size, banners=False)[0]:
            yield replace(line, left=line.left + window[1].start, top=line.top + window[0].start)
