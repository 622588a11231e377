"""Files dropped on the page. They wait in the library until a build takes them into its archive."""

import re
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from pipeline.files import replacing
from pipeline.library import Library
from pipeline.messages import AzminaError

LARGEST_UPLOAD = 50 << 30  # bytes in one file
_DEEPEST = 30
_KEPT_SECONDS = 24 * 3600
_UNSAFE = re.compile(r'[\x00-\x1f<>:"\\|?*]')


def waiting(library: Library, draft: str) -> Path:
    if not re.fullmatch(r"[a-z]{16}", draft):  # letters, which no reader can take for a date
        raise AzminaError("web.no_page")
    return library.folder / "_uploads" / draft


def receive(library: Library, draft: str, name: str, stream: IO[bytes]) -> None:
    """`name` may have folders, whose names may hold the dates."""
    steps = [_UNSAFE.sub("_", step).rstrip(". ") for step in name.strip("/").split("/")]
    if not all(steps) or len(steps) > _DEEPEST or max(len(step.encode()) for step in steps) > 240:
        raise AzminaError("web.bad_upload", name=name[:80])
    folder = waiting(library, draft)
    if not folder.exists():
        for old in folder.parent.glob("*"):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
    path = folder.joinpath(*steps)
    with library.writing():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            shutil.copyfileobj(stream, file, 1 << 20)


def hand_over(library: Library, draft: str, name: str) -> Path:
    """Moves the files into the archive's folder, where its scans must stay."""
    with library.locked(name) as home:
        (home / "sources").mkdir(parents=True, exist_ok=True)
        return waiting(library, draft).rename(home / "sources" / draft)


def take_back(library: Library, draft: str, name: str) -> None:
    """If the build did not use them, the files wait again for the user to correct and retry."""
    kept = library.home(name) / "sources" / draft
    with suppress(OSError, AzminaError):
        if name not in library or str(kept) not in library.open(name).manifest.sources:
            kept.rename(waiting(library, draft))
            kept.parent.rmdir()
