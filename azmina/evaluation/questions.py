"""Analogy questions, "a is to b as c is to d", from word pairs or the `questions-words` format."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from azmina.questions.word_tables import content_of, read_table, text_of
from pipeline.arrays import Ints
from pipeline.files import bundled
from pipeline.messages import AzminaError

MOST_PAIRS = 1000  # in one relation, which makes a million questions
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx")


@dataclass(frozen=True)
class Relation:
    name: str
    words: list[str]
    questions: Ints  # a, b, c and d, as places in `words`

    @classmethod
    def of_pairs(cls, name: str, pairs: list[tuple[str, ...]]) -> "Relation":
        """Every pair asked of every other."""
        pairs = list(dict.fromkeys(pairs))
        if not 2 <= len(pairs) <= MOST_PAIRS:
            raise AzminaError("evaluation.pairs", relation=name, count=len(pairs), limit=MOST_PAIRS)
        words, places = np.unique(pairs, return_inverse=True)
        given, asked = np.nonzero(~np.eye(len(pairs), dtype=bool))
        return cls(name, words.tolist(), np.hstack([places[given], places[asked]]))

    @classmethod
    def of_questions(cls, name: str, questions: list[list[str]]) -> "Relation":
        words, places = np.unique(questions, return_inverse=True)
        return cls(name, words.tolist(), places)


def read_relations(path: Path | None = None) -> list[Relation]:
    """From a file, or a folder with a file for each relation. With no path, the built-in set."""
    path = path or bundled("data/analogies/standard-arabic.csv")
    files = [path]
    if path.is_dir():
        listed = (file for file in path.iterdir() if not file.name.startswith((".", "~$")))
        files = sorted(file for file in listed if file.suffix.lower() in _SUFFIXES)
    relations = [relation for file in files for relation in _read(file)]
    if not relations:
        raise AzminaError("evaluation.no_pairs").at(path.name)
    return relations


def _read(file: Path) -> Iterator[Relation]:
    content = content_of(file)
    if (text := text_of(file.name, content)).lstrip().startswith(":"):
        yield from _questions_words(file.name, text)
        return
    table = read_table(file.name, content)
    columns = table.filled
    group = table.repeating(columns) if len(columns) > 2 else None
    words = table.columns("word") or [at for at in columns if at != group]
    if len(words) != 2:
        raise AzminaError("evaluation.no_pairs").at(file.name)
    pairs = defaultdict(list)
    for _, (first, second, *name) in table.cells(words if group is None else [*words, group]):
        pairs[name[0] if name else file.stem].append((first, second))
    yield from (Relation.of_pairs(name, list(found)) for name, found in pairs.items())


def _questions_words(name: str, text: str) -> Iterator[Relation]:
    sections, section = defaultdict(list), ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith(":"):
            section = line[1:].strip()
        elif len(words := line.split()) == 4:
            sections[section].append(words)
        elif words:
            raise AzminaError("evaluation.four_words", count=len(words)).at(name, number)
    yield from (Relation.of_questions(*section) for section in sections.items())
