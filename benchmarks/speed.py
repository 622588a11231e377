"""Times each feature through Python, the command line and the browser, beside its baseline.

Prints a Markdown table of median wall times for each archive named. The words are drawn at random
from the archive's common ones. No answer is cached.
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil
from gensim.models import KeyedVectors
from sklearn.manifold import TSNE

from azmina.exports.frames import Format, export
from azmina.questions.changes import changes
from azmina.questions.evidence import verdict
from azmina.questions.neighbours import neighbours
from azmina.questions.passages import passages
from azmina.questions.query import Query, completions
from azmina.questions.trends import frequency
from azmina.scene.story import Story
from azmina.view import View
from pipeline.library import Library
from pipeline.library.archive import Archive

Row = tuple[str, str]
AZMINA = [sys.executable, "-m", "azmina"]


def sample(archive: Archive, count: int, seed: int = 0) -> list[str]:
    """Content words that have a vector in every period."""
    rows = np.flatnonzero((archive.counts >= 10).all(axis=1) & ~archive.function)
    return [archive.spellings[row] for row in random.Random(seed).choices(rows, k=count)]


def timed(ask: Callable[[Any], object], inputs: Sequence[object]) -> float:
    """Median milliseconds."""
    times = []
    for each in inputs:
        started = time.perf_counter()
        ask(each)
        times.append(time.perf_counter() - started)
    return 1000 * median(times)


def the_papers_way(archive: Archive) -> Callable[[str], None]:
    """gensim's most_similar and a t-SNE for each period, on the same vectors."""
    models = []
    for at in range(len(archive.periods)):
        layer = archive.layers[at]
        models.append(KeyedVectors(layer.vectors.shape[1]))
        models[-1].add_vectors([archive.spellings[row] for row in layer.rows], layer.vectors)
        models[-1].fill_norms()

    def ask(word: str) -> None:
        for model in models:
            nearest = [word, *(other for other, _ in model.most_similar(word, topn=20))]
            TSNE(init="pca", perplexity=5, random_state=0).fit(model[nearest])

    return ask


def in_python(library: Library, archive: Archive) -> Iterator[Row]:
    words, query = sample(archive, 30), partial(Query, archive)
    commonest = [archive.spellings[0]] * 5
    ours = timed(lambda word: neighbours(query(word)), words)
    theirs = timed(the_papers_way(archive), words[:7])
    yield "Neighbours, k = 20", f"{ours:.0f}"
    yield "The paper's way", f"{theirs:.0f} ({theirs / ours:.0f} times)"

    def story(word: str) -> Story:
        return Story.of(library, View(archive.name, word))

    asked: dict[str, tuple[Callable[[str], object], list[str]]] = {
        "Passages": (lambda word: passages(query(word)), words),
        "Passages, commonest word": (lambda word: passages(query(word)), commonest),
        "Verdict": (lambda word: verdict(query(word)), words),
        "Verdict, commonest word": (lambda word: verdict(query(word)), commonest),
        "Frequency by year": (lambda word: frequency(query(word)), words),
        "Suggestions": (lambda word: completions(archive, word[:3]), words[:7]),
        "Neighbours, stability, verdict and scene": (lambda word: story(word).scene(), words[:7]),
        "List of changes": (lambda _: changes(archive), words[:1]),
        "Still figure, PNG": (lambda word: export(story(word), "png", Format()), words[:3]),
        "GIF": (lambda word: export(story(word), "gif", Format()), words[:1]),
    }
    for name, (ask, inputs) in asked.items():
        yield name, f"{timed(ask, inputs):.0f}"


def on_the_command_line(library: Library, archive: Archive) -> Iterator[Row]:
    where, word = [f"--archive={archive.name}", f"--library={library.folder}"], sample(archive, 1)
    run = partial(subprocess.run, check=True, capture_output=True)
    for arguments in (
        ["--help"],
        ["neighbors", *word, *where],
        ["passages", *word, *where],
        ["changes", *where],
    ):
        yield f"`azmina {arguments[0]}`", f"{timed(run, [AZMINA + arguments] * 3):.0f}"


@contextmanager
def server(library: Library) -> Iterator[tuple[str, psutil.Process]]:
    command = [*AZMINA, "serve", "--port=0", "--no-browser", f"--library={library.folder}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = next(iter(process.stderr or ())).split()
            yield (
                next(word for word in said if word.startswith("http")),
                psutil.Process(process.pid),
            )
        finally:
            process.terminate()


def in_a_browser(library: Library, archive: Archive) -> Iterator[Row]:
    from playwright.sync_api import sync_playwright

    started = time.perf_counter()
    with server(library) as (address, _):
        yield "Server start", f"{1000 * (time.perf_counter() - started):.0f}"
        with sync_playwright() as playwright:
            quiet = ["--disable-background-networking", "--disable-gpu"]
            tab = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=quiet
            ).new_page()

            def first(_: object) -> None:
                tab.goto(f"{address}?archive={archive.name}")
                tab.wait_for_selector(".player[data-drawn]")

            def another(word: str) -> None:
                tab.fill("#word", word)
                tab.press("#word", "Enter")
                tab.wait_for_selector(f'.player[data-drawn][data-word="{word}"]')

            def read(_: object) -> None:
                tab.click(".ranking:visible .read")
                tab.wait_for_selector(".passages")

            yield "Browser: first picture", f"{timed(first, [0]):.0f}"
            sent = tab.evaluate(
                "performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), 0)"
            )
            yield "Browser: kB sent for it", f"{sent / 1000:.0f}"
            yield "Browser: next word", f"{timed(another, sample(archive, 7, 1)):.0f}"
            yield "Browser: passages", f"{timed(read, [0]):.0f}"


def in_a_class(
    library: Library, archive: Archive, seconds: float, people: int = 30
) -> Iterator[Row]:
    """Each person asks for a new word as soon as the last has come."""
    with server(library) as (address, process):
        end = time.perf_counter() + seconds

        def person(seat: int) -> list[float]:
            waits = []
            for word in sample(archive, 2000, seat + 2):
                if (started := time.perf_counter()) > end:
                    break
                value = {
                    "path": "/",
                    "search": "?" + urlencode({"archive": archive.name, "word": word}),
                }
                body = {
                    "output": "..header.children...page.children..",
                    "outputs": [
                        {"id": name, "property": "children"} for name in ("header", "page")
                    ],
                    "inputs": [{"id": "page-request", "property": "data", "value": value}],
                    "changedPropIds": [],
                }
                headers = {"Content-Type": "application/json"}
                request = urllib.request.Request(
                    f"{address}_dash-update-component", json.dumps(body).encode(), headers
                )
                with urllib.request.urlopen(request, timeout=120) as answer:
                    if f'"data-word": {json.dumps(word)}' not in json.dumps(json.load(answer)):
                        raise RuntimeError(f"The answer for {word} was not its own")
                waits.append(1000 * (time.perf_counter() - started))
            return waits

        with ThreadPoolExecutor(people) as threads:
            waits = np.concatenate(list(threads.map(person, range(people))))
        yield f"Class of {people}: answers", str(len(waits))
        yield (
            "Class: median, 95th percentile",
            "{:.0f}, {:.0f}".format(*np.percentile(waits, [50, 95])),
        )
        yield "Class: server's MB at the end", f"{process.memory_info().rss / 1e6:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="+")
    parser.add_argument("--library")
    parser.add_argument("--class-seconds", type=float, default=60)
    args = parser.parse_args()
    library = Library(args.library)
    parts = (
        in_python,
        on_the_command_line,
        in_a_browser,
        partial(in_a_class, seconds=args.class_seconds),
    )
    columns = [
        dict(row for part in parts for row in part(library, library.open(name)))
        for name in args.archive
    ]
    print("| ms |", " | ".join(args.archive), "|\n|---" + "|---" * len(columns) + "|")
    for name in columns[0]:
        print("|", " | ".join([name, *(column[name] for column in columns)]), "|")


if __name__ == "__main__":
    main()
