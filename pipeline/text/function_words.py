"""Words that carry grammar and no topic. They stay out of phrases' ends and of lists of change."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pipeline.files import bundled
from pipeline.text.forms import PRONOUNS
from pipeline.text.tokeniser import Tokeniser

_COMMONEST = 60  # stand in for a list, in a language that has none


def is_function_word(tokeniser: Tokeniser, keys: list[str]) -> NDArray[np.bool_]:
    """For a vocabulary in order of frequency. Numbers and lone letters count too."""
    listed = _listed(tokeniser) or set(keys[: min(_COMMONEST, len(keys) // 20)])
    return np.array([key in listed or is_wordless(key) for key in keys], bool)


def is_wordless(key: str) -> bool:
    return key.isdigit() or len(key) < 2


@cache
def _listed(tokeniser: Tokeniser) -> frozenset[str]:
    if tokeniser.language not in ("ar", "en"):
        return frozenset()
    words = bundled(f"data/function-words/{tokeniser.language}.txt").read_text("utf-8").split()
    if tokeniser.language == "ar":
        # A + marks the words that take a pronoun.
        words += [word[:-1] + end for word in words if word.endswith("+") for end in PRONOUNS]
        words = [start + word.rstrip("+") for word in words for start in ("", "و", "ف")]
    return frozenset(map(tokeniser.key, words))
