"""The entries that get vectors: the commonest words, and then the phrases."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pipeline.arrays import Ints, evenly, load
from pipeline.indexing.phrases import Phrase, find_phrases
from pipeline.library.store import Store
from pipeline.messages import Message
from pipeline.settings import Settings
from pipeline.text.corpus import Corpus, count
from pipeline.text.function_words import is_function_word
from pipeline.text.tokeniser import Tokeniser


@dataclass(frozen=True)
class Vocabulary:
    words: int
    phrases: list[Phrase]
    counts: Ints  # entries x periods
    warnings: list[Message]

    def entry(self, row: int) -> Phrase:
        """A word is a phrase of one."""
        return (row,) if row < self.words else self.phrases[row - self.words]


def choose(folder: Path, spellings: list[str], settings: Settings, ranges: Ints) -> Vocabulary:
    corpus = load(Corpus, folder)
    tokeniser = settings.tokeniser
    keys = [*map(tokeniser.key, spellings)]
    function = is_function_word(tokeniser, keys)
    phrases = dict.fromkeys(find_phrases(corpus, function, settings))
    rows, left_out = {key: row for row, key in enumerate(keys)}, []
    for typed in settings.own_phrases:
        phrase = tuple(rows.get(key, -1) for key in tokeniser.keys(typed))
        if 1 < len(phrase) <= 5 and -1 not in phrase and len(corpus.positions(phrase)):
            phrases[phrase] = None
        else:
            left_out.append(typed)

    entries = [*((word,) for word in range(len(keys))), *phrases]
    counts = np.array([count(corpus.positions(entry), ranges) for entry in entries], np.int32)
    phrase_keys = [" ".join(keys[word] for word in phrase) for phrase in phrases]
    with closing(Store(folder)) as store:
        printed = [_as_printed(corpus, store, tokeniser, phrase, spellings) for phrase in phrases]
    function = np.append(function, np.zeros(len(phrases), bool))
    save_vocabulary(folder, keys + phrase_keys, spellings + printed, counts, function)
    warnings = [Message("build.phrases_left_out", {"phrases": "، ".join(left_out[:20])})]
    return Vocabulary(len(keys), list(phrases), counts, warnings if left_out else [])


def _as_printed(
    corpus: Corpus, store: Store, tokeniser: Tokeniser, phrase: Phrase, spellings: list[str]
) -> str:
    """A word's commonest spelling may be another word: محمد علي is not محمد على."""
    counts = ([count for _, count in store.spellings(word)] for word in phrase)
    if all(each[0] > 0.97 * sum(each) for each in counts):
        return " ".join(spellings[word] for word in phrase)
    seen: Counter[str] = Counter()
    for position in evenly(corpus.positions(phrase), 3).tolist():
        document, paragraph, word = corpus.locate(position)
        text = next(store.texts([int(corpus.records[document])])).split("\n")[paragraph]
        seen[" ".join(map(tokeniser.spelling, tokeniser.printed(text)[word:][: len(phrase)]))] += 1
    return seen.most_common(1)[0][0]


def save_vocabulary(
    folder: Path, keys: list[str], spellings: list[str], counts: Ints, function: NDArray[np.bool_]
) -> None:
    (folder / "keys.txt").write_bytes("\n".join(keys).encode())
    (folder / "spellings.txt").write_bytes("\n".join(spellings).encode())
    np.save(folder / "counts.npy", counts)
    np.save(folder / "function.npy", function)
