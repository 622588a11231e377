"""JSON Lines, streamed, and JSON files that hold a list of records."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from pipeline.messages import AzminaError, Message
from pipeline.sources.entries import Entry
from pipeline.sources.headings import folded
from pipeline.sources.options import ReadOptions
from pipeline.sources.rows import Row, Table
from pipeline.text.documents import Skipped

MAX_LINE = 2**27  # bytes
_SAMPLE = 100  # rows whose keys name the columns


def tables(entry: Entry, options: ReadOptions) -> Iterator[Table]:
    start = entry.head().lstrip(b"\xef\xbb\xbf \t\r\n")
    rows = partial(_list if start.startswith(b"[") else _lines, entry)
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise AzminaError("sources.json_encoding")
    header: dict[str, str] = {}
    with suppress(EOFError):  # reported after the rows that are whole
        for row in islice(rows(), _SAMPLE):
            header |= {folded(key): key for key in row[1]} if isinstance(row, tuple) else {}
    if header:
        yield Table(entry.name, tuple(header.values()), rows)
    elif start:
        raise AzminaError("sources.not_json")


def _lines(entry: Entry) -> Iterator[Row | Skipped]:
    with entry.open() as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_LINE), b""), 1):
            if len(line) == MAX_LINE:
                raise AzminaError("sources.line_too_long", line=number, limit=MAX_LINE // 2**20)
            if line.isspace():
                continue
            try:
                yield _row(entry, number, json.loads(line))
            except UnicodeError:
                yield Skipped(entry.name, number, Message("sources.json_encoding"))
            except (ValueError, RecursionError):
                yield Skipped(entry.name, number, Message("sources.not_json"))


def _list(entry: Entry) -> Iterator[Row | Skipped]:
    for number, record in enumerate(json.loads(entry.read_text()), 1):
        yield _row(entry, number, record)


def _row(entry: Entry, number: int, record: object) -> Row | Skipped:
    if not isinstance(record, dict):
        return Skipped(entry.name, number, Message("sources.not_json"))
    cells = [value.strip() if type(value) is str else _cell(value) for value in record.values()]
    try:
        "".join(cells).encode()  # JSON can spell half a surrogate pair, which cannot be stored
    except UnicodeError:
        return Skipped(entry.name, number, Message("sources.json_encoding"))
    return number, tuple(record), cells


def _cell(value: object) -> str:
    if isinstance(value, list):  # paragraphs, or authors
        return "\n".join(map(_cell, value))
    is_blank = value is None or value is False or value != value  # pandas writes NaN for a blank
    return "" if is_blank or isinstance(value, dict) else str(value)
