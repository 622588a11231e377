"""How each feature would be had from the usual libraries, given the same vectors and text."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from matplotlib.animation import FuncAnimation, PillowWriter
from matplotlib.figure import Figure
from sklearn.cluster import KMeans
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_predict

from azmina.evaluation.questions import read_relations
from azmina.exports.motion import GLIDE
from azmina.questions.categories.profiles import MOST_SORTED
from azmina.questions.categories.reading import starter
from azmina.questions.clusters import CLUSTERS, WORDS
from azmina.questions.query import Query
from benchmarks.speed.papers_way import maps
from pipeline.arrays import Ints, unit
from pipeline.library.archive import Archive

SHUFFLES = 199


class Baselines:
    """Loading the models and indexing the text are done here, and are not timed."""

    def __init__(self, archive: Archive, folder: Path) -> None:
        self.archive, self.folder = archive, folder
        *self.models, self.whole = map(self._model, range(len(archive.layers)))
        for at, model in enumerate(self.models):
            model.save(str(folder / f"{at:03}.kv"), sep_limit=0)
        self.index = sqlite3.connect(folder / "index.sqlite")
        self.index.execute("CREATE VIRTUAL TABLE articles USING fts5(text, year UNINDEXED)")
        corpus = archive.text.corpus
        texts = archive.text.store.texts(corpus.records.tolist())
        rows = zip(texts, (corpus.days // 10_000).tolist(), strict=True)
        self.index.executemany("INSERT INTO articles VALUES (?, ?)", rows)
        self.index.commit()

    def _model(self, at: int) -> Any:
        layer = self.archive.layers[at]
        model = KeyedVectors(layer.vectors.shape[1])
        model.add_vectors([self.archive.spellings[row] for row in layer.rows], layer.vectors)
        model.fill_norms()
        return model

    def neighbours(self, word: str) -> object:
        return maps(self.models, word)

    def completions(self, word: str) -> object:
        starts = (word[:3], "ال" + word[:3])
        return [entry for entry in self.whole.index_to_key if entry.startswith(starts)][:8]

    def shuffles(self, rows: Ints) -> object:
        return [self.verdict(self.archive.spellings[row]) for row in rows]

    def passages(self, word: str) -> object:
        snippets = "snippet(articles, 0, '[', ']', '', 30) FROM articles(?) LIMIT 20"
        return [self._search(query, word) for query in ("COUNT(*) FROM articles(?)", snippets)]

    def frequency(self, word: str) -> object:
        return self._search("year, COUNT(*) FROM articles(?) GROUP BY year", word)

    def _search(self, query: str, word: str) -> object:
        return self.index.execute(f"SELECT {query}", [f'"{word}"']).fetchall()

    def verdict(self, word: str) -> float:
        """The same statistic on the same votes, against real shuffles."""
        votes = Query(self.archive, word).votes
        vectors = unit(self.archive.text.space.projected(votes))
        vectors = unit(vectors - vectors.mean(axis=0))
        random, sizes = np.random.default_rng(0), np.maximum(votes.documents[0], 1)
        dates = [votes.periods, *random.permuted(np.tile(votes.periods, (SHUFFLES, 1)), axis=1)]
        members = np.array(dates)[:, None] == np.arange(len(sizes))[:, None]
        sums = members.reshape(-1, len(vectors)).astype(np.float32) @ vectors
        statistics = (sums**2).sum(axis=1).reshape(-1, len(sizes)) @ (1 / sizes)
        return float((statistics >= statistics[0]).mean())

    def _labelled(self) -> tuple[Any, Sequence[str]]:
        words, labels = zip(
            *(pair for pair in starter().labelled if pair[0] in self.whole), strict=True
        )
        return self.whole[words], labels

    def category_scores(self, _: str) -> object:
        return cross_val_predict(ExtraTreesClassifier(200), *self._labelled(), cv=7)

    def suggestions(self, word: str) -> object:
        self.category_scores(word)
        forest = ExtraTreesClassifier(200).fit(*self._labelled())
        return forest.predict_proba(self.whole.vectors[:MOST_SORTED])

    def clusters(self, _: str) -> object:
        vectors = self.whole.vectors[:WORDS]
        labels = KMeans(CLUSTERS, n_init=3).fit_predict(vectors)
        return silhouette_score(vectors, labels, metric="cosine", sample_size=3000)

    def analogies(self, _: str) -> object:
        """Of the whole archive alone, where Azmina also scores every period."""
        questions = self.folder / "questions.txt"
        lines = [": all"]
        for relation in read_relations():
            lines += map(" ".join, np.array(relation.words)[relation.questions])
        questions.write_text("\n".join(lines), "utf-8")
        return self.whole.evaluate_word_analogies(questions, case_insensitive=False)

    def figure(self, word: str, kind: str = "png") -> None:
        rows = -(-len(self.models) // 2)
        figure = Figure((6.7, 3.5 * rows))
        for axes, (words, points) in zip(
            figure.subplots(rows, 2).flat, maps(self.models, word), strict=False
        ):
            _plot(axes, words, points)
        figure.savefig(self.folder / f"figure.{kind}", dpi=300)

    def gif(self, word: str) -> None:
        """As many frames as Azmina's."""
        found, figure = maps(self.models, word), Figure((9.6, 6.2))
        axes = figure.subplots()

        def draw(tick: int) -> list[Any]:
            (words, first), (_, second) = found[tick // GLIDE], found[-(-tick // GLIDE)]
            _plot(axes, words, first + (second - first) * (tick % GLIDE) / GLIDE)
            return []

        film = FuncAnimation(figure, draw, (len(found) - 1) * GLIDE + 1)
        film.save(self.folder / "film.gif", PillowWriter(20), dpi=100)

    def export(self, _: str) -> None:
        for model in (*self.models, self.whole):
            model.save_word2vec_format(str(self.folder / "model.bin"), binary=True)


def _plot(axes: Any, words: list[str], points: Any) -> None:
    axes.clear()
    axes.set_axis_off()
    axes.scatter(*points.T)
    for word, point in zip(words, points, strict=True):
        axes.annotate(word, point)
