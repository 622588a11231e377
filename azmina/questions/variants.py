"""The Levenshtein filter: telling a word's own forms and misspellings from its neighbours."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE
from pipeline.text.forms import inflected_stems, stems
from pipeline.text.normalisation import alef, alef_maqsura

FILTERS = ("smart", "paper", "off")

# Letters that differ only by dots or a small stroke, which OCR confuses.
_LOOK_ALIKES = (
    "بتثنيءئى",
    "جحخ",
    "دذ",
    "رزو",
    "سش",
    "صض",
    "طظ",
    "عغ",
    "فق",
    "هة",
    "li1",
    "ec",
    "sf",
)
_SKELETON = str.maketrans({letter: group[0] for group in _LOOK_ALIKES for letter in group})
_RELATED = 0.4  # forms of one word are at least this similar


def paper_rule(query: str, neighbour: str) -> bool:
    """Doughman et al. hide what is within two edits of a query longer than three letters."""
    return len(query) > 3 and Levenshtein.distance(query, neighbour, score_cutoff=2) <= 2


def reason(archive: Archive, word: str, uses: float, other: int, similarity: float) -> str | None:
    """Why the entry `other` is only a variant of `word`, a spelling with that many uses."""
    spelling, arabic = archive.spellings[other], archive.tokeniser.language == "ar"
    if " " in word or " " in spelling:
        ours, theirs = sorted((word.split(), spelling.split()), key=len)
        if all(any(_stems(a, arabic) & _stems(b, arabic) for b in theirs) for a in ours):
            return "form" if len(ours) == len(theirs) else "phrase"
        return None
    if _stems(word, arabic) & _stems(spelling, arabic):
        return "form"
    if similarity < _RELATED:
        return None
    if _inflections(word, arabic) & _inflections(spelling, arabic):
        return "inflection"
    rarity = uses / commonness(archive, other)
    if _misspelt(archive.tokeniser.key(word), archive.keys[other], rarity, similarity):
        return "misspelling"
    return None


def commonness(archive: Archive, row: int) -> float:
    """Its count, or for a published model without counts, Zipf's estimate from its rank."""
    return float(archive.totals[row]) or 1e6 / (row + 1)


def _misspelt(word: str, other: str, rarity: float, similarity: float) -> bool:
    """The less an edit looks like OCR's, the rarer and the nearer the other word must be."""
    edits = Levenshtein.distance(word, other, score_cutoff=2)
    if edits > (1 if len(word) < 6 else 2) or len(word) < 3:
        return False
    if word.translate(_SKELETON) == other.translate(_SKELETON):
        # The first letter of a verb gives its person, and is the same shape: يكتب, تكتب.
        return rarity >= (5 if word[0] == other[0] else 20)
    derived = other.startswith(word) or word.startswith(other)
    return edits == 1 and not derived and len(word) >= 5 and rarity >= 20 and similarity >= 0.6


def fold(archive: Archive, rows: Sequence[int]) -> dict[int, tuple[int, str]]:
    """Each entry that is a variant of a commoner one among these: that one, and why."""
    rows = sorted(rows, key=lambda row: (" " in archive.keys[row], row))
    arabic, whole = archive.tokeniser.language == "ar", archive.layers[WHOLE]
    keys = [archive.keys[row] for row in rows]
    near = cdist(keys, keys, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8) <= 2
    slots = whole.slots(rows)
    vectors = whole.vectors[slots] * (slots >= 0)[:, None]
    uses = np.maximum(archive.totals[rows], 1e6 / (np.array(rows) + 1) * (not archive.has_text))
    suspects: defaultdict[int, set[int]] = defaultdict(set)
    for later, earlier in np.argwhere(np.tril(near & (uses >= 5 * uses[:, None]), -1)).tolist():
        suspects[later].add(earlier)

    by_stem: defaultdict[str, set[int]] = defaultdict(set)
    folded: dict[int, tuple[int, str]] = {}
    for at, row in enumerate(rows):
        parts = [_inflections(part, arabic) for part in archive.spellings[row].split()]
        own = frozenset().union(*parts)
        for head in sorted(suspects[at].union(*(by_stem[stem] for stem in own))):
            similarity = float(vectors[at] @ vectors[head])
            if rows[head] not in folded and similarity >= _RELATED:
                word = archive.spellings[rows[head]]
                why = reason(archive, word, uses[head], row, similarity)
                # مجلس النواب says more than المجلس, but سورية وفلسطين only repeats فلسطين.
                if why and (why != "phrase" or " و" in keys[at]):
                    folded[row] = rows[head], why
                    break
        else:
            for stem in own:
                by_stem[stem].add(at)
    return folded


@lru_cache(maxsize=100_000)
def _stems(spelling: str, arabic: bool) -> frozenset[str]:
    return stems(alef_maqsura(alef(spelling))) if arabic else frozenset([spelling.casefold()])


@lru_cache(maxsize=100_000)
def _inflections(spelling: str, arabic: bool) -> frozenset[str]:
    if arabic:
        return inflected_stems(_stems(spelling, arabic))
    word = spelling.casefold()
    return frozenset([word, word.removesuffix("s"), word.removesuffix("es")])
