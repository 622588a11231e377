"""The paper's analogy test: is d among the words nearest to b - a + c?"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from azmina.evaluation.questions import Relation
from azmina.evaluation.results import Record, Result
from pipeline.arrays import Floats, Ints
from pipeline.library.archive import Archive
from pipeline.meaning.layers import WHOLE
from pipeline.messages import AzminaError

TOPS = (1, 5, 10)
_CANDIDATES, _QUESTIONS = 1024, 64  # at a time, so that the sums stay in the processor's cache
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Score:
    name: str  # of a period or a relation
    questions: int
    answered: int  # those with a vector for all four words
    right: list[int]  # within each of TOPS

    def accuracy(self, *, penalty: bool) -> list[float | None]:
        """With the penalty, a question with a missing word is wrong; without, it is left out."""
        asked = self.questions if penalty else self.answered
        return [round(right / asked, 4) if self.answered else None for right in self.right]

    @classmethod
    def total(cls, name: str, scores: Sequence["Score"]) -> "Score":
        right = np.sum([score.right for score in scores], axis=0).tolist()
        return cls(name, sum(s.questions for s in scores), sum(s.answered for s in scores), right)

    def record(self) -> Record:
        record: Record = {"questions": self.questions, "answered": self.answered}
        for suffix, penalty in (("", False), ("_with_penalty", True)):
            for top, accuracy in zip(TOPS, self.accuracy(penalty=penalty), strict=True):
                record[f"top{top}{suffix}"] = accuracy
        return record


def analogies(archive: Archive, relations: Sequence[Relation], source: str = "") -> Result:
    """A record for each period (the paper's table 3), then each relation and the total (4 to 6)."""

    def in_layer(at: int) -> list[Score]:
        return score(relations, archive.layers[at].vectors, partial(slots_of, archive, at))

    whole = in_layer(WHOLE)
    if not any(relation.answered for relation in whole):
        raise AzminaError("evaluation.none_answered", name=archive.name)
    tables = {
        "period": [Score.total(p.label, in_layer(at)) for at, p in enumerate(archive.periods)],
        "relation": whole,
        "total": [Score.total("all", whole)],
    }
    records: list[Record] = [
        {"table": table, "name": found.name, **found.record()}
        for table in tables
        for found in tables[table]
    ]
    return Result("analogies", source, archive.manifest.build, records)


def slots_of(archive: Archive, layer: int, words: Sequence[str]) -> Ints:
    """Where each word is in a layer, or -1."""
    rows = [archive.row(word) for word in words]
    return archive.layers[layer].slots([-1 if row is None else row for row in rows])


def score(
    relations: Sequence[Relation], vectors: Floats, find: Callable[[list[str]], Ints]
) -> list[Score]:
    """`find` gives each word's place among the unit `vectors`, or -1."""
    scores = []
    for relation in relations:
        questions = find(relation.words)[relation.questions]
        found = ranks(vectors, questions[(questions >= 0).all(axis=1)])
        right = [int((found < top).sum()) for top in TOPS]
        scores.append(Score(relation.name, len(questions), len(found), right))
    return scores


def ranks(vectors: Floats, questions: Ints) -> Ints:
    """How many words beat each answer, counted as far as the largest of TOPS.

    A candidate's similarity to b - a + c is a sum of its similarities to the three, and a few
    words make all the questions, so each word is compared with the vocabulary only once.
    """
    words, places = np.unique(questions, return_inverse=True)
    asked, (a, b, c, d) = vectors[words], places.reshape(-1, 4).T
    among = asked @ asked.T
    to_beat = among[b, d] - among[a, d] + among[c, d] + np.float32(_ROUNDING)
    # The three given words may not be the answer.
    beaten = np.where((d == a) | (d == b) | (d == c), TOPS[-1], 0)
    for start in range(0, len(vectors), _CANDIDATES):
        if not len(undecided := np.flatnonzero(beaten < TOPS[-1])):
            break
        near = asked @ vectors[start : start + _CANDIDATES].T
        here = np.flatnonzero((words >= start) & (words < start + _CANDIDATES))
        near[here, words[here] - start] = np.nan  # which loses every comparison
        for first in range(0, len(undecided), _QUESTIONS):
            some = undecided[first : first + _QUESTIONS]
            sums = near[b[some]]
            sums -= near[a[some]]
            sums += near[c[some]]
            better = np.packbits(sums > to_beat[some, None], axis=1)
            beaten[some] += np.bitwise_count(better).sum(axis=1, dtype=np.int64)
    return beaten
