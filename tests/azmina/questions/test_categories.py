import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from openpyxl import Workbook
from sklearn.metrics import silhouette_samples

from azmina.cli import words as commands
from azmina.exports.tables import as_csv
from azmina.exports.vectors import export_vectors
from azmina.questions.categories.examples import Examples, change_examples, saved_examples
from azmina.questions.categories.profiles import forms_of
from azmina.questions.categories.reading import is_starter, read_examples, starter
from azmina.questions.categories.scores import cross_validate, families
from azmina.questions.categories.sorter import Sorter
from azmina.questions.clusters import clusters, silhouettes
from azmina.questions.neighbours import neighbours
from azmina.questions.query import Query
from azmina.scene.colouring import category_colours, colouring
from azmina.view import View
from pipeline.arrays import unit
from pipeline.build import build
from pipeline.importing import import_vectors
from pipeline.messages import AzminaError

PAIRS = (("الجيش", "حرب"), ("المدفع", "حرب"), ("القمح", "زرع"), ("الحقل الكبير", "زرع"))
TABLE = "".join(f"{word},{category}\n" for word, category in PAIRS)


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def examples(topics):
    return Examples.of(
        (word, name) for name in ("sky", "road", "farm") for word in topics[name][:7]
    )


@pytest.mark.parametrize(
    "content",
    [
        "حرب: الجَيش، المدفع\n\nزرع : القمح,الحقل  الكبير،".encode(),
        TABLE.encode(),
        TABLE.replace(",", "\t").encode("utf-16"),
        f"أمثلتي\n\nالكلمة;الفئة\n{TABLE.replace(',', ';')};\n".encode("cp1256"),
        ("Topic,Term,Note\n" + "".join(f"{c},{w},x\n" for w, c in PAIRS)).encode(),
        f"vocable,domaine\n{TABLE}".encode(),
        "".join(f"{n},{c},{w}\n" for n, (w, c) in enumerate(PAIRS)).encode(),
        workbook([("My words",), (), ("word", "category"), *PAIRS]),
    ],
)
def test_examples_read_alike_however_they_are_saved(content):
    assert read_examples("labels", content).labelled == PAIRS


def test_a_category_spelt_two_ways_is_one():
    assert read_examples("", b"War: gun\nwar: fort").typed() == "War: gun، fort"


def test_a_column_for_each_category():
    found = read_examples(
        "wide.csv", b"war,farm,sky\ngun,hay,sun\narmy,,moon\nfort,cow,\nspy\nfoe\n"
    )
    assert found.typed() == "war: gun، army، fort، spy، foe\nfarm: hay، cow\nsky: sun، moon"


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b"gun,war\nhay,farm\n", "categories.layout"),
        (b"war,gun,foe\nfarm,hay,cow\nsky,sun,moon\nsea,ship,fish\n", "categories.layout"),
        (b"war: gun\nfarm: hay\ncow\n", "categories.no_colon"),
        (b"war: gun\nfarm: gun\n", "categories.twice"),
        (b"word,category\ngun,war\nhay,\n", "evaluation.empty_cell"),
        (b"", "evaluation.no_columns"),
        (b"PK\x03\x04 cut short", "sources.damaged"),
        (workbook(PAIRS, PAIRS), "evaluation.several_sheets"),
        ("".join(f"c{n}: w{n}\n" for n in range(51)).encode(), "categories.too_many"),
    ],
)
def test_unclear_examples_are_refused(content, key):
    with pytest.raises(AzminaError) as error:
        read_examples("labels.csv", content)
    assert (error.value.message.key, error.value.file) == (key, "labels.csv")


def test_the_starter_set_is_known_for_a_models_work(examples):
    assert is_starter(starter().accepting("العسكر", "الحرب"))
    assert not is_starter(examples)


@pytest.mark.parametrize("classifier", ["best", "thesis"])
def test_topics_are_learnt_and_missing_words_left_out(archive, examples, classifier):
    sorter = Sorter(archive, examples.accepting("الصاروخ", "sky"), classifier)
    scores = cross_validate(sorter, 3)
    assert sorter.unknown == ["الصاروخ"]
    assert scores.confusion == (7 * np.eye(3)).tolist()
    assert scores.accuracy == scores.f1 == 1


def test_meaningless_labels_score_no_better_than_chance(archive, topics):
    words = [word for topic in topics.values() for word in topic]
    scores = cross_validate(Sorter(archive, Examples.of(zip(words, "abc" * 20, strict=True))))
    assert scores.accuracy <= scores.baseline
    assert len(scores.mistakes) == round(60 * (1 - scores.accuracy))


def test_forms_of_a_word_stay_in_one_fold(archive):
    words = ["مدرسة", "بالمدرسة", "مدرستهم", "السودان", "جنوب السودان", "جنوب أفريقيا", "القمح"]
    groups = families(archive, words).tolist()
    assert [groups.index(group) for group in groups] == [0, 0, 0, 3, 3, 5, 6]


def test_other_words_are_sorted_or_left_in_none(archive, examples, topics):
    found = {word.word: word.category for word in Sorter(archive, examples).vocabulary}
    for name, words in topics.items():
        wanted = name if name in examples.categories else None
        assert {found[word] for word in words[7:]} == {wanted}
    assert not found.keys() & {"في", *dict(examples.labelled)}


def test_forms_are_counted_with_their_word(archive):
    sorter = Sorter(archive, Examples.of([("حزب", "state"), ("القمح", "farm")]))
    assert sorter.sort([archive.row("وحزب")])[0].confidence is None
    assert {"مدرسه", "والمدرسه", "للمدرسه"} <= set(forms_of(archive, "المدرسة"))


def test_one_category_sorts_but_has_no_score(archive, topics):
    sorter = Sorter(archive, Examples.of((word, "farm") for word in topics["farm"][:4]))
    assert cross_validate(sorter) is None
    assert {word.word for word in sorter.suggestions("farm")} == set(topics["farm"][4:])


def test_decisions_refit_and_an_export_reads_back(archive, examples):
    decided = examples.accepting("البستان", "farm").rejecting("الشهب", "sky")
    before, after = Sorter(archive, examples), Sorter(archive, decided)
    was, now = ({w.word: w.confidence for w in s.suggestions("sky")} for s in (before, after))
    assert was.keys() - now.keys() == {"الشهب"}
    assert now["الأفق"] < was["الأفق"]
    assert ("البستان", "farm", "accepted", None, None) in after.rows()
    assert read_examples("out.csv", as_csv(after.rows(), "note")).labelled == decided.labelled


def test_shares_and_colours_follow_a_change_of_meaning(library, examples):
    archive = library.open("paper")
    change_examples(archive, lambda _: examples)
    found = neighbours(Query(archive, "السيارة"), k=8)
    shares = Sorter(archive, examples).shares(found.periods)
    assert [(s.share("sky"), s.share("road")) for s in shares] == [(1, 0), (1, 0), (0, 1)]
    for colour in ("cluster", "category"):
        colours, legend = colouring(archive, found, View(colour=colour))
        used = [{colours[p.period, n.word] for n in p.neighbors} for p in found.periods]
        assert used[0] == used[1] != used[2]
        assert sorted(used[0] | used[2]) == [key.colour for key in legend] == ["group0", "group1"]


def test_neighbours_of_one_sense_are_not_split(archive):
    found = neighbours(Query(archive, "القمح"), k=8)
    assert set(colouring(archive, found, View(colour="cluster"))[0].values()) == {"group0"}


def test_categories_beyond_the_palette_take_spare_colours():
    sizes = dict(zip("abcdefghi", (0, 5, 0, 0, 0, 0, 0, 0, 2), strict=True))
    assert category_colours(sizes) == {"b": "group1", "i": "group6"}


def test_colouring_does_not_load_scikit_learn(library, examples):
    change_examples(library.open("paper"), lambda _: examples)
    code = """
import sys
from azmina.scene.story import Library, Story, View
for colour in ("cluster", "category"):
    view = View("paper", "\\u0627\\u0644\\u0642\\u0645\\u062d", colour=colour)
    assert Story.of(Library(sys.argv[1]), view).dress.colours
assert "sklearn" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code, library.folder], check=True)


def test_silhouettes_are_those_of_all_pairs():
    vectors = unit(np.random.default_rng(0).normal(size=(40, 6)))
    labels = np.append(np.arange(39) % 3, 3)  # the last is alone
    expected = silhouette_samples(vectors, labels, metric="cosine")
    assert silhouettes(vectors, labels) == pytest.approx(expected, abs=1e-6)


def test_clusters_are_the_topics(archive, topics):
    found = clusters(archive, 5)
    for words in topics.values():
        [cluster] = [c for c in found.clusters if set(words) <= set(c.words)]
        assert cluster.name == "، ".join(cluster.words[:3])
        assert len(cluster.words) < 18
    assert found.silhouette > 0.5 > clusters(archive, 20).silhouette
    with pytest.raises(AzminaError, match="fewer clusters"):
        clusters(archive, 100)


def test_the_command_keeps_earlier_examples_and_they_survive_a_rebuild(library, examples, tmp_path):
    def run(given, *more):
        (tmp_path / "labels.txt").write_text(given.typed(), "utf-8")
        where = ["--archive", "paper", "--library", str(library.folder), "--folds", "2", "--json"]
        arguments = [str(tmp_path / "labels.txt"), *where, *more]
        return json.loads(CliRunner().invoke(commands.categories, arguments).stdout)

    fewer = replace(examples, labelled=(*examples.labelled[:14], ("الصاروخ", "road")))
    assert run(examples)["accuracy"] == 1
    assert [run(fewer)[key] for key in ("known", "unknown")] == [14, 1]
    assert saved_examples(library.open("paper")) == examples
    run(fewer, "--save")
    build(library, "paper", choices={"periods": "15"}, workers=1)
    assert saved_examples(library.open("paper")) == fewer


def test_imported_vectors_need_no_text(library, examples, topics, tmp_path):
    export_vectors(library.open("paper"), tmp_path / "vectors")
    import_vectors(library, "published", sorted((tmp_path / "vectors").glob("19*.bin")), "ar")
    sorter = Sorter(library.open("published"), examples)
    assert cross_validate(sorter).accuracy == 1
    assert {word.word for word in sorter.suggestions("farm")} == set(topics["farm"][7:])
