"""The output folder: which file a page goes to, and whether it is there already."""

import hashlib
import os
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from pipeline.files import checksum, write_atomically
from pipeline.ocr.alto import Origin, origin_of, relinked
from pipeline.ocr.pages import Page

_LETTERS = str.maketrans("0123456789", "ghjkmnpqrs")  # digits in a name could pass for a date


@dataclass(frozen=True, slots=True)
class Job:
    page: Page
    origin: Origin
    alto: Path


class AltoFolder:
    """A page gets `STEM.xml` or, if another scan has that, `STEM~TAG.xml`, tagged by its path."""

    def __init__(self, path: Path, recipe: str, many_paged: Container[Path]) -> None:
        self.path, self._recipe, self._many_paged = path, recipe, many_paged
        self._claimed: set[str] = set()  # names whose pages are being read

    def finished(self, page: Page) -> Path | None:
        """The page's ALTO, if it was made from this very scan with these settings."""
        image = os.path.realpath(page.file)
        names = self._names(page, image)
        if own := self._own(names, image, page.frame):
            alto, last = own
            same = last.stamp == _stamp(image) or last.checksum == self._origin(page).checksum
            return alto if same and last.recipe == self._recipe else None

        # The scan may have been read before it was moved.
        orphans = {_key(old): names[0]} if (old := _orphan(names[0])) else {}
        if not (orphans or self._tagged_orphans):
            return None
        origin = self._origin(page)
        earlier = orphans.get(_key(origin)) or self._tagged_orphans.pop(_key(origin), None)
        if not earlier or not (old := _orphan(alto := Path(earlier))):
            return None
        write_atomically(alto, relinked(alto, origin))
        alto = alto if alto == names[0] else alto.replace(names[1])
        return alto if old.recipe == self._recipe else None

    def claim(self, page: Page) -> Job:
        origin = self._origin(page)
        plain, tagged = names = self._names(page, origin.image)
        if own := self._own(names, origin.image, page.frame):
            alto = own[0]
        else:
            alto = tagged if plain.exists() or plain.name.casefold() in self._claimed else plain
        self._claimed.add(alto.name.casefold())
        return Job(page, origin, alto)

    def finish(self, job: Job, content: bytes | None) -> None:
        """With no content the page failed, and a reading of the scan that it replaced must go."""
        if content:
            write_atomically(job.alto, content)
        elif (old := origin_of(job.alto)) and old.checksum != job.origin.checksum:
            job.alto.unlink()
        self._claimed.discard(job.alto.name.casefold())

    def _names(self, page: Page, image: str) -> tuple[Path, Path]:
        stem = page.file.stem.encode()[:200].decode(errors="ignore")  # leaves room for the rest
        if page.file in self._many_paged:
            stem += f"_p{page.frame + 1:04}"
        tag = hashlib.sha256(f"{image} {page.frame}".encode()).hexdigest()[:12].translate(_LETTERS)
        return self.path / f"{stem}.xml", self.path / f"{stem}~{tag}.xml"

    @staticmethod
    def _own(names: tuple[Path, Path], image: str, frame: int) -> tuple[Path, Origin] | None:
        for alto in names:
            if (old := origin_of(alto)) and (old.image, old.frame) == (image, frame):
                return alto, old
        return None

    def _origin(self, page: Page) -> Origin:
        image = os.path.realpath(page.file)
        stamp = _stamp(image)
        return Origin(image, page.frame, stamp, _checksum(image, stamp), self._recipe)

    @cached_property
    def _tagged_orphans(self) -> dict[int, str]:
        return {
            _key(old): str(alto) for alto in self.path.glob("*~*.xml") if (old := _orphan(alto))
        }


def _orphan(alto: Path) -> Origin | None:
    """The origin of an ALTO file whose scan is no longer there."""
    origin = origin_of(alto)
    return origin if origin and not Path(origin.image).exists() else None


def _key(origin: Origin) -> int:
    return hash((Path(origin.image).name, origin.frame, origin.checksum))


def _stamp(image: str) -> str:
    status = Path(image).stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@lru_cache(maxsize=1)  # a PDF's pages come one after another
def _checksum(image: str, _stamp: str) -> str:
    return checksum(Path(image))
