"""The stages of a build that turn a corpus into period vectors, their map and their tests."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from pipeline.arrays import Floats, Ints, blocks, centred, evenly, load, save, save_in_parts
from pipeline.indexing.phrases import Phrase, joined
from pipeline.indexing.shards import Indexed
from pipeline.indexing.vocabulary import Vocabulary, choose
from pipeline.meaning import anchored
from pipeline.meaning.anchored import Meanings, Space
from pipeline.meaning.chance import TESTED_USES, Summary, summarise
from pipeline.meaning.layers import Layers
from pipeline.meaning.placing import LANDMARKS
from pipeline.meaning.votes import MOST_USES, Uses, Votes, context_table, gather
from pipeline.messages import AzminaError
from pipeline.progress import progress
from pipeline.settings import PERIOD_USES
from pipeline.text.corpus import Corpus
from pipeline.text.periods import Period
from pipeline.training import tsne, word2vec
from pipeline.training.alignment import Aligner
from pipeline.training.word2vec import Model
from pipeline.workers import Result, Started, Workers

_FITTED_WORDS = 5000
_FITTED_USES = 600_000


class Stages:
    def __init__(
        self, folder: Path, indexed: Indexed, periods: list[Period], workers: Workers
    ) -> None:
        self.folder, self.periods, self.workers = folder, periods, workers
        self.corpus, self.settings = indexed.corpus, indexed.settings
        self.words, self.ranges = len(indexed.spellings), indexed.corpus.ranges(periods)
        # The model of the whole archive needs no phrases, so they are found while it trains.
        self._choosing = workers.start(
            choose, folder, indexed.spellings, self.settings, self.ranges
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self._choosing()

    def run(self, earlier: Model | None) -> None:
        """`earlier` is a model of the same text, if there is one."""
        separate = self.settings.method == "separate"
        layers, landmarks = self._separate() if separate else self._anchored(earlier)
        self._summarise()
        tsne.finish(self.folder, layers, landmarks, self.workers)

    def _anchored(self, earlier: Model | None) -> tuple[Layers, Started[Floats]]:
        corpus = self.corpus
        save(earlier or self._train(corpus.tokens, corpus.starts, self.words), self.folder)
        self._fit_space(load(Model, self.folder))
        counts = self.vocabulary.counts
        every = np.arange(len(counts))
        present = [np.flatnonzero(uses >= PERIOD_USES) for uses in counts.T]
        layers = Layers.create(self.folder, [*present, every], self.settings.dimensions)
        with progress("build.periods", len(every)) as bar:
            self._fill(layers, every[:LANDMARKS], bar.update)
            landmarks = tsne.start(layers, self.settings.seed, self.workers)
            self._fill(layers, every[LANDMARKS:], bar.update)
        return layers, landmarks

    def _fill(self, layers: Layers, rows: Ints, done: Callable[[int], object]) -> None:
        for part, found in self._for_entries(_meanings, rows, done):
            for at in range(len(layers)):
                layer = layers[at]
                slots = layer.slots(part)
                layer.vectors[slots[slots >= 0]] = found.vectors[slots >= 0, at]
                if at < len(self.periods):
                    layer.own[slots[slots >= 0]] = found.own[slots >= 0, at]

    def _separate(self) -> tuple[Layers, Started[Floats]]:
        """The paper's method: a model for each period, and one for the whole archive."""
        corpus, vocabulary, words = self.corpus, self.vocabulary, self.words
        scratch, aligner = self.folder / "joined.npy", Aligner(self.folder)
        run = joined(corpus, vocabulary.phrases, words, scratch)
        bounds, rows = corpus.bounds(self.periods), []
        for (first, last), uses in zip(bounds, vocabulary.counts.T, strict=True):
            model = self._train(run, corpus.starts[first : last + 1], len(uses))
            rows.append(np.flatnonzero(model.inputs.any(axis=1) & (uses >= PERIOD_USES)))
            aligner.add(model.inputs[rows[-1]])
        if len(bounds) > 1:
            model = self._train(run, corpus.starts, len(vocabulary.counts))
        del run
        scratch.unlink()
        # A word that stands mostly inside phrases may be too rare alone to be trained.
        rows.append(np.flatnonzero(model.inputs.any(axis=1)))
        aligner.add(model.inputs[rows[-1]])
        self._fit_space(Model(model.inputs[:words], model.outputs[:words]))
        layers = aligner.finish(rows, list(range(len(bounds))), len(bounds))
        return layers, tsne.start(layers, self.settings.seed, self.workers)

    def _summarise(self) -> None:
        tested = np.flatnonzero(self.vocabulary.counts.sum(axis=1) >= TESTED_USES)
        if not len(tested):
            tested = np.arange(1)
        with progress("build.testing", len(tested)) as bar:
            parts = (part for _, part in self._for_entries(_summary, tested, bar.update))
            save_in_parts(parts, len(tested), self.folder)
        np.save(self.folder / "tested.npy", tested)

    def _train(self, run: Ints, starts: Ints, entries: int) -> Model:
        return word2vec.train(run, starts, entries, self.settings, self.folder, self.workers.count)

    def _fit_space(self, model: Model) -> None:
        corpus, trained = self.corpus, model.inputs.any(axis=1)
        if not trained.any():
            raise AzminaError("build.no_vocabulary", count=self.settings.min_count)
        counts = corpus.counts(self.words)
        anchors, outputs = np.zeros_like(model.inputs), np.zeros_like(model.outputs)
        anchors[trained] = centred(model.inputs[trained])
        outputs[trained] = centred(model.outputs[trained])
        contexts = context_table(outputs, counts, corpus.size)
        attested = np.flatnonzero(trained)[: max(int((counts >= 40).sum()), _FITTED_WORDS // 2)]
        rows = evenly(attested, _FITTED_WORDS)
        most = _FITTED_USES // len(rows) * 2
        uses = [Uses(evenly(corpus.positions([row]), most)) for row in rows.tolist()]
        sample = gather(corpus, contexts, uses, self.ranges)
        save(anchored.fit(contexts, anchors, sample, rows, corpus.sizes(self.periods)), self.folder)

    def _for_entries(
        self,
        job: Callable[[Space, Votes, list[Phrase]], Result],
        rows: Ints,
        done: Callable[[int], object],
    ) -> Iterator[tuple[Ints, Result]]:
        """Runs a job on the votes of these entries, a block at a time on every core."""
        reading = np.minimum(self.vocabulary.counts[rows], MOST_USES).sum(axis=1)
        cost = reading + len(self.periods) * (len(self.periods) // 4 + 2)
        parts = [rows[block] for block in blocks(cost, 60_000)]
        entries = ([*map(self.vocabulary.entry, part.tolist())] for part in parts)
        work = partial(_with_votes, job, self.folder, self.ranges)
        for part, result in zip(parts, self.workers.map(work, entries), strict=True):
            yield part, result
            done(len(part))


def _with_votes(
    job: Callable[[Space, Votes, list[Phrase]], Result],
    folder: Path,
    ranges: Ints,
    entries: list[Phrase],
) -> Result:
    corpus, space = load(Corpus, folder), load(Space, folder)
    uses = [Uses(corpus.positions(entry), len(entry)) for entry in entries]
    return job(space, gather(corpus, space.contexts, uses, ranges), entries)


def _meanings(space: Space, votes: Votes, entries: list[Phrase]) -> Meanings:
    anchors: Floats = space.anchors[[entry[0] for entry in entries]]
    anchors[[len(entry) > 1 for entry in entries]] = 0
    return anchored.meanings(space, votes, anchors)


def _summary(space: Space, votes: Votes, _: list[Phrase]) -> Summary:
    return summarise(votes, space.projected(votes))
