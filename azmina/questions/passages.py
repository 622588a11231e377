"""A word's uses as printed, and what two words have in common."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import islice

import numpy as np

from azmina.questions.citations import Citation, cite
from azmina.questions.query import Date, Query, days_between, one_of, within
from pipeline.arrays import Ints, evenly, largest
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError
from pipeline.text.corpus import MARGIN, split
from pipeline.text.documents import Document, Scan
from pipeline.text.periods import Period

ORDERS = ("oldest", "newest", "sample")
MOST_PASSAGES = 10_000
NEARBY = 15  # words on either side: a passage, and the reach of "together"
Span = tuple[int, int]


@dataclass(frozen=True)
class Passage:
    date: str
    text: str
    highlights: list[Span]  # in `text`: the match, and any other word that was asked for
    title: str
    page: str
    citation: Citation
    position: int  # identifies this use, for `article`
    has_scan: bool


@dataclass(frozen=True)
class Passages:
    total: int  # uses
    documents: int
    pages: int
    passages: list[Passage]


@dataclass(frozen=True)
class Article:
    document: Document
    highlight: Span
    citation: Citation
    scan: Scan | None
    boxes: list[tuple[int, int, int, int]]  # of the highlighted words on the scan


def passages(
    query: Query,
    *,
    start: Date = None,
    end: Date = None,
    near: Query | None = None,
    order: str = "oldest",
    page: int = 1,
    limit: int = 20,
) -> Passages:
    """`near` keeps the uses with that word close by. A `sample` has one use from each document."""
    one_of("order", order, ORDERS)
    within("limit", limit, 1, MOST_PASSAGES)
    within("page", page, 1, 10**9)
    corpus, found = query.archive.text.corpus, _positions(query, start, end)
    if near:
        found = found[_nearest_use(near, found) >= 0]
    edges = found.searchsorted(corpus.starts.astype(found.dtype))
    documents = np.flatnonzero(np.diff(edges))
    listed = found[::-1] if order == "newest" else found
    if order == "sample":
        random = np.random.default_rng(query.archive.settings.seed)
        listed = found[random.permutation(random.integers(edges[documents], edges[documents + 1]))]
    shown = listed[(page - 1) * limit : page * limit]
    others = _nearest_use(near, shown).tolist() if near else [-1] * len(shown)
    return Passages(
        len(found),
        len(documents),
        -(-len(listed) // limit),
        [_passage(query, near, *pair) for pair in zip(shown.tolist(), others, strict=True)],
    )


def _positions(query: Query, start: Date, end: Date) -> Ints:
    ranges = query.archive.text.corpus.ranges([Period(*days_between(start, end))])
    return split(query.uses.positions, ranges)[0]


def _nearest_use(other: Query, positions: Ints) -> Ints:
    """For each position, a use of the other word nearby in the same document, or -1."""
    corpus, theirs = other.archive.text.corpus, other.uses.positions
    after, best = theirs.searchsorted(positions), np.full(len(positions), -1)
    for step in (1, 0, -1):
        use = theirs[np.clip(after + step, 0, len(theirs) - 1)].astype(np.int64)
        close = (np.abs(use - positions) <= NEARBY) & (use != positions)
        close[close] = corpus.documents(use[close]) == corpus.documents(positions[close])
        best[close] = use[close]
    return best


def _passage(query: Query, near: Query | None, position: int, other: int) -> Passage:
    archive = query.archive
    record, document = _document(archive, position)
    words = _spans(archive, document, position, NEARBY, NEARBY + query.uses.width)
    asked = [(position, query), *([(other, near)] if near else [])]
    marks = [_spans(archive, document, at, 0, _width(word, at)) for at, word in asked]
    first = min(spans[0][0] for spans in (words, *marks))
    last = max(spans[-1][1] for spans in (words, *marks))
    return Passage(
        document.date,
        document.text[first:last],
        sorted((spans[0][0] - first, spans[-1][1] - first) for spans in marks),
        document.title,
        document.page,
        cite(document, archive.name),
        position,
        archive.text.store.has_scan(record),
    )


def _width(query: Query, position: int) -> int:
    """Of the longest form that stands at this position."""
    corpus = query.archive.text.corpus
    phrases = [form.key.split() for form in query.forms if " " in form.key]
    here = corpus.tokens[position : position + MARGIN].tolist()
    return max((len(p) for p in phrases if corpus.words(p) == here[: len(p)]), default=1)


def _document(archive: Archive, position: int) -> tuple[int, Document]:
    corpus = archive.text.corpus
    record = int(corpus.records[corpus.locate(position)[0]])
    return record, archive.text.store.document(record)


def _spans(
    archive: Archive, document: Document, position: int, before: int, words: int
) -> list[Span]:
    """In the text: `before` words before a position and `words` from it, within its paragraph."""
    _, paragraph, word = archive.text.corpus.locate(position)
    *earlier, rest = document.text.split("\n", paragraph)
    offset = sum(map(len, earlier)) + paragraph
    matches = archive.tokeniser.matches(rest.partition("\n")[0])
    wanted = islice(matches, max(word - before, 0), word + words)
    return [(match.start() + offset, match.end() + offset) for match in wanted]


def article(query: Query, position: int) -> Article:
    """The whole document around one use of the word."""
    archive, positions = query.archive, query.uses.positions
    if not 0 <= position <= positions[-1] or position not in positions:
        raise AzminaError("query.no_passage")
    record, document = _document(archive, position)
    words = _spans(archive, document, position, 0, _width(query, position))
    scan, boxes = archive.text.store.scan(record), []
    if scan and scan.boxes:
        starts = [box[0] for box in scan.boxes]
        boxes = [scan.boxes[max(bisect_right(starts, start) - 1, 0)][1:] for start, _ in words]
    citation = cite(document, archive.name)
    return Article(document, (words[0][0], words[-1][1]), citation, scan, boxes)


def shared_contexts(
    query: Query, other: Query, *, start: Date = None, end: Date = None, most: int = 12
) -> list[str]:
    """Words that stand unusually often beside both, which is what makes the two neighbours."""
    archive, words = query.archive, query.archive.manifest.words
    corpus, steps = archive.text.corpus, np.r_[-MARGIN:0, 1 : MARGIN + 1]
    expected = archive.totals[:words] / corpus.size
    surprises = []
    for word in (query, other):
        positions = evenly(_positions(word, start, end), 2000).astype(np.int64)
        beside = corpus.tokens.take(positions[:, None] + steps, mode="clip")
        seen = np.bincount(beside[beside < words], minlength=words)
        lift = np.log(np.maximum(seen, 1) / (expected * max(beside.size, 1)))
        surprises.append(np.where(seen >= 2, np.log1p(seen) * (lift - 1), 0))
    both = np.minimum(*surprises) * ~archive.function[:words]
    both[[row for row in query.rows + other.rows if row < words]] = 0
    return [archive.spellings[row] for row in largest(both, most) if both[row] > 0]
