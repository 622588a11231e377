"""The user's example words and decisions, kept beside the archive's builds."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, replace

from pipeline.files import write_atomically
from pipeline.library import lock
from pipeline.library.archive import Archive
from pipeline.messages import AzminaError
from pipeline.text.tokeniser import Tokeniser

MOST_CATEGORIES = 50
MOST_EXAMPLES = 10_000
LONGEST_NAME = 60
FILE_NAME = "categories.json"
_DIVIDERS = str.maketrans(":,;", "   ")
Labelled = tuple[str, str]  # a word and a category


@dataclass(frozen=True)
class Examples:
    labelled: tuple[Labelled, ...] = ()
    accepted: tuple[str, ...] = ()  # the labelled words that began as suggestions
    rejected: tuple[Labelled, ...] = ()  # suggestions that the user turned down

    @classmethod
    def of(cls, labelled: Iterable[Labelled]) -> "Examples":
        tokeniser = Tokeniser()
        names: dict[str, str] = {}  # الادب and الأدب are one category, as are War and war
        found: dict[str, str] = {}
        for typed, category in labelled:
            # The marks that divide a typed line cannot stand in a name.
            category = " ".join(category.translate(_DIVIDERS).split())
            category = names.setdefault(tokeniser.key(category), category)
            word = " ".join(map(tokeniser.spelling, typed.split()))
            if max(len(word), len(category)) > LONGEST_NAME:
                longest = max(word, category, key=len)[:LONGEST_NAME]
                raise AzminaError("categories.too_long", text=longest, limit=LONGEST_NAME)
            if (first := found.setdefault(word, category)) != category:
                raise AzminaError("categories.twice", word=word, first=first, second=category)
            if len(found) > MOST_EXAMPLES:
                break
        if len(found) > MOST_EXAMPLES or len(set(found.values())) > MOST_CATEGORIES:
            raise AzminaError("categories.too_many", words=MOST_EXAMPLES, limit=MOST_CATEGORIES)
        return cls(tuple(found.items()))

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(category for _, category in self.labelled))

    def words(self, category: str) -> list[str]:
        return [word for word, its in self.labelled if its == category]

    def typed(self) -> str:
        return "\n".join(f"{name}: {'، '.join(self.words(name))}" for name in self.categories)

    def replaced_by(self, new: "Examples") -> "Examples":
        """Earlier decisions hold for as long as their words and categories do."""
        labelled, categories = set(new.labelled), new.categories
        accepted = tuple(word for word, _ in new.labelled if word in self.accepted)
        rejected = (p for p in self.rejected if p[1] in categories and p not in labelled)
        return Examples(new.labelled, accepted, tuple(rejected))

    def accepting(self, word: str, category: str) -> "Examples":
        self._require(category)
        changed = Examples.of([*self.labelled, (word, category)])
        new = changed.labelled[len(self.labelled) :]
        return replace(self, accepted=(*self.accepted, *dict(new))).replaced_by(changed)

    def rejecting(self, word: str, category: str) -> "Examples":
        self._require(category)
        pair = Examples.of([(word, category)]).labelled[0]
        if len(self.rejected) >= MOST_EXAMPLES:
            raise AzminaError("categories.too_many", words=MOST_EXAMPLES, limit=MOST_CATEGORIES)
        kept = Examples(tuple(other for other in self.labelled if other != pair))
        rejected = tuple(dict.fromkeys([*self.rejected, pair]))
        return replace(self, rejected=rejected).replaced_by(kept)

    def _require(self, category: str) -> None:
        if category not in self.categories:
            raise AzminaError("categories.no_such", category=category[:LONGEST_NAME])


def saved_examples(archive: Archive) -> Examples:
    try:
        saved = json.loads((archive.home / FILE_NAME).read_bytes())
        return Examples(
            tuple((str(word), str(category)) for word, category in saved["labelled"]),
            tuple(map(str, saved["accepted"])),
            tuple((str(word), str(category)) for word, category in saved["rejected"]),
        )
    except FileNotFoundError:
        return Examples()
    except (ValueError, KeyError, TypeError):
        raise AzminaError("library.damaged_notes", file=f"{archive.name}/{FILE_NAME}") from None


def change_examples(archive: Archive, change: Callable[[Examples], Examples]) -> Examples:
    """Under a lock, so that two tabs' changes both count."""
    with lock(archive.home.parent, f"_categories-{archive.name}"):
        changed = change(saved_examples(archive))
        content = json.dumps(asdict(changed), ensure_ascii=False)
        write_atomically(archive.home / FILE_NAME, content.encode())
    return changed
