"""An archive's manifest: what it holds, how it was built, and which files are its own."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pipeline.messages import AzminaError, Message
from pipeline.settings import Settings
from pipeline.text.periods import Period

FORMAT = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Year:
    year: int
    documents: int
    tokens: int
    confidence: float | None  # of the OCR


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    periods: list[Period]
    tokens: list[int | None]  # in each period
    checksum: str
    words: int  # entries of the vocabulary before its phrases
    choices: dict[str, Any] = field(default_factory=dict)  # the settings that the user named
    sources: list[str] = field(default_factory=list)
    documents: int = 0
    skipped: int = 0
    years: list[Year] = field(default_factory=list)
    engines: list[str] = field(default_factory=list)
    confidence: float | None = None
    warnings: list[Message] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    build: str = ""  # the folder that holds the files
    files: dict[str, int] = field(default_factory=dict)  # their sizes
    crcs: dict[str, int] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, home: Path) -> "Manifest":
        try:
            saved = json.loads((home / MANIFEST).read_bytes())
            if saved["format"] > FORMAT:
                raise AzminaError("library.newer", name=home.name, format=saved["format"])
            if not re.fullmatch(r"build-[0-9a-f]+", saved["build"]):
                raise ValueError(MANIFEST)
            saved["settings"] = Settings.chosen(saved["settings"])
            saved["periods"] = [Period(**period) for period in saved["periods"]]
            saved["years"] = [Year(**year) for year in saved["years"]]
            saved["warnings"] = [Message(**warning) for warning in saved["warnings"]]
            manifest = cls(**saved)
            manifest._try_out()
            return manifest
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise AzminaError("library.damaged", name=home.name, file=MANIFEST) from error

    def _try_out(self) -> None:
        """Raises now whatever a damaged entry would raise in the middle of a page."""
        names = [*self.files.keys(), *self.crcs.keys()]
        if len(self.tokens) != len(self.periods) or any(Path(n).name != n for n in names):
            raise ValueError(MANIFEST)
        for period in self.periods:
            _ = period.label
        for warning in self.warnings:
            warning.text()
