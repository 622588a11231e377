"""Counts words and pairs of words: `python -m ocr_training.word_list CORPORA data/ocr`."""

import lzma
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

import numpy as np

from ocr_training.text import MODERN, OLD, articles
from pipeline.ocr.arabic.alphabet import LETTERS, fold


def write_word_list(texts: Iterable[str], folder: Path) -> None:
    numbers: dict[str, int] = defaultdict(count().__next__)
    running = np.fromiter(
        (
            numbers[word]
            for text in texts
            # Typists often set the conjunction apart; printers do not.
            for word in re.findall(f"[{LETTERS}]+", fold(text).replace(" و ", " و"))
        ),
        np.int64,
    )
    counts = np.bincount(running)
    words = sorted(word for word, number in numbers.items() if counts[number] > 1)
    rows = "".join(f"{word}\t{counts[numbers[word]]}\n" for word in words)
    (folder / "words.tsv.xz").write_bytes(lzma.compress(rows.encode()))

    places = np.full(len(counts), -1)
    places[[numbers[word] for word in words]] = np.arange(len(words))
    first, second = places[running[:-1]], places[running[1:]]
    listed = (first >= 0) & (second >= 0)
    pairs, times = np.unique((first * len(words) + second)[listed], return_counts=True)
    common = times > 2
    steps = np.diff(pairs[common], prepend=0)  # small numbers compress better
    np.savez_compressed(
        folder / "pairs.npz", steps=steps.astype(np.uint32), counts=times[common].astype(np.uint32)
    )


if __name__ == "__main__":
    write_word_list(articles(Path(sys.argv[1]), OLD + MODERN), Path(sys.argv[2]))
