"""Published models -> an archive with vectors and a map, but no text."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from pipeline.arrays import Ints
from pipeline.indexing.vocabulary import save_vocabulary
from pipeline.library import Library
from pipeline.library.archive import UNKNOWN
from pipeline.library.manifest import Manifest
from pipeline.library.publishing import publish
from pipeline.messages import AzminaError
from pipeline.progress import progress
from pipeline.settings import MOST_WORDS, Settings
from pipeline.sources.published import PublishedModel, read_published
from pipeline.text.function_words import is_function_word
from pipeline.text.periods import MOST_PERIODS, Period
from pipeline.text.tokeniser import Tokeniser, language_code
from pipeline.training import tsne
from pipeline.training.alignment import Aligner
from pipeline.workers import all_cores, pool


def import_vectors(
    library: Library, name: str, files: Sequence[Path], language: str, *, replacing: bool = False
) -> Manifest:
    language = language_code(language)
    tokeniser, checksum = Tokeniser(language), hashlib.sha256()
    paths = [str(file.resolve()) for file in files]
    with library.staging(name) as folder:
        if (
            name in library
            and not replacing
            and {*Manifest.read(folder.parent).sources} != {*paths}
        ):
            raise AzminaError("build.import_over", name=name)
        aligner, dimensions = Aligner(folder), 0
        spellings: dict[str, str] = {}
        ranks: dict[str, float] = {}
        read: list[tuple[Period | None, list[str], Ints]] = []
        with progress("build.importing") as bar:
            for model in read_published(files):
                if dimensions not in (0, model.vectors.shape[1]):
                    raise AzminaError("build.import_sizes", file=model.file.name, size=dimensions)
                dimensions = model.vectors.shape[1]
                entries, counts = _entries(model, tokeniser)
                for rank, (key, (_, spelling)) in enumerate(entries.items(), 1):
                    spellings.setdefault(key, spelling)
                    ranks[key] = ranks.get(key, 0) + 1 / rank  # Zipf's law stands in for counts
                vectors = model.vectors[[at for at, _ in entries.values()]]
                checksum.update(vectors.tobytes())
                aligner.add(vectors)
                read.append((_period(model), list(entries), counts))
                bar.update()

        keys = sorted(ranks, key=lambda key: -ranks[key])
        row_of = {key: row for row, key in enumerate(keys)}
        rows = [np.array([row_of[key] for key in found], np.int32) for _, found, _ in read]
        dated = [(period, at) for at, (period, _, _) in enumerate(read) if period]
        periods = _checked([period for period, _ in dated])
        counts = np.full((len(keys), len(dated)), UNKNOWN, np.int64)
        for column, (_, at) in enumerate(dated):
            counts[rows[at], column] = read[at][2]
        printed = [spellings[key] for key in keys]
        save_vocabulary(folder, keys, printed, counts, is_function_word(tokeniser, keys))

        whole = next((at for at, (period, _, _) in enumerate(read) if not period), None)
        layers = aligner.finish(rows, [at for _, at in dated], whole)
        settings = Settings(language, method="imported", phrases="off", dimensions=dimensions)
        with pool(all_cores()) as workers:
            tsne.finish(folder, layers, tsne.start(layers, settings.seed, workers), workers)
        tokens = [int(column[column > 0].sum()) or None for column in counts.T]
        manifest = Manifest(settings, periods, tokens, checksum.hexdigest(), len(keys), {}, paths)
        publish(folder, manifest)
    return manifest


def _entries(
    model: PublishedModel, tokeniser: Tokeniser
) -> tuple[dict[str, tuple[int, str]], Ints]:
    """Each key's place in the model and its spelling, and its count.

    Of several spellings, the first has its vector taken: models list common words first.
    """
    entries: dict[str, tuple[int, str]] = {}
    counts: dict[str, int] = {}
    for at, word in enumerate(model.words):
        spelling = " ".join(map(tokeniser.spelling, tokeniser.printed(word)))
        key = tokeniser.key(spelling)
        if key and (key in entries or len(entries) < MOST_WORDS):
            entries.setdefault(key, (at, spelling))
            counts[key] = UNKNOWN if model.counts is None else counts.get(key, 0) + model.counts[at]
    if not entries:
        raise AzminaError("build.no_words").at(model.file.name)
    return entries, np.array(list(counts.values()))


def _period(model: PublishedModel) -> Period | None:
    if model.first_year is None or model.last_year is None:
        return None
    return Period.of_years(model.first_year, model.last_year)


def _checked(periods: list[Period]) -> list[Period]:
    if not periods:
        raise AzminaError("build.import_undated")
    if len(periods) > MOST_PERIODS:
        raise AzminaError("build.too_many_periods", count=len(periods), limit=MOST_PERIODS)
    for earlier, later in pairwise(periods):
        if later.first == earlier.first or later.years[0] < earlier.years[1]:
            raise AzminaError("build.import_overlap", first=earlier.label, second=later.label)
    return periods
