"""The stages of a build that turn a corpus into period vectors and the summary for testing."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from pipeline.arrays import Floats, Ints, blocks, centred, evenly, load, save
from pipeline.indexing.phrases import Phrase, joined
from pipeline.indexing.vocabulary import Vocabulary
from pipeline.meaning import anchored
from pipeline.meaning.anchored import Meanings, Space
from pipeline.meaning.chance import TESTED_USES, Summary, summarise
from pipeline.meaning.layers import Layers
from pipeline.meaning.votes import MOST_USES, Uses, Votes, context_table, gather
from pipeline.messages import AzminaError
from pipeline.progress import progress
from pipeline.settings import PERIOD_USES, Settings
from pipeline.text.corpus import Corpus
from pipeline.text.periods import Period
from pipeline.training import word2vec
from pipeline.training.alignment import Aligner
from pipeline.training.word2vec import Model

Result = TypeVar("Result")
_FITTED_WORDS = 5000
_FITTED_USES = 600_000


@dataclass(frozen=True)
class Stages:
    folder: Path
    corpus: Corpus
    vocabulary: Vocabulary
    periods: list[Period]
    settings: Settings
    executor: Executor
    workers: int

    def anchored(self, model: Model | None) -> Layers:
        """`model` is an earlier one of the same text, if there is one."""
        corpus, words = self.corpus, self.vocabulary.words
        model = model or self._train(corpus.tokens, corpus.starts, words)
        save(model, self.folder)
        self._fit_space(model)
        counts = self.vocabulary.counts
        every = np.arange(len(counts))
        present = [np.flatnonzero(uses >= PERIOD_USES) for uses in counts.T]
        layers = Layers.create(self.folder, [*present, every], self.settings.dimensions)
        for rows, found in self._for_entries(_meanings, every, "build.periods"):
            for at in range(len(layers)):
                layer = layers[at]
                slots = layer.slots(rows)
                layer.vectors[slots[slots >= 0]] = found.vectors[slots >= 0, at]
                if at < len(self.periods):
                    layer.own[slots[slots >= 0]] = found.own[slots >= 0, at]
        return layers

    def separate(self) -> Layers:
        """The paper's method: a model for each period, and one for the whole archive."""
        corpus, vocabulary = self.corpus, self.vocabulary
        scratch, aligner = self.folder / "joined.npy", Aligner(self.folder)
        run = joined(corpus, vocabulary.entries[vocabulary.words :], vocabulary.words, scratch)
        bounds, rows = corpus.bounds(self.periods), []
        for (first, last), uses in zip(bounds, vocabulary.counts.T, strict=True):
            model = self._train(run, corpus.starts[first : last + 1], len(uses))
            rows.append(np.flatnonzero(model.inputs.any(axis=1) & (uses >= PERIOD_USES)))
            aligner.add(model.inputs[rows[-1]])
        if len(bounds) > 1:
            model = self._train(run, corpus.starts, len(vocabulary.entries))
        del run
        scratch.unlink()
        # A word that stands mostly inside phrases may be too rare alone to be trained.
        rows.append(np.flatnonzero(model.inputs.any(axis=1)))
        aligner.add(model.inputs[rows[-1]])
        self._fit_space(Model(model.inputs[: vocabulary.words], model.outputs[: vocabulary.words]))
        return aligner.finish(rows, list(range(len(bounds))), len(bounds))

    def summarise(self) -> None:
        tested = np.flatnonzero(self.vocabulary.counts.sum(axis=1) >= TESTED_USES)
        if not len(tested):
            tested = np.arange(1)
        parts = [part for _, part in self._for_entries(_summary, tested, "build.testing")]
        save(Summary.join(parts), self.folder)
        np.save(self.folder / "tested.npy", tested)

    def _train(self, run: Ints, starts: Ints, entries: int) -> Model:
        return word2vec.train(run, starts, entries, self.settings, self.folder, self.workers)

    def _fit_space(self, model: Model) -> None:
        corpus, trained = self.corpus, model.inputs.any(axis=1)
        if not trained.any():
            raise AzminaError("build.no_vocabulary", count=self.settings.min_count)
        counts = self.vocabulary.counts[: self.vocabulary.words].sum(axis=1)
        anchors, outputs = np.zeros_like(model.inputs), np.zeros_like(model.outputs)
        anchors[trained] = centred(model.inputs[trained])
        outputs[trained] = centred(model.outputs[trained])
        contexts = context_table(outputs, counts, int(corpus.offsets[-1]))
        attested = np.flatnonzero(trained)[: max(int((counts >= 40).sum()), _FITTED_WORDS // 2)]
        rows = evenly(attested, _FITTED_WORDS)
        most = _FITTED_USES // len(rows) * 2
        uses = [Uses(evenly(corpus.positions([row]), most)) for row in rows.tolist()]
        sample = gather(corpus, contexts, uses, corpus.ranges(self.periods))
        space = anchored.fit(contexts, anchors, sample, rows, corpus.sizes(self.periods))
        save(space, self.folder)

    def _for_entries(
        self, job: Callable[[Space, Votes, list[Phrase]], Result], rows: Ints, stage: str
    ) -> Iterator[tuple[Ints, Result]]:
        """Runs a job on the votes of these entries, a block at a time on every core."""
        reading = np.minimum(self.vocabulary.counts[rows], MOST_USES).sum(axis=1)
        cost = reading + len(self.periods) * (len(self.periods) // 4 + 2)
        parts = [rows[block] for block in blocks(cost, 60_000)]
        entries = ([self.vocabulary.entries[row] for row in part] for part in parts)
        work = partial(_with_votes, job, self.folder, self.corpus.ranges(self.periods))
        with progress(stage, len(rows)) as bar:
            for part, result in zip(parts, self.executor.map(work, entries), strict=True):
                yield part, result
                bar.update(len(part))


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
