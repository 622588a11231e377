"""Training gensim's word2vec on a run of word numbers."""

from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pipeline.arrays import Floats, Ints, blocks
from pipeline.progress import progress
from pipeline.settings import Settings

LINE_WORDS = 200  # gensim silently drops the end of a long line
_PRINTABLE = 94


@dataclass(frozen=True)
class Model:
    """One row for each entry of the vocabulary. Entries too rare to train are zero."""

    inputs: Floats
    outputs: Floats


def train(
    run: Ints, starts: Ints, entries: int, settings: Settings, folder: Path, workers: int
) -> Model:
    """Trains on the documents that begin at `starts`, whose last item is the end."""
    from gensim.models import Word2Vec

    codes = _codes(entries)
    text = folder / "training.txt"
    with text.open("wb") as file:
        counts = _write(file, run, starts, codes, settings.seed)
    model = Model(*np.zeros((2, entries, settings.dimensions), np.float32))
    rows = np.flatnonzero(counts >= settings.min_count)
    if len(rows) > 1:
        names = codes[rows].tobytes().decode().split()
        network = Word2Vec(
            vector_size=settings.dimensions,
            sg=int(settings.skip_gram),
            window=settings.window,
            negative=settings.negative,
            sample=settings.sample,
            alpha=settings.alpha,
            min_count=1,
            seed=settings.seed,
            workers=workers,
        )
        network.build_vocab_from_freq(dict(zip(names, counts[rows].tolist(), strict=True)))
        words = int(counts.sum())
        epochs = settings.epochs_for(words)
        # gensim's reader cannot open a path with non-ASCII letters on Windows.
        with progress("build.training", epochs) as bar, chdir(folder):
            callbacks = [_after_each_epoch(bar.update)]
            network.train(
                corpus_file=text.name, total_words=words, epochs=epochs, callbacks=callbacks
            )
        trained = [network.wv.key_to_index[name] for name in names]
        model.inputs[rows] = network.wv.vectors[trained]
        model.outputs[rows] = network.syn1neg[trained]
    text.unlink()
    return model


def _codes(entries: int) -> Ints:
    """Three letters and a space for each entry: quick to write, and quick for gensim to read."""
    letters = np.arange(entries)[:, None] // _PRINTABLE ** np.arange(4) % _PRINTABLE + ord("!")
    letters[:, 3] = ord(" ")
    return letters.astype(np.uint8)


def _write(file: BinaryIO, run: Ints, starts: Ints, codes: Ints, seed: int) -> Ints:
    """Writes the documents in random order, or the model would favour the last years."""
    order = np.random.default_rng(seed).permutation(len(starts) - 1)
    counts = np.zeros(len(codes), np.int64)
    for block in blocks(np.diff(starts)[order], 2_000_000):
        documents = [run[starts[at] : starts[at + 1]] for at in order[block]]
        documents = [words[words < len(codes)] for words in documents]
        words = np.concatenate(documents)
        if len(words):
            letters = codes[words]
            letters[np.cumsum([len(document) for document in documents]) - 1, -1] = ord("\n")
            letters[LINE_WORDS - 1 :: LINE_WORDS, -1] = ord("\n")
            file.write(letters.tobytes())
            counts += np.bincount(words, minlength=len(codes))
    return counts


def _after_each_epoch(action: Any) -> Any:
    from gensim.models.callbacks import CallbackAny2Vec

    callback = CallbackAny2Vec()
    callback.on_epoch_end = lambda _: action()
    return callback
