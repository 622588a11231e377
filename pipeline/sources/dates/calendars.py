"""Gregorian, Hijri and Ottoman fiscal (Rumi) dates, as exact as they were given."""

from datetime import date

from convertdate import islamic, julian

Parts = tuple[int, ...]
"""A year, then perhaps a month, then perhaps a day."""

LAST_YEAR = 2099
MODERN = 1500  # Hijri and Rumi years lie below it, Gregorian newspapers above
_MIDDLE = (0, 7, 1), (0, 0, 15), (0, 0, 0)


def to_iso(parts: Parts, calendar: str) -> str:
    """Raises ValueError when the calendar has no such date.

    A Hijri or Rumi year or month straddles two Gregorian ones, and gets the one at its middle.
    """
    year, month, day = (*parts, *_MIDDLE[len(parts) - 1][len(parts) :])
    if not (1 <= year <= LAST_YEAR and 1 <= month <= 12 and 1 <= day <= 31):
        raise ValueError(parts)
    convert = {"gregorian": date, "hijri": _from_hijri, "rumi": _from_rumi}[calendar]
    return convert(year, month, day).isoformat()[: 1 + 3 * len(parts)]


def _from_hijri(year: int, month: int, day: int) -> date:
    # The months followed the sighting of the moon, so any of them may have had a 30th day.
    if day > 30:
        raise ValueError(day)
    year, month, first = islamic.to_gregorian(year, month, 1)
    return date.fromordinal(date(year, month, first).toordinal() + day - 1)


def _from_rumi(year: int, month: int, day: int) -> date:
    # Julian, with years that began in March, until it took the Gregorian days in March 1333.
    if year >= 1334 or (year == 1333 and month >= 3):
        return date(year + 584, month, day)
    return date(*julian.to_gregorian(year + (585 if month <= 2 else 584), month, day))
