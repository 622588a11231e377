"""Spelling rules, one named function each. They apply to a copy: printed text is never changed."""

import re
import unicodedata
from collections.abc import Callable

Rule = Callable[[str], str]

INVISIBLE = "\u00ad\u061c\u200c-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_DIRECTION_MARKS = re.compile(f"[{INVISIBLE}]")
_DIACRITICS = re.compile("[\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed]")
_ALEFS = re.compile("[أإآ\u0671-\u0673]")
_AS_ARABIC = dict(zip("\u06a9\u06aa\u06cc\u06be\u06c1\u06d5\u06c3", "ككيهههة", strict=True))
_PERSIAN = re.compile(f"[{''.join(_AS_ARABIC)}]")
_EASTERN_DIGITS = re.compile("[٠-٩۰-۹]")


def presentation_forms(word: str) -> str:
    """Glyph codes and ligatures become letters. A ligature of several words stays one word."""
    return unicodedata.normalize("NFKC", word).replace(" ", "")


def direction_marks(word: str) -> str:
    """Direction marks, joiners and soft hyphens go."""
    return _DIRECTION_MARKS.sub("", word)


def diacritics(word: str) -> str:
    """Vowel marks, shadda and Quranic signs go."""
    return _DIACRITICS.sub("", word)


def tatweel(word: str) -> str:
    """The stroke that stretches a word to fill its line goes."""
    return word.replace("\u0640", "")


def digits(word: str) -> str:
    """Arabic-Indic and Persian digits become 0-9."""
    return _EASTERN_DIGITS.sub(lambda digit: str(int(digit[0])), word)


def case(word: str) -> str:
    """Capitals become small letters."""
    return word.casefold()


def persian_letters(word: str) -> str:
    """Persian and Urdu look-alikes of kaf, ya and ha become the Arabic letters."""
    return _PERSIAN.sub(lambda letter: _AS_ARABIC[letter[0]], word)


def alef(word: str) -> str:
    """أ, إ, آ and ٱ become ا."""
    return _ALEFS.sub("ا", word)


def hamza(word: str) -> str:
    """ؤ and ئ become ء, since printers chose its seat differently: مسؤول, مسئول."""
    return word.replace("ؤ", "ء").replace("ئ", "ء")


def alef_maqsura(word: str) -> str:
    """ى becomes ي, since Egyptian printers used one shape for both."""
    return word.replace("ى", "ي")


def ta_marbuta(word: str) -> str:
    """ة becomes ه, since its dots are often left out or lost."""
    return word.replace("ة", "ه")


# These remove what is not spelling at all, so a word is shown without it.
TYPOGRAPHIC: tuple[Rule, ...] = (presentation_forms, direction_marks, diacritics, tatweel)
# These merge spellings, and each can be switched off.
ANY_SCRIPT: tuple[Rule, ...] = (digits, case)
ARABIC: tuple[Rule, ...] = (persian_letters, alef, hamza, alef_maqsura, ta_marbuta)
MERGING = tuple(rule.__name__ for rule in ANY_SCRIPT + ARABIC)
