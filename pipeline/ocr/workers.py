"""Runs one function over jobs, on this machine's cores or on a Dask cluster.

Jobs are drawn only as workers come free, so a queue of any length costs no memory. A job that
keeps killing its worker gives None, and the others go on.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, wait
from contextlib import suppress
from itertools import islice
from multiprocessing import Pipe
from typing import Any, TypeVar

from pipeline.messages import AzminaError

In = TypeVar("In")
Out = TypeVar("Out")


def on_cores(
    work: Callable[[In], Out], jobs: Iterator[In], workers: int | None
) -> Iterator[tuple[In, Out | None]]:
    import loky

    def start(job: In, process: Any = None, retry: bool = False) -> None:
        # A pool for each process, because a death breaks a whole pool and hides whose it was.
        process = process or loky.ProcessPoolExecutor(
            1, initializer=_follow, initargs=(lifeline,), env={"OPENBLAS_NUM_THREADS": "1"}
        )
        processes.add(process)
        running[process.submit(work, job)] = job, process, retry

    lifeline, held_end = Pipe(duplex=False)
    processes: set[Any] = set()
    running: dict[Any, tuple[In, Any, bool]] = {}
    try:
        for job in islice(jobs, workers or loky.cpu_count()):
            start(job)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, process, retry = running.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    yield job, future.result()
                else:
                    processes.remove(process)
                    process = None
                    if not retry:
                        start(job, retry=True)
                        continue
                    yield job, None
                for job in islice(jobs, 1):
                    start(job, process)
    finally:
        for process in processes:
            process.shutdown(kill_workers=bool(running))
        held_end.close()


def _follow(lifeline: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it is killed, which closes the pipe."""

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def on_cluster(
    work: Callable[[In], Out], jobs: Iterator[In], address: str
) -> Iterator[tuple[In, Out | None]]:
    try:
        import distributed
    except ImportError:
        raise AzminaError("ocr.no_dask") from None
    dask: Any = distributed

    def run(jobs: Iterator[In], alone: bool) -> Iterator[tuple[In, Out | None]]:
        running: dict[Any, In] = {}
        finished = dask.as_completed(loop=client.loop)
        while True:
            # The cluster may grow while it works, as SLURM grants its jobs.
            window = 1 if alone else 2 * sum(client.nthreads().values()) + 4
            for job in islice(jobs, max(window - len(running), 0)):
                future = client.submit(work, job, pure=False)
                running[future] = job
                finished.add(future)
            if not running:
                return
            for future in finished.next_batch():
                job = running.pop(future)
                try:
                    outcome = future.result()
                except dask.KilledWorker:
                    if not alone:  # Dask blames every job that the dying workers held
                        suspects.append(job)
                        continue
                    outcome = None
                yield job, outcome

    suspects: list[In] = []
    try:
        with dask.Client(address, timeout=10, set_as_default=False) as client:
            yield from run(jobs, alone=False)
            yield from run(iter(suspects), alone=True)
    except (OSError, ValueError, CancelledError, dask.client.ClosedClientError) as error:
        raise AzminaError("ocr.no_scheduler", address=address, cause=str(error)) from error
