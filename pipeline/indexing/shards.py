"""Documents -> the corpus. Works a shard at a time, so memory follows the number of words."""

from collections import Counter, defaultdict
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.arrays import Ints, allocate, array_path, blocks, load
from pipeline.library.store import Store
from pipeline.messages import AzminaError
from pipeline.progress import progress
from pipeline.settings import Settings
from pipeline.text.corpus import GAP, MARGIN, Corpus, fingerprint
from pipeline.text.tokeniser import Tokeniser

SHARD_BYTES = 8_000_000


@dataclass(frozen=True)
class Indexed:
    corpus: Corpus
    settings: Settings  # with min_count settled
    spellings: list[str]  # of the vocabulary: each word's commonest


def index(folder: Path, store: Store, settings: Settings, executor: Executor) -> Indexed:
    # The digest settles the order within a day, so the order of the sources does not matter.
    listing = store.rows("SELECT id, day, size FROM documents ORDER BY day, digest")
    records, days, sizes = np.array(listing, np.int64).T
    shards = {
        folder / f"shard-{part.start}.npz": records[part].tolist()
        for part in blocks(sizes, SHARD_BYTES)
    }
    tally, lengths, widths = _Tally(), [], []
    with progress("build.counting", len(records)) as bar:
        for shard in executor.map(partial(_tokenise, settings.tokeniser), shards, shards.values()):
            tally.add(shard["fingerprints"], shard["counts"])
            lengths.append(shard["lengths"])
            widths.append(shard["widths"])
            bar.update(len(shard["lengths"]))
    fingerprints, counts = tally.total()
    starts = np.cumsum(np.concatenate([[MARGIN], *widths]))
    if not len(counts):
        raise AzminaError("build.no_words")
    if starts[-1] >= GAP:
        raise AzminaError("build.too_large", limit=GAP // 10**9)

    by_count = np.argsort(-counts, kind="stable")
    numbers = np.empty(len(counts), np.uint32)
    numbers[by_count] = np.arange(len(counts))
    counts = counts[by_count]
    settings = settings.sized(counts)
    offsets = np.cumsum(np.concatenate([[0], counts]))
    for name, array in {
        "fingerprints": fingerprints,
        "numbers": numbers,
        "offsets": offsets,
        "starts": starts,
        "days": days.astype(np.int32),
        "lengths": np.concatenate(lengths),
        "records": records,
    }.items():
        np.save(array_path(Corpus, folder, name), array)
    allocate(array_path(Corpus, folder, "tokens"), (int(starts[-1]),), np.uint32)
    allocate(array_path(Corpus, folder, "postings"), (int(offsets[-1]),), np.uint32)

    vocabulary = int((counts >= settings.min_count).sum())
    spellings = _merge(folder, list(shards), vocabulary, executor)
    store.add_spellings((word, spelling, n) for (word, spelling), n in sorted(spellings.items()))
    commonest = {word: spelling for (word, spelling), _ in reversed(spellings.most_common())}
    return Indexed(load(Corpus, folder), settings, [commonest[w] for w in range(vocabulary)])


@lru_cache(maxsize=300_000)
def _read(tokeniser: Tokeniser, printed: str) -> tuple[str, int]:
    spelling = tokeniser.spelling(printed)
    return spelling, fingerprint(tokeniser.key(spelling))


def _tokenise(tokeniser: Tokeniser, shard: Path, records: list[int]) -> dict[str, Ints]:
    """Saves the documents as numbers of the shard's own printed forms, 0 being a gap."""
    forms: defaultdict[str, int] = defaultdict(count(1).__next__)
    tokens: list[int] = []
    lengths, widths = [], []
    with closing(Store(shard.parent)) as store:
        for text in store.texts(records):
            start, paragraphs = len(tokens), text.split("\n")
            for paragraph in paragraphs:
                tokens += map(forms.__getitem__, tokeniser.printed(paragraph))
                tokens.append(0)
            lengths.append(len(tokens) - start - len(paragraphs))
            tokens += [0] * (MARGIN - 1)
            widths.append(len(tokens) - start)
    read = [_read(tokeniser, form) for form in forms]
    local = np.array(tokens, np.uint32)
    counted: dict[str, Any] = {
        "fingerprints": np.array([mark for _, mark in read], np.uint64),
        "counts": np.bincount(local, minlength=len(forms) + 1)[1:],
    }
    spellings = np.frombuffer("\n".join(spelling for spelling, _ in read).encode(), np.uint8)
    np.savez(shard, tokens=local, spellings=spellings, **counted)
    return counted | {"lengths": np.array(lengths), "widths": np.array(widths)}


class _Tally:
    """Counts by fingerprint: sixteen bytes a distinct word."""

    def __init__(self) -> None:
        self._parts: list[tuple[Ints, Ints]] = []

    def add(self, fingerprints: Ints, counts: Ints) -> None:
        self._parts.append((fingerprints, counts))
        if sum(len(part) for part, _ in self._parts[1:]) > max(len(self._parts[0][0]), 1_000_000):
            self._parts = [self.total()]

    def total(self) -> tuple[Ints, Ints]:
        fingerprints, counts = map(np.concatenate, zip(*self._parts, strict=True))
        distinct, which = np.unique(fingerprints, return_inverse=True)
        return distinct, np.bincount(which, counts).astype(np.int64)


def _merge(
    folder: Path, shards: list[Path], vocabulary: int, executor: Executor
) -> Counter[tuple[int, str]]:
    """Fills the run of tokens and the postings. Returns how often each spelling was printed."""
    tokens, postings = (
        np.asarray(np.load(array_path(Corpus, folder, name), mmap_mode="r+"))
        for name in ("tokens", "postings")
    )
    filled = load(Corpus, folder).offsets.copy()
    tokens[:MARGIN], start = GAP, MARGIN
    spellings: Counter[tuple[int, str]] = Counter()
    with progress("build.indexing", len(shards)) as bar:
        for first in range(0, len(shards), 8):  # a few at a time, or results pile up in memory
            renumber = partial(_renumber, vocabulary)
            for run, order, printed in executor.map(renumber, shards[first : first + 8]):
                tokens[start : start + len(run)] = run
                words, firsts, uses = np.unique(run[order], return_index=True, return_counts=True)
                places = np.repeat(filled[words] - firsts, uses) + np.arange(len(order))
                postings[places] = order + start
                filled[words] += uses
                start += len(run)
                spellings.update(printed)
                bar.update()
    return spellings


def _renumber(vocabulary: int, shard: Path) -> tuple[Ints, Ints, Counter[tuple[int, str]]]:
    """A shard in the archive's word numbers, its positions sorted by word, and its spellings."""
    corpus = load(Corpus, shard.parent)
    with np.load(shard) as saved:
        words = corpus.numbers[corpus.fingerprints.searchsorted(saved["fingerprints"])]
        run = np.concatenate([[GAP], words]).astype(np.uint32)[saved["tokens"]]
        forms, counts = saved["spellings"].tobytes().decode().split("\n"), saved["counts"]
    shard.unlink()
    spellings: Counter[tuple[int, str]] = Counter()
    kept = np.flatnonzero(words < vocabulary)
    for at, word, uses in zip(*np.array([kept, words[kept], counts[kept]]).tolist(), strict=True):
        spellings[word, forms[at]] += uses
    order = np.sort(run.astype(np.uint64) << 32 | np.arange(len(run), dtype=np.uint64))
    return run, order.astype(np.uint32)[: counts.sum()], spellings
