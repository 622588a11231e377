"""Example words as people type them, or save them from a spreadsheet."""

import re
from dataclasses import replace

from azmina.questions.categories.examples import Examples, Labelled
from azmina.questions.word_tables import WordTable, read_table, text_of
from pipeline.files import bundled
from pipeline.messages import AzminaError

_BETWEEN_WORDS = re.compile("[,،;؛\t]")
_TYPED = re.compile("([^:,;\t]+):(.*)")
_EXPORTED = ("suggested", "rejected", "none")


def starter() -> Examples:
    return read_examples("", bundled("data/categories/starter.txt").read_bytes())


def is_starter(examples: Examples) -> bool:
    """Whether they hold so much of the starter set that the labels count as a model's."""
    given = set(starter().labelled)
    return 2 * len(given.intersection(examples.labelled)) > min(len(given), len(examples.labelled))


def read_examples(name: str, content: bytes) -> Examples:
    """Lines of `category: word, word`, or a table."""
    lines = [line.strip() for line in text_of(name, content).splitlines()]
    typed = [_TYPED.fullmatch(line) for line in lines]
    if 2 * sum(map(bool, typed)) < max(1, sum(map(bool, lines))):
        labelled = _from_table(read_table(name, content))
    else:
        for number, (line, match) in enumerate(zip(lines, typed, strict=True), 1):
            if line and not match:
                raise AzminaError("categories.no_colon", line=number).at(name)
        labelled = [(w, match[1]) for match in typed if match for w in _words(match[2])]
    if not labelled:
        raise AzminaError("categories.layout").at(name)
    try:
        return Examples.of(labelled)
    except AzminaError as error:
        raise error.at(name) from None


def _from_table(table: WordTable) -> list[Labelled]:
    """A column of words beside their categories, or a column for each category."""
    filled = table.filled
    group = table.repeating(filled)
    words = table.columns("word") or [at for at in filled if at != group]
    if group is not None and (len(words) == 1 or table.columns("group")):
        for at in table.columns("status"):  # an export, of which only the examples are wanted
            table = replace(table, rows=[row for row in table.rows if row[1][at] not in _EXPORTED])
        rows = zip(table.rows, table.cells([group]), strict=True)
        return [
            (word, category)
            for (_, cells), (_, [category]) in rows
            for at in words
            for word in _words(cells[at])
        ]
    # With few rows, the categories could as well be the first column as the first row.
    if group is None and len(table.rows) > max(5, len(filled)):
        (_, names), *below = table.rows
        if len(filled) > 2 and all(names[at] for at in filled):
            return [(w, names[at]) for at in filled for _, row in below for w in _words(row[at])]
    return []


def _words(cell: str) -> list[str]:
    return [word.strip() for word in _BETWEEN_WORDS.split(cell) if any(map(str.isalnum, word))]
