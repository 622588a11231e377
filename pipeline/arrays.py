"""Arrays on disk, and the small array operations that every stage needs."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Marks = NDArray[np.bool_]
Record = TypeVar("Record")


def unit(vectors: Floats) -> Floats:
    """Each vector scaled to length one. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, 1e-12)[..., None]
    return scaled


def centred(vectors: Floats) -> Floats:
    """Unit vectors without the direction that all share, which only reflects frequency."""
    vectors = unit(vectors)
    return unit(vectors - vectors.mean(axis=0))


def largest(values: Floats, count: int) -> Ints:
    """Where the `count` largest values of the last axis are, largest first."""
    size = values.shape[-1]
    if count >= size:
        return np.argsort(-values, axis=-1, kind="stable")
    top = np.argpartition(values, size - count, axis=-1)[..., size - count :]
    order = np.argsort(-np.take_along_axis(values, top, -1), axis=-1, kind="stable")
    return np.take_along_axis(top, order, -1)


def evenly(items: Ints, most: int) -> Ints:
    """All the items, or `most` of them at equal steps."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


def blocks(sizes: Ints, budget: int) -> Iterator[range]:
    """Runs of consecutive items whose sizes add up to about `budget`."""
    ends, start = np.cumsum(sizes), 0
    while start < len(sizes):
        stop = max(start + 1, int(ends.searchsorted(ends[start] - sizes[start] + budget, "right")))
        yield range(start, stop)
        start = stop


def allocate(path: Path, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """A zeroed `.npy` file, mapped for writing."""
    start = np.lib.format.open_memmap(path, "w+", dtype, shape).offset
    # Claim the space now: a mapped write to a full disk would kill the process without a word.
    with path.open("r+b") as file:
        remaining = file.seek(0, 2) - file.seek(start)
        while remaining:
            remaining -= file.write(bytes(min(remaining, 1 << 20)))
    return np.asarray(np.load(path, mmap_mode="r+"))


def mapped(path: Path) -> NDArray[Any]:
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))


def array_path(kind: type, folder: Path, field: str) -> Path:
    return folder / f"{kind.__name__.lower()}-{field}.npy"


def save(record: Any, folder: Path) -> None:
    """A dataclass of arrays, as one file a field."""
    for field in fields(record):
        np.save(array_path(type(record), folder, field.name), getattr(record, field.name))


def save_in_parts(parts: Iterable[Any], rows: int, folder: Path) -> None:
    """The same for one that comes some rows at a time, and may not fit in memory."""
    arrays: dict[str, NDArray[Any]] = {}
    start = 0
    for part in parts:
        for field, values in vars(part).items():
            if field not in arrays:
                path = array_path(type(part), folder, field)
                arrays[field] = allocate(path, (rows, *values.shape[1:]), values.dtype)
            arrays[field][start : start + len(values)] = values
        start += len(values)


def load(kind: type[Record], folder: Path) -> Record:
    return kind(*(mapped(array_path(kind, folder, f.name)) for f in fields(kind)))  # type: ignore[arg-type]
