"""A library is a folder of archives. A build writes beside the live one, then switches over."""

import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from pipeline.library.archive import Archive
from pipeline.library.manifest import MANIFEST, Manifest
from pipeline.messages import AzminaError, refusal

_BUILD = "build-" + "[0-9a-f]" * 12
UNFINISHED = ".unfinished"  # tells a killed build from an archive that is being copied in
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))[^\W_]([\w .-]{0,58}\w)?", re.I)


class Library:
    def __init__(self, folder: str | Path | None = None) -> None:
        if not (folder := folder or os.environ.get("AZMINA_LIBRARY")):
            from platformdirs import user_data_path

            folder = user_data_path("azmina", appauthor=False)
        self.folder = Path(folder).expanduser().resolve()
        self._opened: dict[str, tuple[bytes, Archive]] = {}

    def names(self) -> list[str]:
        found = (path.parent.name for path in self.folder.glob(f"*/{MANIFEST}"))
        return sorted(name for name in found if _NAME.fullmatch(name))

    def state(self) -> list[tuple[str, int, int]]:
        """Changes whenever an archive, or anything that the user keeps here, does."""
        state = []
        for path in (*self.folder.glob("*.json"), *self.folder.glob("*/*.json")):
            with suppress(FileNotFoundError):
                status = path.stat()
                state.append((str(path), status.st_ino, status.st_mtime_ns))
        return state

    def home(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise AzminaError("library.bad_name", name=name[:80])
        return self.folder / name

    def __contains__(self, name: str) -> bool:
        return (self.home(name) / MANIFEST).exists()

    def open(self, name: str) -> Archive:
        """The archive as it is now: a rebuild is picked up at the next call."""
        while True:
            stamp = self._stamp(name)
            try:
                known, archive = self._opened.get(name, (None, None))
                if not archive or known != stamp or not archive.is_untouched():
                    archive = Archive(self.home(name))
            except AzminaError:
                if stamp == self._stamp(name):
                    raise
            else:
                self._opened[name] = stamp, archive
                return archive

    def survey(self) -> tuple[list[Archive], list[AzminaError]]:
        """The archives that open, and what is wrong with the rest."""
        opened, faults = [], []
        for name in self.names():
            try:
                opened.append(self.open(name))
            except AzminaError as fault:
                faults.append(fault)
        return opened, faults

    def _stamp(self, name: str) -> bytes:
        try:
            return (self.home(name) / MANIFEST).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            self._opened.pop(name, None)
            raise self._missing(name) from None

    def _missing(self, name: str) -> AzminaError:
        if names := self.names():
            return AzminaError("library.no_archive", name=name, known=", ".join(names))
        return AzminaError("library.empty")

    @contextmanager
    def locked(self, name: str, patience: float = 0.5) -> Iterator[Path]:
        """The right to change an archive. The system takes it back if the process dies."""
        from filelock import Timeout

        home = self.home(name)
        with self.writing():
            try:
                with lock(self.folder, name, patience):
                    yield home
            except Timeout:
                raise AzminaError("library.busy", name=name) from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Explains a full disk or a folder that may not be written to."""
        try:
            yield
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise
            raise AzminaError("library.disk_full") from error
        except OSError as error:
            raise refusal(error, self.folder) from error

    @contextmanager
    def staging(self, name: str) -> Iterator[Path]:
        """An empty folder for a build, which goes away unless it is published."""
        with self.locked(name) as home:
            self.sweep()
            _tidy(home)
            folder = home / f"build-{secrets.token_hex(6)}"
            try:
                folder.mkdir(parents=True)
                (folder / UNFINISHED).touch()
                yield folder
            finally:
                if folder.name != _live(home):
                    shutil.rmtree(folder, ignore_errors=True)
                _tidy(home)

    def sweep(self) -> None:
        """Removes what killed builds and deletions have left, under any name."""
        for mark in list(self.folder.glob(f"*/{_BUILD}/{UNFINISHED}")):
            with suppress(AzminaError), self.locked(mark.parents[1].name, patience=0) as home:
                if mark.exists():
                    self._discard(mark.parent)
                    _remove_if_empty(home)
        for discarded in self.folder.glob("_deleted-*"):
            shutil.rmtree(discarded, ignore_errors=True)

    def _discard(self, folder: Path) -> None:
        """At once, so that no lock is held while gigabytes are removed."""
        folder.rename(self.folder / f"_deleted-{secrets.token_hex(6)}")

    def rename(self, name: str, new_name: str) -> None:
        self._stamp(name)
        with self.locked(name) as home, self.locked(new_name) as new_home:
            if new_home.exists():
                raise AzminaError("library.taken", name=new_name)
            self._opened.pop(name, None)
            home.rename(new_home)

    def delete(self, name: str) -> None:
        self._stamp(name)
        with self.locked(name) as home:
            self._opened.pop(name, None)
            self._discard(home)
        self.sweep()


def lock(library: Path, name: str, patience: float = -1) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(library / "_locks" / f"{name}.lock", timeout=patience)


def _live(home: Path) -> str | None:
    """The live build's folder: "" if there is none, None if the manifest cannot be read."""
    try:
        return Manifest.read(home).build if (home / MANIFEST).exists() else ""
    except AzminaError:
        return None


def _tidy(home: Path) -> None:
    """Removes all builds but the live one. Windows keeps open files until another time."""
    if (live := _live(home)) is not None:
        for folder in home.glob(_BUILD):
            if folder.name != live:
                shutil.rmtree(folder, ignore_errors=True)
    _remove_if_empty(home)


def _remove_if_empty(home: Path) -> None:
    with suppress(OSError):
        home.rmdir()
