"""Word vectors that others have published, in whichever format they came."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline.messages import AzminaError
from pipeline.sources.entries import Entry
from pipeline.sources.published import pickles, word2vec
from pipeline.sources.published.files import HISTWORDS, ModelFile, find_models

_FASTTEXT = (793712314).to_bytes(4, "little")


@dataclass(frozen=True)
class PublishedModel:
    file: Path
    first_year: int | None  # None for a model of the whole archive
    last_year: int | None
    words: list[str]
    vectors: NDArray[np.float32]
    counts: NDArray[np.int64] | None


def read_published(paths: Sequence[Path]) -> Iterator[PublishedModel]:
    """One at a time: the whole archive's if there is one, then the others by date.

    Every name is checked before the first model is read.
    """
    return map(_read, find_models(paths))


def _read(found: ModelFile) -> PublishedModel:
    name = found.path.name
    try:
        words, vectors, counts = _contents(found.path)
        vectors = np.asarray(vectors, dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(words):
            raise AzminaError("published.mismatch", file=name, words=len(words), rows=len(vectors))
    except AzminaError:
        raise
    except Exception as error:  # a damaged pickle raises nearly every type
        cause = str(error).replace(str(found.path.parent), "")[:200] or type(error).__name__
        raise AzminaError("published.damaged", file=name, cause=cause) from error
    if not np.isfinite(vectors).all():
        raise AzminaError("published.not_finite", file=name)
    if sum("\ufffd" in word for word in words) > len(words) / 10:
        raise AzminaError("published.encoding", file=name)
    # HistWords gives a word that a decade lacks a row of zeros.
    rows: dict[str, int] = {}
    for row in np.flatnonzero(vectors.any(axis=1)).tolist():
        if words[row].strip():
            rows.setdefault(words[row], row)
    if not rows:
        raise AzminaError("published.empty", file=name)
    kept = list(rows.values())
    if len(kept) < len(words):
        vectors = vectors[kept]
    return PublishedModel(
        found.path,
        found.first_year,
        found.last_year,
        list(rows),
        np.require(vectors, requirements=["C", "W"]),
        None if counts is None else counts[kept],
    )


def _contents(path: Path) -> pickles.Contents:
    if HISTWORDS.fullmatch(path.name):
        return pickles.read_histwords(path)
    entry = Entry(path.name, path.name, path)
    head = entry.head(2**18)
    if head.startswith((b"\x80", b"ccopy_reg\n", b"(igensim")):
        return pickles.read_gensim(entry, path)
    if head.startswith(_FASTTEXT):
        raise AzminaError("published.fasttext", file=path.name)
    if head.startswith(b"PK\3\4"):
        raise AzminaError("published.zipped", file=path.name)
    return *word2vec.read(entry, head), None
