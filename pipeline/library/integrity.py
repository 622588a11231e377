"""Noticing a damaged file before it gives a wrong answer."""

import hashlib
import zlib
from contextlib import suppress
from pathlib import Path

from pipeline.library.manifest import Manifest
from pipeline.messages import AzminaError

_CHECKED = ".checked"


def crc(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def signature(folder: Path, manifest: Manifest) -> str:
    """Changes when a file is written to, copied or restored."""
    times = []
    for name, size in manifest.files.items():
        try:
            status = (folder / name).stat()
        except OSError:
            raise _damaged(folder, name) from None
        if status.st_size != size:
            raise _damaged(folder, name)
        times.append((status.st_mtime_ns, status.st_ctime_ns))
    return hashlib.sha256(repr(times).encode()).hexdigest()


def verified(folder: Path, manifest: Manifest) -> str:
    """The signature. Reading every file takes seconds, so it is done once for each."""
    found = signature(folder, manifest)
    with suppress(OSError):
        if (folder / _CHECKED).read_bytes() == found.encode():
            return found
    for name, expected in manifest.crcs.items():
        with suppress(OSError):
            if crc(folder / name) == expected:
                continue
        raise _damaged(folder, name)
    mark_checked(folder, found)
    return found


def mark_checked(folder: Path, found: str) -> None:
    with suppress(OSError):  # a library that cannot be written to is checked at each start
        (folder / _CHECKED).unlink(missing_ok=True)  # in someone else's it could be a link
        (folder / _CHECKED).write_bytes(found.encode())


def _damaged(folder: Path, name: str) -> AzminaError:
    return AzminaError("library.damaged", name=folder.parent.name, file=name)
