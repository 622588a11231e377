"""From what the user typed to the forms that are counted, their uses and their vectors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pipeline.arrays import Floats, Ints, unit
from pipeline.library.archive import UNKNOWN, Archive
from pipeline.meaning.anchored import meanings
from pipeline.meaning.layers import WHOLE
from pipeline.meaning.placing import LANDMARKS, place
from pipeline.meaning.votes import Uses, Votes, gather
from pipeline.messages import AzminaError
from pipeline.settings import PERIOD_USES
from pipeline.text.corpus import count
from pipeline.text.forms import ARTICLE, attached_forms
from pipeline.text.periods import first_day, last_day

LONGEST_QUERY = 200
MOST_TERMS = 10
LONGEST_PHRASE = 5
Date = str | int | None


@dataclass(frozen=True)
class Form:
    key: str
    spelling: str
    row: int | None  # None if it is too rare for the vocabulary
    count: int | None


@dataclass(frozen=True)
class Meaning:
    vector: Floats
    point: Floats
    own: float


class Query:
    """A word or phrase, or several forms counted as one. Commas separate spellings."""

    def __init__(
        self, archive: Archive, text: str, *, forms: bool = False, without: Sequence[str] = ()
    ) -> None:
        self.archive, tokeniser = archive, archive.tokeniser
        typed = [list(map(tokeniser.spelling, tokeniser.printed(term))) for term in terms(text)]
        typed = [words for words in typed if words]
        if not typed:
            raise AzminaError("query.empty")
        if max(map(len, typed)) > LONGEST_PHRASE:
            raise AzminaError("query.long_phrase", limit=LONGEST_PHRASE)
        asked = [self._form(" ".join(words)) for words in typed]
        self.label = "، ".join(dict.fromkeys(form.spelling for form in asked))
        if forms and tokeniser.language == "ar":
            for first, *rest in [form.spelling.split() for form in asked]:
                asked += [self._form(" ".join([form, *rest])) for form in attached_forms(first)]
        removed = {" ".join(tokeniser.keys(word)) for word in without}
        found = {form.key: form for form in asked if form.count != 0 and form.key not in removed}
        self.forms = sorted(found.values(), key=lambda form: -(form.count or 0))
        if not self.forms:
            raise _not_found(archive, self.label)

    def _form(self, spelling: str) -> Form:
        archive, key = self.archive, self.archive.tokeniser.key(spelling)
        row = archive.rows.get(key)
        if row is not None:
            return Form(key, archive.spellings[row], row, int(archive.totals[row]) or None)
        uses = len(archive.text.corpus.find(key.split())) if archive.has_text else 0
        return Form(key, spelling, None, uses)

    @property
    def row(self) -> int | None:
        """Its entry in the vocabulary, if it is exactly one."""
        return self.forms[0].row if len(self.forms) == 1 else None

    @property
    def rows(self) -> list[int]:
        return [form.row for form in self.forms if form.row is not None]

    @cached_property
    def uses(self) -> Uses:
        found = [self.archive.text.corpus.find(form.key.split()) for form in self.forms]
        positions = found[0] if len(found) == 1 else np.unique(np.concatenate(found))
        return Uses(positions, len(self.forms[0].key.split()))

    @cached_property
    def votes(self) -> Votes:
        text = self.archive.text
        return gather(text.corpus, text.space.contexts, [self.uses], text.ranges)

    @cached_property
    def counts(self) -> list[int | None]:
        """Uses in each period; None where a published model does not say."""
        if self.archive.has_text and self.row is None:
            return list(count(self.uses.positions, self.archive.text.ranges).tolist())
        known: Ints = self.archive.counts[self.rows].T
        return [None if (uses == UNKNOWN).all() else int(uses[uses > 0].sum()) for uses in known]

    @cached_property
    def meanings(self) -> list[Meaning | None]:
        """For each period; None where there are too few uses."""
        archive = self.archive
        if self.row is not None or archive.settings.method != "anchored":
            return [self._stored(period) for period in range(len(archive.periods))]
        space, words = archive.text.space, archive.manifest.words
        rows = [row for row in self.rows if row < words]
        anchor = unit(archive.totals[rows].astype(np.float32) @ space.anchors[rows])
        found = meanings(space, self.votes, anchor[None])
        whole, vectors = archive.layers[WHOLE], found.vectors[0, :WHOLE]
        itself = np.full(len(vectors), min(rows, default=-1))
        points = place(vectors, whole.vectors[:LANDMARKS], whole.points, itself)
        return [
            Meaning(vector, point, float(own)) if (uses or 0) >= PERIOD_USES else None
            for vector, point, own, uses in zip(
                vectors, points, found.own[0], self.counts, strict=True
            )
        ]

    def _stored(self, period: int) -> Meaning | None:
        layer = self.archive.layers[period]
        slots = layer.slots(self.rows)
        if not len(slots := slots[slots >= 0]):
            return None
        weights = np.maximum(self.archive.counts[layer.rows[slots], period], 1).astype(np.float32)
        vector = unit(weights @ layer.vectors[slots])
        return Meaning(vector, layer.points[slots[0]], float(layer.own[slots[0]]))

    def spellings(self) -> list[tuple[str, int]]:
        """The printed spellings that the spelling rules count as these forms."""
        if not self.archive.has_text:
            return []
        printed = [pair for row in self.rows for pair in self.archive.text.store.spellings(row)]
        return sorted(printed, key=lambda pair: -pair[1])


def terms(text: str) -> list[str]:
    if len(text) > LONGEST_QUERY:
        raise AzminaError("query.too_long", limit=LONGEST_QUERY)
    found = [term.strip() for term in re.split("[,،+]", text) if term.strip()]
    if len(found) > MOST_TERMS:
        raise AzminaError("query.too_many", limit=MOST_TERMS)
    return found


def _not_found(archive: Archive, word: str) -> AzminaError:
    if near := near_spellings(archive, word):
        return AzminaError("query.unknown_near", word=word, name=archive.name, near="، ".join(near))
    return AzminaError("query.unknown", word=word, name=archive.name)


def near_spellings(archive: Archive, word: str, most: int = 6) -> list[str]:
    from rapidfuzz import process
    from rapidfuzz.distance import Levenshtein

    key = " ".join(archive.tokeniser.keys(word[:LONGEST_QUERY]))
    reach = 1 if len(key) < 4 else 2
    found = process.extract(
        key, archive.keys, scorer=Levenshtein.distance, score_cutoff=reach, limit=most
    )
    return [archive.spellings[row] for _, _, row in found] if key else []


def completions(archive: Archive, start: str, most: int = 8) -> list[str]:
    """The commonest entries that begin as typed, with or without the article."""
    key = " ".join(archive.tokeniser.keys(start[:LONGEST_QUERY]))
    if not key:
        return []
    rows = np.union1d(archive.beginning(key), archive.beginning(ARTICLE + key))
    uses = np.where(rows == archive.rows.get(key), np.inf, archive.totals[rows])
    return [archive.spellings[row] for row in rows[np.argsort(-uses, kind="stable")[:most]]]


def days_between(start: Date, end: Date) -> tuple[int, int]:
    """`start` and `end` are years, ISO dates or periods' labels; None leaves that side open."""

    def iso(date: Date, side: int) -> str:
        halves = re.fullmatch(r"(\d{4}[\d.]*)-(\d{4}[\d.]*)", str(date))
        return halves[side].replace(".", "-") if halves else str(date)

    first = first_day(iso(start, 1)) if start else 0
    last = last_day(iso(end, 2)) if end else 99_991_231
    if first > last:
        raise AzminaError("query.backwards", start=str(start), end=str(end))
    return first, last


def periods_between(archive: Archive, start: Date = None, end: Date = None) -> list[int]:
    first, last = days_between(start, end)
    chosen = [at for at, p in enumerate(archive.periods) if p.first <= last and p.last >= first]
    if not chosen:
        labels = ", ".join(period.label for period in archive.periods)
        raise AzminaError("query.no_periods", name=archive.name, periods=labels)
    return chosen


def within(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise AzminaError("query.out_of_range", name=name, least=least, most=most)


def one_of(name: str, value: str, choices: Sequence[str]) -> None:
    if value not in choices:
        raise AzminaError("query.bad_choice", name=name, choices=", ".join(choices))
