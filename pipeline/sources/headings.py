"""Tells what each column of a table holds, from its name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from pipeline.messages import AzminaError
from pipeline.sources.dates.words import words
from pipeline.sources.options import ReadOptions

# Where a table has several names of one role, the earliest here wins.
_NAMES = {
    "text": "text|full text|article text|ocr text|body text|content|contents|article content|body"
    "|article body|story|transcription|transcript|texte|contenu|النص|نص المقال|نص المقالة|نص الخبر"
    "|النص الكامل|المحتوى|محتوى المقال|المتن|متن المقال|المضمون|article|المقال|المقالة|الخبر",
    "date": "gregorian date|date gregorian|التاريخ الميلادي|publication date|date of publication"
    "|date published|published date|publish date|pub date|issue date|date issued|article date"
    "|date de publication|تاريخ النشر|تاريخ الصدور|تاريخ الإصدار|تاريخ العدد|تاريخ المقال|date"
    "|التاريخ|published|published at|published on|datetime|timestamp|hijri date|date hijri"
    "|التاريخ الهجري",
    "year": "year|publication year|année|سنة النشر|العام|السنة",
    "month": "month|mois|الشهر",
    "day": "day|jour|اليوم",
    "title": "title|headline|heading|article title|titre|العنوان|عنوان المقال|عنوان المقالة"
    "|عنوان الخبر",
    "author": "author|authors|byline|writer|auteur|الكاتب|المؤلف|اسم الكاتب",
    "publication": "publication|newspaper|journal|periodical|magazine|الجريدة|الصحيفة|المجلة"
    "|الدورية|اسم الجريدة|اسم الصحيفة",
    "issue": "issue|issue number|issue no|numéro|العدد|رقم العدد|source|المصدر",
    "page": "page|pages|page number|page no|الصفحة|رقم الصفحة",
    "url": "url|link|lien|الرابط",
    "file": "file|file name|path|image|scan|fichier|الملف|اسم الملف|الصورة",
    "date_note": "date note",
}
CITATION = ("publication", "title", "author", "issue", "page", "url")


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """Case, spacing, punctuation and the spelling of hamza make no difference."""
    return "".join(words(name)) or name.strip()


_SYNONYMS = {role: [folded(name) for name in names.split("|")] for role, names in _NAMES.items()}


def roles(header: Sequence[str], options: ReadOptions) -> dict[str, int]:
    """The position of each role's column. A column that an option names has no other role."""
    exact = [folded(name) for name in header]
    bare = [folded(re.sub(r"[(\[].*", "", name)) for name in header]
    chosen = {"text": options.text_column, "date": options.date_column}
    chosen["title"] = options.title_column
    found = {r: exact.index(folded(n)) for r, n in chosen.items() if n and folded(n) in exact}
    for role, synonyms in _SYNONYMS.items():
        if chosen.get(role):
            continue
        places = (names.index(s) for s in synonyms for names in (exact, bare) if s in names)
        at = next((at for at in places if at not in found.values()), None)
        if at is not None:
            found[role] = at
    return found


def listed(header: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in header[:40] if name)


@dataclass(frozen=True)
class Condition:
    """`genre=news,opinion`, applied to one table."""

    column: str
    at: int
    values: frozenset[str]
    keep: bool

    def excludes(self, value: str) -> bool:
        return (folded(value) in self.values) != self.keep


def conditions(header: Sequence[str], options: ReadOptions) -> list[Condition]:
    names, found = [folded(name) for name in header], []
    for condition, keep in ((options.keep, True), (options.drop, False)):
        column, _, values = condition.partition("=")
        if column and folded(column) in names:
            at = names.index(folded(column))
            wanted = frozenset(map(folded, re.split("[,،]", values)))
            found.append(Condition(header[at], at, wanted, keep))
        elif column:
            raise AzminaError("sources.no_such_column", column=column, columns=listed(header))
    return found
