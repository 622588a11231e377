import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import KeyedVectors

from azmina.cli.evaluate import sweep
from azmina.evaluation.analogies import analogies, ranks
from azmina.evaluation.questions import Relation, read_relations
from azmina.evaluation.results import save_result, saved_result
from azmina.evaluation.similarity import read_ratings, similarity
from pipeline.arrays import unit
from pipeline.messages import AzminaError

# Each pair joins the sky with the farm, so the answer is always among the farm's words.
PAIRS = [("الشمس", "القمح"), ("القمر", "الشعير"), ("المريخ", "الحقل"), ("تلفزيون", "القطن")]


def written(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return folder / name


def asked(relations):
    return {r.name: np.array(r.words)[r.questions].tolist() for r in relations}


def test_ranks_agree_with_gensim():
    rng = np.random.default_rng(1)
    vectors = rng.normal(size=(2500, 16)).astype(np.float32)
    firsts, seconds = rng.permutation(2500)[:40].reshape(2, 20)
    vectors[seconds] = vectors[firsts] + 0.8 + 0.5 * vectors[seconds]
    seconds[0] = seconds[1]  # an answer that is one of the given words can never be right
    pairs = list(zip(firsts, seconds, strict=True))
    questions = np.array([(*one, *other) for one in pairs for other in pairs if one != other])
    model = KeyedVectors(16)
    model.add_vectors([f"w{at}" for at in range(2500)], vectors)
    expected = []
    for a, b, c, d in questions:
        nearest = [word for word, _ in model.most_similar([f"w{b}", f"w{c}"], [f"w{a}"], topn=10)]
        expected.append([*nearest, f"w{d}"].index(f"w{d}"))
    assert set(expected) == set(range(11))
    assert np.minimum(ranks(unit(vectors), questions), 10).tolist() == expected


def test_every_format_gives_the_same_questions(tmp_path):
    (tmp_path / "folder").mkdir()
    written(tmp_path / "folder", "kin.tsv", "man\twoman\nking\tqueen\nman\twoman\n")
    paths = [
        tmp_path / "folder",
        written(tmp_path, "kin.csv", "Word 1;Word 2\r\nman;woman\r\nking;queen\r\n"),
        written(tmp_path, "all.csv", "man,woman,kin\nking,queen,kin\n"),
        written(tmp_path, "questions.txt", ": kin\nman woman king queen\n\nking queen man woman\n"),
    ]
    wanted = {"kin": [["man", "woman", "king", "queen"], ["king", "queen", "man", "woman"]]}
    assert [asked(read_relations(path)) for path in paths] == [wanted] * 4


def test_a_bad_question_is_named_by_its_row(tmp_path):
    with pytest.raises(AzminaError, match=r"q\.txt, row 3: A question has four words"):
        read_relations(written(tmp_path, "q.txt", ": kin\na b c d\na b c\n"))


def test_every_built_in_question_has_an_answer():
    relations = read_relations()
    assert len(relations) == 9
    assert all(len(set(question)) == 4 for r in relations for question in r.questions.tolist())


def test_the_penalty_counts_missing_words_as_wrong(archive):
    early, _, late, relation, total = analogies(archive, [Relation.of_pairs("x", PAIRS)]).records
    assert (early["questions"], early["answered"], late["answered"]) == (12, 6, 12)
    assert early["top10"] > 0.5
    assert early["top10_with_penalty"] == pytest.approx(early["top10"] / 2, abs=1e-3)
    assert relation["top5"] == total["top5"] == total["top5_with_penalty"]
    with pytest.raises(AzminaError, match="none of the questions"):
        analogies(archive, read_relations())


def test_similarity_gives_spearman_and_coverage(archive, topics, tmp_path):
    rows = [f"الشمس;{word};٩٫{at}" for at, word in enumerate(topics["sky"][4:8])]
    rows += [f"الشمس;{word};0,{at}" for at, word in enumerate(topics["farm"][:4])]
    rows += ["الشمس;الصاروخ;5", "الصاروخ;القمر;5"]
    rated = read_ratings(written(tmp_path, "r.csv", "أولى;ثانية;تقدير\n" + "\n".join(rows)))
    assert rated[1][2] == 9.1
    whole = similarity(archive, rated, "r.csv").records[-1]
    assert (whole["scored"], whole["coverage"]) == (8, 0.8)
    assert whole["spearman"] > 0.5
    assert similarity(archive, rated[-4:], "r.csv").records[-1]["spearman"] is None
    with pytest.raises(AzminaError, match="row 2: “high”"):
        read_ratings(written(tmp_path, "bad.csv", "word,word,score\nsun,hay,high\nsun,moon,1\n"))


def test_a_sweep_is_saved_exported_and_never_shown_stale(library, tmp_path):
    pairs = written(tmp_path, "pairs.csv", "\n".join(map(",".join, PAIRS)))
    arguments = [pairs, "--archive", "paper", "--library", library.folder, "--workers", 1, "--json"]
    arguments += ["--dimensions", 8, "--min-count", 5, "--min-count", 9000, "--out", tmp_path / "o"]
    records = json.loads(CliRunner().invoke(sweep, [*map(str, arguments)]).stdout)["results"]
    assert [(r["model"], r["answered"]) for r in records] == [
        (model, answered) for model in ("cbow", "skip-gram") for answered in (12, 0)
    ]
    assert records[1]["top1"] is None
    assert len((tmp_path / "o").read_text("utf-8-sig").splitlines()) == 5
    archive = library.open("paper")
    saved = saved_result(archive, "sweep")
    assert saved.records == records
    save_result(archive, replace(saved, build="build-0"))
    assert saved_result(archive, "sweep") is None
