"""Builds and previews in child processes, which keep the server light and can be ended."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pipeline.library import Library
from pipeline.messages import AzminaError


class Job:
    """One `azmina build`. `after` is called when it has ended, however it did."""

    def __init__(
        self,
        library: Library,
        name: str,
        arguments: list[str],
        after: Callable[[], None] | None = None,
    ) -> None:
        self.progress: dict[str, Any] = {"stage": "web.starting", "done": 0, "total": None}
        self.result: Any = None
        self.error: AzminaError | None = None
        self.ended = threading.Event()
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (it lives as long as the job)
        # -P keeps whatever folder the server was started in from being imported.
        command = [sys.executable, "-P", "-m", "azmina", "build", "--json"]
        self._process = subprocess.Popen(
            [*command, f"--library={library.folder}", f"--archive={name}", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=subprocess.PIPE,
            env=os.environ | {"AZMINA_PROGRESS": "json", "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        threading.Thread(target=self._follow, args=[after], daemon=True).start()

    def _follow(self, after: Callable[[], None] | None) -> None:
        last = ""
        with self._process as process, self._output as output:
            for line in process.stderr or ():
                if line.startswith(b'{"stage"'):
                    self.progress = json.loads(line)
                elif line.startswith(b'{"error"'):
                    said = json.loads(line)
                    self.error = AzminaError(said["error"], **said["values"]).at(*said["at"])
                else:
                    last = line.decode(errors="replace").strip() or last
            if process.wait() and not self.error:
                self.error = AzminaError("web.job_failed", cause=last[:300])
            output.seek(0)
            with suppress(ValueError):  # a failed job prints nothing
                self.result = json.load(output)
        try:
            if after:
                after()
        finally:
            self.ended.set()

    def cancel(self) -> None:
        if not self.ended.is_set():
            self.error = AzminaError("web.cancelled")
            self._process.kill()
            self.ended.wait(10)
