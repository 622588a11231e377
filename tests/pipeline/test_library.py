import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from azmina.glosses import glosses_of
from azmina.questions.categories.examples import Examples, change_examples, saved_examples
from azmina.questions.changes import changes
from azmina.questions.neighbours import neighbours
from azmina.questions.passages import passages
from azmina.questions.query import Query
from pipeline.build import build
from pipeline.library import Library
from pipeline.library.integrity import crc
from pipeline.library.kept import MOST_KEPT, kept
from pipeline.messages import AzminaError


def builds(library, name="paper"):
    return sorted(path.name for path in (library.folder / name).glob("build-*"))


def test_an_open_archive_outlives_its_rebuild(library):
    old, state = library.open("paper"), library.state()
    build(library, "paper", choices={"periods": "1920"}, workers=1)
    assert passages(Query(old, "السيارة")).passages
    assert len(neighbours(Query(old, "السيارة")).periods) == 3
    assert len(library.open("paper").periods) == 2
    assert library.state() != state


@pytest.mark.parametrize(
    "damage",
    [lambda whole: whole[:-9], lambda whole: whole[:-1] + bytes([whole[-1] ^ 1]), None],
    ids=["cut short", "one bit", "missing"],
)
def test_every_damaged_file_is_named_and_restoring_it_is_enough(library, damage):
    archive = library.open("paper")
    for file in (archive.folder / name for name in archive.manifest.files):
        whole = file.read_bytes()
        file.unlink()
        if damage:
            file.write_bytes(damage(whole))
        for shelf in (library, Library(library.folder)):  # a running server, and a new one
            with pytest.raises(AzminaError, match=f"damaged: {file.name}.*--replace"):
                shelf.open("paper")
        file.write_bytes(whole)
    assert passages(Query(library.open("paper"), "حزب")).total


@pytest.mark.parametrize(
    "entry",
    [
        {"periods": [], "tokens": []},
        {"tokens": [1]},
        {"periods": [{"first": "x", "last": 1}] * 3},
        {"files": {"../../rival/manifest.json": 1}},
        {"files": []},
        {"warnings": [{"key": "build.nothing", "values": {}}]},
        {"build": "../rival"},
        {"settings": None},
    ],
)
def test_a_damaged_manifest_is_explained(library, entry):
    path = library.folder / "paper/manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | entry))
    with pytest.raises(AzminaError, match="damaged"):
        library.open("paper")
    assert [archive.name for archive in library.survey()[0]] == ["rival"]


def test_the_remedy_for_damage_keeps_what_the_user_made(library, built, quick):
    examples = Examples.of([("القمح", "زرع")])
    change_examples(library.open("paper"), lambda _: examples)
    (library.folder / "paper/manifest.json").write_bytes(b"\0" * 100)
    build(library, "paper", [built.folder.parent / "paper.jsonl"], quick, replacing=True, workers=1)
    assert saved_examples(library.open("paper")) == examples
    assert len(builds(library)) == 1


def test_kept_answers_are_reused_bounded_and_made_again_if_damaged(library):
    archive, made = library.open("paper"), []

    for file in archive.folder.glob("kept-*"):
        file.unlink()

    def ask(question):
        return kept(archive, question, lambda: made.append(question) or [np.full(999, question)])[
            0
        ][0]

    assert [ask(1), ask(1), ask(2)] == [1, 1, 2] and made == [1, 2]
    for file in archive.folder.glob("kept-*"):
        content = bytearray(file.read_bytes())
        content[3000] ^= 1
        file.write_bytes(content)
    assert ask(1) == 1 and made == [1, 2, 1]
    for question in range(2 * MOST_KEPT):
        ask(question)
    assert len(list(archive.folder.glob("kept-*"))) == MOST_KEPT


def test_an_archive_that_is_still_being_copied_in_is_not_swept_away(library):
    (library.folder / "rival/manifest.json").unlink()
    with library.staging("paper"):
        pass
    assert len(builds(library, "rival")) == 1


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
    saved["files"]["counts.npy"], saved["crcs"]["counts.npy"] = path.stat().st_size, crc(path)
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
