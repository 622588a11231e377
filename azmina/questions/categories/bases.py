"""The words worth sorting or clustering: one form of each, and no function words."""

from collections.abc import Iterator

import numpy as np

from pipeline.arrays import Ints
from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE
from pipeline.text.forms import ARTICLE, stems

_RELATED = 0.3  # a word that only looks like a form of another is less similar to it


def content_rows(archive: Archive) -> Ints:
    """The entries that have a vector and are not function words, commonest first."""
    rows = archive.layers[WHOLE].rows
    rows = rows[~archive.function[rows]]
    ordered: Ints = rows[np.argsort(-archive.totals[rows], kind="stable")]
    return ordered


def base(archive: Archive, row: int) -> int:
    """The commonest entry that this is a form of: والحكومة and حكومتهم give الحكومة."""
    if archive.tokeniser.language != "ar":
        return row
    first, *rest = archive.spellings[row].split()
    spellings = [
        " ".join([start + stem, *rest]) for stem in stems(first) for start in ("", ARTICLE)
    ]
    keys = archive.tokeniser.key("\n".join(spellings)).split("\n")
    whole = archive.layers[WHOLE]
    # Words are numbered from the commonest down.
    for other in sorted(archive.rows.get(key, row) for key in keys):
        if other >= row:
            break
        ours, theirs = whole.slot(row), whole.slot(other)
        if None not in (ours, theirs) and whole.vectors[ours] @ whole.vectors[theirs] >= _RELATED:
            return other
    return row


def is_base(archive: Archive, row: int) -> bool:
    return base(archive, row) == row


def bare(spelling: str) -> str:
    """Without the article, where enough is left to be a word."""
    return spelling[2:] if spelling.startswith(ARTICLE) and len(spelling) > 4 else spelling


def distinct_rows(archive: Archive) -> Iterator[int]:
    """The content words, commonest first, without the forms of those that came before."""
    seen = set()
    for row in content_rows(archive).tolist():
        spelling = archive.spellings[row]
        key = archive.keys[row][len(spelling) - len(bare(spelling)) :]
        if key not in seen and is_base(archive, row):
            seen.add(key)
            yield row
