"""Where the bundled files are, and how to write a file whole or not at all."""

import hashlib
import os
from pathlib import Path


def bundled(relative: str) -> Path:
    """A file under `assets/` or `data/`, in a wheel or a checkout."""
    root = Path(__file__).resolve().parent.parent
    in_wheel = root / "azmina" / relative
    return in_wheel if in_wheel.exists() else root / relative


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old content or the new, even after a crash or a power cut."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
