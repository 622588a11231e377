"""Runs one function over jobs, on this machine's cores or on a Dask cluster.

Jobs are drawn only as workers come free, so a queue of any length costs no memory. A job that
keeps killing its worker gives None, and the others go on.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, wait
from itertools import islice
from typing import Any, TypeVar

from pipeline.messages import AzminaError
from pipeline.workers import all_cores, processes

In = TypeVar("In")
Out = TypeVar("Out")


def on_cores(
    work: Callable[[In], Out], jobs: Iterator[In], workers: int | None
) -> Iterator[tuple[In, Out | None]]:
    def start(job: In, process: Any = None, retry: bool = False) -> None:
        # A pool for each process, because a death breaks a whole pool and hides whose it was.
        process = process or processes(1)
        pools.add(process)
        running[process.submit(work, job)] = job, process, retry

    pools: set[Any] = set()
    running: dict[Any, tuple[In, Any, bool]] = {}
    try:
        for job in islice(jobs, workers or all_cores()):
            start(job)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job, process, retry = running.pop(future)
                if not isinstance(future.exception(), BrokenExecutor):
                    yield job, future.result()
                else:
                    pools.remove(process)
                    process = None
                    if not retry:
                        start(job, retry=True)
                        continue
                    yield job, None
                for job in islice(jobs, 1):
                    start(job, process)
    finally:
        for process in pools:
            process.shutdown(kill_workers=bool(running))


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
