"""The latest result of each test, kept beside the archive and forgotten when it is rebuilt."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from pipeline.files import write_atomically
from pipeline.library import lock
from pipeline.library.archive import Archive
from pipeline.messages import say

TESTS = ("analogies", "similarity", "sweep")
Record = dict[str, str | int | float | None]


@dataclass(frozen=True)
class Result:
    test: str
    source: str  # the name of the user's test set; empty for the built-in analogies
    build: str
    records: list[Record]

    def note(self, language: str = "en") -> str:
        if self.source:
            return say("evaluation.own_set", language, source=self.source)
        return say("evaluation.built_in", language)

    def rows(self) -> list[Sequence[object]]:
        return [list(self.records[0]), *(list(record.values()) for record in self.records)]


def save_result(archive: Archive, result: Result) -> None:
    with lock(archive.home.parent, f"_evaluation-{archive.name}"):
        content = json.dumps(asdict(result), ensure_ascii=False)
        write_atomically(archive.home / f"evaluation-{result.test}.json", content.encode())


def saved_result(archive: Archive, test: str) -> Result | None:
    """A damaged result is as good as none: running the test again replaces it."""
    try:
        result = Result(**json.loads((archive.home / f"evaluation-{test}.json").read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    return result if result.build == archive.manifest.build else None
