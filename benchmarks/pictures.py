"""How truthful and legible the maps of an archive are, over random words. Prints JSON."""

import argparse
import json
import math
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.stats import spearmanr

from azmina.questions.evidence import add_stability, resampled, staying
from azmina.questions.neighbours import neighbours
from azmina.questions.query import Query
from azmina.scene.neighbourhood import Dress, neighbourhood_scene
from azmina.scene.shapes import CANVASES
from azmina.scene.staging import box_of
from azmina.view import View
from benchmarks.speed.features import sample
from pipeline.arrays import unit
from pipeline.library import Library
from pipeline.library.archive import Archive
from pipeline.meaning.votes import Uses


def legibility(archive: Archive, words: list[str], k: int) -> dict[str, object]:
    ranks, shown = [], 0
    faults = {name: {"overlaps": 0, "unlabelled": 0} for name in CANVASES}
    for word in words:
        found = neighbours(Query(archive, word), k=k)
        for period in found.periods:
            distances = [math.hypot(n.x, n.y) for n in period.neighbors]
            ranks.append(-spearmanr(distances, [n.similarity for n in period.neighbors])[0])
            shown += len(distances)
        for name, canvas in CANVASES.items():
            frames = neighbourhood_scene(found, View(), canvas, Dress()).frames
            for frame, period in zip(frames, found.periods, strict=True):
                texts = [text for text in frame.texts if text.opacity]
                named = {text.text for text in texts}
                faults[name]["unlabelled"] += sum(n.word not in named for n in period.neighbors)
                faults[name]["overlaps"] += sum(
                    abs(a[0] - b[0]) < a[2] + b[2] - 2 and abs(a[1] - b[1]) < a[3] + b[3] - 2
                    for a, b in combinations(map(box_of, texts), 2)
                )
    return {"spearman": round(float(np.mean(ranks)), 3), "neighbours": shown, "canvases": faults}


def split_halves(archive: Archive, words: list[str]) -> dict[str, object]:
    """Stability from half of a word's documents, against what the other half really finds."""
    corpus = archive.text.corpus
    pairs: list[tuple[float | None, float]] = []
    side = np.random.default_rng(0).integers(2, size=len(corpus.days))
    for word in words:
        whole, halves = Query(archive, word), [Query(archive, word), Query(archive, word)]
        for at, half in enumerate(halves):
            positions = whole.uses.positions
            half.forms = [replace(half.forms[0], row=None)]  # its vectors come from its uses
            half.uses = Uses(positions[side[corpus.documents(positions)] == at], whole.uses.width)
        for period in neighbours(halves[0], hide=[word]).periods:
            if period.neighbors and (halves[1].counts[period.index] or 0) >= 10:
                add_stability(halves[0], [period])
                other = unit(resampled(halves[1], period.index).mean(axis=0, keepdims=True))
                stays = staying(halves[1], period, other)
                pairs += zip([n.stability for n in period.neighbors], stays, strict=True)
    said, found = np.array(pairs).T
    bands = np.digitize(said, [0.25, 0.5, 0.75])
    names = ("under 25%", "25-50%", "50-75%", "75% and over")
    return {
        name: {"neighbours": int((bands == at).sum()), "found": round(found[bands == at].mean(), 2)}
        for at, name in enumerate(names)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--library")
    args = parser.parse_args()
    archive = Library(args.library).open(args.archive)
    words = sample(archive, 100)
    found = {f"k = {k}": legibility(archive, words, k) for k in (20, 50)}
    print(json.dumps(found | {"split halves": split_halves(archive, words)}))


if __name__ == "__main__":
    main()
