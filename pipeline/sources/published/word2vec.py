"""The formats of word2vec, binary and text, and GloVe's, which is text without the first line."""

import codecs
import re
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import NDArray

from pipeline.messages import AzminaError
from pipeline.sources.entries import Entry

_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?(\d+)[ \t]+(\d+)[ \t]*\r?\n")
_NUMBER = re.compile(rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+]?(?:nan|inf)")
_LONGEST_WORD = 2**16


def read(entry: Entry, head: bytes) -> tuple[list[str], NDArray[np.float32]]:
    header = _HEADER.match(head)
    first = head[header.end() if header else 0 :].lstrip().partition(b"\n")[0].split()[1:]
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in first)
    size = int(header[2]) if header else numbers
    if size < 2 or (not header and numbers < len(first)):
        raise AzminaError("published.unknown_format", file=entry.name)
    with entry.open() as stream:
        stream.read(header.end() if header else 3 * head.startswith(codecs.BOM_UTF8))
        if header and numbers < size:
            words, values = _binary(stream, size)
        else:
            words, values = _text(stream, size, entry.name, first_line=1 + bool(header))
    if header and len(words) != int(header[1]):
        raise AzminaError("published.count", file=entry.name, said=int(header[1]), found=len(words))
    vectors = np.frombuffer(values, dtype="<f4").reshape(len(words), size)
    return [word.decode(errors="replace") for word in words], vectors


def _binary(stream: IO[bytes], size: int) -> tuple[list[bytes], bytearray]:
    words, values, buffer = [], bytearray(), b""
    while chunk := stream.read(2**22):
        buffer, at = buffer + chunk, 0
        while (space := buffer.find(b" ", at)) >= 0 and space + 4 * size < len(buffer):
            words.append(buffer[at:space].lstrip(b"\r\n"))
            at = space + 1 + 4 * size
            values += buffer[space + 1 : at]
        buffer = buffer[at:]
        if len(buffer) > _LONGEST_WORD + 4 * min(size, 2**16):
            break
    return words, values


def _text(
    lines: Iterable[bytes], size: int, file: str, first_line: int
) -> tuple[list[bytes], bytearray]:
    words, values = [], bytearray()
    for number, line in enumerate(lines, first_line):
        if line.isspace():
            continue
        word, *fields = line.rsplit(None, size)  # a word may hold spaces
        try:
            values += np.array(fields, dtype="<f4").reshape(size).tobytes()
        except ValueError:
            raise AzminaError("published.bad_line", file=file, line=number, size=size) from None
        words.append(word)
    return words, values
