import gzip
import hashlib

import pytest

from pipeline.messages import AzminaError
from pipeline.sources import entries, listing
from pipeline.sources.readers import jsonl


def test_every_file_gives_text_or_a_reason(folder):
    files = {
        "1908/b.txt": "b",
        "1908/.DS_Store": "litter",
        "1908/blank.txt": " \n",
        "1908/empty.csv": "",
        "1908/old.doc": "x",
        "1908/other.xml": "<rss/>",
        "1908/song.mp3": "x",
        "1908/torn.docx": "x",
        "1908/torn.zip": "x",
        "1314Author.Book-ara1": "\ufeff######OpenITI#\n",
        "notes.txt": "undated",
    }
    for name, content in files.items():
        folder.write(name, content)
    assert [(d.file, d.date) for d in folder.read()] == [("1908/b.txt", "1908")]
    assert {file.removeprefix("1908/"): why for file, _, why in folder.skipped} == {
        "blank.txt": "no_text",
        "empty.csv": "empty",
        "old.doc": "save_as",
        "other.xml": "unknown_xml",
        "song.mp3": "unknown_format",
        "torn.docx": "damaged",
        "torn.zip": "damaged",
        "1314Author.Book-ara1": "openiti",
        "notes.txt": "undated",
    }
    assert not any(str(folder.path) in reason for reason in folder.reasons)
    assert folder.texts(date="1950") == [("1908", "b"), ("1950", "undated")]


def test_a_source_is_dated_by_its_own_folder(folder):
    file = folder.write("1908/07/a.txt", "a")
    assert folder.texts(file) == folder.texts(file.parent) == [("1908-07", "a")]


def test_known_files_are_announced_but_not_read(folder):
    folder.write("1908.txt", "a")
    folder.write("1909.txt", "b")
    assert folder.texts(known={hashlib.sha256(b"a").hexdigest()}) == [("1909", "b")]
    assert [source.file for source in folder.files] == ["1908.txt", "1909.txt"]


@pytest.mark.parametrize(
    "options",
    [
        {"calendar": "x"},
        {"date": "soon"},
        {"name_pattern": "PP"},
        {"keep": "a"},
        {"first_year": 33},
    ],
)
def test_a_bad_option_is_an_error(folder, options):
    with pytest.raises(AzminaError):
        folder.read(**options)


def test_a_missing_source_is_an_error(folder):
    with pytest.raises(AzminaError, match="does not exist"):
        folder.read(folder.path / "absent")


def test_zips_within_zips(folder):
    inner = folder.zipped({"١٩٠٩/ب.txt": "b", "__MACOSX/١٩٠٩/._ب.txt": "litter"})
    folder.write("a.zip", folder.zipped({"in.zip": inner, "1908.txt.gz": gzip.compress(b"a")}))
    found = [(d.file, d.date, d.text) for d in folder.read()]
    assert found == [("a.zip/1908.txt.gz", "1908", "a"), ("a.zip/in.zip/١٩٠٩/ب.txt", "1909", "b")]
    assert not folder.skipped


@pytest.mark.parametrize("encoding", ["utf-8", "cp720"])
def test_zip_names_from_macos_and_arabic_windows(folder, encoding):
    name = "النهار 13 نيسان 1975.txt".encode(encoding)
    stand_in = b"x" * len(name)
    folder.write("a.zip", folder.zipped({stand_in.decode(): "a"}).replace(stand_in, name))
    assert folder.texts() == [("1975-04-13", "a")]


def test_limits(folder, monkeypatch):
    monkeypatch.setattr(listing, "ALWAYS_ALLOWED", 10_000)
    monkeypatch.setattr(listing, "MAX_MEMBERS", 5)
    monkeypatch.setattr(entries, "MAX_WHOLE_FILE", 10_000)
    monkeypatch.setattr(jsonl, "MAX_LINE", 10_000)
    nested = folder.zipped({"1908.txt": "a"})
    for _ in range(listing.MAX_NESTING):
        nested = folder.zipped({"in.zip": nested})
    folder.write("deep.zip", nested)
    folder.write("dense.zip", folder.zipped({"1908.txt": "a" * 10**6}))
    folder.write("many.zip", folder.zipped({f"1908-0{n}.txt": "a" for n in range(1, 7)}))
    folder.write("1908.txt.gz", gzip.compress(b"a" * 20_000))
    folder.write("long.jsonl", "a" * 20_000)
    assert folder.read() == []
    reasons = ["zip_too_deep", "zip_too_large", "zip_too_large", "too_large", "line_too_long"]
    assert [why for *_, why in folder.skipped] == reasons


def test_a_manifest_dates_and_cites_files(folder):
    rows = "a.txt,١ رجب ١٣٢٦,3\nb,1910,\nc.txt,1911,\nc.txt,1912,\nlost.txt,1913,"
    folder.write("issues/list.csv", f"الملف,التاريخ,الصفحة\n{rows}")
    for name in ("issues/in/a.txt", "issues/b.txt", "issues/c.txt", "other/a.txt"):
        folder.write(name, "text")
    found = [(d.file, d.date, d.page, d.approximate) for d in folder.read()]
    assert found == [
        ("issues/b.txt", "1910", "", False),
        ("issues/in/a.txt", "1908-07-30", "3", True),
    ]
    assert folder.skipped == [
        ("issues/c.txt", 0, "listed_twice"),
        ("issues/list.csv", 6, "not_found"),
        ("other/a.txt", 0, "undated"),
    ]


def test_a_manifest_may_be_a_source_of_its_own(folder):
    manifest = folder.write("list.csv", "file,date\npages/a.txt,1908")
    assert folder.texts(folder.write("pages/a.txt", "a").parent, manifest) == [("1908", "a")]
