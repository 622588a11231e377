import errno
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from azmina.glosses import glosses_of, set_glosses
from azmina.questions.changes import changes
from azmina.questions.neighbours import neighbours
from azmina.questions.passages import passages
from azmina.questions.query import Query
from pipeline.build import build
from pipeline.library import Library
from pipeline.messages import AzminaError
from pipeline.training import tsne

# Dies without any cleaning up, as under kill -9, when the named function is called.
KILLED = """
import os, sys, importlib
from azmina.cli import main
module, function = sys.argv[1].split(":")
setattr(importlib.import_module(module), function, lambda *_, **__: os._exit(9))
main(sys.argv[2:])
"""


def builds(library, name="paper"):
    return sorted(path.name for path in (library.folder / name).glob("build-*"))


def test_a_killed_build_leaves_the_last_archive_and_no_debris(library):
    set_glosses(library, {"حزب": "party"})
    before = neighbours(Query(library.open("paper"), "السيارة"))
    moments = (
        "pipeline.build:index",
        "pipeline.training.tsne:embed",
        "pipeline.library:write_atomically",
    )
    for moment in moments:
        arguments = [
            "build",
            "--archive=paper",
            "--periods=5",
            "--workers=1",
            f"--library={library.folder}",
        ]
        assert (
            subprocess.run(
                [sys.executable, "-c", KILLED, moment, *arguments], capture_output=True
            ).returncode
            == 9
        )
        assert neighbours(Query(Library(library.folder).open("paper"), "السيارة")) == before
        assert len(builds(library)) == 2
    build(library, "paper", choices={"periods": "5"}, workers=1)
    assert len(builds(library)) == 1
    assert len(library.open("paper").periods) == 6
    assert glosses_of(library, ["حزب"]) == {"حزب": "party"}


def test_a_killed_import_leaves_the_last_archive(library, azmina, tmp_path):
    where = f"--library={library.folder}"
    azmina("export-vectors", "--archive=rival", where, "--out", tmp_path / "out", check=True)
    arguments = ["import-vectors", tmp_path / "out", "--archive=paper", "--replace", where]
    killed = [sys.executable, "-c", KILLED, "pipeline.training.tsne:start", *arguments]
    assert subprocess.run(killed, capture_output=True).returncode == 9
    assert library.open("paper").has_text


def test_a_full_disk_is_explained_and_changes_nothing(library, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = builds(library)
    monkeypatch.setattr(tsne, "start", full)
    with pytest.raises(AzminaError, match=r"disk .* is full"):
        build(library, "paper", choices={"periods": "5"}, workers=1)
    assert builds(library) == before
    assert len(library.open("paper").periods) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_running_out_of_room_while_reading_is_explained(articles, jsonl, azmina, tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    source = jsonl(tmp_path / "a.jsonl", articles())
    done = azmina(
        "build", source, "--archive=a", "--library", tmp_path / "library", preexec_fn=limit
    )
    assert "is full" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "library/a").exists()


def test_a_second_build_of_one_archive_is_refused(library, azmina):
    with library.staging("paper") as folder:
        done = azmina("build", "--archive=paper", "--library", library.folder)
        assert done.returncode and "being built" in done.stderr
        assert folder.exists()


def test_an_open_archive_outlives_its_rebuild(library):
    old, state = library.open("paper"), library.state()
    build(library, "paper", choices={"periods": "1920"}, workers=1)
    assert passages(Query(old, "السيارة")).passages
    assert len(neighbours(Query(old, "السيارة")).periods) == 3
    assert len(library.open("paper").periods) == 2
    assert library.state() != state


def test_every_damaged_file_is_named(library):
    folder = library.open("paper").folder
    for file in [*folder.glob("[!.]*"), folder.parent / "manifest.json"]:
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(AzminaError, match=f"damaged: {file.name}"):
            Library(library.folder).open("paper")
        file.write_bytes(whole)


def test_a_newer_format_is_neither_opened_nor_swept_away(library):
    path = library.folder / "paper/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    with pytest.raises(AzminaError, match="Upgrade"):
        library.open("paper")
    with pytest.raises(AzminaError, match="Upgrade"):
        build(library, "paper")
    assert len(builds(library)) == 1


def test_a_pickle_in_an_array_is_not_run(library, tmp_path):
    class Payload:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    path, manifest = (
        library.open("paper").folder / "counts.npy",
        library.folder / "paper/manifest.json",
    )
    path.unlink()
    np.save(path, np.array([Payload()]), allow_pickle=True)
    saved = json.loads(manifest.read_text())
    saved["files"]["counts.npy"] = path.stat().st_size
    manifest.write_text(json.dumps(saved))
    with pytest.raises(AzminaError, match="damaged"):
        library.open("paper")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "name", ["", "..", "../out", "a/b", "a\\b", "_locks", "<b>", "nul", "a.", "x" * 61]
)
def test_a_name_cannot_leave_the_library(name, tmp_path):
    with pytest.raises(AzminaError, match="cannot name an archive"):
        Library(tmp_path).home(name)


def test_rename_and_delete(library):
    with pytest.raises(AzminaError, match="already"):
        library.rename("paper", "rival")
    library.rename("paper", "المنار 1898")
    library.delete("rival")
    assert sorted(path.name for path in library.folder.iterdir()) == ["_locks", "المنار 1898"]
    assert passages(Query(library.open("المنار 1898"), "حزب")).total


def test_a_library_of_format_1_opens_wherever_it_is_unzipped(tmp_path, topics):
    """The fixture is never remade: every later version must open it as it is."""
    with zipfile.ZipFile(Path(__file__).with_name("library-format-1.zip")) as zipped:
        zipped.extractall(tmp_path / "here")
    library = Library(shutil.move(tmp_path / "here", tmp_path / "مكتبة #1"))
    archive = library.open("paper")
    query = Query(archive, "السيارة")
    assert {n.word for n in neighbours(query, k=3).periods[2].neighbors} <= set(topics["road"])
    assert passages(query).total == sum(query.counts) > 100
    assert changes(archive).changes[0].word == "السيارة"
    assert glosses_of(library, ["السيارة"]) == {"السيارة": "planet; car"}
