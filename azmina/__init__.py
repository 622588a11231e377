"""Watch the meaning of a word change across a newspaper archive.

>>> import azmina
>>> word = azmina.Query(azmina.Library().open("al-manar"), "الاستقلال")
>>> for period in azmina.neighbours(word, k=5).periods:
...     print(period.period, [neighbour.word for neighbour in period.neighbors])
"""

from importlib import import_module
from typing import Any

# Imported when first used, so that the command line starts at once.
_HOMES = {
    "AzminaError": "pipeline.messages",
    "Library": "pipeline.library",
    "build": "pipeline.build",
    "Query": "azmina.questions.query",
    "neighbours": "azmina.questions.neighbours",
    "add_stability": "azmina.questions.evidence",
    "verdict": "azmina.questions.evidence",
    "passages": "azmina.questions.passages",
    "frequency": "azmina.questions.trends",
    "similarity": "azmina.questions.trends",
    "changes": "azmina.questions.changes",
    "Comparison": "azmina.questions.compare",
    "View": "azmina.view",
    "Story": "azmina.scene.story",
    "Format": "azmina.exports.frames",
    "write": "azmina.exports.frames",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'azmina' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
