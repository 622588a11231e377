import json
import random
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from gensim.models import KeyedVectors

from azmina.exports.vectors import export_vectors
from azmina.questions.neighbours import neighbours
from azmina.questions.query import Query
from pipeline.build import build, preview
from pipeline.importing import import_vectors
from pipeline.indexing import shards, tally
from pipeline.library import Library
from pipeline.meaning.layers import WHOLE
from pipeline.messages import AzminaError
from pipeline.settings import Settings
from pipeline.training import word2vec


def nearest(archive, word, k=5):
    return [{n.word for n in p.neighbors} for p in neighbours(Query(archive, word), k=k).periods]


def test_counts_equal_a_plain_count_of_the_text(archive, articles):
    for at, period in enumerate(archive.periods):
        first, last = period.years
        texts = (a["text"] for a in articles() if first <= int(a["date"][:4]) <= last)
        plain = Counter(key for text in texts for key in archive.tokeniser.keys(text))
        assert archive.manifest.tokens[at] == plain.total()
        assert all(Query(archive, key).counts[at] == count for key, count in plain.items())


def test_many_shards_and_two_workers_give_the_same_corpus(
    archive, articles, jsonl, quick, tmp_path, monkeypatch
):
    monkeypatch.setattr(shards, "SHARD_BYTES", 9000)
    library = Library(tmp_path / "library")
    build(library, "again", [jsonl(tmp_path / "a.jsonl", articles()[::-1])], quick, workers=2)
    again = library.open("again")
    assert again.manifest.checksum == archive.manifest.checksum
    assert np.array_equal(again.text.corpus.tokens, archive.text.corpus.tokens)
    assert np.array_equal(again.text.corpus.postings, archive.text.corpus.postings)


def test_counting_takes_less_memory_than_the_words_counted(tmp_path, monkeypatch):
    monkeypatch.setattr(tally, "_STEP", 10_000)
    rng, counted = np.random.default_rng(0), tally.Tally(tmp_path)
    words = np.unique(rng.integers(2**64, size=1_000_000, dtype=np.uint64))
    uses = np.zeros(len(words), int)
    shards = [np.append(part, range(50)) for part in np.array_split(np.arange(len(words)), 40)]
    for shard in shards:
        np.add.at(uses, shard, shard % 7 + 1)
    tracemalloc.start()
    for shard in shards:
        counted.add(words[shard], shard % 7 + 1)
    offsets = counted.finish()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < words.nbytes / 2
    assert np.array_equal(np.load(tmp_path / "corpus-fingerprints.npy"), words)
    assert np.array_equal(np.diff(offsets), np.sort(uses)[::-1])
    assert np.array_equal(np.diff(offsets)[np.load(tmp_path / "corpus-numbers.npy")], uses)


def test_one_worker_repeats_exactly_in_another_process(articles, jsonl, azmina, tmp_path):
    source, library = jsonl(tmp_path / "a.jsonl", articles(each=20)), Library(tmp_path / "library")
    build(library, "here", [source], {"epochs": 2}, workers=1)
    azmina(
        "build",
        source,
        "--archive=there",
        "--workers=1",
        "--epochs=2",
        "--library",
        library.folder,
        check=True,
    )
    here, there = library.open("here").layers, library.open("there").layers
    assert np.array_equal(here.vectors, there.vectors)
    assert np.array_equal(here.points, there.points)


def test_the_end_of_a_very_long_document_is_trained(tmp_path):
    rng = np.random.default_rng(0)
    run = np.concatenate([rng.integers(50, size=30_000), rng.integers(50, 60, size=500)])
    settings = Settings(dimensions=8, sample=0, min_count=1, epochs=1, negative=1)
    model = word2vec.train(run, np.array([0, len(run)]), 60, settings, tmp_path, 1)
    # gensim starts each coordinate within 1/dimensions of zero.
    assert (np.abs(model.inputs[50:]).max(axis=1) > 1 / 8).all()


def test_a_word_that_moved_has_moved_in_the_stored_map(archive, topics):
    whole = archive.layers[WHOLE]
    sky, road = (
        whole.points[[archive.row(w) for w in topics[t]]].mean(axis=0) for t in ("sky", "road")
    )
    first, _, last = (meaning.point for meaning in Query(archive, "السيارة").meanings)
    assert np.linalg.norm(first - sky) < np.linalg.norm(first - road)
    assert np.linalg.norm(last - road) < np.linalg.norm(last - sky)


def test_separate_models_are_aligned_and_can_be_exported_and_imported(library, topics, tmp_path):
    build(library, "paper", choices={"method": "separate", "epochs": 30}, workers=1)
    separate = library.open("paper")
    first, _, last = nearest(separate, "السيارة")
    assert first <= set(topics["sky"]) and last <= set(topics["road"])
    wheat, moon = Query(separate, "القمح").meanings, Query(separate, "القمر").meanings
    assert wheat[0].vector @ wheat[2].vector > wheat[0].vector @ moon[2].vector + 0.3

    export_vectors(separate, tmp_path / "out")
    assert "الحرب_الأهلية" in KeyedVectors.load_word2vec_format(
        tmp_path / "out/1900-1909.bin", binary=True
    )
    import_vectors(library, "published", [tmp_path / "out"], "ar")
    published = library.open("published")
    assert nearest(published, "السيارة") == nearest(separate, "السيارة")
    assert [p.status for p in neighbours(Query(published, "تلفزيون")).periods] == [
        "missing",
        "missing",
        "ok",
    ]
    with pytest.raises(AzminaError, match="without its text"):
        _ = Query(published, "السيارة").uses


def test_the_presets_are_the_published_set_ups(articles, jsonl, tmp_path):
    library, later = Library(tmp_path / "library"), [a for a in articles() if a["date"] >= "1903"]
    source = jsonl(tmp_path / "a.jsonl", later)
    paper = build(library, "paper", [source], {"preset": "paper"}, workers=1)
    assert [period.label for period in paper.periods] == ["1903-1912", "1913-1922", "1923-1929"]
    assert library.open("paper").layers.vectors.shape[1] == 300
    assert library.open("paper").totals.min() >= 100
    build(library, "thesis", [source], {"preset": "thesis"}, workers=1)
    assert library.open("thesis").row("الأمة") is not None
    assert library.open("thesis").row("الامه") is None


def test_phrases_are_found_without_function_words_at_their_ends(jsonl, tmp_path):
    rng = random.Random(0)
    common = ["".join(rng.choices("بتجدرسصطعفقكلمن", k=5)) for _ in range(400)]
    planted = ["جمعية الاتحاد والترقي", "الحرب الأهلية", "على الرغم"]
    texts = [" ".join(rng.sample([*rng.choices(common, k=60), *planted], 63)) for _ in range(60)]
    source = jsonl(tmp_path / "a.jsonl", [{"date": "1908", "text": text} for text in texts])
    library = Library(tmp_path / "library")
    words = build(library, "a", [source], {"epochs": 1, "dimensions": 8}, workers=1).words
    archive = library.open("a")
    assert set(archive.spellings[words:]) == set(planted[:2])
    assert Query(archive, "الحرب").counts == Query(archive, "الحرب الاهليه").counts == [60]


def test_new_periods_need_no_new_training(library, monkeypatch):
    monkeypatch.delattr(word2vec, "train")
    manifest = build(library, "paper", choices={"periods": "1920"}, workers=1)
    assert [period.label for period in manifest.periods] == ["1900-1919", "1920-1929"]
    assert manifest.settings.dimensions == 24


def test_growing_reads_only_what_is_new(articles, jsonl, quick, tmp_path, monkeypatch):
    folder, library = tmp_path / "issues", Library(tmp_path / "library")
    folder.mkdir()
    jsonl(folder / "old.jsonl", articles()[:75])
    build(library, "a", [folder], quick, workers=1)
    assert library.open("a").row("تلفزيون") is None

    from pipeline.sources.readers import jsonl as reader

    read, tables = [], reader.tables
    monkeypatch.setattr(
        reader, "tables", lambda entry, *rest: read.append(entry.name) or tables(entry, *rest)
    )
    jsonl(folder / "new.jsonl", articles()[70:])
    manifest = build(library, "a", [folder], add=True, workers=1)
    assert set(read) == {"new.jsonl"}
    assert (manifest.documents, manifest.skipped) == (225, 5)
    assert nearest(library.open("a"), "تلفزيون")[2]


def test_a_misspelt_choice_is_refused(library):
    with pytest.raises(AzminaError, match=r"“period” is not a setting.*periods"):
        build(library, "paper", choices={"period": 5})


def test_a_preview_of_growth_uses_the_archives_own_periods(library, articles, jsonl, tmp_path):
    build(library, "paper", choices={"periods": 1920}, workers=1)
    source = jsonl(tmp_path / "more.jsonl", articles(seed=3, each=10))
    assert preview(library, "paper", [source], {}, add=True).periods == ["1900-1919", "1920-1929"]


def test_other_sources_do_not_silently_replace_an_archive(library, articles, jsonl, tmp_path):
    with pytest.raises(AzminaError, match="--add"):
        build(library, "paper", [jsonl(tmp_path / "other.jsonl", articles(each=5))])
    assert library.open("paper").manifest.documents == 225


@pytest.mark.parametrize("text", ["حزب حزب قال", "قال رئيس الحزب " * 40])
def test_the_thinnest_archive_builds_with_a_warning(text, jsonl, tmp_path):
    library = Library(tmp_path / "library")
    source = jsonl(
        tmp_path / "a.jsonl", [{"date": "1950", "text": text}, {"date": "1965", "text": "قال"}]
    )
    manifest = build(library, "thin", [source], workers=1)
    assert "thin" in " ".join(warning.text() for warning in manifest.warnings)
    found = neighbours(Query(library.open("thin"), "قال"))
    assert found.periods[1].note() == "too rare (1 use)"
    json.dumps([vars(n) for period in found.periods for n in period.neighbors], allow_nan=False)


def test_a_library_inside_the_source_folder_is_not_read(library, articles, jsonl, quick, tmp_path):
    jsonl(tmp_path / "a.jsonl", articles(each=5))
    assert build(library, "new", [tmp_path], quick, workers=1).skipped == 0
