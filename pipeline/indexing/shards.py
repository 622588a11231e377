"""Documents -> the corpus, a shard at a time."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.arrays import Ints, allocate, array_path, blocks, load
from pipeline.indexing.tally import Tally, next_places
from pipeline.library.store import Store
from pipeline.messages import AzminaError
from pipeline.progress import progress
from pipeline.settings import MOST_WORDS, Settings
from pipeline.text.corpus import GAP, MARGIN, Corpus, fingerprints_of
from pipeline.text.tokeniser import Tokeniser
from pipeline.workers import Workers

SHARD_BYTES = 8_000_000


@dataclass(frozen=True)
class Indexed:
    corpus: Corpus
    settings: Settings  # with min_count settled
    spellings: list[str]  # of the vocabulary: each word's commonest


def index(folder: Path, store: Store, settings: Settings, workers: Workers) -> Indexed:
    # The digest settles the order within a day, so the order of the sources does not matter.
    listing = store.rows("SELECT id, day, size FROM documents ORDER BY day, digest")
    records, days, sizes = np.array(listing, np.int64).T
    rounds = -(-sizes.sum() // (SHARD_BYTES * workers.count))  # in each, every worker has a shard
    shards = {
        folder / f"shard-{part.start}.npz": records[part].tolist()
        for part in blocks(sizes, sizes.sum() // (rounds * workers.count) + sizes.max())
    }
    tally, lengths, widths = Tally(folder), [], []
    with progress("build.counting", len(records)) as bar:
        for shard in workers.map(partial(_tokenise, settings.tokeniser), shards, shards.values()):
            tally.add(shard["fingerprints"], shard["counts"])
            lengths.append(shard["lengths"])
            widths.append(shard["widths"])
            bar.update(len(shard["lengths"]))
    starts = np.cumsum(np.concatenate([[MARGIN], *widths]))
    if starts[-1] >= GAP:
        raise AzminaError("build.too_large", limit=GAP // 10**9)
    offsets = tally.finish()
    settings = settings.sized(np.diff(offsets[: MOST_WORDS + 2]), int(offsets[-1]))
    for name, array in {
        "starts": starts,
        "days": days.astype(np.int32),
        "lengths": np.concatenate(lengths),
        "records": records,
    }.items():
        np.save(array_path(Corpus, folder, name), array)
    tokens = allocate(array_path(Corpus, folder, "tokens"), (int(starts[-1]),), np.uint32)
    postings = allocate(array_path(Corpus, folder, "postings"), (int(offsets[-1]),), np.uint32)

    corpus = load(Corpus, folder)
    vocabulary = corpus.words_used(settings.min_count)
    spellings = _merge(list(shards), tokens, postings, offsets, vocabulary, workers)
    store.add_spellings((word, spelling, n) for (word, spelling), n in sorted(spellings.items()))
    commonest = {word: spelling for (word, spelling), _ in reversed(spellings.most_common())}
    return Indexed(corpus, settings, [commonest[word] for word in range(vocabulary)])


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
    spellings, local = tokeniser.spelling("\n".join(forms)), np.array(tokens, np.uint32)
    counted: dict[str, Any] = {
        "fingerprints": fingerprints_of(tokeniser.key(spellings).split("\n") if forms else []),
        "counts": np.bincount(local, minlength=len(forms) + 1)[1:],
    }
    np.savez(shard, tokens=local, spellings=np.frombuffer(spellings.encode(), np.uint8), **counted)
    return counted | {"lengths": np.array(lengths), "widths": np.array(widths)}


def _merge(
    shards: list[Path],
    tokens: Ints,
    postings: Ints,
    offsets: Ints,
    vocabulary: int,
    workers: Workers,
) -> Counter[tuple[int, str]]:
    """Fills the run of tokens and the postings. Returns how often each spelling was printed."""
    free_file = shards[0].with_name("free.npy")
    free = allocate(free_file, offsets.shape, np.int64)
    free[:], tokens[:MARGIN], start = offsets, GAP, MARGIN
    spellings: Counter[tuple[int, str]] = Counter()
    with progress("build.indexing", len(shards)) as bar:
        for run, order, printed in workers.map(partial(_renumber, vocabulary), shards):
            tokens[start : start + len(run)] = run
            postings[next_places(free, run[order])] = order + start
            start += len(run)
            spellings.update(printed)
            bar.update()
    del free  # Windows cannot remove a file that is mapped
    free_file.unlink()
    return spellings


def _renumber(vocabulary: int, shard: Path) -> tuple[Ints, Ints, Counter[tuple[int, str]]]:
    """A shard in the archive's word numbers, its positions sorted by word, and its spellings."""
    with np.load(shard) as saved:
        words = load(Corpus, shard.parent).numbers_of(saved["fingerprints"])
        run = np.concatenate([[GAP], words]).astype(np.uint32)[saved["tokens"]]
        forms, counts = saved["spellings"].tobytes().decode().split("\n"), saved["counts"]
    shard.unlink()
    spellings: Counter[tuple[int, str]] = Counter()
    kept = np.flatnonzero(words < vocabulary)
    for at, word, uses in zip(*np.array([kept, words[kept], counts[kept]]).tolist(), strict=True):
        spellings[word, forms[at]] += uses
    order = np.sort(run.astype(np.uint64) << 32 | np.arange(len(run), dtype=np.uint64))
    return run, order.astype(np.uint32)[: counts.sum()], spellings
