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
_OFFERED = ".offered"  # marks files that a build has been given, until it is known to have ended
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
        with suppress(OSError):  # another upload may be clearing out too
            _clear_out(library)
    path = folder.joinpath(*steps)
    with library.writing():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            shutil.copyfileobj(stream, file, 1 << 20)


def _clear_out(library: Library) -> None:
    """Removes old files that no build took, even where a killed server never took them back."""

    def old(pattern: str) -> list[Path]:
        found = library.folder.glob(pattern)
        return [path for path in found if path.stat().st_mtime < time.time() - _KEPT_SECONDS]

    for mark in old(f"*/sources/*{_OFFERED}"):
        with suppress(AzminaError), library.locked(mark.parents[1].name, patience=0) as home:
            take_back(library, mark.stem, home.name)
    for folder in old("_uploads/*"):
        shutil.rmtree(folder, ignore_errors=True)


def hand_over(library: Library, draft: str, name: str) -> Path:
    """Moves the files into the archive's folder, where its scans must stay."""
    with library.locked(name) as home:
        kept = home / "sources" / draft
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.with_suffix(_OFFERED).touch()
        return waiting(library, draft).rename(kept)


def take_back(library: Library, draft: str, name: str) -> None:
    """If the build did not use them, the files wait again for the user to correct and retry."""
    kept = library.home(name) / "sources" / draft
    with suppress(OSError, AzminaError):
        used = library.open(name).manifest.sources if name in library else []
        # By the last name alone, since the library may have been moved.
        if kept.exists() and not any(source.endswith(draft) for source in used):
            kept.rename(waiting(library, draft))
        kept.with_suffix(_OFFERED).unlink(missing_ok=True)
        kept.parent.rmdir()  # each fails, and so stays, unless it is empty
        kept.parents[1].rmdir()
