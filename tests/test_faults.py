"""Kills, full disks and races, on real processes. Each must leave the last good archive whole."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil
import pytest

from azmina.glosses import glosses_of, set_glosses
from azmina.questions.categories.examples import Examples, change_examples, saved_examples
from azmina.questions.neighbours import neighbours
from azmina.questions.passages import passages
from azmina.questions.query import Query
from pipeline.library import Library
from tests.azmina.web.test_server import client_of, page
from tests.pipeline.ocr.printing import page as printed_page

needs_file_limit = pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
EXAMPLES = Examples.of([("القمح", "زرع")])
# Dies with no cleaning up when the named function is called, for moments too brief to aim at.
DYING = """
import importlib, os, sys
from azmina.cli import main
module, function = sys.argv[1].split(":")
setattr(importlib.import_module(module), function, lambda *_, **__: os._exit(9))
main(sys.argv[2:])
"""


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Bench:
    """A library with the user's own work in it, and a temporary folder of its own."""

    def __init__(self, library, temporary):
        self.library, self.temporary = library, temporary
        temporary.mkdir()
        self.environment = os.environ | {
            "AZMINA_LIBRARY": str(library.folder),
            "AZMINA_PROGRESS": "json",
            **dict.fromkeys(("TMPDIR", "TEMP"), str(temporary)),
        }
        set_glosses(library, {"حزب": "party"})
        change_examples(library.open("paper"), lambda _: EXAMPLES)
        self.before = self.answers()

    def answers(self):
        query = Query(Library(self.library.folder).open("paper"), "السيارة")
        return neighbours(query), passages(query)

    def assert_nothing_lost(self):
        assert glosses_of(self.library, ["حزب"]) == {"حزب": "party"}
        assert saved_examples(self.library.open("paper")) == EXAMPLES

    def assert_unchanged(self):
        assert self.answers() == self.before
        self.assert_nothing_lost()

    def debris(self):
        live = {archive.folder for archive in self.library.survey()[0]}
        builds = set(self.library.folder.glob("*/build-*")) - live
        return [*builds, *self.library.folder.glob("_deleted-*"), *self.temporary.iterdir()]

    @contextmanager
    def running(self, *arguments, until):
        command = [sys.executable, "-m", "azmina", *map(str, arguments)]
        pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, env=self.environment, text=True, **pipes) as process:
            assert any(f'"{until}"' in line for line in process.stderr)
            yield process

    def kill(self, *arguments, at):
        with self.running(*arguments, until=at) as process:
            workers = psutil.Process(process.pid).children()
            process.kill()
        assert process.returncode
        deadline = time.monotonic() + 60
        while any(map(is_alive, workers)):
            assert time.monotonic() < deadline, "a worker outlived its parent"
            time.sleep(0.05)

    def die(self, function, *arguments):
        command = [sys.executable, "-c", DYING, function, *map(str, arguments)]
        assert subprocess.run(command, env=self.environment, capture_output=True).returncode == 9


@pytest.fixture
def bench(library, tmp_path):
    return Bench(library, tmp_path / "temporary")


@pytest.fixture
def source(built):
    return built.folder.parent / "paper.jsonl"


def test_a_build_killed_at_any_stage(bench, source, azmina):
    command = "build", source, "--archive=paper", "--periods=5", "--epochs=3"
    for stage in ("reading", "counting", "indexing", "training", "periods", "testing", "mapping"):
        bench.kill(*command, "--workers=2", at=f"build.{stage}")
        bench.assert_unchanged()
        assert len(bench.debris()) <= 3  # this build's folder, and its scratch with the lock
    bench.die("pipeline.library.publishing:write_atomically", *command, "--workers=1")
    bench.assert_unchanged()
    azmina(*command, "--workers=1", env=bench.environment, check=True)
    assert len(bench.library.open("paper").periods) == 6
    bench.assert_nothing_lost()
    assert not bench.debris()


def test_killed_first_builds_imports_and_previews_do_not_pile_up(bench, source, azmina, tmp_path):
    vectors, options = tmp_path / "vectors", {"env": bench.environment, "check": True}
    azmina("export-vectors", "--archive=rival", "--out", vectors, **options)
    for stage in ("importing", "mapping"):
        bench.kill("import-vectors", vectors, "--archive=paper", "--replace", at=f"build.{stage}")
        bench.assert_unchanged()
    for name in ("one", "two"):
        bench.die(
            "pipeline.indexing.intake:tally_years", "build", source, "--archive=x", "--dry-run"
        )
        bench.die("pipeline.build:index", "build", source, "--archive", name, "--workers=1")
    assert len(bench.debris()) == 1
    azmina("import-vectors", vectors, "--archive=other", **options)
    assert not bench.debris()
    assert not list(bench.library.folder.glob("one")) + list(bench.library.folder.glob("two"))


def test_a_worker_that_is_killed_for_memory_is_explained(bench, source):
    command = "build", source, "--archive=paper", "--workers=2"
    with bench.running(*command, until="build.training") as process:
        for worker in psutil.Process(process.pid).children():
            if "resource_tracker" not in " ".join(worker.cmdline()):
                worker.kill()
        said = process.stderr.read()
    assert '"error": "build.worker_died"' in said and "Traceback" not in said
    bench.assert_unchanged()
    assert not bench.debris()


def files_up_to(size):
    import resource

    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@needs_file_limit
@pytest.mark.parametrize("room", [100_000, 800_000], ids=["reading", "vectors"])
def test_a_full_disk_during_a_build(bench, source, azmina, room):
    command = "build", source, "--archive=paper", "--dimensions=1000", "--epochs=1", "--workers=2"
    done = azmina(*command, env=bench.environment, preexec_fn=files_up_to(room))
    assert '"error": "library.disk_full"' in done.stderr and "Traceback" not in done.stderr
    assert ("build.training" in done.stderr) == (room > 100_000)
    bench.assert_unchanged()
    assert not bench.debris()


@needs_file_limit
def test_a_full_disk_during_ocr_or_while_saving_examples(bench, azmina, tmp_path):
    printed_page().save(tmp_path / "a.png")
    full = {"preexec_fn": files_up_to(100)}
    done = azmina("ocr", tmp_path / "a.png", "--out", tmp_path / "alto", "--workers=1", **full)
    assert done.returncode == 1 and "disk" in done.stderr and "Traceback" not in done.stderr
    assert {path.name for path in (tmp_path / "alto").iterdir()} <= {".lock"}

    where = "--archive=paper", "--library", bench.library.folder
    done = azmina("categories", "--starter", "--save", *where, **full)
    assert done.returncode == 1 and "disk" in done.stderr and "Traceback" not in done.stderr
    bench.assert_unchanged()


def test_people_browse_through_a_rebuild_and_a_second_build_is_refused(bench, azmina):
    client = client_of(bench.library)

    def browse(process):
        periods = []
        while process.poll() is None or not periods:
            drawn = page(client, f"?word=حزب&k={len(periods) % 9 + 1}")
            assert "notice error" not in drawn
            periods.append(drawn.count('"data-period"'))
            time.sleep(0.05)
        return periods

    command = "build", "--archive=paper", "--periods=5", "--workers=1"
    with bench.running(*command, until="build.counting") as process:
        first = psutil.Process(process.pid)
        first.suspend()
        second = azmina(*command, env=bench.environment)
        first.resume()
        with ThreadPoolExecutor(3) as people:
            browsing = [people.submit(browse, process) for _ in range(3)]
            process.communicate()
    assert json.loads(second.stderr)["error"] == "library.busy"
    assert process.returncode == 0
    for seen in (person.result() for person in browsing):
        assert seen == sorted(seen) and seen[0] == 3 and set(seen) <= {3, 6}
    assert page(client, "?word=حزب&k=1").count('"data-period"') == 6
    bench.assert_nothing_lost()
    assert not bench.debris()


def test_a_served_archive_that_is_damaged_and_restored(bench):
    client, file = client_of(bench.library), bench.library.open("paper").folder / "keys.txt"
    assert "notice error" not in page(client, "?archive=paper&word=حزب")
    kept = file.rename(file.with_name("aside"))
    assert "damaged: keys.txt" in page(client, "?archive=paper&word=القمح")
    assert "notice error" not in page(client, "?archive=rival&word=القمح")
    kept.rename(file)
    assert "notice error" not in page(client, "?archive=paper&word=القمح")
