"""Sharing out work: threads, and single-threaded processes that never outlive their parent."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib import import_module
from typing import Any, TypeVar

from pipeline.messages import AzminaError

Result = TypeVar("Result")
Started = Callable[[], Result]
"""Work that has been handed out. Calling it waits for the result."""

_THREADS = 3  # few, since part of each job holds the interpreter's lock
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@dataclass(frozen=True)
class Workers:
    """One worker is this process, which does each job when its result is asked for."""

    count: int = 1
    executor: Executor | None = None

    def start(self, job: Callable[..., Result], *arguments: Any) -> Started[Result]:
        if self.executor is None:
            return partial(job, *arguments)
        return self.executor.submit(job, *arguments).result

    def start_here(self, job: Callable[..., Result], *arguments: Any) -> Started[Result]:
        """In a thread, for a job whose slow imports this process has made already."""
        return Workers(self.count, self.executor and ThreadPoolExecutor(1)).start(job, *arguments)

    def warm_up(self, *modules: str) -> None:
        """Starts the workers and their imports, while this process does something else."""
        for module in modules:
            for _ in range(self.count):
                self.start(import_module, module)

    def map(self, job: Callable[..., Result], *columns: Iterable[Any]) -> Iterator[Result]:
        return self.in_order(self.start(job, *row) for row in zip(*columns, strict=True))

    def in_order(self, jobs: Iterable[Started[Result]]) -> Iterator[Result]:
        """Draws jobs only a little ahead, or their results would pile up in memory."""
        started: deque[Started[Result]] = deque()
        for job in jobs:
            started.append(job)
            if len(started) > 4 * self.count:
                yield started.popleft()()
        while started:
            yield started.popleft()()


def in_threads(job: Callable[[Any], Result], items: Iterable[Any]) -> list[Result]:
    """For array work in a question, which processes would take too long to start for.

    The first item is done alone, so that what all of them need is worked out only once.
    """
    items = list(items)
    found = [*map(job, items[:1])]
    if items[1:]:
        from threadpoolctl import threadpool_limits

        with threadpool_limits(1), ThreadPoolExecutor(_THREADS) as threads:
            found += threads.map(job, items[1:])
    return found


def all_cores() -> int:
    """That this process may use, as in a container or a SLURM job."""
    from loky import cpu_count

    return int(cpu_count())


@contextmanager
def pool(count: int) -> Iterator[Workers]:
    from threadpoolctl import threadpool_limits

    executor = processes(count) if count > 1 else None
    try:
        with threadpool_limits(1):
            yield Workers(count, executor)
    except BrokenExecutor:
        raise AzminaError("build.worker_died") from None
    finally:
        if executor:
            executor.shutdown(kill_workers=True)


def processes(count: int) -> Any:
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(
        count, initializer=_follow, initargs=_lifeline()[:1], env=_ONE_THREAD
    )


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that closes when this process ends, however it does."""
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _follow(lifeline: Any) -> None:
    """Leaves Ctrl-C to the parent, and ends with it."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
