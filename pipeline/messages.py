"""Everything said to a user comes from the catalogues in `assets/messages/`, in both languages."""

import errno
import tomllib
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

from pipeline.files import bundled

LANGUAGES = ("en", "ar")


@cache
def catalogue(area: str) -> dict[str, dict[str, str]]:
    return tomllib.loads(bundled(f"assets/messages/{area}.toml").read_text("utf-8"))


def say(key: str, language: str = "en", /, **values: object) -> str:
    """The entry `area.name`, with its blanks filled."""
    area, name = key.split(".")
    if language == "ar":
        # Isolates keep a file name or 1900-1909 in its own order inside an Arabic sentence.
        values = {
            blank: f"\u2068{value}\u2069" if isinstance(value, str) else value
            for blank, value in values.items()
        }
    return catalogue(area)[name][language].format(**values)


@dataclass(frozen=True)
class Message:
    """Something to say later, in the reader's language. The values are strings and numbers."""

    key: str
    values: dict[str, Any] = field(default_factory=dict)

    def text(self, language: str = "en") -> str:
        return say(self.key, language, **self.values)


class AzminaError(Exception):
    """A fault that the user can mend. Its message names the cause and the remedy."""

    def __init__(self, key: str, /, **values: str | float) -> None:
        super().__init__(key)
        self.message, self.file, self.row = Message(key, values), "", 0

    def at(self, file: str, row: int = 0) -> Self:
        self.file, self.row = file, row
        return self

    def text(self, language: str = "en") -> str:
        return located(self.file, self.row, self.message, language)

    def __str__(self) -> str:
        return self.text()


def refusal(error: OSError, path: object = "") -> AzminaError:
    """A full disk, or a file that the system will not give. `path` stands in if it names none."""
    # NumPy reports a short write with no error number.
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None):
        return AzminaError("library.disk_full")
    place = str(error.filename or path)
    return AzminaError("library.unwritable", path=place, cause=str(error.strerror))


def located(file: str, row: int, message: Message, language: str = "en") -> str:
    """The message, after the file and row that it is about."""
    place = say("library.row", language, file=file, row=row) if row else file
    return f"{place}: {message.text(language)}" if place else message.text(language)
