"""Reads a date from a cell or a metadata field. What the date leaves out stays out."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from pipeline.messages import AzminaError
from pipeline.sources.dates.calendars import LAST_YEAR, MODERN, Parts, to_iso
from pipeline.sources.dates.words import Token, plain, tokens
from pipeline.sources.options import ReadOptions

_LONGEST = 200
_TIME = re.compile(
    r"(?:(?<=\d)t|(?<!\d))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r"(?:\s*(?:[ap]\.?m\b\.?|صباحا|مساء|[صم]\b))?(?:\s*(?:z|utc|gmt)\b)?(?:\s?[+-]\d\d:?\d\d$)?"
)
_COMPACT = re.compile(r"^(1\d{3}|20\d\d)(\d\d)(\d\d)$")
_DAY_OR_MONTH_FIRST = re.compile(r"(?<!\d)(\d\d?) ?([-/._\\ ]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
_SPAN = re.compile(r"^\d{4}\s*[–—]\s*\d\d$")


class Date(NamedTuple):
    iso: str
    printed: str = ""  # when it differs from `iso`
    approximate: bool = False


class DateReader:
    """Reads the dates of one column or folder.

    `fellows` gives all of them, and is called only when one such as 5/6/1948 needs the others
    to show which number is the day.
    """

    def __init__(self, options: ReadOptions, fellows: Callable[[], Iterable[str]] = tuple) -> None:
        self._options = options
        self._fellows = fellows
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, printed: str) -> Date:
        printed = " ".join(printed.split())
        if not printed:
            raise AzminaError("dates.empty")
        text = _TIME.sub(" ", plain(printed[:_LONGEST])).strip()
        if len(printed) > _LONGEST or _SPAN.match(text):
            raise AzminaError("dates.unreadable", date=printed[:60])
        text = _COMPACT.sub(r"\1-\2-\3", re.sub(r"^(\d+)\.0$", r"\1", text))
        if text.isdigit() and len(text) in (4, 5) and int(text) > LAST_YEAR:
            raise AzminaError("dates.serial", date=printed)
        return self.from_tokens(tokens(text, self._options.language), printed)

    def from_tokens(self, found: list[Token], printed: str) -> Date:
        found = _gregorian_half([token for token in found if token.kind != "filler"])
        numbers = [token.value for token in found if token.kind == "number"]
        months = {token for token in found if token.kind in ("month", "hijri_month")}
        named = {token.value for token in found if token.kind == "calendar"}
        # A place may stand beside a full date. Beside less, a strange word may be the month.
        has_strangers = any(token.kind == "unknown" for token in found)
        if (
            len(months) > 1
            or len(named) > 1
            or not 1 <= len(numbers) <= 3 - len(months)
            or (has_strangers and not (months and len(numbers) == 2))
        ):
            raise AzminaError("dates.unreadable", date=printed)
        month = next(iter(months), None)
        calendar = "hijri" if month and month.kind == "hijri_month" else next(iter(named), "")
        year, rest = self._year_and_rest(numbers, month, printed)
        if len(year) == 3 and not calendar and self._options.calendar == "auto":
            raise AzminaError("dates.unreadable", date=printed)
        parts = (self.whole_year(year, printed, calendar), *rest)
        return self.convert(parts, printed, calendar, solar=bool(month and month.kind == "month"))

    def _year_and_rest(
        self, numbers: list[str], month: Token | None, printed: str
    ) -> tuple[str, Parts]:
        all_short = len(numbers[-1]) <= 2 and len(numbers) > 1
        year_first = len(numbers[0]) > 2 or (all_short and self._options.date_order == "ymd")
        year, *rest = numbers if year_first else [numbers[-1], *numbers[:-1]]
        no_year = len(year) <= 2 and len(rest) + bool(month) < 2  # 13 April, or Apr-13
        if no_year or not 2 <= len(year) <= 4 or any(len(number) > 2 for number in rest):
            raise AzminaError("dates.unreadable", date=printed)
        values = tuple(map(int, rest))
        if month:
            return year, (int(month.value), *values)
        if len(values) == 2 and not year_first and self._day_first(values, printed):
            return year, values[::-1]
        return year, values

    def _day_first(self, pair: Parts, printed: str) -> bool:
        order = self._options.date_order
        if order in ("dmy", "mdy"):
            return order == "dmy"
        if max(pair) > 12 or pair[0] == pair[1]:
            return pair[0] >= pair[1]
        if self._usual_day_first is None:
            raise AzminaError("dates.which_order", date=printed)
        return self._usual_day_first

    @cached_property
    def _usual_day_first(self) -> bool | None:
        matches = (_DAY_OR_MONTH_FIRST.search(plain(text[:_LONGEST])) for text in self._fellows())
        pairs = {(int(match[1]), int(match[3])) for match in matches if match}
        day_first = any(second <= 12 < first for first, second in pairs)
        month_first = any(first <= 12 < second for first, second in pairs)
        if day_first or month_first:
            return None if day_first and month_first else day_first
        # Arabic puts the day first, but 3/1, 4/1, 5/1 is also a monthly saved by American Excel.
        monthly = len(pairs) > 1 and {second for _, second in pairs} <= {1, 15}
        return True if self._options.language == "ar" and not monthly else None

    def whole_year(self, year: str, printed: str, calendar: str = "") -> int:
        if len(year) > 2:
            return int(year)
        first = self._options.first_year
        if not first or (calendar in ("hijri", "rumi") and first >= MODERN):
            raise AzminaError("dates.which_century", date=printed)
        return first + (int(year) - first) % 100

    def convert(self, parts: Parts, printed: str, calendar: str = "", solar: bool = False) -> Date:
        """`calendar` is the one that the date names, and `solar` says that its month is solar."""
        calendar = calendar or self._calendar(parts[0], solar, printed)
        try:
            iso = to_iso(parts, calendar)
        except ValueError:
            raise AzminaError("dates.impossible", date=printed) from None
        if calendar != "gregorian" and (parts[0] >= MODERN or (solar and calendar == "hijri")):
            raise AzminaError("dates.impossible", date=printed)
        return Date(iso, "" if printed.startswith(iso) else printed, calendar != "gregorian")

    def _calendar(self, year: int, solar: bool, printed: str) -> str:
        chosen = self._options.calendar
        if year >= MODERN:
            return "gregorian"
        if chosen == "auto" and self._options.language == "ar" and year >= 1200:
            chosen = "hijri"
        if chosen == "auto" or (chosen == "hijri" and solar):
            raise AzminaError("dates.which_calendar", date=printed)
        return chosen


def _gregorian_half(found: list[Token]) -> list[Token]:
    """Of a date given in two calendars, the Gregorian one, which needs no conversion."""
    years = [at for at, (kind, value) in enumerate(found) if kind == "number" and len(value) == 4]
    if len(years) != 2:
        return found
    first, second = (int(found[at].value) for at in years)
    if not 0 <= max(first, second) - (min(first, second) * 0.970224 + 621.5) + 3 <= 9:
        return found
    year_first = years[0] == 0 and years[1] < len(found) - 1 and found[-1].kind != "calendar"
    cut = years[1] if year_first else years[0] + 1
    cut += found[cut].kind == "calendar"
    return found[:cut] if first > second else found[cut:]
