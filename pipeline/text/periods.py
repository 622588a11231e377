"""Cutting an archive's dates into periods.

A *day* is the number YYYYMMDD. A document dated only to its month or year counts on the last day
that it could be from, so that nothing is ever shown earlier than it was printed.
"""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

import numpy as np

from pipeline.arrays import Ints
from pipeline.messages import AzminaError
from pipeline.text.normalisation import digits

MOST_PERIODS = 100
_CUT = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?))?)?")


@dataclass(frozen=True)
class Period:
    first: int  # days, both included
    last: int

    @property
    def label(self) -> str:
        """1900-1909, or as exact as the cuts: 1975-1982.05, 1982.06-1989."""
        first = _dotted(self.first).removesuffix(".01").removesuffix(".01")
        last = _dotted(self.last)
        if self.last == last_day(last[:7].replace(".", "-")):
            last = last[:7].removesuffix(".12")
        return f"{first}-{last}"

    @property
    def years(self) -> tuple[int, int]:
        return self.first // 10_000, self.last // 10_000

    @classmethod
    def of_years(cls, first: int, last: int) -> "Period":
        return cls(first * 10_000 + 101, last * 10_000 + 1231)


def first_day(iso: str) -> int:
    return _day(_earliest(iso))


def last_day(iso: str) -> int:
    earliest, parts = _earliest(iso), iso.count("-")
    month = earliest.month if parts else 12
    day = earliest.day if parts == 2 else calendar.monthrange(earliest.year, month)[1]
    return _day(earliest.replace(month=month, day=day))


def parse_cuts(choice: str) -> int | list[int]:
    """A width in years, or the first days of every period after the first."""
    parts = [part for part in re.split(r"[,،;\s]+", digits(choice)) if part]
    if len(parts) == 1 and re.fullmatch(r"[1-9]\d{0,2}", parts[0]):
        return int(parts[0])
    try:
        return sorted({first_day(part) for part in parts or [choice]})
    except AzminaError:
        raise AzminaError("build.bad_periods", choice=choice[:80]) from None


def cut(days: Ints, words: Ints, choice: str, *, from_first_year: bool = False) -> list[Period]:
    """The periods that hold text, given each document's day (ascending) and length."""
    first, last = int(days[0]) // 10_000, int(days[-1]) // 10_000
    span, cuts = Period.of_years(first, last), parse_cuts(choice)
    width = cuts if isinstance(cuts, int) else 0
    if isinstance(cuts, int):
        start = first if from_first_year else first - first % width
        cuts = [year * 10_000 + 101 for year in range(start + width, last + 1, width)]
    edges = [span.first, *(day for day in cuts if span.first < day <= span.last)]
    periods = [Period(start, _day_before(end)) for start, end in pairwise(edges)]
    periods.append(Period(edges[-1], span.last))
    sizes = {p: int(words[(days >= p.first) & (days <= p.last)].sum()) for p in periods}
    periods = [period for period in periods if sizes[period]]
    if width and not from_first_year:
        periods = _join_slivers(periods, sizes, width)
    if len(periods) > MOST_PERIODS:
        raise AzminaError("build.too_many_periods", count=len(periods), limit=MOST_PERIODS)
    return periods


def _join_slivers(periods: list[Period], sizes: dict[Period, int], width: int) -> list[Period]:
    """A sliver covers little of its width, has little text, and touches its neighbour."""
    typical = np.median([sizes[period] for period in periods])

    def joins(sliver: Period, earlier: Period, later: Period) -> bool:
        first, last = sliver.years
        short = last - first + 1 <= 0.3 * width
        return bool(
            short and sizes[sliver] < typical / 2 and earlier.last == _day_before(later.first)
        )

    if len(periods) > 1 and joins(periods[0], *periods[:2]):
        joined = Period(periods[0].first, periods[1].last)
        sizes[joined] = sizes[periods[0]] + sizes[periods[1]]
        periods = [joined, *periods[2:]]
    if len(periods) > 1 and joins(periods[-1], *periods[-2:]):
        periods = [*periods[:-2], Period(periods[-2].first, periods[-1].last)]
    return periods


def _earliest(iso: str) -> date:
    try:
        year, month, day = _CUT.fullmatch(iso).groups("1")  # type: ignore[union-attr]
        return date(int(year), int(month), int(day))
    except (AttributeError, ValueError):
        raise AzminaError("query.bad_date", date=iso[:40]) from None


def _day(day: date) -> int:
    return day.year * 10_000 + day.month * 100 + day.day


def _day_before(day: int) -> int:
    return _day(date(day // 10_000, day // 100 % 100, day % 100) - timedelta(days=1))


def _dotted(day: int) -> str:
    return f"{day // 10_000:04}.{day // 100 % 100:02}.{day % 100:02}"
