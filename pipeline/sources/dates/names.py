"""Dates, pages and issues from the names of files and folders."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from pipeline.messages import AzminaError
from pipeline.sources.dates.calendars import LAST_YEAR, MODERN
from pipeline.sources.dates.words import Token, plain, tokens
from pipeline.sources.dates.written import Date, DateReader
from pipeline.sources.options import ReadOptions

_FIELD = re.compile(r"(YYYY|YY|MM|DD|PP+|NN+)")
_SUFFIX = re.compile(r"\.(?![YMDPN]+$)[A-Za-z][A-Za-z0-9]{1,4}$")
_PAGE_WORDS = "p|pg|page|ص|صفحه"
_ISSUE_WORDS = "i|n|no|nr|num|issue|ع|عدد|العدد"
_COUNTED = re.compile(
    rf"(?<![^\W\d_])(?:(?P<page>{_PAGE_WORDS})|(?P<issue>{_ISSUE_WORDS})"
    r"|v|vol|img|image|dsc|dscn|scan|id|oclc|رقم)[ _.-]?(?P<number>\d+)"
    r"(?!\d|[-_.]\d\d?[-_.]\d)"
)
_YEAR = r"(1[2-9]\d\d|20\d\d)"
_YEAR_FIRST = re.compile(rf"(?<!\d){_YEAR}([-_. ])(\d\d?)\2(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(rf"(?<!\d)\d\d?([-_. ])\d\d?\1{_YEAR}(?!\d)")
_SHORT_YEAR = re.compile(r"(?<![\d.-])\d\d?([-.])\d\d?\1\d\d(?![\d.-])")
_SPAN = re.compile(rf"(?<!\d){_YEAR} ?(?:[-–_]|to) ?{_YEAR}(?!\d)")
_TRAILING_NUMBER = re.compile(r"[-_. ]*(\d{1,4})$")
# Other numbers look like these too, so they count only where no fellow name contradicts them.
_DOUBTFUL = (
    re.compile(r"(?<!\d)(\d{4})(\d\d)(\d\d)(?=\d{2,4}(?!\d)|(?!\d))"),
    re.compile(r"(?<!\d)(\d{4})[-_.](\d\d)(?!\d)"),
    re.compile(r"(?<!\d)(\d{4})(?!\d)"),
)
_TYPOS = 0.02  # the share of names that may be wrong without contradicting the rest
_SMALL = re.compile(r"\d\d?")


class Named(NamedTuple):
    date: Date | None = None
    page: str = ""
    issue: str = ""


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """YYMMDDPP and its like, where * stands for anything and / for a folder."""
    pieces = _FIELD.split(_SUFFIX.sub("", pattern.replace("\\", "/")))
    letters = [field[0] for field in pieces[1::2]]
    if (
        "Y" not in letters
        or len(set(letters)) < len(letters)
        or ("D" in letters and "M" not in letters)
        or pattern.count("*") > 4
    ):
        raise AzminaError("dates.bad_pattern", pattern=pattern)
    expression = ""
    for at, piece in enumerate(pieces):
        if at % 2 == 0:
            expression += re.escape(plain(piece)).replace(r"\*", "[^/]*?").replace(r"\?", "[^/]")
            continue
        joined = (at > 1 and not pieces[at - 1]) or (at < len(pieces) - 2 and not pieces[at + 1])
        digits = f"{{{len(piece)}}}" if joined or piece[0] == "Y" else "+"
        expression += rf"(?P<{piece[0]}>\d{digits})"
    return re.compile(rf"(?<!\d){expression}(?!\d)")


class NameReader:
    """Reads names such as `1908/07/24/p3`, given without their suffix."""

    def __init__(self, options: ReadOptions, fellows: Iterable[str] = ()) -> None:
        self._options = options
        self._fellows = list(fellows)
        self._dates = DateReader(options, lambda: (n.rpartition("/")[2] for n in self._fellows))
        self._pattern = compile_pattern(options.name_pattern) if options.name_pattern else None
        if options.name_pattern.count("Y") == 2 and not options.first_year:
            raise AzminaError("dates.pattern_century", pattern=options.name_pattern)
        self._first_year = MODERN if options.calendar == "auto" else 1200
        self._folder_date = lru_cache(maxsize=256)(self._date_of_folder)

    def by_pattern(self, name: str) -> Named | None:
        match = self._pattern.search(plain(name)) if self._pattern else None
        if not match:
            return None
        fields = match.groupdict()
        year = self._dates.whole_year(fields["Y"], match[0])
        parts = (year, *(int(fields[letter]) for letter in "MD" if letter in fields))
        page, issue = (str(int(fields[letter])) if letter in fields else "" for letter in "PN")
        return Named(_cited(self._dates.convert(parts, match[0]), parts), page, issue)

    def numbers(self, name: str) -> Named:
        """The page and issue that a name spells out, as in `i_11-p_009`."""
        counted = [(m, str(int(m["number"]))) for m in _COUNTED.finditer(plain(name))]
        page, issue = (
            next((number for match, number in reversed(counted) if match[kind]), "")
            for kind in ("page", "issue")
        )
        return Named(None, page, issue)

    def read(self, name: str) -> Named:
        """The nearest date wins: the file's, then its folder's."""
        if named := self.by_pattern(name):
            return named
        folder, _, stem = plain(name).rpartition("/")
        date, rest = self._date_in(folder, stem)
        above = self._folder_date(folder) if not date or len(date.iso) < 10 else None
        in_dated_issue = above and len(above.iso) == 10 and stem.isdigit()
        if not date or in_dated_issue or (above and above.iso.startswith(date.iso)):
            date = above
        if not date and (short := _SHORT_YEAR.search(stem)):
            date = self._dates.read(short[0])
        _, page, issue = self.numbers(name)
        if date and len(date.iso) == 10 and not page and (match := _TRAILING_NUMBER.match(rest)):
            page = str(int(match[1]))
        return Named(date, page, issue)

    def _date_of_folder(self, folder: str) -> Date | None:
        """From the innermost dated folder, with the month and day of the folders inside it."""
        folders = folder.split("/")
        for depth in reversed(range(len(folders))):
            date, _ = self._date_in("/".join(folders[:depth]), folders[depth])
            if not date:
                continue
            written = date.printed or date.iso
            for inner in range(depth + 1, min(depth + 3, len(folders))):
                if not self._is_month_or_day("/".join(folders[:inner]), folders[inner], date):
                    break
                written += f" {folders[inner]}"
                finer = self._dates.read(written)
                date = finer if finer.approximate else Date(finer.iso)
            return date
        return None

    def _is_month_or_day(self, parent: str, folder: str, date: Date) -> bool:
        if _SMALL.fullmatch(folder):
            most = {4: 12, 7: 31}.get(len(date.iso), 0)
            return 0 < int(folder) <= self._highest.get(parent, int(folder)) <= most
        kinds = {token.kind for token in tokens(folder, self._options.language)}
        return len(date.iso) == 4 and kinds in ({"month"}, {"hijri_month"})

    def _date_in(self, folder: str, name: str) -> tuple[Date | None, str]:
        """The date in one file or folder name, and what follows it."""
        if match := _YEAR_FIRST.search(name):
            parts = tuple(map(int, match.group(1, 3, 4)))
            return _cited(self._dates.convert(parts, match[0]), parts), name[match.end() :]
        if match := _YEAR_LAST.search(name):
            date = self._dates.read(match[0])
            return date if date.approximate else Date(date.iso), name[match.end() :]
        bare = _bare(name)
        if spelled := self._spelled_out(bare):
            return spelled, ""
        for form, parts, match in _doubtful(bare):
            if self._could_be(parts) and (folder, _shape(bare), form) not in self._contradicted:
                return _cited(self._dates.convert(parts, match[0]), parts), bare[match.end() :]
        return None, name

    def _spelled_out(self, name: str) -> Date | None:
        """A year beside the name of a month or a calendar."""
        if not re.search(_YEAR, name) or not re.search(r"[^\W\d_]", name):
            return None
        found = [t for t in tokens(name, self._options.language) if t.kind != "filler"]
        shape = "".join(map(_letter, found))
        match = re.search(r"d?m+YC?|Ym+d?|m+dY|YC", shape)
        if not match or (match[0] == "YC" and found[match.end() - 1].value != "hijri"):
            return None
        return self._dates.from_tokens(found[match.start() : match.end()], name.strip())

    def _could_be(self, parts: tuple[int, ...]) -> bool:
        limits = (self._first_year, LAST_YEAR), (1, 12), (1, 31)
        return all(low <= part <= high for part, (low, high) in zip(parts, limits, strict=False))

    def _components(self) -> Iterator[tuple[str, str]]:
        seen = set()
        for name in map(plain, self._fellows):
            while name and name not in seen:
                seen.add(name)
                name, _, last = name.rpartition("/")
                yield name, last

    @cached_property
    def _contradicted(self) -> set[tuple[str, str, tuple[int, int]]]:
        """Beside 0999.tif, 1908.tif is a frame of film; beside 1908-13, 1908-07 is an issue."""
        verdicts = defaultdict(list)
        for folder, name in self._components():
            bare = _bare(name)
            for form, parts, _ in _doubtful(bare):
                verdicts[folder, _shape(bare), form].append(self._could_be(parts))
        return {key for key, fits in verdicts.items() if fits.count(False) > _TYPOS * len(fits)}

    @cached_property
    def _highest(self) -> dict[str, int]:
        """The highest numbered folder inside each folder."""
        highest: dict[str, int] = {}
        for folder in {plain(name).rpartition("/")[0] for name in self._fellows}:
            while folder:
                folder, _, last = folder.rpartition("/")
                if _SMALL.fullmatch(last):
                    highest[folder] = max(highest.get(folder, 0), int(last))
        return highest


def _bare(name: str) -> str:
    """Without the numbers that are known to be no date: page 1908, or the span 1900-1950."""
    name = _COUNTED.sub(lambda match: match[0] if len(match["number"]) == 8 else " ", name)
    return _SPAN.sub(" ", name)


def _shape(name: str) -> str:
    return re.sub(r"\d", "0", name)


def _doubtful(name: str) -> Iterator[tuple[tuple[int, int], tuple[int, ...], re.Match[str]]]:
    for form, pattern in enumerate(_DOUBTFUL):
        for match in pattern.finditer(name):
            yield (form, match.start()), tuple(map(int, match.groups())), match


def _letter(token: Token) -> str:
    if token.kind == "number":
        return {1: "d", 2: "d", 4: "Y"}.get(len(token.value), "-")
    return {"month": "m", "hijri_month": "m", "calendar": "C"}.get(token.kind, "-")


def _cited(date: Date, parts: tuple[int, ...]) -> Date:
    """The digits of a file name are worth citing only when they are of another calendar."""
    printed = "-".join(f"{part:02}" for part in parts) if date.approximate else ""
    return date._replace(printed=printed)
