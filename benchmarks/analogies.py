"""Compares the analogy test's answers with gensim's. See docs/evaluation.md."""

import argparse
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from gensim.models import KeyedVectors

from azmina.evaluation.analogies import Score, score, slots_of
from azmina.evaluation.questions import read_relations
from pipeline.library import Library
from pipeline.meaning.layers import WHOLE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="?", type=Path, help="default: the built-in set")
    parser.add_argument("--archive", required=True)
    parser.add_argument("--library")
    arguments = parser.parse_args()
    archive = Library(arguments.library).open(arguments.archive)
    relations, find = read_relations(arguments.pairs), partial(slots_of, archive, WHOLE)
    vectors = np.array(archive.layers[WHOLE].vectors)
    # gensim knows each word by its place, so that both have the same spelling rules.
    model = KeyedVectors(vectors.shape[1])
    model.add_vectors([f"w{slot}" for slot in range(len(vectors))], vectors)
    lines = []
    for relation in relations:
        questions = find(relation.words)[relation.questions]
        lines += [f": {relation.name}", *(" ".join(f"w{s}" for s in row) for row in questions)]

    ours = score(relations, vectors, find)
    with TemporaryDirectory() as folder:
        file = Path(folder) / "questions.txt"
        file.write_text("\n".join(lines), "utf-8")
        _, sections = model.evaluate_word_analogies(file, len(vectors), case_insensitive=False)

    print(f"{len(vectors):,} entries. Right of answered, ours and gensim's:")
    for found, section in zip([*ours, Score.total("all", ours)], sections, strict=True):
        right, wrong = len(section["correct"]), len(section["incorrect"])
        print(f"{found.name:14} {found.right[0]}/{found.answered}  {right}/{right + wrong}")


if __name__ == "__main__":
    main()
