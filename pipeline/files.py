"""Where the bundled files are, and how to write a file whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def bundled(relative: str) -> Path:
    """A file under `assets/` or `data/`, in a wheel or a checkout."""
    root = Path(__file__).resolve().parent.parent
    in_wheel = root / "azmina" / relative
    return in_wheel if in_wheel.exists() else root / relative


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write. Readers see the old content or the new, even after a power cut."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.unlink(missing_ok=True)  # in someone else's library it could be a link
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
