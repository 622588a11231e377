"""What the user chooses for an OCR run."""

from dataclasses import dataclass
from pathlib import Path

from pipeline.files import bundled
from pipeline.messages import AzminaError

SCAN_SUFFIXES = frozenset({".tif", ".tiff", ".png", ".jpg", ".jpeg", ".jp2", ".j2k", ".pdf"})
ENGINES = ("azmina", "tesseract")

_TESSERACT_CODES = {
    "ar": "ara", "az": "aze", "bg": "bul", "ca": "cat", "cs": "ces", "da": "dan", "de": "deu",
    "el": "ell", "en": "eng", "es": "spa", "fa": "fas", "fi": "fin", "fr": "fra", "he": "heb",
    "hi": "hin", "hu": "hun", "hy": "hye", "id": "ind", "it": "ita", "ja": "jpn", "ka": "kat",
    "ko": "kor", "ku": "kmr", "la": "lat", "ms": "msa", "nl": "nld", "no": "nor", "pl": "pol",
    "ps": "pus", "pt": "por", "ro": "ron", "ru": "rus", "sr": "srp", "sv": "swe", "sw": "swa",
    "tr": "tur", "uk": "ukr", "ur": "urd", "yi": "yid", "zh": "chi_sim",
}  # fmt: skip


@dataclass(frozen=True)
class OcrSettings:
    language: str = "ar"  # ISO 639-1 or Tesseract's own code; several are joined by +
    engine: str | None = None  # None: ours for Arabic, Tesseract for the rest
    workers: int | None = None  # None: every core
    scheduler: str | None = None  # the address of a Dask scheduler
    timeout: float = 600  # seconds that Tesseract may spend on a page
    model: Path | None = None  # a network adapted to the archive's typeface

    def __post_init__(self) -> None:
        if self.engine not in (None, *ENGINES):
            raise AzminaError("ocr.unknown_engine", engine=self.engine, known=", ".join(ENGINES))
        if self.engine == "azmina" and self.tesseract_language != "ara":
            raise AzminaError("ocr.arabic_only", language=self.language)

    @property
    def tesseract_language(self) -> str:
        return "+".join(_TESSERACT_CODES.get(code, code) for code in self.language.split("+"))

    @property
    def chosen_engine(self) -> str:
        return self.engine or ("azmina" if self.tesseract_language == "ara" else "tesseract")

    @property
    def model_file(self) -> Path:
        return self.model or bundled("data/ocr/arabic.onnx")
