"""The output folder: which file a page goes to, and whether it is there already."""

import hashlib
from dataclasses import dataclass, replace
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

    def __init__(self, path: Path, recipe: str) -> None:
        self.path, self.recipe = path, recipe
        self._claimed: set[str] = set()  # names whose pages are being read

    def claim(self, page: Page, stem: str) -> Path | Job:
        """The page's ALTO if it is up to date, else the job that makes it."""
        image, status = str(page.file.resolve()), page.file.stat()
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
        tag = hashlib.sha256(f"{image} {page.frame}".encode()).hexdigest()[:12].translate(_LETTERS)
        plain, tagged = self.path / f"{stem}.xml", self.path / f"{stem}~{tag}.xml"
        own = None
        for alto in (plain, tagged):
            found = origin_of(alto)
            if found and (found.image, found.frame) == (image, page.frame):
                if (found.stamp, found.recipe) == (stamp, self.recipe):
                    return alto
                own = alto

        origin = Origin(image, page.frame, stamp, _checksum(page.file, stamp), self.recipe)
        earlier = own or self._before_moving(origin, plain)
        if earlier:
            if _same_reading(origin_of(earlier), origin):
                if own:
                    return own
                write_atomically(earlier, relinked(earlier, origin))
                return earlier if earlier == plain else earlier.replace(tagged)
            if not own:
                earlier.unlink()  # or the page would be in the folder twice
        taken = plain.exists() or plain.name.casefold() in self._claimed
        alto = own or (tagged if taken else plain)
        self._claimed.add(alto.name.casefold())
        return Job(page, origin, alto)

    def finish(self, job: Job, content: bytes | None) -> None:
        """With no content the page failed, and a reading of the scan that it replaced must go."""
        if content:
            write_atomically(job.alto, content)
        elif (old := origin_of(job.alto)) and old.checksum != job.origin.checksum:
            job.alto.unlink()
        self._claimed.discard(job.alto.name.casefold())

    def _before_moving(self, origin: Origin, plain: Path) -> Path | None:
        """The ALTO of this very scan, made when it lay elsewhere."""
        for name in (plain.name, self._tagged.get(_key(origin), plain.name)):
            found = origin_of(self.path / name)
            if found and _key(found) == _key(origin) and not Path(found.image).exists():
                return self.path / name
        return None

    @cached_property
    def _tagged(self) -> dict[int, str]:
        origins = ((origin_of(alto), alto.name) for alto in self.path.glob("*~*.xml"))
        return {_key(origin): name for origin, name in origins if origin}


def _key(origin: Origin) -> int:
    return hash((Path(origin.image).name, origin.frame, origin.checksum))


def _same_reading(old: Origin | None, new: Origin) -> bool:
    return old == replace(new, image=old.image, stamp=old.stamp) if old else False


@lru_cache(maxsize=1)  # a PDF's pages come one after another
def _checksum(file: Path, _stamp: str) -> str:
    return checksum(file)
