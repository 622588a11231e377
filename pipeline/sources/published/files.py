"""Which files are models, and the years that their names give."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pipeline.messages import AzminaError
from pipeline.sources.dates.words import plain

HISTWORDS = re.compile(r"(\d{4})-w\.npy")

_COMPANION = re.compile(r"(\d{4})-(?:vocab\.pkl|c\.npy)|(.+?)(?:\.[a-z_]\w*){1,3}\.np[yz]")
_NOT_A_MODEL = re.compile(r"\..*|readme.*|licen[cs]e.*|thumbs\.db|desktop\.ini", re.I)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?!\d)(?:(s)(?![a-z])|[-_–](\d\d)(?!\d))?")
_WHOLE = re.compile(r"(?<![a-z])(?:all|whole|full)(?![a-z])")


class ModelFile(NamedTuple):
    path: Path
    first_year: int | None
    last_year: int | None


def find_models(paths: Sequence[Path]) -> list[ModelFile]:
    files = list(dict.fromkeys(file for path in paths for file in _files(path)))
    models = [file for file in files if not _is_companion(file)]
    if not models:
        raise AzminaError("published.none")
    # HistWords names a decade by its first year; its tools can make shorter steps too.
    starts = sorted({int(file.name[:4]) for file in models if HISTWORDS.fullmatch(file.name)})
    step = min([10, *(later - earlier for earlier, later in pairwise(starts))])
    found = sorted(
        (ModelFile(file, *_years(file.name, step)) for file in models),
        key=lambda model: (model.first_year or 0, model.last_year or 0),
    )
    for one, other in pairwise(found):
        if one[1:] == other[1:]:
            raise AzminaError("published.same_years", one=str(one.path), other=str(other.path))
    return found


def _files(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and not _NOT_A_MODEL.fullmatch(file.name):
                yield file
    elif path.is_file():
        yield path
    else:
        raise AzminaError("sources.missing", source=str(path))


def _is_companion(file: Path) -> bool:
    """A word list or an array that is read with the model beside it."""
    if not _COMPANION.fullmatch(file.name):
        return False
    parts = file.name.split(".")
    owners = [f"{file.name[:4]}-w.npy", *(".".join(parts[:end]) for end in range(1, len(parts)))]
    return any(file.with_name(owner).is_file() for owner in owners if owner)


def _years(name: str, step: int) -> tuple[int | None, int | None]:
    if match := HISTWORDS.fullmatch(name):
        return int(match[1]), int(match[1]) + step - 1
    years = _YEAR.findall(plain(name))
    if not years and _WHOLE.search(plain(name)):
        return None, None
    if 1 <= len(years) <= 2:
        first, (year, decade, short) = int(years[0][0]), years[-1]
        last = int(year) + 9 * bool(decade)
        if short and len(years) == 1:  # 1975-83, though 1900-09 could be September
            last = int(year[:2] + short) if int(short) > 12 else 0
        if first <= last:
            return first, last
    raise AzminaError("published.no_years", file=name)
