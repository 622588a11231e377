"""The words worth sorting or clustering: one form of each, and no function words."""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from pipeline.arrays import Ints
from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE
from pipeline.text.forms import ARTICLE, stems

_BLOCK = 2000
_RELATED = 0.3  # a word that only looks like a form of another is less similar to it


def content_rows(archive: Archive) -> Ints:
    """The entries that have a vector and are not function words, commonest first."""
    rows = archive.layers[WHOLE].rows
    rows = rows[~archive.function[rows]]
    ordered: Ints = rows[np.argsort(-archive.totals[rows], kind="stable")]
    return ordered


def bases(archive: Archive, rows: Ints) -> Ints:
    """The commonest entry that each is a form of: والحكومة and حكومتهم give الحكومة."""
    if archive.tokeniser.language != "ar" or not len(rows):
        return rows
    spellings = []
    for row in rows.tolist():
        first, space, rest = archive.spellings[row].partition(" ")
        spellings.append(
            [start + stem + space + rest for stem in stems(first) for start in ("", ARTICLE)]
        )
    owners = np.repeat(np.arange(len(rows)), [*map(len, spellings)])
    keys = archive.tokeniser.key("\n".join(chain(*spellings))).split("\n")
    others = np.array([*map(archive.rows.get, keys, repeat(len(archive.keys)))])
    commoner = others < rows[owners]  # words are numbered from the commonest down
    owners, others, whole = owners[commoner], others[commoner], archive.layers[WHOLE]
    ours, theirs = whole.slots(rows[owners]), whole.slots(others)
    similar = np.einsum("ij,ij->i", whole.vectors[ours], whole.vectors[theirs])
    related, found = (ours >= 0) & (theirs >= 0) & (similar >= _RELATED), rows.astype(int)
    np.minimum.at(found, owners[related], others[related])
    return found


def only_bases(archive: Archive, rows: Ints) -> list[int]:
    return list(rows[bases(archive, rows) == rows].tolist())


def bare(spelling: str) -> str:
    """Without the article, where enough is left to be a word."""
    return spelling[2:] if spelling.startswith(ARTICLE) and len(spelling) > 4 else spelling


def distinct_rows(archive: Archive) -> Iterator[int]:
    """The content words, commonest first, without the forms of those that came before."""
    rows, seen = content_rows(archive), set()
    for start in range(0, len(rows), _BLOCK):
        for row in only_bases(archive, rows[start : start + _BLOCK]):
            spelling = archive.spellings[row]
            key = archive.keys[row][len(spelling) - len(bare(spelling)) :]
            if key not in seen:
                seen.add(key)
                yield row
