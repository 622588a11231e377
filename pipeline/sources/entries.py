"""One file among the sources, whether on disk, compressed or inside a zip."""

import bz2
import gzip
import hashlib
import lzma
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from pipeline.files import replacing
from pipeline.messages import AzminaError
from pipeline.scratch import scratch
from pipeline.text.decoding import decode

MAX_WHOLE_FILE = 2**30  # bytes of a file that has to be in memory all at once

_DECOMPRESS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SUFFIXES = re.compile(
    r"(?:\.(?:alto|page|hocr|ocr)(?=\.))?(\.[a-z][a-z0-9]{1,5})??(\.gz|\.bz2|\.xz)?$", re.I
)


def split_suffix(name: str) -> tuple[str, str, str]:
    """`a.alto.xml.gz` is `a`, `.xml` and `.gz`."""
    match = next(_SUFFIXES.finditer(name))
    return name[: match.start()], (match[1] or "").lower(), (match[2] or "").lower()


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    name: str  # as reports and citations show it
    place: str  # the same, from the source's own folder down, and without the suffix
    content: Path | Callable[[], IO[bytes]]  # a zip member has only a way to open it

    @property
    def suffix(self) -> str:
        return split_suffix(self.name)[1]

    @property
    def path(self) -> Path | None:
        """Set when other programs can open the file where it lies."""
        is_plain = not split_suffix(self.name)[2]
        return self.content if isinstance(self.content, Path) and is_plain else None

    def _stored(self) -> IO[bytes]:
        return self.content.open("rb") if isinstance(self.content, Path) else self.content()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        decompress = _DECOMPRESS.get(split_suffix(self.name)[2])
        with self._stored() as stored, decompress(stored) if decompress else stored as stream:
            yield stream

    def checksum(self) -> str:
        stream: Any
        with self._stored() as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()

    def head(self, size: int = 4096) -> bytes:
        start = b""
        stream: Any
        with self.open() as stream:
            try:
                while len(start) < size and (chunk := stream.read1(size - len(start))):
                    start += chunk
            except EOFError:  # what comes before the break is still worth reading
                if not start:
                    raise
        return start

    def _chunks(self) -> Iterator[bytes]:
        size = 0
        with self.open() as stream:
            while chunk := stream.read(2**20):
                size += len(chunk)
                if size > MAX_WHOLE_FILE:
                    raise AzminaError("sources.too_large", limit=MAX_WHOLE_FILE // 2**20)
                yield chunk

    def read_bytes(self) -> bytes:
        return b"".join(self._chunks())

    def read_text(self) -> str:
        return decode(self.read_bytes()).replace("\0", "")  # fixed-width exports pad with these

    def copy_to(self, target: Path) -> Path:
        with replacing(target) as copy:
            if split_suffix(self.name)[2]:  # nothing has vouched for its unpacked size
                copy.writelines(self._chunks())
            else:
                with self.open() as stream:
                    shutil.copyfileobj(stream, copy)
        return target

    def portable(self) -> "Entry":
        """One that another process can read."""
        if isinstance(self.content, Path):
            return self
        with self._stored() as stream:
            return replace(self, content=partial(BytesIO, stream.read(MAX_WHOLE_FILE + 1)))

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        if self.path:
            yield self.path
            return
        with scratch() as folder:
            yield self.copy_to(folder / f"unpacked{self.suffix}")
