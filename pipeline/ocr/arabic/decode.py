"""From the network's character probabilities to words.

A line is cut at its sure spaces. A CTC beam search, guided by the word list, finds the likely
readings of each part; then neighbouring parts vote on each other's readings.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import prod
from operator import mul

import numpy as np

from pipeline.ocr.arabic.alphabet import ALPHABET, BLANK, LETTERS, SPACE, fold, turn_numbers
from pipeline.ocr.arabic.lexicon import Lexicon
from pipeline.ocr.arabic.strips import Array

# Chosen on development pages and synthetic lines.
WORD_WEIGHT = 0.55  # of the word list against the print
PAIR_WEIGHT = 0.5
LETTER_BONUS = 2.5  # the list favours short words; this makes up for it
MARK = 0.4  # the rating of a digit or a punctuation mark
SURE = 0.95  # a space this likely is not questioned
BEAM = 7
FAINTEST = 0.002  # a reading this far behind the best is always given up
CLEAR = 0.05  # and one this close is always followed
RIVAL = 0.01  # the frequency of the commonest word that a misreading is likely to hide

_LONGEST = 40  # letters in a word; ornaments can look like endless ones
_FOLDED = {letter: fold(letter) for letter in LETTERS}
_WORD = re.compile(f"[{LETTERS}]{{1,{_LONGEST}}}")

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
    sure = np.flatnonzero(probabilities[:, SPACE] > SURE).tolist()
    spans = [(a, b) for b, a in pairwise([len(probabilities), *sure[::-1], -1]) if b > a + 1]
    likeliest = probabilities.argmax(axis=1)
    codes, doubts = likeliest.tolist(), _doubts(probabilities, likeliest).tolist()
    parts = []
    for start, stop in spans:
        runs = groupby(codes[start + 1 : stop][::-1])
        plain = "".join(ALPHABET[code] for code, _ in runs if code).strip()
        floor = _floor(plain, lexicon)
        if max(doubts[start + 1 : stop]) < floor and " " not in plain:
            parts.append([_Path(plain, "", 1, 1, (), after_blank=1)])
        else:
            parts.append(_search(_steps(probabilities, start + 1, stop, floor), floor, lexicon))
    # Whichever reading the list prefers, print that could be anything deserves no confidence.
    clarity = np.partition(probabilities, -2, axis=1)[:, -2:].sum(axis=1).tolist()

    words = []
    for (start, stop), paths, shares in zip(spans, parts, _shares(parts, lexicon), strict=True):
        best = paths[shares.index(max(shares))]
        rivals = [fold(path.text).split(" ") for path in paths]
        edges = pairwise([stop, *best.spaces, start])
        for text, (right, left) in zip(best.text.split(" "), edges, strict=True):
            if text:
                folded = fold(text)
                agreeing = sum(
                    s for s, rival in zip(shares, rivals, strict=True) if folded in rival
                )
                confidence = min(agreeing * prod(clarity[left + 1 : right]), 1)
                words.append(Reading(turn_numbers(text), left, right, confidence))
    return words


def _doubts(probabilities: Array, likeliest: Array) -> Array:
    """At each step, the chance of another text. A character coming a step late is no doubt."""
    steps = np.arange(len(likeliest))
    earlier, later = np.maximum(steps - 1, 0), np.minimum(steps + 1, steps[-1])
    others = probabilities.copy()
    others[:, BLANK] = 0
    missing = (likeliest != BLANK) * 1.0
    for near in (earlier, steps, later):
        others[steps, likeliest[near]] = 0
        missing *= 1 - probabilities[near, likeliest]
    return np.asarray(np.maximum(others.max(axis=1), missing))


def _steps(probabilities: Array, start: int, stop: int, floor: float) -> list[_Step]:
    """From the right."""
    part = probabilities[start:stop]
    steps: list[_Step] = [(n, blank, []) for n, blank in enumerate(part[:, BLANK].tolist(), start)]
    numbers, codes = np.nonzero(part > floor)
    values = part[numbers, codes].tolist()
    for number, code, value in zip(numbers.tolist(), codes.tolist(), values, strict=True):
        if code != BLANK:
            steps[number][2].append((ALPHABET[code], value))
    return steps[::-1]


def _floor(plain: str, lexicon: Lexicon | None) -> float:
    """How faint a reading is worth following. The list seldom overrules a common word."""
    words = _WORD.findall(fold(plain))
    chance = min(map(lexicon.frequency, words), default=1) if lexicon else 1
    return float(min(max((chance / RIVAL) ** WORD_WEIGHT, FAINTEST), CLEAR))


def _search(steps: list[_Step], floor: float, lexicon: Lexicon | None) -> list[_Path]:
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
                text = path.text + character
                if text not in following and chance * path.rating > floor:
                    following[text] = _extend(path, character, number, lexicon)
                if text in following:
                    following[text].after_character += chance
        paths = sorted(following.values(), key=_Path.score, reverse=True)[:BEAM]
        top = paths[0].score() or 1
        while len(paths) > 1 and paths[-1].score() < top * floor:
            paths.pop()
    for path in paths:
        path.rating = path.finished * _rate(path.word, True, lexicon)
    paths.sort(key=_Path.score, reverse=True)
    return [path for path in paths[:6] if path.score() >= 0.005 * paths[0].score()]


def _extend(path: _Path, character: str, step: int, lexicon: Lexicon | None) -> _Path:
    text = path.text + character
    if character in _FOLDED and len(path.word) < _LONGEST:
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


def _shares(parts: list[list[_Path]], lexicon: Lexicon | None) -> list[list[float]]:
    """The probability of each reading of each part, given the whole line (forward-backward)."""

    def affinity(first: str, second: str) -> float:
        return float(lexicon.affinity(first, second) ** PAIR_WEIGHT) if lexicon else 1

    def link(first: list[list[str]], second: list[list[str]]) -> list[list[float]]:
        if len(first) == len(second) == 1:
            return [[1]]
        return [[affinity(a[-1], b[0]) for b in second] for a in first]

    words = [[_WORD.findall(fold(path.text)) or [""] for path in paths] for paths in parts]
    own = [
        [
            path.score() * prod(affinity(*pair) for pair in pairwise(reading))
            for path, reading in zip(paths, readings, strict=True)
        ]
        for paths, readings in zip(parts, words, strict=True)
    ]
    links = [link(*pair) for pair in pairwise(words)]
    shares = [_normal(scores) for scores in own[:1]]
    for table, scores in zip(links, own[1:], strict=True):
        led = (sum(map(mul, shares[-1], column)) for column in zip(*table, strict=True))
        shares.append(_normal(map(mul, led, scores)))
    following = own[-1] if own else []
    for index in reversed(range(len(links))):
        support = _normal(sum(map(mul, row, following)) for row in links[index])
        shares[index] = _normal(map(mul, shares[index], support))
        following = _normal(map(mul, own[index], support))
    return shares


def _normal(values: Iterable[float]) -> list[float]:
    weights = [value + 1e-300 for value in values]
    total = sum(weights)
    return [weight / total for weight in weights]
