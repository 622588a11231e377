"""The one tokeniser, for building, querying and highlighting."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import regex

from pipeline.messages import AzminaError
from pipeline.text import normalisation

# Tatweel and the glyph codes of lone vowel marks count as letters, but cannot make a word.
_MARK_LIKE = "\u0640\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f"
_LETTER = rf"[\p{{L}}--[{_MARK_LIKE}]]"
_REST = rf"[\p{{L}}\p{{M}}{normalisation.INVISIBLE}]*"
_WORD = regex.compile(rf"{_LETTER}{_REST}(?:_{_LETTER}{_REST})*|\d+", regex.VERSION1)
_ARABIC_WORD = regex.compile(rf"{_LETTER}{_REST}|\d+", regex.VERSION1)


def language_code(typed: str) -> str:
    """`ar` from ar, AR, ar-EG, ara+fra or Arabic. Any other would switch its rules off unseen."""
    code = regex.split("[-_+]", typed.strip().lower())[0]
    code = {"ara": "ar", "arabic": "ar", "eng": "en", "english": "en"}.get(code, code)
    if not regex.fullmatch("[a-z]{2,3}", code):
        raise AzminaError("build.bad_language", language=typed[:40])
    return str(code)


@dataclass(frozen=True)
class Tokeniser:
    """Cuts text into words. A word's *spelling* is shown; its *key* is what is counted.

    `spelling` and `key` also take many words, a line each, which is several times quicker.
    """

    language: str = "ar"
    distinguish: tuple[str, ...] = ()  # merging rules that are switched off
    arabic_only: bool = False

    @cached_property
    def _pattern(self) -> "regex.Pattern[str]":
        if self.arabic_only:
            return regex.compile(rf"[{_LETTER}&&\p{{Arabic}}]{_REST}", regex.VERSION1)
        # In Arabic typescripts `_` is a dash; elsewhere it joins tagged words such as plane_nn.
        return _ARABIC_WORD if self.language == "ar" else _WORD

    @cached_property
    def _merging(self) -> list[normalisation.Rule]:
        rules = normalisation.ANY_SCRIPT + (normalisation.ARABIC if self.language == "ar" else ())
        return [rule for rule in rules if rule.__name__ not in self.distinguish]

    def printed(self, text: str) -> list[str]:
        """The words, exactly as they stand."""
        words: list[str] = self._pattern.findall(text)
        return words

    def matches(self, text: str) -> Iterator["regex.Match[str]"]:
        """The same words, with where each starts and ends."""
        found: Iterator[regex.Match[str]] = self._pattern.finditer(text)
        return found

    def spelling(self, printed: str) -> str:
        for rule in normalisation.TYPOGRAPHIC:
            printed = rule(printed)
        return printed

    def key(self, spelling: str) -> str:
        for rule in self._merging:
            spelling = rule(spelling)
        return spelling

    def keys(self, text: str) -> list[str]:
        return [self.key(self.spelling(word)) for word in self.printed(text)]
