"""Arrays that take seconds to work out, kept in a build's folder so that they go when it does."""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from pipeline.files import replacing
from pipeline.library import lock
from pipeline.library.archive import Archive

MOST_KEPT = 12


def kept(
    archive: Archive, question: object, make: Callable[[], Sequence[NDArray[Any]]]
) -> Sequence[NDArray[Any]]:
    """`question` is JSON data that names all they depend on besides the build."""
    from importlib.metadata import version

    name = hashlib.sha256(json.dumps([question, version("azmina")]).encode()).hexdigest()[:16]
    path = archive.folder / f"kept-{name}.npz"
    with suppress(OSError, ValueError, EOFError, TypeError, BadZipFile), np.load(path) as saved:
        return list(saved.values())
    arrays = make()
    # A library that cannot be written to is only slower.
    with suppress(OSError), lock(archive.home.parent, f"_kept-{archive.name}", patience=0):
        older = sorted(archive.folder.glob("*kept-*.npz*"), key=lambda file: -file.stat().st_mtime)
        for file in older[MOST_KEPT - 1 :]:
            file.unlink()
        with replacing(path) as partial:
            np.savez(partial, *arrays)
    return arrays
