"""Both OCR engines' scores, and the harm that the word list does.

DATA has `pages/`, `periodicals/`, `assafir/` and `boxes.json`; SCORER is `score_ocr.py`.
Pages that the model was trained or tuned on are left out.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from rapidfuzz.distance import LCSseq

from benchmarks.speed.clock import AZMINA
from ocr_training.real import HELD_OUT
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.pages import Page, open_page
from pipeline.ocr.settings import SCAN_SUFFIXES, OcrSettings
from pipeline.text.tokeniser import Tokeniser


def unseen(file: Path) -> bool:
    return not file.name.startswith("muqtabas") or int(file.name.split(".")[0][-3:]) in HELD_OUT


def run(*command: str | Path) -> None:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    subprocess.run(command, check=True, capture_output=True, env=environment)


def word_list_effect(scans: list[Path]) -> Counter[str]:
    """Which words of the transcriptions are read rightly, with the list and without."""
    listed, bare = Arabic(OcrSettings().model_file), Arabic(OcrSettings().model_file)
    lexicon, bare.lexicon = listed.lexicon, None
    assert lexicon
    keys = Tokeniser(distinguish=("hamza", "ta_marbuta")).keys
    counts: Counter[str] = Counter()
    for scan in scans:
        truth, image = keys(scan.with_suffix(".gt.txt").read_text("utf-8")), open_page(Page(scan))
        right = []
        for engine in (bare, listed):
            read = keys(" ".join(w.text for b in engine.read(image) for line in b for w in line))
            matches = LCSseq.editops(truth, read).as_matching_blocks()
            right.append({place for m in matches for place in range(m.a, m.a + m.size)})
        unlisted = {i for i in right[0] if truth[i].isalpha() and not lexicon.frequency(truth[i])}
        counts.update(
            words=len(truth),
            right_without_list=len(right[0]),
            mended=len(right[1] - right[0]),
            spoilt=len(right[0] - right[1]),
            right_but_unlisted=len(unlisted),
            unlisted_spoilt=len(unlisted - right[1]),
        )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--out", type=Path, required=True, help="a new folder")
    args = parser.parse_args()

    truth = args.out / "truth"
    for folder in ("assafir", "periodicals"):
        (truth / folder).mkdir(parents=True)
        for file in filter(unseen, (args.data / folder).glob("*.gt.txt")):
            shutil.copyfile(file, truth / folder / file.name)
    shutil.copyfile(args.data / "boxes.json", truth / "boxes.json")
    scans = {
        folder: sorted(
            file
            for file in (args.data / folder).iterdir()
            if file.suffix in SCAN_SUFFIXES and unseen(file)
        )
        for folder in ("pages", "periodicals")
    }

    ours, theirs = args.out / "azmina", args.out / "tesseract"
    theirs.mkdir()
    for file in (file for files in scans.values() for file in files):
        run("tesseract", file, theirs / file.stem, "-l", "ara", "alto")
    run(*AZMINA, "ocr", *scans["pages"], *scans["periodicals"], "--out", ours)
    report = {}
    for alto in (ours, theirs):
        report[alto.name] = json.loads(
            subprocess.check_output([sys.executable, args.scorer, truth, alto])
        )
    report["word_list"] = dict(word_list_effect(scans["periodicals"]))
    print(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
