import json
import os
import subprocess
import sys
import time
from random import Random

import psutil
import pytest
from click.testing import CliRunner

from azmina.cli import cli
from tests.pipeline.ocr.printing import STORY, needs_tesseract, page, share_read, words_in

AZMINA = [sys.executable, "-c", "from azmina.cli import main; main()"]


def azmina(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_a_killed_run_resumes_with_no_page_redone(tmp_path):
    scans, out = tmp_path / "scans", tmp_path / "alto"
    scans.mkdir()
    for number in range(12):
        page().save(scans / f"{number}.png")
    (scans / "broken.tif").write_bytes(b"not a scan")
    (scans / "notes.txt").write_text("not a scan, and not meant as one")

    with subprocess.Popen([*AZMINA, "ocr", scans, "--out", out, "--workers", "1"]) as process:
        while not list(out.glob("*.xml")) and process.poll() is None:
            time.sleep(0.01)
        workers = psutil.Process(process.pid).children()
        process.kill()
    before = {alto: alto.stat().st_mtime_ns for alto in out.glob("*.xml")}
    assert 0 < len(before) < 12

    report = azmina("ocr", scans, "--out", out, "--workers", 1)
    assert (report["reused"], report["read"]) == (len(before), 12 - len(before))
    assert [failure["file"] for failure in report["failed"]] == [str(scans / "broken.tif")]
    assert before == {alto: alto.stat().st_mtime_ns for alto in before}
    assert all(share_read(words_in(alto), STORY) > 0.85 for alto in out.glob("*.xml"))
    alive = psutil.wait_procs(workers, timeout=2)[1]
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)


def test_a_missing_tesseract_is_explained(tmp_path):
    page().save(tmp_path / "a.png")
    command = [*AZMINA, "ocr", tmp_path, "--out", tmp_path / "alto", "--language", "fr"]
    result = subprocess.run(command, env=os.environ | {"PATH": ""}, capture_output=True, text=True)
    assert result.returncode == 1
    assert "apt install tesseract-ocr tesseract-ocr-fra" in result.stderr
    assert "Traceback" not in result.stderr


@needs_tesseract
def test_evaluation_scores_each_engine_against_a_transcription(tmp_path):
    page(STORY[:3]).save(tmp_path / "a.png")
    unprinted = "كلمات لم تطبع قط"
    (tmp_path / "a.txt").write_text("\r\n".join([*STORY[:3], unprinted]), "cp1256")
    ours, theirs = azmina("evaluate", "ocr", tmp_path)["engines"]
    assert (ours["engine"], theirs["engine"]) == ("azmina", "tesseract")
    assert (ours["words"], ours["precision"], ours["recall"]) == (25, 1, 21 / 25)
    assert ours["f1"] == pytest.approx(42 / 46)
    characters = len(" ".join([*STORY[:3], unprinted]))
    assert ours["character_error_rate"] == pytest.approx((len(unprinted) + 1) / characters)
    assert 0.3 < theirs["recall"] <= 21 / 25


def test_from_dated_scans_to_neighbours(tmp_path):
    """A train is first a string of camels, and then runs on rails."""
    camels = ("الجمل", "الناقة", "البعير"), "يسير {} في الصحراء مع البدو نحو الماء"
    engines = ("السيارة", "الباخرة", "الطائرة"), "ركب المسافر {} من المحطة بسرعة كبيرة"
    random = Random(1)
    scans, library = tmp_path / "scans", tmp_path / "library"
    scans.mkdir()
    for year, company in ((1901, camels), (1951, engines)):
        for day in range(1, 5):
            lines = [
                sentence.format(word)
                for words, sentence in (camels, engines)
                for word in (*words, *["القطار"] * (words == company[0])) * 3
            ]
            random.shuffle(lines)
            page(lines).save(scans / f"{year}-03-{day:02}.png")

    where = "--archive", "scans", "--library", library
    azmina("build", scans, *where, "--workers", 1, "--phrases", "off", "--epochs", 200)
    periods = azmina("neighbors", "القطار", *where, "-k", 3, "--filter", "off")["periods"]
    early, late = periods[0], periods[-1]
    assert (early["count"], late["count"]) == (12, 12)
    for period, (words, sentence) in ((early, camels), (late, engines)):
        neighbours = {neighbour["word"] for neighbour in period["neighbors"]}
        assert len(neighbours & {*words, *sentence.split()}) == 3
    passages = azmina("passages", "القطار", *where, "--from", 1951)["passages"]
    assert {passage["date"][:7] for passage in passages} == {"1951-03"}
