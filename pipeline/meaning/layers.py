"""The stored vectors and coordinates: one layer a period, and a last one for the whole archive."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.arrays import Floats, Ints, allocate, array_path

WHOLE = -1


@dataclass(frozen=True)
class Layer:
    rows: Ints  # the entries of the vocabulary that have a vector here, ascending
    vectors: Floats  # unit length
    points: Floats  # in the archive's one t-SNE map
    own: Floats  # the share of each vector's evidence that is from this period

    def slot(self, row: int) -> int | None:
        at = int(self.rows.searchsorted(self.rows.dtype.type(row)))
        return at if at < len(self.rows) and self.rows[at] == row else None

    def slots(self, rows: Sequence[int] | Ints) -> Ints:
        """Where each entry is in this layer, or -1."""
        wanted = np.asarray(rows, self.rows.dtype)
        if not len(self.rows):
            return np.full(len(wanted), -1)
        at = np.minimum(self.rows.searchsorted(wanted), len(self.rows) - 1)
        return np.where(self.rows[at] == wanted, at, -1)


@dataclass(frozen=True)
class Layers:
    edges: Ints
    rows: Ints
    vectors: Floats
    points: Floats
    own: Floats

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, period: int) -> Layer:
        at = range(len(self))[period]
        part = slice(self.edges[at], self.edges[at + 1])
        return Layer(self.rows[part], self.vectors[part], self.points[part], self.own[part])

    @classmethod
    def create(cls, folder: Path, rows: Sequence[Ints], dimensions: int) -> "Layers":
        """Empty layers for these entries, to be filled in place."""
        edges = np.cumsum([0, *map(len, rows)])
        every, size = np.concatenate(rows).astype(np.int32), int(edges[-1])
        np.save(array_path(cls, folder, "edges"), edges)
        np.save(array_path(cls, folder, "rows"), every)
        shapes = {"vectors": (size, dimensions), "points": (size, 2), "own": (size,)}
        blank = (allocate(array_path(cls, folder, f), shapes[f], np.float32) for f in shapes)
        layers = cls(edges, every, *blank)
        layers.own[:] = 1
        return layers
