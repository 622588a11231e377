"""A word through time: its frequency by year, and its similarity to other words by period."""

from dataclasses import dataclass

import numpy as np

from azmina.questions.evidence import can_resample, resampled
from azmina.questions.query import Date, Query, days_between, periods_between


@dataclass(frozen=True)
class Reading:
    """A value with its 95% interval. Where there is nothing to measure it is None, never 0."""

    when: str
    value: float | None = None
    low: float | None = None
    high: float | None = None
    count: int | None = None


def frequency(query: Query, *, start: Date = None, end: Date = None) -> list[Reading]:
    """Uses per million words in each year."""
    corpus, (first, last) = query.archive.text.corpus, days_between(start, end)
    sizes = {year.year: year.tokens for year in query.archive.manifest.years}
    positions = query.uses.positions
    in_document = np.diff(positions.searchsorted(corpus.starts.astype(positions.dtype)))
    uses = np.bincount(corpus.days // 10_000, in_document)
    # Uses come in bursts, so the interval treats a document's uses as one event.
    variance = np.bincount(corpus.days // 10_000, in_document.astype(float) ** 2)
    readings = []
    for year in range(max(min(sizes), first // 10_000), min(max(sizes), last // 10_000) + 1):
        if not sizes.get(year):
            readings.append(Reading(str(year)))
            continue
        burst = variance[year] / uses[year] if uses[year] else 1
        root = np.sqrt(uses[year] / burst + 0.96)
        bounds = (uses[year], burst * (root - 0.98) ** 2, burst * (root + 0.98) ** 2)
        value, low, high = (round(float(bound / sizes[year] * 1e6), 2) for bound in bounds)
        readings.append(Reading(str(year), value, min(low, value), high, int(uses[year])))
    return readings


def similarity(
    query: Query, other: Query, *, start: Date = None, end: Date = None
) -> list[Reading]:
    """The cosine that the map uses, with the spread that resampling both words' documents gives."""
    readings = []
    for at in periods_between(query.archive, start, end):
        label, ours, theirs = (
            query.archive.periods[at].label,
            query.meanings[at],
            other.meanings[at],
        )
        if not ours or not theirs:
            readings.append(Reading(label, count=other.counts[at]))
            continue
        value = float(ours.vector @ theirs.vector)
        low = high = None
        if can_resample(query, at) and can_resample(other, at):
            again = (resampled(query, at) * resampled(other, at)[::-1]).sum(axis=1)
            bounds = value + np.percentile(again - again.mean(), [2.5, 97.5])
            low, high = np.clip(bounds, -1, 1).astype(float).round(4).tolist()
        readings.append(Reading(label, round(value, 4), low, high, other.counts[at]))
    return readings
