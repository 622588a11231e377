"""The online features on one archive: through Python, a command and a browser, and the baseline."""

import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

import azmina
from azmina.evaluation.analogies import analogies
from azmina.evaluation.questions import read_relations
from azmina.exports.frames import Format, export
from azmina.exports.vectors import export_vectors
from azmina.questions.categories.examples import Examples, change_examples
from azmina.questions.categories.reading import starter
from azmina.questions.categories.scores import cross_validate
from azmina.questions.categories.sorter import Sorter
from azmina.questions.clusters import clusters
from azmina.questions.compare import Comparison
from azmina.questions.matching import MatchedSample
from azmina.questions.query import completions
from azmina.scene.story import Story
from benchmarks.speed import papers_way
from benchmarks.speed.baselines import Baselines
from benchmarks.speed.browser import DRAWN, bytes_sent, fetch, go, new_tab, server, serving
from benchmarks.speed.clock import AZMINA, Row, milliseconds, run
from pipeline.library import Library
from pipeline.library.archive import Archive
from pipeline.scratch import scratch

_THINNED = 100
Ask = Callable[[str], object]


@dataclass(frozen=True)
class Feature:
    name: str
    python: Ask | None
    command: str | None  # WORD stands for the word
    browser: Ask | None
    baseline: Ask | None
    runs: int = 5
    kept: bool = False  # what the run before it left on disk is still there
    thinned: int = 1  # the baseline does one part in so many of the work, and is scaled up


def sample(archive: Archive, count: int, also_in: Archive | None = None) -> list[str]:
    """Content words, at random, that have a vector in every period."""
    rows = np.flatnonzero((archive.counts >= 10).all(axis=1) & ~archive.function).tolist()
    rows = [row for row in rows if not also_in or archive.keys[row] in also_in.rows]
    random.Random(0).shuffle(rows)
    return [archive.spellings[row] for row in np.resize(rows, count)]


def table(library: Library, name: str, other: str) -> Iterator[Row]:
    yield f"{name}, ms", "Python", "Command", "Browser", "Baseline", "Times"
    archive = library.open(name)
    words = iter(sample(archive, 1000, library.open(other)))
    with scratch() as folder:
        baselines = Baselines(archive, folder)
        yield from _starting(library, name, folder, words)
        with server(serving(library)) as (address, _), new_tab(address) as tab:
            tab.goto(f"/?archive={name}")
            tab.wait_for_selector(DRAWN)
            for feature in _features(library, name, other, tab, baselines):
                yield _timed(feature, library, archive, [next(words) for _ in range(feature.runs)])


def _timed(feature: Feature, library: Library, archive: Archive, words: list[str]) -> Row:
    def command(word: str) -> None:
        arguments = (word if part == "WORD" else part for part in str(feature.command).split())
        run(*AZMINA, *arguments, "--library", library.folder)

    times = []
    for ask in (feature.python, command if feature.command else None, feature.browser):
        for file in () if feature.kept else archive.folder.glob("kept-*"):
            file.unlink()
        times.append(ask and milliseconds(ask, words))
    theirs = None
    if feature.baseline:  # scaling up would multiply a stall too, so the quicker of two counts
        tries = 2 if feature.thinned == _THINNED else 1
        theirs = min(milliseconds(feature.baseline, words) for _ in range(tries)) * feature.thinned
    return feature.name, *times, theirs, theirs and times[0] and theirs / times[0]


def _starting(library: Library, name: str, models: Path, words: Iterator[str]) -> Iterator[Row]:
    """The baseline here is a script or a bare Dash app, so it is set against the same interface."""
    script, five = (
        [sys.executable, papers_way.__file__, str(models)],
        [next(words) for _ in range(5)],
    )
    yield "`--help`", None, milliseconds(partial(run, *AZMINA), ["--help"] * 5), None, None, None
    where = "--archive", name, "--library", library.folder
    ours = milliseconds(partial(run, *AZMINA, "neighbors", *where), five)
    theirs = milliseconds(partial(run, *script), five[:3])
    yield "Neighbours from a shell", None, ours, None, theirs, theirs / ours

    def azminas(tab: Page, word: str) -> None:
        if tab.url == "about:blank":
            tab.goto(f"/?archive={name}&word={word}")
            tab.wait_for_selector(DRAWN)
        else:
            go(tab, "/", DRAWN, archive=name, word=word)

    def papers(tab: Page, word: str) -> None:
        tab.goto(f"/#{word.encode().hex()}")
        tab.wait_for_function(
            "(w) => document.querySelector('.gtitle')?.textContent === w", arg=word
        )

    def visit(command: list[str], show: Callable[[Page, str], None]) -> list[float]:
        started = time.perf_counter()
        with server(command) as (address, _):
            start = 1000 * (time.perf_counter() - started)
            with new_tab(address) as tab:
                first, sent = (
                    milliseconds(partial(show, tab), [next(words)]),
                    bytes_sent(tab) / 1000,
                )
                return [start, first, sent, milliseconds(partial(show, tab), five)]

    visits = [[visit(serving(library), azminas), visit(script, papers)] for _ in range(3)]
    names = "Server start", "First picture", "kB sent for it", "Next word"
    for row, (own, plain) in zip(names, np.median(visits, axis=0).T.tolist(), strict=True):
        yield row, None, None, own, plain, plain / own


def _features(
    library: Library, name: str, other: str, tab: Page, base: Baselines
) -> Iterator[Feature]:
    archive, at = library.open(name), f"--archive {name}"
    query, commonest = partial(azmina.Query, archive), archive.spellings[0]
    show, download = partial(go, tab, archive=name), partial(fetch, tab, archive=name)

    def story(word: str, layout: str = "refined") -> Story:
        return Story.of(library, azmina.View(name, word, layout=layout))

    def afresh() -> Archive:
        """Nothing about it is remembered in this process."""
        return Library(library.folder).open(name)

    yield Feature(
        "Neighbours", lambda w: azmina.neighbours(query(w)), None, None, base.neighbours, 15
    )

    def picture(layout: str, command: str | None = None) -> Feature:
        return Feature(
            f"With stability, verdict and labels: {layout}",
            lambda w: story(w, layout).scene(),
            command,
            lambda w: show("/", DRAWN, word=w, layout=layout),
            base.neighbours,
        )

    yield from (
        picture("refined", f"neighbors WORD --evidence {at}"),
        picture("3d"),
        picture("atlas"),
    )
    yield Feature(
        "Completions",
        lambda w: completions(archive, w[:3]),
        None,
        lambda w: download("/suggest", word=w[:3]),
        base.completions,
    )
    yield Feature("Verdict", lambda w: azmina.verdict(query(w)), None, None, base.verdict, 15)
    yield Feature(
        "Frequency by year",
        lambda w: azmina.frequency(query(w)),
        None,
        lambda w: show("/", ".chart .main-svg", word=w, open="time"),
        base.frequency,
    )
    show("/", DRAWN)
    yield Feature(
        "Passages",
        lambda w: azmina.passages(query(w)),
        f"passages WORD {at}",
        lambda w: show("/", ".passages", read=w),
        base.passages,
    )
    yield Feature(
        "Passages of the commonest word",
        lambda _: azmina.passages(query(commonest)),
        f"passages {commonest} {at}",
        lambda _: show("/", ".passages", read=commonest),
        lambda _: base.passages(commonest),
        1,
    )

    def exported(kind: str, baseline: Ask | None = None, runs: int = 1) -> Feature:
        return Feature(
            f"Export: {kind.upper()}",
            lambda w: export(story(w), kind, Format()),
            f"frames WORD {at} --out {base.folder}/out.{kind}",
            lambda w: download(f"/download/explorer/azmina.{kind}", word=w),
            baseline,
            runs,
        )

    yield from (exported("png", base.figure, 3), exported("gif", base.gif))
    yield exported("pdf", partial(base.figure, kind="pdf"))
    yield from map(exported, ("mp4", "html", "csv"))
    yield Feature(
        "List of changes",
        lambda _: azmina.changes(archive),
        f"changes {at}",
        lambda _: show("/changes", ".card h2"),
        lambda _: base.shuffles(archive.text.tested[::_THINNED]),
        1,
        thinned=_THINNED,
    )

    def comparison() -> Comparison:
        return Comparison(archive, library.open(other))

    pair = f"--archives {name} {other}"
    for again in (False, True):
        yield Feature(
            "Compare: a word, again" if again else "Compare: the first word",
            lambda w: comparison().contrast(w),
            f"compare WORD {pair}",
            lambda w: show("/compare", DRAWN, other=other, word=w),
            base.neighbours,
            3 if again else 1,
            again,
            thinned=2,
        )
    compared = MatchedSample(archive, library.open(other)).tested[0]
    for again in (False, True):
        yield Feature(
            "Compare: the list" + ", again" * again,
            lambda _: comparison().differences(),
            f"compare {pair}",
            None
            if again
            else lambda _: show("/compare", "#fold-list .card", other=other, open="list"),
            lambda _: base.shuffles(compared[::_THINNED]),
            1,
            again,
            _THINNED,
        )

    change_examples(archive, lambda _: Examples())
    yield Feature(
        "Clusters",
        lambda _: clusters(afresh()),
        f"clusters {at}",
        lambda _: show("/categories", ".clusters"),
        base.clusters,
        1,
    )
    change_examples(archive, lambda _: starter())
    yield Feature(
        "Categories: scores",
        lambda _: cross_validate(Sorter(afresh(), starter())),
        f"categories {at}",
        None,
        base.category_scores,
        1,
    )

    def suggest(_: str) -> object:
        sorter = Sorter(afresh(), starter())
        return cross_validate(sorter), sorter.vocabulary

    for again in (False, True):
        yield Feature(
            "Categories: with suggestions" + ", again" * again,
            suggest,
            f"categories --suggest 10 {at}",
            None if again else lambda _: show("/categories", ".sorted", top="30"),
            base.suggestions,
            1,
            again,
        )
    yield Feature(
        "Analogies",
        lambda _: analogies(archive, read_relations()),
        f"evaluate analogies {at}",
        lambda _: show("/archives", ".scores", open=f"scores-{name}"),
        base.analogies,
        1,
    )
    vectors = base.folder / "vectors"
    yield Feature(
        "Export vectors",
        lambda _: export_vectors(archive, vectors),
        f"export-vectors {at} --out {vectors}",
        None,
        base.export,
        1,
    )
    yield Feature(
        "Import them", None, f"import-vectors {vectors} --archive imported --replace", None, None, 1
    )
    library.delete("imported")
