"""Temporary folders that do not pile up when their process is killed."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder in use is locked, so any other that can be locked was abandoned."""
    from filelock import FileLock

    root = Path(tempfile.gettempdir())
    for abandoned in root.glob(f"azmina-{'[0-9a-f]' * 16}"):
        with suppress(OSError):  # it is in use, or someone else's
            with FileLock(abandoned.with_suffix(".lock"), timeout=0):
                shutil.rmtree(abandoned)
            abandoned.with_suffix(".lock").unlink()
    folder = root / f"azmina-{secrets.token_hex(8)}"
    try:
        with FileLock(folder.with_suffix(".lock")):
            folder.mkdir(mode=0o700)
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        with suppress(OSError):
            folder.with_suffix(".lock").unlink()
