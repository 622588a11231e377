import gzip
import pickle
import sys
import types
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec

from pipeline.messages import AzminaError
from pipeline.sources.published import read_published

WORDS = ["حزب", "دولة", "أمة"]
COUNTS = [9, 5, 2]


@pytest.fixture(scope="module")
def model():
    sentence = [word for word, count in zip(WORDS, COUNTS, strict=True) for _ in range(count)]
    return Word2Vec([sentence], vector_size=8, min_count=1, workers=1, epochs=1)


def refusal(*paths):
    with pytest.raises(AzminaError) as raised:
        list(read_published(paths))
    assert raised.value.message.text("ar")
    return raised.value.message.key.removeprefix("published.")


@pytest.mark.parametrize(
    ("save", "has_counts"),
    [
        (lambda model, path: model.wv.save_word2vec_format(path, binary=True), False),
        (lambda model, path: model.wv.save_word2vec_format(path), False),
        (lambda model, path: model.wv.save_word2vec_format(path, write_header=False), False),
        (lambda model, path: model.save(path), True),
        (lambda model, path: model.save(path, pickle_protocol=2), True),
        (lambda model, path: model.save(path, pickle_protocol=5), True),
        (lambda model, path: model.save(path, sep_limit=1), True),
        (lambda model, path: model.wv.save(path, sep_limit=1), True),
    ],
)
@pytest.mark.parametrize("name", ["annahar1975.bin", "1975.model.gz"])
def test_the_format_is_told_by_content(tmp_path, model, save, has_counts, name):
    save(model, str(tmp_path / name))
    (found,) = read_published(sorted(tmp_path.iterdir()))
    assert (found.first_year, found.last_year, found.words) == (1975, 1975, WORDS)
    assert found.vectors.dtype == np.float32
    assert np.array_equal(found.vectors, model.wv.vectors)
    assert found.counts.tolist() == COUNTS if has_counts else found.counts is None


def test_a_save_from_gensim_3(tmp_path, monkeypatch):
    old = types.ModuleType("old_gensim")
    old.Saved = type("Saved", (types.SimpleNamespace,), {"__module__": "old_gensim"})
    vocabulary = {word: old.Saved(count=np.int64(n)) for word, n in zip(WORDS, COUNTS, strict=True)}
    vectors = np.asfortranarray(np.arange(1, 7, dtype=">f8").reshape(3, 2))
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "old_gensim", old)
        saved = old.Saved(wv=old.Saved(index2word=WORDS, vocab=vocabulary, syn0=vectors))
        (tmp_path / "1980s.mdl").write_bytes(pickle.dumps(saved, protocol=2))
    (found,) = read_published([tmp_path])
    assert (found.last_year, found.words, found.counts.tolist()) == (1989, WORDS, COUNTS)
    assert np.array_equal(found.vectors, vectors)


def test_ranks_are_not_taken_for_counts(tmp_path, model):
    model.wv.save_word2vec_format(tmp_path / "text")
    KeyedVectors.load_word2vec_format(tmp_path / "text").save(str(tmp_path / "1975.kv"))
    assert next(read_published([tmp_path / "1975.kv"])).counts is None


def test_histwords_decades_lose_their_zero_rows(tmp_path):
    for year in (1910, 1900):
        np.save(tmp_path / f"{year}-w.npy", [[1.0, 2], [0, 0], [3, 4]])
        (tmp_path / f"{year}-vocab.pkl").write_bytes(b"(lp0\nS'caf\\xc3\\xa9'\naVb\naVc\na.")
    (tmp_path / "README.txt").write_text("about")
    first, second = read_published([tmp_path])
    assert (first.first_year, first.last_year, second.first_year) == (1900, 1909, 1910)
    assert (first.words, first.vectors.tolist()) == (["café", "c"], [[1, 2], [3, 4]])


def test_a_pickle_never_runs(tmp_path, model):
    marker = tmp_path / "ran"

    class Payload:
        def __reduce__(self):
            return Path.touch, (marker,)

    vectors = KeyedVectors(2)
    vectors.add_vectors(["a"], [[1, 2]])
    vectors.payload = Payload()
    vectors.save(str(tmp_path / "1975.bin"))
    assert next(read_published([tmp_path / "1975.bin"])).words == ["a"]
    np.save(tmp_path / "1900-w.npy", np.array([Payload()]))
    (tmp_path / "1900-vocab.pkl").write_bytes(pickle.dumps(["a"]))
    assert refusal(tmp_path / "1900-w.npy") == "damaged"
    (tmp_path / "1900-vocab.pkl").write_bytes(pickle.dumps(Payload()))
    assert refusal(tmp_path / "1900-w.npy") == "unknown_format"
    assert not marker.exists()
    KeyedVectors.load(str(tmp_path / "1975.bin"))
    assert marker.exists()  # so the payload was live


def test_years_come_from_names_and_set_the_order(tmp_path):
    for name in ("safir_1974_1983.bin", "all.bin", "1900-1909.txt", "x_1984-93_300d.vec"):
        (tmp_path / name).write_bytes("\ufeffa 1 2\r\n\r\nb c 3 4e-1\r\n".encode())
    found = list(read_published([tmp_path]))
    years = [(model.first_year, model.last_year) for model in found]
    assert years == [(None, None), (1900, 1909), (1974, 1983), (1984, 1993)]
    assert found[0].words == ["a", "b c"]


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({}, "none"),
        ({"small.bin": b"a 1 2"}, "no_years"),
        ({"1990-1980.bin": b"a 1 2"}, "no_years"),
        ({"a1975.bin": b"a 1 2", "b1975.bin": b"a 1 2"}, "same_years"),
        ({"1975.bin": b"just some prose"}, "unknown_format"),
        ({"1975.bin": b""}, "unknown_format"),
        ({"1975.bin": b"PK\3\4"}, "zipped"),
        ({"1975.bin": b"a 1 2\nb 1"}, "bad_line"),
        ({"1975.bin": b"999999999999 2\na " + bytes(8)}, "count"),
        ({"1975.bin": b"a 1 nan"}, "not_finite"),
        ({"1975.bin": b"a 0 0"}, "empty"),
        ({"1975.bin": "حزب 1 2".encode("cp1256")}, "encoding"),
        ({"1975.bin": pickle.dumps(WORDS)[:-9]}, "damaged"),
        ({"1975.gz": gzip.compress(b"a 1 2")[:-9]}, "damaged"),
        ({"1900-w.npy": b""}, "companion"),
    ],
)
def test_bad_files_are_refused_with_their_cause(tmp_path, files, key):
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert refusal(tmp_path) == key


def test_a_missing_side_file_is_named(tmp_path, model):
    model.save(str(tmp_path / "1975.bin"), sep_limit=1)
    (tmp_path / "1975.bin.wv.vectors.npy").unlink()
    with pytest.raises(AzminaError, match=r"needs 1975\.bin\.wv\.vectors\.npy"):
        list(read_published([tmp_path]))
