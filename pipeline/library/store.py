"""An archive's SQLite file: the documents as printed, and what became of every source file."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields, replace
from pathlib import Path
from typing import Any

from pipeline.messages import AzminaError, Message
from pipeline.text.documents import Document, Scan, Skipped, SourceFile
from pipeline.text.periods import last_day

FILE_NAME = "documents.sqlite"
_FIELDS = [field.name for field in fields(Document) if field.name not in ("text", "scan")]
_COLUMNS = ", ".join(_FIELDS)
_SCHEMA = f"""
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS documents (id INTEGER PRIMARY KEY, day, size, digest UNIQUE, {_COLUMNS});
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text);
CREATE TABLE IF NOT EXISTS scans (id INTEGER PRIMARY KEY, image, frame, width, height, boxes);
CREATE TABLE IF NOT EXISTS files (file, checksum, PRIMARY KEY (checksum, file));
CREATE TABLE IF NOT EXISTS skipped (file, row, key, blanks, source, UNIQUE(file, row, key, blanks));
CREATE INDEX IF NOT EXISTS skipped_by_source ON skipped (source);
DROP TABLE IF EXISTS spellings;
CREATE TABLE spellings (word, spelling, count, PRIMARY KEY (word, spelling)) WITHOUT ROWID;
"""


class Store:
    def __init__(self, folder: Path, *, writable: bool = False) -> None:
        self._home = folder.resolve().parent
        uri = (folder.resolve() / FILE_NAME).as_uri() + ("" if writable else "?immutable=1")
        self._lock = threading.Lock()
        self.connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self.connection.executescript(_SCHEMA if writable else "PRAGMA trusted_schema = OFF")

    def close(self) -> None:
        self.connection.commit()
        self.connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self.connection.execute(query, values).fetchall()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise AzminaError(
                    "library.damaged", name=self._home.name, file=FILE_NAME
                ) from error
            raise

    def add(self, document: Document) -> bool:
        """Whether it was new. An exact duplicate has the same date and text."""
        text = document.text.encode(errors="replace")
        digest = hashlib.sha256(document.date.encode() + b" ".join([b"", *text.split()])).digest()
        added = self.connection.execute(
            f"INSERT OR IGNORE INTO documents VALUES (NULL, ?, ?, ?{', ?' * len(_FIELDS)})",
            (last_day(document.date), len(text), digest, *(getattr(document, f) for f in _FIELDS)),
        )
        if not added.rowcount:
            return False
        record = added.lastrowid
        self.rows("INSERT INTO texts VALUES (?, CAST(? AS TEXT))", record, text)
        if scan := document.scan:
            # Scans kept inside the archive move with it.
            image = Path(scan.image)
            kept = image.relative_to(self._home) if image.is_relative_to(self._home) else image
            boxes = json.dumps(scan.boxes, separators=(",", ":"))
            place = (kept.as_posix(), scan.frame, scan.width, scan.height, boxes)
            self.rows("INSERT INTO scans VALUES (?, ?, ?, ?, ?, ?)", record, *place)
        return True

    def add_file(self, source: SourceFile) -> None:
        self.rows("INSERT OR IGNORE INTO files VALUES (?, ?)", *astuple(source))

    def add_skipped(self, skip: Skipped, source: str) -> None:
        """`source` is the checksum of the file that it was in."""
        values = (skip.file, skip.row, skip.reason.key, json.dumps(skip.reason.values), source)
        self.rows("INSERT OR IGNORE INTO skipped VALUES (?, ?, ?, ?, ?)", *values)

    def add_spellings(self, spellings: Iterable[tuple[int, str, int]]) -> None:
        self.connection.executemany("INSERT INTO spellings VALUES (?, ?, ?)", spellings)
        self.connection.commit()

    def texts(self, records: Sequence[int]) -> Iterator[str]:
        for record in records:
            yield self.rows("SELECT text FROM texts WHERE id = ?", record)[0][0]

    def document(self, record: int) -> Document:
        """Without its scan, which is large."""
        query = f"SELECT text, {_COLUMNS} FROM documents JOIN texts USING (id) WHERE id = ?"
        text, *values = self.rows(query, record)[0]
        document = Document(text=text, **dict(zip(_FIELDS, values, strict=True)))
        return replace(document, approximate=bool(document.approximate))

    def has_scan(self, record: int) -> bool:
        return bool(self.rows("SELECT 1 FROM scans WHERE id = ?", record))

    def scan(self, record: int) -> Scan | None:
        for _, image, frame, width, height, boxes in self.rows(
            "SELECT * FROM scans WHERE id = ?", record
        ):
            return Scan(str(self._home / image), frame, width, height, json.loads(boxes))
        return None

    def spellings(self, word: int) -> list[tuple[str, int]]:
        query = "SELECT spelling, count FROM spellings WHERE word = ? ORDER BY count DESC"
        return self.rows(query, word)

    def skipped(self, most: int = -1) -> list[Skipped]:
        rows = self.rows("SELECT file, row, key, blanks FROM skipped ORDER BY rowid LIMIT ?", most)
        return [Skipped(f, row, Message(key, json.loads(blanks))) for f, row, key, blanks in rows]

    def checksum(self) -> str:
        """Of the dates and texts, whatever files they came in and in whatever order."""
        digests = self.connection.execute("SELECT digest FROM documents ORDER BY digest")
        total = hashlib.sha256()
        for (digest,) in digests:
            total.update(digest)
        return total.hexdigest()
