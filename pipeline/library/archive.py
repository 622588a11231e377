"""A built archive, opened for reading. See docs/architecture.md for the format."""

import json
import re
import sqlite3
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.arrays import Ints, load, mapped
from pipeline.library import store
from pipeline.meaning.anchored import Space
from pipeline.meaning.chance import Summary
from pipeline.meaning.layers import Layers
from pipeline.messages import AzminaError, Message
from pipeline.settings import Settings
from pipeline.text.corpus import Corpus
from pipeline.text.periods import Period

FORMAT = 1
MANIFEST = "manifest.json"
UNKNOWN = -1  # a count that a published model does not give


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
            return cls(**saved)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise AzminaError("library.damaged", name=home.name, file=MANIFEST) from error


@dataclass(frozen=True)
class Text:
    """What only an archive built from documents has."""

    corpus: Corpus
    store: store.Store
    space: Space
    summary: Summary
    tested: Ints  # the entries that the summary is of
    ranges: Ints  # of positions, for each period


class Archive:
    """Every file is opened at once, so an archive stays readable while a rebuild replaces it."""

    def __init__(self, home: Path) -> None:
        self.home, self.name = home, home.name
        self.manifest = Manifest.read(home)
        self.folder = home / self.manifest.build
        self.periods, self.settings = self.manifest.periods, self.manifest.settings
        self.tokeniser = self.settings.tokeniser
        for name, size in self.manifest.files.items():
            if not (self.folder / name).is_file() or (self.folder / name).stat().st_size != size:
                raise AzminaError("library.damaged", name=self.name, file=name)
        try:
            self._open()
        except (OSError, ValueError, EOFError, sqlite3.Error) as error:
            raise AzminaError("library.damaged", name=self.name, file=self.folder.name) from error

    def _open(self) -> None:
        self.keys = (self.folder / "keys.txt").read_text("utf-8").split("\n")
        self.spellings = (self.folder / "spellings.txt").read_text("utf-8").split("\n")
        self.counts: Ints = mapped(self.folder / "counts.npy")  # entries x periods
        self.function = mapped(self.folder / "function.npy")
        self.layers = load(Layers, self.folder)
        self._text = None
        if store.FILE_NAME in self.manifest.files:
            corpus, documents = load(Corpus, self.folder), store.Store(self.folder)
            documents.rows("SELECT 1 FROM documents LIMIT 1")
            space, summary = load(Space, self.folder), load(Summary, self.folder)
            tested = mapped(self.folder / "tested.npy")
            self._text = Text(
                corpus, documents, space, summary, tested, corpus.ranges(self.periods)
            )

    @property
    def has_text(self) -> bool:
        return self._text is not None

    @property
    def text(self) -> Text:
        if self._text is None:
            raise AzminaError("query.needs_text", name=self.name)
        return self._text

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def totals(self) -> Ints:
        totals: Ints = np.maximum(self.counts, 0).sum(axis=1)
        return totals

    def row(self, word: str) -> int | None:
        """The vocabulary's entry for a word or phrase in any spelling."""
        return self.rows.get(" ".join(self.tokeniser.keys(word)))
