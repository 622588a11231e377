"""Splits a written date into numbers, months and the words around them."""

import re
import unicodedata
from functools import cache
from typing import Literal, NamedTuple

Kind = Literal["number", "month", "hijri_month", "calendar", "filler", "unknown"]


class Token(NamedTuple):
    kind: Kind
    value: str


_LOCALES = ("ar", "ar_LB", "ar_DZ", "ar_MA", "ar_MR", "en", "fr")
# Spellings of the press that CLDR lacks, by month.
_MONTHS = (
    "كانون 2|ك 2",
    "",
    "مارت",
    "",
    "مايس|مايه",
    "يونيه|يونيوه",
    "يوليه|جويليا",
    "اوغسطس|اغسطوس|اغستوس",
    "sept|سبتمبار|ستمبر",
    "تشرين 1|ت 1|اكطوبر",
    "تشرين 2|ت 2|نوفامبر",
    "كانون 1|ك 1|دسمبر|ديسامبر",
)
_HIJRI_MONTHS = (
    "محرم|muharram",
    "صفر|safar",
    "ربيع الأول|ربيع الأنور|ربيع 1|rabi i|rabi al awwal",
    "ربيع الآخر|ربيع الثاني|ربيع 2|rabi ii|rabi al thani|rabi al akhir",
    "جمادى الأولى|جمادى الأول|جماد الأول|جمادى 1|jumada i|jumada al ula|jumada al awwal",
    "جمادى الآخرة|جمادى الآخر|جمادى الأخرى|جمادى الثانية|جمادى الثاني|جماد الثاني|جماد الآخر"
    "|جمادى 2|jumada ii|jumada al akhira|jumada al thaniya|jumada al thani",
    "رجب|rajab",
    "شعبان|shaban",
    "رمضان|ramadan",
    "شوال|shawwal",
    "ذو القعدة|ذي القعدة|ذا القعدة|القعدة|dhu al qada|dhu al qidah",
    "ذو الحجة|ذي الحجة|ذا الحجة|الحجة|dhu al hijja|dhu al hijjah",
)
_CALENDARS = {
    "hijri": "ه|هجري|هجرية|للهجرة|ah|a h|h",
    "gregorian": "م|ميلادي|ميلادية|للميلاد|غربي|افرنجي|افرنكي|ce|ad|a d",
    "rumi": "رومي|رومية|مالية",
}
_FILLERS = (
    "سنة|عام|شهر|يوم|في|من|و|بتاريخ|تاريخ|موافق|مبارك|حرام|فرد|خير|معظم|of|the|st|nd|rd|th|er|le"
)
_SPELLING = str.maketrans("ىیةک", "ييهك", "ـʿʾ'’‘")
_WORD = re.compile(r"[0-9]+|[^\W\d_]+")
_LONGEST = 3  # words in a name


def plain(text: str) -> str:
    """ASCII digits and small letters, with no vowel marks, hamzas, accents or direction marks."""
    if text.isascii():
        return text.lower().replace("'", "")
    letters = (
        str(unicodedata.decimal(character, character))
        for character in unicodedata.normalize("NFKD", text)
        if unicodedata.category(character) not in ("Mn", "Cf")
    )
    return "".join(letters).casefold().translate(_SPELLING)


def words(text: str) -> tuple[str, ...]:
    """The article is dropped, so that تشرين أول is تشرين الأول."""
    return tuple(word.removeprefix("ال") or word for word in _WORD.findall(plain(text)))


@cache
def _vocabulary(language: str) -> dict[tuple[str, ...], Token]:
    from babel import dates, localedata

    known = {words(word): Token("filler", "") for word in _FILLERS.split("|")}
    known[words("غرة")] = Token("number", "1")
    locales = [*_LOCALES, language] if localedata.exists(language) else _LOCALES
    widths: tuple[Literal["wide", "abbreviated"], ...] = ("wide", "abbreviated")
    for locale in locales:
        for width in widths:
            for name in dates.get_day_names(width, locale=locale).values():
                known.setdefault(words(name), Token("filler", ""))
            for names in (
                dates.get_month_names(width, "format", locale),
                dates.get_month_names(width, "stand-alone", locale),
            ):
                known |= {words(name): Token("month", str(month)) for month, name in names.items()}
    listed = [(Token("month", str(n)), names) for n, names in enumerate(_MONTHS, 1)]
    listed += [(Token("hijri_month", str(n)), names) for n, names in enumerate(_HIJRI_MONTHS, 1)]
    listed += [(Token("calendar", calendar), names) for calendar, names in _CALENDARS.items()]
    known |= {words(name): token for token, names in listed for name in names.split("|") if name}
    return known


def tokens(text: str, language: str) -> list[Token]:
    found, rest, at = [], words(text), 0
    while at < len(rest):
        length, token = 1, Token("number" if rest[at].isdigit() else "unknown", rest[at])
        if token.kind == "unknown":
            known = _vocabulary(language)
            length = next((n for n in range(_LONGEST, 0, -1) if rest[at : at + n] in known), 1)
            token = known.get(rest[at : at + length], token)
        found.append(token)
        at += length
    return found
