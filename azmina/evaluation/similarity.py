"""How well the vectors' similarities follow people's ratings of word pairs."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from azmina.evaluation.analogies import slots_of
from azmina.evaluation.results import Record, Result
from azmina.questions.word_tables import content_of, read_table
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError

Rated = tuple[str, str, float]
FEWEST_PAIRS = 5
_DECIMAL_MARKS = str.maketrans(",٫", "..")


def read_ratings(path: Path) -> list[Rated]:
    """Two words and a rating in each row."""
    table = read_table(path.name, content_of(path))
    # A header in the user's own words has letters where a rating would be.
    first_row = [cell for _, cells in table.rows[:1] for cell in cells if cell]
    if not any(table.roles) and sum(cell[0].isalpha() for cell in first_row) == len(first_row) > 2:
        del table.rows[0]
    words = table.columns("word") or table.filled[:2]
    scores = table.columns("score") or [
        at
        for at in range(max(words, default=0) + 1, len(table.roles))
        if any(_number(cells[at]) is not None for _, cells in table.rows)
    ]
    if len(words) != 2 or len(scores) != 1 or not table.rows:
        raise AzminaError("evaluation.no_ratings").at(path.name)
    rated = []
    for number, (first, second, rating) in table.cells([*words, *scores]):
        if (value := _number(rating)) is None:
            raise AzminaError("evaluation.bad_rating", rating=rating[:40]).at(path.name, number)
        rated.append((first, second, value))
    return rated


def _number(cell: str) -> float | None:
    try:
        value = float(cell.translate(_DECIMAL_MARKS))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def similarity(archive: Archive, rated: Sequence[Rated], source: str) -> Result:
    """For each period, and last for the whole archive. A pair with a missing word is left out."""
    from scipy.stats import spearmanr

    ratings = np.array([rating for _, _, rating in rated])
    records: list[Record] = []
    for at, name in enumerate([*(period.label for period in archive.periods), "all"]):
        slots = slots_of(archive, at, [word for pair in rated for word in pair[:2]]).reshape(-1, 2)
        known = (slots >= 0).all(axis=1)
        cosines = archive.layers[at].vectors[slots[known]].prod(axis=1).sum(axis=1)
        spearman = None
        if len(cosines) >= FEWEST_PAIRS and np.ptp(cosines) and np.ptp(ratings[known]):
            spearman = round(float(spearmanr(cosines, ratings[known]).statistic), 4)
        records.append(
            {
                "name": name,
                "pairs": len(rated),
                "scored": len(cosines),
                "coverage": round(len(cosines) / len(rated), 4),
                "spearman": spearman,
            }
        )
    return Result("similarity", source, archive.manifest.build, records)
