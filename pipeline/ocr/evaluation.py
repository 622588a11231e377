"""Scores an engine against the user's transcriptions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lxml import etree
from rapidfuzz.distance import Levenshtein

from pipeline.messages import AzminaError, Message
from pipeline.ocr.pages import Page
from pipeline.ocr.run import recognise
from pipeline.ocr.settings import OcrSettings
from pipeline.scratch import scratch
from pipeline.text.decoding import decode
from pipeline.text.tokeniser import Tokeniser


@dataclass(frozen=True)
class Score:
    words: int  # in the transcription
    precision: float | None  # None if nothing was read
    recall: float
    f1: float
    character_error_rate: float


@dataclass(frozen=True)
class Evaluation:
    total: Score
    files: dict[Path, Score]
    failures: list[Message]  # their pages count as empty


def score(texts: Sequence[tuple[list[str], list[str]]]) -> Score:
    """From pairs of true and read words. Word scores ignore order; the error rate does not."""
    hits = sum((Counter(truth) & Counter(read)).total() for truth, read in texts)
    true, found = (sum(len(pair[side]) for pair in texts) for side in (0, 1))
    edits = sum(Levenshtein.distance(" ".join(truth), " ".join(read)) for truth, read in texts)
    characters = sum(len(" ".join(truth)) for truth, _ in texts)
    precision = hits / found if found else None
    return Score(true, precision, hits / true, 2 * hits / (true + found), edits / characters)


def transcriptions(pages: Sequence[Page], folder: Path | None, language: str) -> dict[Path, str]:
    """For each scan, `STEM.gt.txt` or `STEM.txt` from beside it or from `folder`."""
    found: dict[Path, str] = {}
    owners: dict[Path, Path] = {}
    for scan in dict.fromkeys(page.file for page in pages):
        names = ((folder or scan.parent) / (scan.stem + end) for end in (".gt.txt", ".txt"))
        if file := next(filter(Path.is_file, names), None):
            if owners.setdefault(file, scan) != scan:
                raise AzminaError(
                    "ocr.shared_truth", file=str(file), one=str(owners[file]), other=str(scan)
                )
            found[scan] = decode(file.read_bytes())
            if not Tokeniser(language).printed(found[scan]):
                raise AzminaError("ocr.empty_truth", file=str(file))
    if not found:
        raise AzminaError("ocr.no_truth")
    return found


def evaluate(pages: Sequence[Page], truths: dict[Path, str], settings: OcrSettings) -> Evaluation:
    """Words are compared as an archive counts them: without vowel marks or punctuation."""
    words = Tokeniser("ar" if settings.tesseract_language == "ara" else settings.language).keys
    read: dict[Path, dict[int, list[str]]] = defaultdict(dict)
    failures = []
    with scratch() as out:
        for result in recognise([p for p in pages if p.file in truths], out, settings):
            if result.alto:
                strings = etree.fromstring(result.alto.read_bytes()).iter("{*}String")
                text = " ".join(string.get("CONTENT") for string in strings)
                read[result.page.file][result.page.frame] = words(text)
            elif result.failure:
                failures.append(result.failure)
    texts = {
        file: (words(truth), [word for _, page in sorted(read[file].items()) for word in page])
        for file, truth in truths.items()
    }
    files = {file: score([pair]) for file, pair in texts.items()}
    return Evaluation(score(list(texts.values())), files, failures)
