"""Every file in the given folders and zips, in a repeatable order.

A zip member's name is only ever shown, never used as a path, so it cannot reach outside.
"""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZipFile, ZipInfo

from pipeline.messages import AzminaError, Message
from pipeline.sources.entries import Entry, split_suffix
from pipeline.sources.failures import reason
from pipeline.text.decoding import decode
from pipeline.text.documents import Skipped

MAX_NESTING = 3
MAX_MEMBERS = 2_000_000
MAX_RATIO = 200  # ALTO, the most repetitive real content, unpacks to about 15 times its size
ALWAYS_ALLOWED = 2**28  # unpacked bytes

_LITTER = re.compile(r"\.[^.].*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.I)
_DATE_FOLDERS = re.compile(r"(?:^|/)(\d{4}(?:[-_/]\d\d?){0,2})$")
_UTF8_NAMES = 0x800
_ENCRYPTED = 0x1


@dataclass
class Allowance:
    """What a zip and the zips inside it may still unpack to."""

    size: int
    members: int = MAX_MEMBERS

    @classmethod
    def of(cls, path: Path) -> "Allowance":
        return cls(max(ALWAYS_ALLOWED, MAX_RATIO * path.stat().st_size), MAX_MEMBERS)

    def spend(self, archive: ZipFile) -> None:
        self.size -= sum(member.file_size for member in archive.infolist())
        self.members -= len(archive.infolist())
        if self.size < 0 or self.members < 0:
            raise AzminaError("sources.zip_too_large", ratio=MAX_RATIO, members=MAX_MEMBERS)


class Listing:
    """Its entries can be opened until it is closed. Zips inside zips are copied to `scratch`."""

    def __init__(self, scratch: Path, ignored: Path | None = None) -> None:
        self._scratch = scratch
        self._seen = {ignored.resolve()} if ignored else set()
        self._current: tuple[Path, ZipFile] | None = None
        self._copies = 0

    def close(self) -> None:
        if self._current:
            self._current[1].close()
        self._current = None

    def entries(self, sources: Sequence[Path]) -> Iterator[Entry | Skipped]:
        for source in map(Path, map(os.path.abspath, sources)):
            name, place = _shown(source.name), place_of(source)
            if not source.is_dir():
                yield from self._file(source, name, place)
            else:
                yield from self._folder(source, f"{name}/" * (len(sources) > 1), f"{place}/")

    def _folder(self, folder: Path, name: str, place: str) -> Iterator[Entry | Skipped]:
        if folder.resolve() in self._seen:  # a link may lead in a circle
            return
        self._seen.add(folder.resolve())
        try:
            children = sorted(child.name for child in folder.iterdir())
        except OSError as error:
            yield Skipped(name or place, 0, reason(error))
            return
        if "_locks" in children:  # a library, kept inside the folder that is being read
            return
        for child in children:
            shown = _shown(child)
            if _LITTER.fullmatch(child):
                continue
            if os.path.isdir(folder / child):  # noqa: PTH112  Path.is_dir raises on no access
                yield from self._folder(folder / child, f"{name}{shown}/", f"{place}{shown}/")
            else:
                yield from self._file(folder / child, name + shown, place + shown)

    def _file(self, path: Path, name: str, place: str) -> Iterator[Entry | Skipped]:
        if os.path.isfile(path):  # noqa: PTH113
            yield from self._unpacked(Entry(name, split_suffix(place)[0], path))
        else:
            yield Skipped(name, 0, Message("sources.not_a_file"))

    def _unpacked(
        self, entry: Entry, depth: int = 0, allowance: Allowance | None = None
    ) -> Iterator[Entry | Skipped]:
        if entry.suffix != ".zip":
            yield entry
            return
        try:
            if depth >= MAX_NESTING:
                raise AzminaError("sources.zip_too_deep", limit=MAX_NESTING)
            self._copies += 1
            path = entry.path or entry.copy_to(self._scratch / f"{self._copies}.zip")
            allowance = allowance or Allowance.of(path)
            allowance.spend(self._zip(path))
            members = [(_member_name(m), m) for m in self._zip(path).infolist() if not m.is_dir()]
        except Exception as error:
            yield Skipped(entry.name, 0, reason(error))
            return
        for inner, member in sorted(members, key=lambda named: named[0].split("/")):
            name = f"{entry.name}/{inner}"
            if any(map(_LITTER.fullmatch, inner.split("/"))):
                continue
            if member.flag_bits & _ENCRYPTED:
                yield Skipped(name, 0, Message("sources.password"))
                continue
            place = f"{entry.place}/{split_suffix(inner)[0]}"
            found = Entry(name, place, partial(self._open_member, path, member))
            yield from self._unpacked(found, depth + 1, allowance)

    def _zip(self, path: Path) -> ZipFile:
        """One zip is open at a time, since an archive may come as thousands."""
        if not self._current or self._current[0] != path:
            self.close()
            self._current = path, ZipFile(path)
        return self._current[1]

    def _open_member(self, path: Path, member: ZipInfo) -> IO[bytes]:
        return self._zip(path).open(member)


def place_of(source: Path) -> str:
    """Its name, after any folders around it that are a date and nothing else: `1908/07/p1.tif`."""
    dated = _DATE_FOLDERS.search(_shown(source.parent.as_posix()))
    return f"{dated[1]}/{_shown(source.name)}" if dated else _shown(source.name)


def _member_name(member: ZipInfo) -> str:
    name = member.filename
    if not name.isascii() and not member.flag_bits & _UTF8_NAMES:
        name = decode(name.encode("cp437"), ("utf_8", "cp720"))  # macOS, or Arabic Windows
    return _shown("/".join(part for part in re.split(r"[/\\]", name) if part.strip(".")))


def _shown(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode())
