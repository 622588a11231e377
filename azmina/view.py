"""Everything that decides a picture. It is the page's address, and the options of `frames`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any, Self
from urllib.parse import parse_qs, quote_plus, urlencode

from pipeline.messages import AzminaError

LONGEST_ADDRESS = 8000
_quoted = lru_cache(maxsize=4096)(quote_plus)  # a page has hundreds of links, and Arabic is slow
_IN_ADDRESS = {"start": "from", "end": "to", "language": "lang"}


def query_string(parameters: Mapping[str, object]) -> str:
    return urlencode(parameters, doseq=True, quote_via=_quoted)


@dataclass(frozen=True)
class Address:
    """Fields that read from, and write to, a URL's query string. Defaults are left out."""

    @classmethod
    def parse(cls, search: str) -> Self:
        if len(search) > LONGEST_ADDRESS:
            raise AzminaError("query.too_long", limit=LONGEST_ADDRESS)
        given, values = parse_qs(search.removeprefix("?"), keep_blank_values=True), {}
        for field in fields(cls):
            name = _IN_ADDRESS.get(field.name, field.name)
            if name in given:
                try:
                    values[field.name] = _read(given[name], field.default)
                except ValueError:
                    raise AzminaError("query.bad_value", name=name) from None
        return cls(**values)

    def search(self) -> str:
        chosen = {
            _IN_ADDRESS.get(field.name, field.name): int(value) if value is True else value
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }
        return "?" + query_string(chosen)


def _read(values: list[str], default: Any) -> Any:
    if isinstance(default, tuple):
        return tuple(filter(None, values))
    if isinstance(default, bool):
        return values[-1] not in ("", "0")
    if default is None or isinstance(default, str):
        return values[-1]
    number = type(default)(values[-1] or default)
    if abs(number) > 2**40 or math.isnan(number):
        raise ValueError
    return number


@dataclass(frozen=True)
class View(Address):
    archive: str = ""
    word: str | None = None  # None opens an example; "" is an empty box
    start: str = ""
    end: str = ""
    k: int = 20
    filter: str = "smart"
    layout: str = "refined"  # or tsne, 3d, atlas
    forms: bool = False
    without: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    pin: tuple[str, ...] = ()
    colour: str = "new"  # or cluster, category
    others: str = ""  # more words, for the atlas and the chart of similarity
    yaw: float = 25.0  # of the 3D view, in degrees
    pitch: float = 20.0
    zoom: float = 0.0  # of the atlas; 0 fits the words
    x: float = 0.0  # the atlas's centre
    y: float = 0.0
    language: str = "en"
