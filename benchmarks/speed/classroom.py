"""A class that asks for new words, each person as soon as their last answer has come."""

import json
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import numpy as np

from benchmarks.speed.browser import server, serving
from benchmarks.speed.clock import Row, seconds
from benchmarks.speed.features import sample
from pipeline.library import Library

PEOPLE, SECONDS = 30, 60


def table(library: Library, name: str) -> Iterator[Row]:
    """A failed answer, or someone else's, ends the run."""
    words = sample(library.open(name), 100 * PEOPLE)
    with server(serving(library)) as (address, process), ThreadPoolExecutor(PEOPLE) as threads:
        end = time.perf_counter() + SECONDS

        def person(seat: int) -> list[float]:
            own = (word for word in words[seat::PEOPLE] if time.perf_counter() < end)
            return [seconds(_ask, address, name, word) for word in own]

        people, memory = [threads.submit(person, seat) for seat in range(PEOPLE)], []
        for _ in range(2):
            time.sleep(SECONDS / 2)
            memory.append(process.memory_info().rss / 1e6)
        waits = np.concatenate([each.result() for each in people]) * 1000
    yield (
        f"Class of {PEOPLE}",
        "Answers",
        "Median ms",
        "95th percentile",
        "MB halfway",
        "at the end",
    )
    yield name, len(waits), *np.percentile(waits, [50, 95]).tolist(), *memory


def _ask(address: str, archive: str, word: str) -> None:
    asked = {"path": "/", "search": "?" + urlencode({"archive": archive, "word": word})}
    body = {
        "output": "..header.children...page.children..",
        "outputs": [{"id": name, "property": "children"} for name in ("header", "page")],
        "inputs": [{"id": "page-request", "property": "data", "value": asked}],
        "changedPropIds": [],
    }
    headers = {"Content-Type": "application/json"}
    callback = f"{address}_dash-update-component"
    request = urllib.request.Request(callback, json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=120) as answer:
        if f'"data-word": {json.dumps(word)}' not in json.dumps(json.load(answer)):
            raise RuntimeError(f"The answer for {word} was not its own")
