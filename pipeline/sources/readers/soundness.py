"""Whether extracted text reads as text, or is reversed, scattered or in a font's private codes."""

import re
import unicodedata

_MARKS = re.compile("[\u064b-\u065f\u0670\u0640\u200c-\u200f]")
_WORD = re.compile(r"[^\W\d_]+")
_ARABIC = re.compile("[\u0621-\u06d3]")
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")
_ARABIC_WORDS = (
    "في فى من على إلى الى عن أن ان التي الذي هذا هذه ذلك قد كان بين هو هي ثم كل وفي ومن وقد"
)
_LATIN_WORDS = "the of and to in is that for was by with de la le les et des du en un une"
_COMMON = {"ar": set(_ARABIC_WORDS.split()), "latin": set(_LATIN_WORDS.split())}
_REVERSED = {word[::-1] for word in _COMMON["ar"]} - _COMMON["ar"]
# Letters that cannot begin a word, and the article with its lam-alef ligature turned round.
_IMPOSSIBLE = re.compile("^[ةى].|^[وفبك]?ا[اأإآ]ل")
_ENOUGH = 30  # words, among which some must be common ones


def is_sound(text: str, language: str) -> bool:
    text = _MARKS.sub("", unicodedata.normalize("NFKC", text))
    words = _WORD.findall(text.lower())
    letters = sum(map(len, words))
    if not words or len(_NO_LETTER.findall(text)) > letters / 200:
        return False
    if letters < len("".join(text.split())) / 2 or sum(len(w) == 1 for w in words) > len(words) / 4:
        return False
    arabic = [word for word in words if _ARABIC.match(word)]
    if len(arabic) > len(words) / 2:
        return _is_sound_arabic(arabic, language)
    if language == "ar" or (language in ("en", "fr") and len(words) >= _ENOUGH):
        # Old Arabic fonts extract as Latin letters; a real page in English or French may stay.
        return _share(words, _COMMON["latin"]) >= 0.08
    return True


def _is_sound_arabic(words: list[str], language: str) -> bool:
    wrong = sum(word in _REVERSED or bool(_IMPOSSIBLE.match(word)) for word in words)
    if wrong > len(words) / 200:
        return False
    return language != "ar" or len(words) < _ENOUGH or _share(words, _COMMON["ar"]) >= 0.03


def _share(words: list[str], common: set[str]) -> float:
    return sum(word in common for word in words) / len(words)
