"""Finding the phrases of two and three words, a block of first words at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline.arrays import Ints, allocate, blocks
from pipeline.settings import Settings
from pipeline.text.corpus import GAP, Corpus

Phrase = tuple[int, ...]

LEAST_USES = 25
LEAST_DOCUMENTS = 8
COHESION = 0.5  # normalised pointwise mutual information
_WORD2PHRASE_THRESHOLD = 100


def find_phrases(corpus: Corpus, function: NDArray[np.bool_], settings: Settings) -> list[Phrase]:
    """`function` marks the function words of the vocabulary."""
    if settings.phrases == "word2phrase":
        return _word2phrase(corpus, len(function), settings.min_count)
    if settings.phrases == "off":
        return []
    words, least = len(function), max(LEAST_USES, settings.min_count)
    counts, total = corpus.counts(words), corpus.size
    pairs: dict[Phrase, int] = {}
    cohesion: dict[Phrase, float] = {}

    def judge(phrase: Phrase, uses: int, *parts: int) -> None:
        together = np.log(uses * total / (float(parts[0]) * float(parts[1])))
        score = together / np.log(total / uses)
        if score >= COHESION and not function[[phrase[0], phrase[-1]]].any():
            cohesion[phrase] = score

    for phrase, uses in _runs(corpus, words, 2, least):
        pairs[phrase] = uses
        judge(phrase, uses, *counts[list(phrase)])
    fragments = set()
    for (a, b, c), uses in _runs(corpus, words, 3, least):
        # It must hold together at its weaker joint.
        joints = (pairs[a, b], counts[c]), (counts[a], pairs[b, c])
        judge((a, b, c), uses, *max(joints, key=np.prod))
        fragments |= {pair for pair in ((a, b), (b, c)) if uses > 0.8 * pairs[pair]}
    strongest = sorted(cohesion.keys() - fragments, key=lambda phrase: (-cohesion[phrase], phrase))
    return [phrase for phrase in strongest[: words // 10] if _stands_alone(corpus, phrase, words)]


def _stands_alone(corpus: Corpus, phrase: Phrase, words: int) -> bool:
    """It is not one author's habit, nor part of a longer formula or quotation."""
    positions = corpus.positions(phrase).astype(np.int64)
    for beside in (corpus.tokens[positions - 1], corpus.tokens[positions + len(phrase)]):
        if np.bincount(beside[beside < words], minlength=1).max() > 0.8 * len(positions):
            return False
    return len(np.unique(corpus.documents(positions))) >= LEAST_DOCUMENTS


def _word2phrase(corpus: Corpus, words: int, least: int) -> list[Phrase]:
    """Mikolov's score for pairs, as the thesis used it."""
    counts, total = corpus.counts(words).tolist(), corpus.size
    return [
        (a, b)
        for (a, b), uses in _runs(corpus, words, 2, least)
        if (uses - least) * total > _WORD2PHRASE_THRESHOLD * counts[a] * counts[b]
    ]


def _runs(corpus: Corpus, words: int, width: int, least: int) -> Iterator[tuple[Phrase, int]]:
    counts = corpus.counts(words)
    shape = (words + 1,) * width
    for block in blocks(counts[counts >= least], 2_000_000):
        positions = corpus.postings[corpus.offsets[block.start] : corpus.offsets[block.stop]]
        steps = [np.minimum(corpus.tokens[positions + step], words) for step in range(width)]
        codes, uses = np.unique(np.ravel_multi_index(steps, shape), return_counts=True)
        runs = np.array(np.unravel_index(codes[uses >= least], shape)).T
        for run, count in zip(runs.tolist(), uses[uses >= least].tolist(), strict=True):
            if words not in run:
                yield tuple(run), count


def joined(corpus: Corpus, phrases: list[Phrase], words: int, path: Path) -> Ints:
    """The run of tokens with each phrase as one entry, numbered after the words."""
    run = allocate(path, corpus.tokens.shape, np.uint32)
    for start in range(0, len(run), 1 << 22):
        part = corpus.tokens[start : start + (1 << 22)]
        run[start : start + len(part)] = np.where(part < words, part, GAP)
    for row, phrase in sorted(enumerate(phrases, words), key=lambda entry: -len(entry[1])):
        places = corpus.positions(phrase)[:, None] + np.arange(len(phrase))
        places = places[(run[places] == corpus.tokens[places]).all(axis=1)]
        run[places], run[places[:, 0]] = GAP, row
    return run
