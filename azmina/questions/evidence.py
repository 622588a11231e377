"""Is it real? The verdict on a word's change, and how far each neighbour can be trusted."""

from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from azmina.questions.neighbours import PeriodNeighbours
from azmina.questions.query import Date, Query, periods_between
from pipeline.arrays import Floats, Marks, largest, unit
from pipeline.meaning.chance import Summary, counted_periods, shuffle_test, summarise
from pipeline.messages import say

LEVEL = 0.01
RESAMPLES = 100
SHAKY = 0.5
_RIVALS = 400


@dataclass(frozen=True)
class Verdict:
    outcome: str  # changed, chance, thin, or untestable without the text
    p: float | None = None
    effect: float | None = None
    between: tuple[tuple[str, str], ...] = ()  # the periods that differ
    documents: int = 0

    def text(self, language: str = "en") -> str:
        p = "< 0.001" if (self.p or 0) < 0.001 else f"= {self.p:.3f}"
        steps = [say("evidence.between", language, first=a, second=b) for a, b in self.between]
        where = say("evidence.list", language).join(steps) or say("evidence.gradually", language)
        return say(
            f"evidence.{self.outcome}",
            language,
            p=f"p {p}".replace(" ", "\u00a0"),
            where=where,
            documents=self.documents,
        )


def verdict(query: Query, *, start: Date = None, end: Date = None) -> Verdict:
    """Whether the word's contexts differ between periods more than if dates were dealt by lot."""
    archive, chosen = query.archive, periods_between(query.archive, start, end)
    if not archive.has_text:
        return Verdict("untestable")
    summary = _summary(query)
    counted = np.flatnonzero(counted_periods(summary, _marked(query, [chosen]))[0]).tolist()
    steps = list(pairwise(counted))
    ends = [(counted[0], counted[-1])] if len(counted) > 2 else []
    repeated = summary.take([0] * (1 + len(steps + ends)))
    outcome = shuffle_test(repeated, _marked(query, [chosen, *map(list, steps + ends)]))
    if not outcome.tested[0]:
        return Verdict("thin")
    differ = (outcome.p[1:] * len(steps + ends) <= 0.05).tolist()
    pairs = [pair for pair, yes in zip(steps, differ, strict=False) if yes]
    pairs = pairs or (ends if differ[-1] else [])
    changed = outcome.p[0] <= LEVEL
    labels = [period.label for period in archive.periods]
    return Verdict(
        "changed" if changed else "chance",
        float(outcome.p[0]),
        float(outcome.effect[0]),
        tuple((labels[a], labels[b]) for a, b in pairs if changed),
        int(summary.documents[0, counted].sum()),
    )


def _marked(query: Query, choices: list[list[int]]) -> Marks:
    periods = range(len(query.archive.periods))
    return np.array([[at in chosen for at in periods] for chosen in choices])


def _summary(query: Query) -> Summary:
    text = query.archive.text
    if query.row is not None and query.row in text.tested:
        return text.summary.take([int(text.tested.searchsorted(query.row))])
    return summarise(query.votes, text.space.projected(query.votes))


def resampled(query: Query, period: int) -> Floats:
    """The word's vector from the period's own documents alone, drawn again and again."""
    space, votes = query.archive.text.space, query.votes
    inside = votes.periods == period
    contexts, size = votes.vectors[inside] - space.baselines[period], int(inside.sum())
    random = np.random.default_rng([query.archive.settings.seed, period, size])
    drawn = random.integers(size, size=(RESAMPLES, size)) + size * np.arange(RESAMPLES)[:, None]
    times = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    weights = times.astype(np.float32) * votes.weights[inside]
    return unit(weights @ contexts @ space.projection @ space.balance)


def can_resample(query: Query, period: int) -> bool:
    """Separate models cannot be retrained for each resample, and two documents have no spread."""
    return query.archive.settings.method == "anchored" and query.votes.documents[0, period] >= 3


def add_stability(query: Query, periods: list[PeriodNeighbours]) -> None:
    """The share of resamples in which each neighbour, or a variant of it, is still as near."""
    for period in periods:
        if period.neighbors and query.archive.settings.method == "anchored":
            shares = [0.0] * len(period.neighbors)
            if can_resample(query, period.index):
                shares = staying(query, period, resampled(query, period.index))
            for neighbour, share in zip(period.neighbors, shares, strict=True):
                neighbour.stability = round(share, 2)


def staying(query: Query, period: PeriodNeighbours, vectors: Floats) -> list[float]:
    layer = query.archive.layers[period.index]
    itself = layer.slots(query.rows)
    rivals = np.setdiff1d(largest(layer.vectors @ vectors.mean(axis=0), _RIVALS), itself)
    # What the filter took out still takes a place in the unfiltered ranking.
    places = sum(not neighbour.pinned for neighbour in period.neighbors) + len(period.hidden)
    last = -min(places, len(rivals))
    bar = np.partition(vectors @ layer.vectors[rivals].T, last)[:, last, None] - 1e-6
    members = [[neighbour.row, *neighbour.folded] for neighbour in period.neighbors]
    near = vectors @ layer.vectors[layer.slots([*chain(*members)])].T >= bar
    firsts = np.cumsum([0, *map(len, members[:-1])])
    return list(np.logical_or.reduceat(near, firsts, axis=1).mean(axis=0).tolist())
