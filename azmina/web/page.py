"""What a page is told about the request that it answers."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import parse_qsl

from azmina.view import LONGEST_ADDRESS, View, query_string
from pipeline.library import Library
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError, say


@dataclass(frozen=True)
class Page:
    library: Library
    search: str
    writable: bool = False  # only for the person at this computer; nobody else is shown paths
    theme: str = "light"
    narrow: bool = False
    faults: list[AzminaError] = field(default_factory=list)  # those shown on it so far

    @cached_property
    def parameters(self) -> dict[str, str]:
        return dict(parse_qsl(self.search[:LONGEST_ADDRESS].removeprefix("?")))

    @property
    def language(self) -> str:
        return "ar" if self.parameters.get("lang") == "ar" else "en"

    @property
    def opened(self) -> list[str]:
        """The lazy folds that the user has opened."""
        return self.parameters.get("open", "").split()

    @cached_property
    def view(self) -> View:
        return View.parse(self.search)

    @cached_property
    def archive(self) -> Archive:
        """The one in the address, or else the first."""
        if name := self.view.archive or next(iter(self.library.names()), ""):
            return self.library.open(name)
        raise AzminaError("library.empty")

    def say(self, key: str, /, **values: object) -> str:
        return say(key, self.language, **values)

    def href(self, path: str = "/", /, **parameters: object) -> str:
        """Another page or word, in the same language."""
        parameters["lang"] = self.language if self.language != "en" else ""
        return (
            f"{path}?{query_string({name: value for name, value in parameters.items() if value})}"
        )
