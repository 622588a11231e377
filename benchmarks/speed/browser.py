"""A server in a process of its own, and a new Chromium on it."""

import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.clock import AZMINA
from pipeline.library import Library

DRAWN = ".player[data-drawn]"


def serving(library: Library) -> list[str]:
    return [*AZMINA, "serve", "--port=0", "--no-browser", f"--library={library.folder}"]


@contextmanager
def server(command: Sequence[str]) -> Iterator[tuple[str, psutil.Process]]:
    """The command must first say its address on standard error."""
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = next(iter(process.stderr or ())).split()
            address = next(word for word in said if word.startswith("http"))
            yield address, psutil.Process(process.pid)
        finally:
            process.terminate()


@contextmanager
def new_tab(address: str) -> Iterator[Page]:
    """With an empty cache, in a browser that has finished starting."""
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        tab = chromium.new_page(base_url=address, viewport={"width": 1366, "height": 768})
        tab.set_default_timeout(600_000)
        time.sleep(2)
        yield tab


def go(tab: Page, path: str, shows: str, **parameters: str) -> None:
    """Follows a link within the app, and waits for a newly drawn element."""
    tab.evaluate(
        """([address, shows]) => new Promise((done, fail) => {
          const old = document.querySelector(shows);
          Azmina.go(address);
          (function look() {
            const fault = document.querySelector(".notice.error");
            const found = document.querySelector(shows);
            if (fault) fail(fault.textContent);
            else found && found !== old ? done() : requestAnimationFrame(look);
          })();
        })""",
        [f"{path}?{urlencode(parameters)}", shows],
    )


def fetch(tab: Page, path: str, **parameters: str) -> None:
    address = f"{path}?{urlencode(parameters)}"
    if not tab.evaluate("(to) => fetch(to).then((got) => got.blob().then(() => got.ok))", address):
        raise RuntimeError(f"{address} failed")


def bytes_sent(tab: Page) -> int:
    return int(
        tab.evaluate("performance.getEntries().reduce((n, e) => n + (e.transferSize ?? 0), 0)")
    )
