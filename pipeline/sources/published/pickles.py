"""Words and vectors out of pickles, without running anything that a pickle names.

Every class and function, NumPy's too, is replaced by a stand-in that only notes what it was given.
Arrays are then made from those notes, as plain numbers.
"""

import pickle
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from pipeline.messages import AzminaError
from pipeline.sources.entries import Entry

Contents = tuple[list[str], NDArray[Any], NDArray[np.int64] | None]


class _StandIn:
    name = ""
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: object, **_: object) -> None:
        self.arguments = arguments

    def __setstate__(self, state: object) -> None:
        self.state = state

    def _ignore(self, *_: object) -> None:
        """Pickles fill containers and call what other calls return."""

    __call__ = __setitem__ = append = extend = add = _ignore


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str, /) -> type:
        return type("StandIn", (_StandIn,), {"name": name})


def _load(stream: IO[bytes]) -> Any:
    return _InertUnpickler(stream, encoding="bytes").load()


def read_gensim(entry: Entry, path: Path) -> Contents:
    with entry.open() as stream:
        holder = _attributes(_load(stream))
    prefix = path.name
    if "wv" in holder:
        holder, prefix = _attributes(holder["wv"]), f"{prefix}.wv"
    lists = (holder.get(name) for name in ("index_to_key", "index2word", "index2entity"))
    words = next((found for found in lists if isinstance(found, list)), None)
    if words is None:
        raise AzminaError("published.unknown_format", file=path.name)
    return list(map(_text, words)), _vectors(holder, path, prefix), _counts(holder, words)


def read_histwords(path: Path) -> Contents:
    vocabulary = path.with_name(path.name.replace("-w.npy", "-vocab.pkl"))
    if not vocabulary.is_file():
        raise AzminaError("published.companion", file=path.name, companion=vocabulary.name)
    with vocabulary.open("rb") as stream:
        words = _load(stream)
    if not isinstance(words, list):
        raise AzminaError("published.unknown_format", file=vocabulary.name)
    return list(map(_text, words)), np.load(path, allow_pickle=False), None


def _vectors(holder: dict[str, Any], path: Path, prefix: str) -> NDArray[Any]:
    apart = list(map(_text, holder.get("__numpys") or ()))  # gensim saves large arrays beside it
    for name in ("vectors", "syn0"):
        if isinstance(holder.get(name), _StandIn):
            return _array(holder[name])
        if name in apart:
            is_packed = path.suffix in (".gz", ".bz2")
            side = path.with_name(f"{prefix}.{name}.{'npz' if is_packed else 'npy'}")
            if not side.is_file():
                raise AzminaError("published.companion", file=path.name, companion=side.name)
            with side.open("rb") as stream:
                loaded = np.load(stream, allow_pickle=False)
                return np.asarray(loaded["val"] if is_packed else loaded)
    if "bucket" in holder:
        raise AzminaError("published.fasttext", file=path.name)
    raise AzminaError("published.empty", file=path.name)


def _counts(holder: dict[str, Any], words: list[Any]) -> NDArray[np.int64] | None:
    if isinstance(vocabulary := holder.get("vocab"), dict):
        given = [_attributes(vocabulary.get(word)).get("count", 0) for word in words]
        counts = np.array([_scalar(n) if isinstance(n, _StandIn) else n or 0 for n in given])
    elif "count" in (extras := holder.get("expandos") or {}):
        counts = _array(extras["count"])
    else:
        return None
    # Where it had no counts, gensim puts the ranks in reverse.
    is_made_up = np.array_equal(counts, np.arange(len(words), 0, -1))
    is_whole = len(counts) == len(words) and counts.all()
    return counts.astype(np.int64) if is_whole and not is_made_up else None


def _attributes(instance: object) -> dict[str, Any]:
    state = instance.state if isinstance(instance, _StandIn) else None
    return {_text(name): value for name, value in state.items()} if isinstance(state, dict) else {}


def _text(value: object) -> str:
    if isinstance(value, _StandIn) and value.name == "scalar":  # a NumPy string
        kind, content = value.arguments
        is_wide = _text(kind.arguments[0]).startswith("U")
        return _bytes(content).decode("utf-32-le" if is_wide else "utf-8", "replace").rstrip("\0")
    if isinstance(value, str):
        value = value.encode(errors="replace")
    if isinstance(value, bytes | int):
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    raise TypeError("a word is not text")


def _bytes(value: Any) -> bytes:
    """Protocol 2 has no bytes, and spells them as a call that encodes a string."""
    content = value.arguments[0].encode("latin-1") if isinstance(value, _StandIn) else value
    if not isinstance(content, bytes | bytearray):
        raise TypeError("an array does not hold numbers")
    return bytes(content)


def _numbers(content: object, kind: _StandIn) -> NDArray[Any]:
    code, order = _text(kind.arguments[0]), _text(kind.state[1])
    if code[0] not in "fiu" or not code[1:].isdigit():
        raise TypeError("an array does not hold numbers")
    return np.frombuffer(_bytes(content), dtype=np.dtype(order + code))


def _scalar(call: _StandIn) -> Any:
    kind, content = call.arguments
    return _numbers(content, kind)[0]


def _array(call: _StandIn) -> NDArray[Any]:
    if call.name == "_frombuffer":  # protocol 5
        content, kind, shape, order = call.arguments[:4]
        by_column = order == "F"
    else:
        shape, kind, by_column, content = call.state[-4:]
    return _numbers(content, kind).reshape(shape, order="F" if by_column else "C")
