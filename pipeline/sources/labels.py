"""What is known of a file from outside it: its manifest row, its name, and the options."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pipeline.messages import AzminaError, Message
from pipeline.sources.dates.names import Named, NameReader
from pipeline.sources.dates.written import Date, DateReader
from pipeline.sources.entries import Entry
from pipeline.sources.manifests import Manifests
from pipeline.sources.options import ReadOptions
from pipeline.text.documents import Document


class Labels:
    def __init__(self, options: ReadOptions, entries: Sequence[Entry] = ()) -> None:
        self.options = options
        self.manifests = Manifests()
        self.dates = DateReader(options)
        self._names = NameReader(options, (entry.place for entry in entries))
        self._default = self.dates.read(options.date) if options.date else None

    def of(self, entry: Entry, stated: Date | None = None, **cited: str) -> Document:
        """The file's document, still without text. `stated` and `cited` come from inside the file.

        The date is the manifest's, else the stated one, else the name's, else the option's.
        """
        listed = self.manifests.find(entry)
        if listed:
            if isinstance(listed.date, Message):
                raise AzminaError(listed.date.key, **listed.date.values)
            stated = listed.date
        named = self._names.numbers(entry.place)
        try:
            named = self._names.read(entry.place)
        except AzminaError:
            if not stated:
                raise
        date = stated or named.date or self._default
        if not date:
            raise AzminaError("sources.undated")
        label = Document(date.iso, "", entry.name, 0, date.printed, date.approximate)
        claims = [{"page": named.page, "issue": named.issue}, cited]
        claims += [listed.citation] if listed else []
        fields: dict[str, Any] = {k: v for claim in claims for k, v in claim.items() if v}
        return replace(label, **fields)

    def dates_file(self, entry: Entry) -> bool:
        with suppress(AzminaError):
            return bool(self.manifests.find(entry) or self._names.read(entry.place).date)
        return False

    def table_date(self, entry: Entry, trust_name: bool) -> Date | None:
        """For a table with no date column."""
        read = self._names.read if trust_name else self._names.by_pattern
        return (read(entry.place) or Named()).date or self._default
