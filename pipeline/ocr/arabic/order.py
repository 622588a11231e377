"""Reading order for a right-to-left page: down each column, then the column to its left."""

from collections.abc import Sequence

import numpy as np

from pipeline.ocr.arabic.blots import Box
from pipeline.ocr.arabic.strips import Array


def reading_order(lines: Sequence[Box], rules: Sequence[Box], size: float) -> list[list[int]]:
    """Blocks of line indices. `rules` are the level ones, which end a story."""
    if not lines:
        return []
    boxes, dividers = np.array(lines, float), np.array(rules, float).reshape(-1, 4)
    blocks = _blocks(boxes, dividers, size)
    extents = [[*boxes[block, :2].min(axis=0), *boxes[block, 2:].max(axis=0)] for block in blocks]
    before = _precedence(np.concatenate([extents, dividers]), size)[: len(blocks), : len(blocks)]
    _finish_stories(before, np.array(extents), size)

    waiting = before.sum(axis=0).astype(float)
    tops = np.array(extents)[:, 1]
    order = []
    for _ in blocks:
        # A tangled page has cycles, so take the least blocked rather than wait for a free one.
        first = int(np.lexsort((tops, waiting))[0])
        order.append(blocks[first])
        waiting -= before[first]
        waiting[first] = np.inf
    return order


def _blocks(boxes: Array, dividers: Array, size: float) -> list[list[int]]:
    """Chains of lines in which each is the other's only neighbour."""
    left, top, right, bottom = boxes.T
    middle, height = (top + bottom) / 2, bottom - top
    below: list[Array] = []
    for line in range(len(boxes)):
        shared = np.minimum(right, right[line]) - np.maximum(left, left[line])
        drop = middle - middle[line]
        under = (shared > size / 2) & (drop > size / 2) & (top - bottom[line] < 2 * size)
        below.append(np.flatnonzero(under & (drop < drop[under].min(initial=np.inf) + size)))
    above = np.bincount(np.concatenate(below), minlength=len(boxes))

    def continues(line: int) -> bool:
        if len(below[line]) != 1 or above[below[line][0]] != 1:
            return False
        pair = [line, below[line][0]]
        if np.ptp(right[pair]) > 3.5 * size:  # more than an indent
            return False
        ruled = (dividers[:, 1] > middle[line]) & (dividers[:, 1] < middle[pair[1]])
        ruled &= (dividers[:, 0] < right[pair].min()) & (dividers[:, 2] > left[pair].max())
        return bool(
            height[pair].max() < 1.8 * max(height[pair].min(), 1.5 * size) and not ruled.any()
        )

    following = {line: int(below[line][0]) for line in range(len(boxes)) if continues(line)}
    blocks = [[line] for line in sorted(set(range(len(boxes))) - set(following.values()))]
    for block in blocks:
        while block[-1] in following:
            block.append(following[block[-1]])
    return blocks


def _precedence(boxes: Array, size: float) -> Array:
    """A comes before B if it is above it, or to its right with nothing spanning both between."""
    left, top, right, bottom = boxes.T
    middle = (top + bottom) / 2
    stacked = _stacked(left, right, size)
    before: Array = stacked & np.less.outer(middle, middle)
    for box in range(len(boxes)):
        spans = np.flatnonzero(stacked[box] & (middle < top[box]))
        parted = (stacked[spans] & (middle[spans, None] > bottom)).any(axis=0)
        leftwards = ~stacked[box] & (left + right < left[box] + right[box])
        before[box] |= leftwards & ~parted
    return before


def _finish_stories(before: Array, boxes: Array, size: float) -> None:
    """All columns under a headline come before a narrower headline that starts below them."""
    left, top, right, bottom = boxes.T
    stacked = _stacked(left, right, size)
    under = stacked & np.less.outer(bottom - size, top)
    np.fill_diagonal(under, False)
    next_under = under & np.greater.outer(bottom + 4 * size, top)
    headlines = [box for box, row in enumerate(next_under) if not stacked[row][:, row].all()]
    for upper in headlines:
        for lower in (box for box in headlines if under[upper, box]):
            columns = under[upper] & (bottom < top[lower] + size)
            before[np.ix_(under[lower], columns)] = before[lower, columns] = False
            before[columns, lower] = True


def _stacked(left: Array, right: Array, size: float) -> Array:
    """Which boxes share a column."""
    narrower = np.minimum.outer(right - left, right - left)
    shared = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    return np.asarray(shared > np.minimum(1.5 * size, narrower / 2))
