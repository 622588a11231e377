"""Building an archive: sources -> documents -> corpus -> vectors -> map -> library."""

import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from pipeline.arrays import load
from pipeline.indexing import intake
from pipeline.indexing.shards import index
from pipeline.library import Library, store
from pipeline.library.archive import Archive
from pipeline.library.manifest import Manifest
from pipeline.library.publishing import publish
from pipeline.messages import AzminaError, Message
from pipeline.ocr.settings import OcrSettings
from pipeline.settings import Settings
from pipeline.sources.options import ReadOptions
from pipeline.text.decoding import decode
from pipeline.text.periods import cut, parse_cuts
from pipeline.text.tokeniser import language_code
from pipeline.training.stages import Stages
from pipeline.training.word2vec import Model
from pipeline.workers import Workers, all_cores, pool

_CHOICES = {f.name for kind in (Settings, ReadOptions, OcrSettings) for f in fields(kind)} - {
    "workers"
}


def build(
    library: Library,
    name: str,
    sources: Sequence[str | Path] = (),
    choices: dict[str, Any] | None = None,
    *,
    add: bool = False,
    replacing: bool = False,
    workers: int | None = None,
) -> Manifest:
    """`choices` names fields of Settings, ReadOptions or OcrSettings; the rest have defaults.

    With `add`, or with no sources, the archive keeps its documents and its earlier settings.
    """
    choices, workers = choices or {}, workers or all_cores()
    for unknown in choices.keys() - _CHOICES:
        raise AzminaError("build.unknown_choice", choice=unknown, known=", ".join(sorted(_CHOICES)))
    files = [Path(source) for source in sources]
    paths = [str(file.resolve()) for file in files]
    with library.staging(name) as folder:
        earlier = None if replacing or name not in library else Manifest.read(folder.parent)
        growing = add or not sources
        if earlier and not growing and set(paths) != set(earlier.sources):
            raise AzminaError("build.other_sources", name=name)
        if growing and (earlier or not sources):
            archive = library.open(name)
            if not archive.has_text:
                raise AzminaError("query.needs_text", name=name)
            shutil.copyfile(archive.folder / store.FILE_NAME, folder / store.FILE_NAME)
            choices = archive.manifest.choices | choices
            paths = list(dict.fromkeys(archive.manifest.sources + paths))
        settings = _settings(choices)
        with closing(store.Store(folder, writable=True)) as documents, pool(workers) as team:
            team.warm_up(Stages.__module__, "scipy.sparse")
            if sources:
                ocr = OcrSettings(**_fields_of(OcrSettings, choices), workers=workers)
                intake.take_in(documents, files, _read_options(choices), folder.parent, ocr, team)
            if not documents.rows("SELECT 1 FROM documents LIMIT 1"):
                raise intake.why_nothing(documents.skipped(1))
            manifest = _learn(folder, documents, settings, earlier, team)
        publish(folder, replace(manifest, sources=paths, choices=_fields_of(Settings, choices)))
    return manifest


def preview(
    library: Library,
    name: str,
    sources: Sequence[Path],
    choices: dict[str, Any],
    *,
    add: bool = False,
    workers: int | None = None,
) -> intake.Preview:
    """What `build` would read from these sources, and how it would cut them."""
    if add and name in library:
        choices = library.open(name).manifest.choices | choices
    with library.writing(), pool(workers or all_cores()) as team:
        return intake.preview(sources, _read_options(choices), _settings(choices), team)


def _settings(choices: dict[str, Any]) -> Settings:
    settings = Settings.chosen(_fields_of(Settings, choices))
    parse_cuts(settings.periods)  # refuse bad periods before hours of OCR, not after
    return settings


def read_phrases(file: Path) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, decode(file.read_bytes()).splitlines())))


def _read_options(choices: dict[str, Any]) -> ReadOptions:
    return ReadOptions(**_fields_of(ReadOptions, choices))


def _fields_of(kind: type, choices: dict[str, Any]) -> dict[str, Any]:
    chosen = {field.name: choices[field.name] for field in fields(kind) if field.name in choices}
    if "language" in chosen and kind is not OcrSettings:  # which can read several: ar+fr
        chosen["language"] = language_code(chosen["language"])
    if "periods" in chosen:
        chosen["periods"] = str(chosen["periods"])
    return chosen


def _learn(
    folder: Path,
    documents: store.Store,
    settings: Settings,
    earlier: Manifest | None,
    workers: Workers,
) -> Manifest:
    checksum = documents.checksum()
    indexed = index(folder, documents, settings, workers)
    corpus, settings = indexed.corpus, indexed.settings
    days, lengths = corpus.days, corpus.lengths
    periods = cut(days, lengths, settings.periods, from_first_year=settings.from_first_year)
    stages = Stages(folder, indexed, periods, workers)
    stages.run(_reusable(folder.parent, earlier, settings, checksum))
    warnings = intake.find_warnings(documents, periods, days, lengths) + stages.vocabulary.warnings
    if settings.method == "separate" and len(periods) > 1:
        warnings.append(Message("build.separate"))
    engines = documents.rows("SELECT DISTINCT engine FROM documents WHERE engine != '' ORDER BY 1")
    return Manifest(
        settings,
        periods,
        corpus.sizes(periods).tolist(),
        checksum,
        stages.words,
        documents=len(days),
        skipped=documents.rows("SELECT COUNT(*) FROM skipped")[0][0],
        years=intake.tally_years(documents, days, lengths),
        engines=[engine for (engine,) in engines],
        confidence=documents.rows("SELECT AVG(confidence) FROM documents")[0][0],
        warnings=warnings,
    )


def _reusable(
    home: Path, earlier: Manifest | None, settings: Settings, checksum: str
) -> Model | None:
    """New periods or phrases over the same text need no new training."""
    if earlier is None or earlier.checksum != checksum or earlier.settings == settings:
        return None
    unchanged = {f: getattr(earlier.settings, f) for f in ("periods", "phrases", "own_phrases")}
    if replace(settings, **unchanged) != earlier.settings:
        return None
    try:
        return load(Model, Archive(home).folder) if settings.method == "anchored" else None
    except AzminaError:  # rebuilding is the remedy for a damaged archive
        return None
