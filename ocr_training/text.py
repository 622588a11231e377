"""The text that synthetic lines and the word list are drawn from."""

import json
import lzma
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pipeline.ocr.arabic.alphabet import ALPHABET

# al-Haqaiq, al-Ustadh and al-Muqtabas of 1906 hold the transcriptions that the model is scored on.
OLD = ("al-manar", "al-muqtabas", "al-zuhur", "lughat-al-arab")
MODERN = ("arabic-wikipedia-2017",)

_LOOK_ALIKES = str.maketrans("یکٱ,;?–—“”", 'يكا،؛؟--""')
_MARKS = re.compile("[\u064b-\u065f\u0670\u0640\u200b-\u200f]")
_FOREIGN = re.compile(f"[^{re.escape(ALPHABET[1:])}]+")


def plain(text: str) -> str:
    """Only characters of the alphabet, with single spaces."""
    text = _MARKS.sub("", unicodedata.normalize("NFKC", text)).translate(_LOOK_ALIKES)
    return " ".join(_FOREIGN.sub(" ", text).split())


def articles(corpora: Path, names: tuple[str, ...]) -> Iterator[str]:
    for name in names:
        with lzma.open(corpora / f"{name}.jsonl.xz", "rt", encoding="utf-8") as file:
            for article in map(json.loads, file):
                if not (name == "al-muqtabas" and article["date"] < "1907"):
                    yield plain(article["text"])
