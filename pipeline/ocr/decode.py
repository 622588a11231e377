"""From the network's character probabilities to words.

A line is cut at its sure spaces. A CTC beam search, guided by the word list, finds the likely
readings of each part; then neighbouring parts vote on each other's readings.
"""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pipeline.ocr.alphabet import ALPHABET, BLANK, LETTERS, SPACE, fold, turn_numbers
from pipeline.ocr.lexicon import Lexicon
from pipeline.ocr.strips import Array

# Chosen on development pages and synthetic lines.
WORD_WEIGHT = 0.5  # of the word list against the print
PAIR_WEIGHT = 0.5
LETTER_BONUS = 2.0  # the list favours short words; this makes up for it
MARK = 0.4  # the rating of a digit or a punctuation mark
BEAM = 12
HOPELESS = 3e-4  # a reading this far behind the best is given up

_FOLDED = {letter: fold(letter) for letter in LETTERS}
_WORD = re.compile(f"[{LETTERS}]+")

_Step = tuple[int, float, list[tuple[str, float]]]  # its number, the blank, the other characters


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    start: int  # the steps of the spaces on its left and right
    stop: int
    confidence: float


@dataclass(slots=True)
class _Path:
    """One way to read the steps so far, from the right."""

    text: str
    word: str  # the letters since the last word ended, folded
    finished: float  # the list's rating of the finished words
    rating: float  # and of those with the unfinished one
    spaces: tuple[int, ...]
    after_blank: float = 0
    after_character: float = 0

    def score(self) -> float:
        return (self.after_blank + self.after_character) * self.rating


def decode(probabilities: Array, lexicon: Lexicon | None) -> list[Reading]:
    """The words of a line in reading order. `probabilities` is (steps, characters)."""
    steps = _steps(probabilities)
    sure = np.flatnonzero(probabilities[:, SPACE] > 0.99).tolist()
    spans = [(a, b) for b, a in pairwise([len(steps), *sure[::-1], -1]) if b > a + 1]
    parts = [_search(steps[start + 1 : stop][::-1], lexicon) for start, stop in spans]
    # Whichever reading the list prefers, print that could be anything deserves no confidence.
    clarity = np.sort(probabilities, axis=1)[:, -2:].sum(axis=1)

    words = []
    for (start, stop), paths, shares in zip(spans, parts, _shares(parts, lexicon), strict=True):
        best = paths[shares.argmax()]
        rivals = [fold(path.text).split(" ") for path in paths]
        edges = pairwise([stop, *best.spaces, start])
        for text, (right, left) in zip(best.text.split(" "), edges, strict=True):
            if text:
                agreeing = shares[[fold(text) in rival for rival in rivals]].sum()
                confidence = min(float(agreeing * clarity[left + 1 : right].prod()), 1)
                words.append(Reading(turn_numbers(text), left, right, confidence))
    return words


def _steps(probabilities: Array) -> list[_Step]:
    blanks = probabilities[:, BLANK].tolist()
    steps: list[_Step] = [(number, blank, []) for number, blank in enumerate(blanks)]
    numbers, codes = np.nonzero(probabilities[:, 1:] > 0.001)
    values = probabilities[numbers, codes + 1]
    for number, code, value in zip(numbers.tolist(), codes.tolist(), values.tolist(), strict=True):
        steps[number][2].append((ALPHABET[code + 1], value))
    return steps


def _search(steps: list[_Step], lexicon: Lexicon | None) -> list[_Path]:
    paths = [_Path("", "", 1, 1, (), after_blank=1)]
    top = 1.0
    for number, blank, options in steps:
        if not options:
            for path in paths:
                path.after_blank += path.after_character
                path.after_character = 0
            continue
        # Dividing by the best score keeps a long line from underflowing.
        earlier = [(path, path.after_blank / top, path.after_character / top) for path in paths]
        following = {path.text: path for path in paths}
        for path, parted, joined in earlier:
            path.after_blank, path.after_character = (parted + joined) * blank, 0
        for path, parted, joined in earlier:
            for character, value in options:
                if path.text.endswith(character):
                    path.after_character += joined * value
                    chance = parted * value
                else:
                    chance = (parted + joined) * value
                if chance * path.rating > HOPELESS:
                    text = path.text + character
                    if text not in following:
                        following[text] = _extend(path, character, number, lexicon)
                    following[text].after_character += chance
        paths = sorted(following.values(), key=_Path.score, reverse=True)[:BEAM]
        top = paths[0].score() or 1
        while len(paths) > 1 and paths[-1].score() < top * HOPELESS:
            paths.pop()
    for path in paths:
        path.rating = path.finished * _rate(path.word, True, lexicon)
    paths.sort(key=_Path.score, reverse=True)
    return [path for path in paths[:6] if path.score() >= 0.005 * paths[0].score()]


def _extend(path: _Path, character: str, step: int, lexicon: Lexicon | None) -> _Path:
    text = path.text + character
    if character in _FOLDED:
        word = path.word + _FOLDED[character]
        rating = path.finished * _rate(word, False, lexicon)
        return _Path(text, word, path.finished, rating, path.spaces)
    finished = path.finished * _rate(path.word, True, lexicon)
    if character == " ":
        return _Path(text, "", finished, finished, (*path.spaces, step))
    return _Path(text, "", finished * MARK, finished * MARK, path.spaces)


def _rate(word: str, whole: bool, lexicon: Lexicon | None) -> float:
    if not (word and lexicon):
        return 1
    return float(lexicon.chance(word, whole) ** WORD_WEIGHT * LETTER_BONUS ** len(word))


def _shares(parts: list[list[_Path]], lexicon: Lexicon | None) -> list[Array]:
    """The probability of each reading of each part, given the whole line (forward-backward)."""

    def affinity(first: str, second: str) -> float:
        return float(lexicon.affinity(first, second) ** PAIR_WEIGHT) if lexicon else 1

    def normal(values: Array) -> Array:
        return np.asarray((values + 1e-300) / (values + 1e-300).sum())

    words = [[_WORD.findall(fold(path.text)) or [""] for path in paths] for paths in parts]
    own = []
    for paths, readings in zip(parts, words, strict=True):
        scores = [path.score() for path in paths]
        for index, reading in enumerate(readings):
            for pair in pairwise(reading):
                scores[index] *= affinity(*pair)
        own.append(normal(np.array(scores)))
    links = [
        np.array([[affinity(a[-1], b[0]) for b in second] for a in first])
        for first, second in pairwise(words)
    ]
    shares = own[:1]
    for link, scores in zip(links, own[1:], strict=True):
        shares.append(normal(shares[-1] @ link * scores))
    support = np.ones(1)
    for index in reversed(range(len(links))):
        support = normal(links[index] @ (own[index + 1] * support))
        shares[index] = normal(shares[index] * support)
    return shares
