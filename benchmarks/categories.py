"""Scores both category classifiers on files of labelled words. See docs/categories.md."""

import argparse
from pathlib import Path

import numpy as np

from azmina.questions.categories.examples import Examples
from azmina.questions.categories.reading import read_examples
from azmina.questions.categories.scores import cross_validate
from azmina.questions.categories.sorter import LIKELY, Sorter
from azmina.questions.word_tables import content_of
from pipeline.library import Library

_BANDS = ((0.5, 0.7), (0.7, 1.1))  # of confidence


def scored(name: str, sorter: Sorter) -> str:
    scores = cross_validate(sorter)
    assert scores, "too few examples"
    low, high = scores.interval
    figures = (scores.precision, scores.recall, scores.f1)
    return (
        f"| {name} | {len(sorter.known):,} | {scores.accuracy:.3f} ({low:.2f}-{high:.2f}) | "
        + " | ".join(f"{figure:.3f}" for figure in figures)
        + " |"
    )


def reliability(sorter: Sorter, draws: int = 10) -> str:
    """Fits four categories from ten examples each. Every other word of the set is then sorted."""
    rng, labels = np.random.default_rng(1), sorter.labels
    large, results = np.flatnonzero(np.bincount(labels) >= 20), []
    for _ in range(draws):
        chosen = rng.choice(large, 4, replace=False)
        seen = np.concatenate([rng.permutation(np.flatnonzero(labels == c))[:10] for c in chosen])
        unseen = np.setdiff1d(np.arange(len(labels)), seen)
        chances = sorter.fit(seen)(sorter.features[unseen])[:, :-1]
        right = chances.argmax(axis=1) == labels[unseen]
        results.append((chances.max(axis=1), right, np.isin(labels[unseen], chosen)))
    confidence, right, member = map(np.concatenate, zip(*results, strict=True))
    suggested = confidence >= LIKELY
    bands = [(low, suggested & (confidence >= low) & (confidence < high)) for low, high in _BANDS]
    return (
        f"members found {(right & suggested)[member].mean():.2f}, "
        f"outsiders left in none {(~suggested)[~member].mean():.2f}, right by confidence: "
        + ", ".join(f"from {low} {right[band].mean():.2f} of {band.sum()}" for low, band in bands)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--archive", required=True, help="built with the defaults")
    parser.add_argument("--thesis-archive", required=True, help="built with --preset thesis")
    parser.add_argument("--library")
    arguments = parser.parse_args()
    library = Library(arguments.library)
    archive = library.open(arguments.archive)
    for path in arguments.sets:
        examples = read_examples(path.name, content_of(path))
        best = Sorter(archive, examples)
        thesis = Sorter(library.open(arguments.thesis_archive), examples, "thesis")
        print(f"\n{path.name}: {len(examples.labelled):,} words")
        print(scored("thesis", thesis))
        print(scored("default", best))
        print(scored("default, the thesis's words", Sorter(archive, Examples.of(thesis.known))))
        if (np.bincount(best.labels) >= 20).sum() > 4:
            print(reliability(best))


if __name__ == "__main__":
    main()
