"""Graded change on the SemEval-2020 samples, with default settings. Prints JSON.

Each sentence is a document. `order` scores the list of `azmina changes`; `distance` scores
that column of it; `vectors` scores the cosine between a word's two period vectors.
"""

import argparse
import gzip
import json
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from azmina.questions.changes import changes
from azmina.questions.query import Query
from pipeline.build import build
from pipeline.library import Library

LANGUAGES = {"english": "en", "german": "de", "swedish": "sv"}


def score(data: Path, library: Library, language: str) -> dict[str, float]:
    if language not in library:
        source = library.folder.parent / f"{language}.jsonl"
        with source.open("w", encoding="utf-8") as out:
            for year, file in zip(
                ("1850", "1950"), sorted(data.glob(f"*/{language}_[12]_*.gz")), strict=True
            ):
                for line in gzip.decompress(file.read_bytes()).decode().splitlines():
                    print(json.dumps({"date": year, "text": line}), file=out)
        build(library, language, [source], {"language": LANGUAGES[language]}, workers=1)
    archive = library.open(language)
    listed = {c.row: (rank, c) for rank, c in enumerate(changes(archive, top=10**6).changes)}
    lines = (data / "gold" / f"{language}_graded.tsv").read_text("utf-8").splitlines()
    rows = []
    for word, gold in map(str.split, lines):
        # A word that cannot be tested still counts, as one that did not change.
        row = archive.row(word)
        rank, change = listed.get(-1 if row is None else row, (len(listed), None))
        first, last = Query(archive, word).meanings if row is not None else (None, None)
        moved = 1 - float(first.vector @ last.vector) if first and last else 0
        rows.append(
            (float(gold), -rank, change.distance if change else 0, moved, change is not None)
        )
    gold_scores, *measures, tested = np.array(rows).T
    scores = [round(spearmanr(gold_scores, measure)[0], 3) for measure in measures]
    found = dict(zip(("order", "distance", "vectors"), scores, strict=True))
    return found | {"words": len(rows), "tested": int(tested.sum())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds gold/ and downsampled/")
    parser.add_argument("--out", type=Path, required=True, help="keeps the archives")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    library = Library(args.out / "library")
    print(json.dumps({language: score(args.data, library, language) for language in LANGUAGES}))


if __name__ == "__main__":
    main()
