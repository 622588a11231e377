"""The paper's search for settings: CBOW or skip-gram, vector size and minimum count."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from azmina.evaluation.analogies import Score, score
from azmina.evaluation.questions import Relation
from azmina.evaluation.results import Record
from pipeline.arrays import Ints, unit
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError
from pipeline.scratch import scratch
from pipeline.settings import MOST_WORDS, Settings
from pipeline.training import word2vec


def sweep(
    archive: Archive,
    relations: Sequence[Relation],
    *,
    models: Sequence[str],
    dimensions: Sequence[int],
    min_counts: Sequence[int],
    workers: int,
) -> Iterator[Record]:
    """Trains one model of the whole text for each combination, otherwise as the paper did."""
    corpus, paper = archive.text.corpus, Settings.chosen({"preset": "paper"})
    if corpus.words_used(min(min_counts)) > 2 * MOST_WORDS:
        raise AzminaError("evaluation.low_count", count=min(min_counts), limit=2 * MOST_WORDS)
    for model, min_count, size in product(models, min_counts, dimensions):
        settings = replace(paper, skip_gram=model != "cbow", dimensions=size, min_count=min_count)
        words, started = corpus.words_used(min_count), time.process_time()
        vectors = np.zeros((0, size), np.float32)
        if words > 1:
            with scratch() as folder:
                text = corpus.tokens, corpus.starts
                vectors = word2vec.train(*text, words, settings, folder, workers).inputs
        seconds = round(time.process_time() - started, 1)
        scores = score(relations, unit(vectors), partial(_numbers, archive, len(vectors)))
        trial: Record = {"model": model, "dimensions": size, "min_count": min_count, "words": words}
        yield trial | {"seconds": seconds} | Score.total("all", scores).record()


def _numbers(archive: Archive, trained: int, words: list[str]) -> Ints:
    """Words are numbered from the commonest down, so the trained ones are the first so many."""
    keys = (" ".join(archive.tokeniser.keys(word)) for word in words)
    numbers = np.array(archive.text.corpus.words(keys), int)
    return np.where(numbers < trained, numbers, -1)
