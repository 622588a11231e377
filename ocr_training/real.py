"""Words cut from pages of al-Muqtabas and labelled from their transcriptions."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from ocr_training.text import plain
from pipeline.ocr.arabic.alphabet import DIGITS, LETTERS, fold
from pipeline.ocr.arabic.cuttings import Cutting, cut
from pipeline.ocr.arabic.engine import Arabic
from pipeline.ocr.pages import Page, open_page

DEVELOPMENT = (2, 10, 17, 27)  # pages for choosing settings
HELD_OUT = (4, 9, 14, 19, 24, 29)  # pages for the final score only


def real_cuttings(pages: Path, engine: Arabic) -> list[Cutting]:
    return [
        cutting
        for file in sorted(pages.glob("muqtabas_1906_*.tif"))
        if int(file.stem[-3:]) not in DEVELOPMENT + HELD_OUT
        for cutting in _cuttings(file, engine)
    ]


def _cuttings(file: Path, engine: Arabic) -> Iterator[Cutting]:
    lines = [line for block in engine.read_lines(open_page(Page(file))) for line in block]
    seen = " ".join(reading.text for line in lines for reading in line.readings) + " "
    labels = iter(_corrected(seen, plain(file.with_suffix(".gt.txt").read_text("utf-8")) + " "))
    for line in lines:
        texts = ["".join(islice(labels, len(reading.text) + 1)) for reading in line.readings]
        for cutting, readings in cut(line, texts):
            errors = Levenshtein.distance(cutting.text, " ".join(r.text for r in readings))
            if errors <= min(2 + len(cutting.text) / 6, len(cutting.text) / 2):
                yield cutting


def _corrected(seen: str, truth: str) -> list[str]:
    """What should stand for each character of `seen`.

    The edition adds hamzas, dots and punctuation that the print lacks. There the reading stays,
    or the network would learn to modernise.
    """
    labels = list(seen)
    for step in Levenshtein.editops(fold(seen), fold(truth)):
        edit, at, source = step.tag, step.src_pos, step.dest_pos
        if at == len(seen):
            break
        read = "" if edit == "insert" else seen[at]
        right = "" if edit == "delete" else fold(truth[source])
        beside_mark = not seen[max(at - 1, 0) : at + 2].replace(" ", "").isalnum()
        if (right and right in LETTERS + DIGITS) or (right == " " and not beside_mark):
            kept = right
        elif read and read in LETTERS + DIGITS:
            kept = right or "." * (read == "٠")
        else:
            kept = "" if read == " " and not right and not beside_mark else read
        labels[at] = labels[at][:-1] + kept + (seen[at] if edit == "insert" else "")
    return labels
