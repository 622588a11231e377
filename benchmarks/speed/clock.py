"""Measuring calls and commands."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import psutil

AZMINA = [sys.executable, "-m", "azmina"]
Row = Sequence[object]


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def milliseconds(ask: Callable[[Any], object], inputs: Iterable[object]) -> float:
    """The median."""
    return 1000 * median(seconds(ask, each) for each in inputs)


def run(*command: object) -> None:
    done = subprocess.run([*map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr[-1000:]}")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory: float  # peak GB, with the files that are mapped
    own_memory: float  # without them: the system can drop those and read them again


def cost(*commands: Sequence[object], cores: int | None = None, memory: bool = False) -> Cost:
    """Of commands run at once, each held to `cores` of its own, with their workers. Needs Linux.

    Watching `memory` takes a little time from a command that uses every core.
    """
    me, peaks, started = psutil.Process(), [0, 0], time.perf_counter()
    before, free = sum(me.cpu_times()[2:4]), sorted(os.sched_getaffinity(0))
    running = []
    for at, command in enumerate(commands):
        held = ["taskset", "-c", ",".join(map(str, free[at * cores :][:cores]))] if cores else []
        quiet = subprocess.DEVNULL
        running.append(psutil.Popen([*held, *map(str, command)], stdout=quiet, stderr=quiet))
    while memory and psutil.wait_procs(running, timeout=1)[1]:
        with suppress(OSError, psutil.Error):
            family = [p for root in running for p in (root, *root.children(recursive=True))]
            peaks = [*map(max, peaks, map(sum, zip(*map(_memory, family), strict=True)))]
    if {process.wait() for process in running} != {0}:
        sys.exit(f"{commands} failed")
    cpu = sum(me.cpu_times()[2:4]) - before
    return Cost(time.perf_counter() - started, cpu, peaks[0] / 1e9, peaks[1] / 1e9)


def _memory(process: psutil.Process) -> tuple[int, int]:
    """A page that several processes share counts once."""
    lines = Path(f"/proc/{process.pid}/smaps_rollup").read_text().splitlines()
    sizes = {name: size for name, size, *_ in map(str.split, lines)}
    return int(sizes.get("Pss:", 0)) * 1024, int(sizes.get("Pss_Anon:", 0)) * 1024


def print_table(rows: Iterable[Row]) -> None:
    """The first row is the header."""
    for at, row in enumerate(rows):
        print("|", " | ".join(map(_cell, row)), "|", flush=True)
        if not at:
            print("|---" + "|--:" * (len(row) - 1) + "|")
    print()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 9.95 else f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)
