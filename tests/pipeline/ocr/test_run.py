import os
import shutil

import pytest
from filelock import FileLock
from lxml import etree
from PIL import Image

from pipeline.messages import AzminaError
from pipeline.ocr import run
from pipeline.ocr.alto import origin_of
from pipeline.ocr.listing import list_pages
from pipeline.ocr.pages import Page
from pipeline.ocr.settings import OcrSettings
from tests.pipeline.ocr.printing import MARKET, STORY, needs_tesseract, page, share_read, words_in


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch):
    """Real workers are tested in test_queue.py and through the command."""
    monkeypatch.setattr(run, "on_cores", lambda work, jobs, _: ((job, work(job)) for job in jobs))
    monkeypatch.setenv("OMP_THREAD_LIMIT", "8")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "alto"


def scan(path, lines=STORY[:3]):
    path.parent.mkdir(parents=True, exist_ok=True)
    page(lines).save(path)
    return path


def recognise(files, out, **settings):
    results = run.recognise(list_pages(files)[0], out, OcrSettings(**settings))
    return sorted(results, key=lambda result: (result.page.file, result.page.frame))


def test_the_alto_has_its_source_engine_boxes_and_confidences(tmp_path, out):
    file = scan(tmp_path / "a & b.png")
    (result,) = recognise([file], out)
    assert result.alto == out / "a & b.xml"
    assert share_read(words_in(result.alto), STORY[:3]) > 0.9
    alto = etree.parse(result.alto)
    assert alto.findtext(".//{*}fileName") == str(file.resolve())
    assert alto.findtext(".//{*}softwareName") == "azmina"
    assert len(alto.findall(".//{*}TextLine")) == 3
    word = alto.find(".//{*}String")
    assert int(word.get("HPOS")) + int(word.get("WIDTH")) == pytest.approx(480, abs=3)
    assert 0.5 < float(word.get("WC")) <= 1


def test_only_new_and_changed_scans_are_read_again(tmp_path, out):
    kept, touched, changed = (scan(tmp_path / "scans" / f"{name}.tif") for name in "abc")
    recognise([kept, touched, changed], out)
    touched.touch()
    before = changed.stat()
    scan(changed, MARKET[:3])
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    scan(tmp_path / "scans" / "d.tif")
    results = recognise([tmp_path / "scans"], out)
    assert [result.reused for result in results] == [True, True, False, False]
    assert "القمح" in words_in(out / "c.xml")


def test_scans_with_one_stem_keep_apart_across_runs_and_moves(tmp_path, out):
    first = scan(tmp_path / "scans/1950/p1.png")
    second = scan(tmp_path / "scans/1960/p1.png", MARKET[:3])
    recognise([first], out)
    recognise([second], out)
    shutil.move(tmp_path / "scans", tmp_path / "moved")
    results = recognise([tmp_path / "moved"], out)
    assert [result.reused for result in results] == [True, True]
    assert ["القمح" in words_in(result.alto) for result in results] == [False, True]
    assert [origin_of(r.alto).image for r in results] == [str(r.page.file) for r in results]
    assert len(list(out.glob("*.xml"))) == 2


def test_someone_elses_file_is_never_overwritten(tmp_path, out):
    out.mkdir()
    (out / "p1.xml").write_text("<alto/>")
    (result,) = recognise([scan(tmp_path / "p1.png")], out)
    assert result.alto != out / "p1.xml"
    assert (out / "p1.xml").read_text() == "<alto/>"


def test_pages_of_one_file_are_numbered(tmp_path, out):
    page(STORY[:3]).save(tmp_path / "issue.tif", save_all=True, append_images=[page(MARKET[:3])])
    results = recognise([tmp_path / "issue.tif"], out)
    assert [result.alto.name for result in results] == ["issue_p0001.xml", "issue_p0002.xml"]
    assert "القمح" in words_in(results[1].alto)


def test_bad_pages_give_reasons_and_leave_no_stale_reading(tmp_path, out):
    blank, cut, gone, good = files = [scan(tmp_path / f"{name}.png") for name in "abcd"]
    recognise([blank], out)
    Image.new("L", (300, 300), 255).save(blank)
    cut.write_bytes(cut.read_bytes()[:2000])
    gone.unlink()
    results = run.recognise([Page(file) for file in files], out, OcrSettings())
    reasons = {result.page.file: result.failure and result.failure.key for result in results}
    assert reasons == {
        blank: "ocr.blank",
        cut: "ocr.unreadable",
        gone: "ocr.unreadable",
        good: None,
    }
    assert list(out.glob("*.xml")) == [out / "d.xml"]


def test_two_runs_cannot_share_a_folder(tmp_path, out):
    out.mkdir()
    with FileLock(out / ".lock"), pytest.raises(AzminaError, match="Another OCR run"):
        recognise([scan(tmp_path / "a.png")], out)


def test_other_languages_go_to_tesseract():
    assert OcrSettings("ara").chosen_engine == "azmina"
    assert OcrSettings("fr").chosen_engine == "tesseract"
    assert OcrSettings("ar+fr").tesseract_language == "ara+fra"
    with pytest.raises(AzminaError, match="only Arabic"):
        OcrSettings("fr", engine="azmina")


@needs_tesseract
def test_another_engine_reads_the_page_again_on_one_thread(tmp_path, out):
    file = scan(tmp_path / "a.png")
    recognise([file], out)
    (result,) = recognise([file], out, engine="tesseract")
    assert not result.reused
    assert etree.parse(result.alto).findtext(".//{*}softwareName") == "tesseract"
    assert "مجلس" in words_in(result.alto)
    assert os.environ["OMP_THREAD_LIMIT"] == "1"


@needs_tesseract
def test_a_slow_page_fails_alone_and_a_missing_language_ends_the_run(tmp_path, out):
    file = scan(tmp_path / "a.png")
    (result,) = recognise([file], out, engine="tesseract", timeout=0.001)
    assert result.failure.key == "ocr.timeout"
    with pytest.raises(AzminaError, match="apt install tesseract-ocr-xyz"):
        recognise([file], out, language="xyz")
