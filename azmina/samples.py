"""The sample periodicals that ship with Azmina."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from tqdm import tqdm

from azmina.jobs import Job
from pipeline.files import bundled
from pipeline.library import Library
from pipeline.messages import AzminaError, say
from pipeline.workers import all_cores

SAMPLES = ("al-manar", "al-muqtabas", "lughat-al-arab")


def build_samples(library: Library) -> None:
    """Builds those that are missing, side by side. One worker each makes them repeatable."""
    if not (missing := [name for name in SAMPLES if name not in library]):
        return
    print(say("build.samples"), file=sys.stderr)

    def build(name: str) -> AzminaError | None:
        source = bundled(f"data/periodicals/{name}.jsonl.xz")
        job = Job(library, name, ["--workers=1", str(source)])
        look = "{desc:<42}{percentage:3.0f}% |{bar:24}|{postfix}"
        with tqdm(position=missing.index(name), bar_format=look) as bar:
            while not job.ended.wait(0.25):
                _show(bar, name, job.progress)
            _show(bar, name, {"stage": job.progress["stage"], "done": 1, "total": 1})
        return job.error

    # All at once: two cores then finish together, where a queue would leave one idle.
    with ThreadPoolExecutor(len(missing) if all_cores() > 1 else 1) as threads:
        errors = list(threads.map(build, missing))
    for name, error in zip(missing, errors, strict=True):
        if error:
            raise error.at(name)


def _show(bar: tqdm, name: str, state: dict[str, float | str | None]) -> None:
    title = f"{name}: {say(str(state['stage']))}"
    if title == bar.desc and not sys.stderr.isatty():  # a log needs each stage once
        return
    left = state.get("remaining")
    bar.desc, bar.n, bar.total = title, state["done"] if state["total"] else 0, state["total"] or 1
    bar.set_postfix_str(time.strftime("%M:%S left", time.gmtime(float(left))) if left else "")
