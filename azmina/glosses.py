"""The user's translations and transliterations, kept with the library for all its archives."""

import json
from collections.abc import Iterable

from pipeline.files import write_atomically
from pipeline.library import Library, lock
from pipeline.messages import AzminaError
from pipeline.text.tokeniser import Tokeniser

LONGEST_GLOSS = 40
_FILE = "_glosses.json"


def _key(word: str) -> str:
    """The same in every archive, whatever its spelling rules."""
    return " ".join(Tokeniser().keys(word))


def _read(library: Library) -> dict[str, str]:
    try:
        return {
            key: str(gloss)
            for key, gloss in json.loads((library.folder / _FILE).read_bytes()).items()
        }
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError):
        raise AzminaError("library.damaged_notes", file=_FILE) from None


def glosses_of(library: Library, words: Iterable[str]) -> dict[str, str]:
    saved = _read(library)
    return {word: gloss for word in words if saved and (gloss := saved.get(_key(word)))}


def set_glosses(library: Library, glosses: dict[str, str]) -> None:
    """An empty gloss removes the word's."""
    if any(len(gloss) > LONGEST_GLOSS for gloss in glosses.values()):
        raise AzminaError("scene.long_gloss", limit=LONGEST_GLOSS)
    with library.writing(), lock(library.folder, _FILE):
        typed = {_key(word): " ".join(gloss.split()) for word, gloss in glosses.items()}
        kept = {key: gloss for key, gloss in (_read(library) | typed).items() if key and gloss}
        write_atomically(library.folder / _FILE, json.dumps(kept, ensure_ascii=False).encode())
