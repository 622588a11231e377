"""A built archive, opened for reading. See docs/architecture.md for the format."""

import sqlite3
import sys
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from pipeline.arrays import Ints, load, mapped
from pipeline.library import store
from pipeline.library.integrity import signature, verified
from pipeline.library.manifest import MANIFEST, Manifest
from pipeline.meaning.anchored import Space
from pipeline.meaning.chance import Summary
from pipeline.meaning.layers import Layers
from pipeline.messages import AzminaError
from pipeline.text.corpus import Corpus

UNKNOWN = -1  # a count that a published model does not give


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
        self._signature = verified(self.folder, self.manifest)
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
        if len(self.layers) != len(self.periods) + 1:
            raise ValueError(MANIFEST)
        self._text = None
        if store.FILE_NAME in self.manifest.files:
            corpus, documents = load(Corpus, self.folder), store.Store(self.folder)
            documents.rows("SELECT 1 FROM documents LIMIT 1")
            space, summary = load(Space, self.folder), load(Summary, self.folder)
            tested = mapped(self.folder / "tested.npy")
            self._text = Text(
                corpus, documents, space, summary, tested, corpus.ranges(self.periods)
            )

    def is_untouched(self) -> bool:
        return signature(self.folder, self.manifest) == self._signature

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

    @cached_property
    def _alphabetical(self) -> Ints:
        return np.array(sorted(range(len(self.keys)), key=self.keys.__getitem__))

    def beginning(self, start: str) -> Ints:
        """The entries whose keys begin so."""
        first, last = (
            bisect_left(self._alphabetical, bound, key=lambda row: self.keys[row])
            for bound in (start, start + chr(sys.maxunicode))
        )
        return self._alphabetical[first:last]

    def row(self, word: str) -> int | None:
        """The vocabulary's entry for a word or phrase in any spelling."""
        return self.rows.get(" ".join(self.tokeniser.keys(word)))
