"""Putting separately trained models into one space, by rotating each onto the next."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.arrays import Floats, Ints, unit
from pipeline.meaning.layers import WHOLE, Layer, Layers

_STEADY_WORDS = 20_000  # the commonest shared words fix the rotation


class Aligner:
    """Takes the models one at a time and keeps them on disk, so any number fit in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._added = self._dimensions = 0

    def add(self, vectors: Floats) -> None:
        np.save(self._path(self._added), unit(vectors))
        self._added, self._dimensions = self._added + 1, vectors.shape[1]

    def finish(self, rows: Sequence[Ints], periods: list[int], whole: int | None) -> Layers:
        """`rows` names each model's vectors; `periods` and `whole` say which model is which.

        Without a model of the whole archive, the average of the periods stands for one.
        """
        models = periods if whole is None else [*periods, whole]
        union = [np.unique(np.concatenate(rows))] if whole is None else []
        present = [np.sort(rows[model]) for model in models] + union
        layers, target = Layers.create(self._folder, present, self._dimensions), None
        for at, model in reversed(list(enumerate(models))):
            layer = layers[at]
            layer.vectors[layer.slots(rows[model])] = np.load(self._path(model))
            self._path(model).unlink()
            if target is not None:
                _rotate(layer, target)
            if target is None or len(layer.rows) >= min(self._dimensions, len(target.rows)):
                target = layer  # a nearly empty period would break the chain
            if whole is None:
                layers[WHOLE].vectors[layers[WHOLE].slots(layer.rows)] += layer.vectors
        layers[WHOLE].vectors[:] = unit(layers[WHOLE].vectors)
        return layers

    def _path(self, at: int) -> Path:
        return self._folder / f"unaligned-{at}.npy"


def _rotate(layer: Layer, target: Layer) -> None:
    """Orthogonal Procrustes. No similarity within the layer changes."""
    slots = target.slots(layer.rows)
    shared = np.flatnonzero(slots >= 0)[:_STEADY_WORDS]
    if len(shared):
        left, _, right = np.linalg.svd(layer.vectors[shared].T @ target.vectors[slots[shared]])
        layer.vectors[:] = layer.vectors @ (left @ right)
