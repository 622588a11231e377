import math
import random

import pytest
from scipy.stats import spearmanr

from azmina.questions import variants
from azmina.questions.changes import changes
from azmina.questions.compare import Comparison
from azmina.questions.evidence import add_stability, verdict
from azmina.questions.neighbours import neighbours
from azmina.questions.query import Query, completions
from azmina.questions.trends import frequency, similarity
from pipeline.build import build
from pipeline.library import Library
from pipeline.messages import AzminaError


def words(period):
    return {neighbour.word for neighbour in period.neighbors}


def test_a_new_sense_is_picked_up_and_never_shown_early(archive, topics):
    first, second, third = neighbours(Query(archive, "السيارة"), k=8).periods
    assert words(first) | words(second) <= set(topics["sky"])
    assert words(third) <= set(topics["road"])
    assert all(n.new for n in third.neighbors) and not any(n.new for n in first.neighbors)
    assert "السيارة" not in words(neighbours(Query(archive, "القطار"), k=11).periods[0])


def test_missing_is_never_zero(archive):
    found = neighbours(Query(archive, "تلفزيون")).periods
    assert [period.note() for period in found[:2]] == ["absent", "too rare (3 uses)"]
    assert [len(period.neighbors) for period in found] == [0, 0, 20]
    assert "تلفزيون" not in words(neighbours(Query(archive, "المدرسة"), k=100).periods[1])
    assert [
        r.value is None for r in similarity(Query(archive, "المدرسة"), Query(archive, "تلفزيون"))
    ] == [True, True, False]


@pytest.mark.parametrize("layout", ["refined", "tsne", "3d"])
@pytest.mark.parametrize("k", [1, 2, 5, 20, 100])
def test_any_number_of_neighbours_has_a_repeatable_layout(archive, k, layout):
    found = neighbours(Query(archive, "حزب"), k=k, layout=layout)
    assert found == neighbours(Query(archive, "حِزْب"), k=k, layout=layout)
    for period in found.periods:
        assert len(period.neighbors) == k or 60 < len(period.neighbors) < k
        assert all(math.isfinite(n.x + n.y + n.z) for n in period.neighbors)


def test_distance_is_similarity_and_only_similarity_moves_a_word(archive):
    shown = [
        n for period in neighbours(Query(archive, "السيارة")).periods for n in period.neighbors
    ]
    assert (
        spearmanr([math.hypot(n.x, n.y) for n in shown], [n.similarity for n in shown])[0] < -0.999
    )
    headings = {}
    for n in shown:
        assert headings.setdefault(n.point, math.atan2(n.y, n.x)) == pytest.approx(
            math.atan2(n.y, n.x), abs=1e-3
        )


def test_the_filters(archive):
    def first(word, filter):
        return neighbours(Query(archive, word), k=13, filter=filter).periods[0]

    assert "وحزب" in words(first("حزب", "off")) & words(first("حزب", "paper"))
    assert [(h.word, h.reason) for h in first("حزب", "smart").hidden] == [("وحزب", "form")]
    assert "روسيا" in words(first("سوريا", "smart")) - words(first("سوريا", "paper"))
    assert len(words(first("سوريا", "smart")) & {"حزب", "وحزب"}) == 1
    assert len(first("سوريا", "paper").neighbors) == 13


@pytest.mark.parametrize(
    ("word", "other", "rarity", "reason"),
    [
        ("فدائي", "والفدائيين", 1, "inflection"),
        ("المقاومة", "للمقاومة", 1, "form"),
        ("أفغانستان", "أففانستان", 50, "misspelling"),
        ("الحرب", "الخرب", 50, "misspelling"),
        ("الحرب", "الحزب", 2, None),
        ("الدولة", "الثورة", 50, None),
        ("العراق", "العرب", 50, None),
        ("الشيعة", "الشيوعية", 50, None),
        ("الحرب", "الحرب الأهلية", 5, "phrase"),
    ],
)
def test_the_smart_filter_tells_variants_from_other_words(
    archive, monkeypatch, word, other, rarity, reason
):
    monkeypatch.setattr(archive, "spellings", [other])
    monkeypatch.setattr(archive, "keys", [archive.tokeniser.key(other)])
    assert variants.reason(archive, word, archive.totals[0] * rarity, 0, 0.8) == reason


def test_words_can_be_hidden_and_pinned(archive):
    period = neighbours(Query(archive, "القمح"), k=11, hide=["الشعير"], pin=["الدستور"]).periods[0]
    assert "الشعير" not in words(period) and len(period.neighbors) == 12
    assert (period.neighbors[-1].word, period.neighbors[-1].pinned) == ("الدستور", True)


def test_forms_are_counted_together_and_can_be_removed(archive, topics):
    alone, attached, both = (
        Query(archive, "حزب"),
        Query(archive, "وحزب"),
        Query(archive, "حزب", forms=True),
    )
    assert both.counts == [a + b for a, b in zip(alone.counts, attached.counts, strict=True)]
    assert Query(archive, "حزب، وحزب").counts == both.counts
    assert Query(archive, "حزب", forms=True, without=["وحزب"]).counts == alone.counts
    assert words(neighbours(both, k=5).periods[0]) <= {
        *topics["state"],
        "الحرب",
        "الأهلية",
        "الحرب الأهلية",
    }


def test_merged_spellings_are_discoverable(archive):
    query = Query(archive, "علي")
    assert query.label == "على"
    assert dict(query.spellings())["علي"] == 3


def test_an_unknown_word_gets_near_spellings(archive):
    with pytest.raises(AzminaError, match="Near spellings: الدستور"):
        Query(archive, "الدسنور")
    assert completions(archive, "دست") == ["الدستور"]


@pytest.mark.parametrize(
    ("word", "options", "said"),
    [
        ("", {}, "Type a word"),
        ("؟!", {}, "Type a word"),
        ("ب" * 1_000_000, {}, "longer than 200"),
        ("حزب", {"k": 1_000_000}, "from 1 to 100"),
        ("حزب", {"k": 0}, "from 1 to 100"),
        ("حزب", {"start": 1920, "end": 1900}, "after the end"),
        ("حزب", {"start": 1990}, "Its periods are"),
        ("حزب", {"start": "soon"}, "not a date"),
    ],
    ids=range(8),
)
def test_bad_questions_are_explained(archive, word, options, said):
    with pytest.raises(AzminaError, match=said):
        neighbours(Query(archive, word), **options)


def test_the_verdict_says_where_the_change_is(archive, topics):
    changed = verdict(Query(archive, "السيارة"))
    assert (changed.outcome, changed.between) == ("changed", (("1910-1919", "1920-1929"),))
    unchanged = [verdict(Query(archive, w)).outcome for w in topics["farm"] + topics["state"]]
    assert unchanged.count("chance") >= len(unchanged) - 2  # one in a hundred passes by luck
    assert verdict(Query(archive, "تلفزيون")).outcome == "thin"
    assert verdict(Query(archive, "السيارة"), end=1919).outcome == "chance"
    assert verdict(Query(archive, "حزب", forms=True)).outcome == "chance"


def test_true_neighbours_are_stable_and_fillers_are_not(archive, topics):
    query = Query(archive, "القمح")
    period = neighbours(query, k=16).periods[0]
    add_stability(query, [period])
    assert min(n.stability for n in period.neighbors if n.word in topics["farm"]) > 0.9
    assert min(n.stability for n in period.neighbors) < 0.9


def test_frequency_adds_up_to_the_counts(archive):
    query = Query(archive, "السيارة")
    readings = frequency(query)
    assert sum(reading.count for reading in readings) == sum(query.counts)
    assert all(r.low <= r.value < r.high for r in readings)


def test_the_list_finds_the_change_and_the_newcomer(archive, topics):
    found = changes(archive)
    top = found.changes[0]
    assert (top.word, top.significant, top.sides) == ("السيارة", True, ["1900-1909", "1920-1929"])
    assert set(top.before) <= set(topics["sky"]) and set(top.after) <= set(topics["road"])
    assert top.p == pytest.approx(verdict(Query(archive, "السيارة")).p)
    assert "في" not in {change.word for change in found.changes}
    assert [turnover.word for turnover in found.appeared] == ["تلفزيون"]


def test_dates_dealt_at_random_show_no_history(articles, jsonl, quick, tmp_path):
    rng, library = random.Random(5), Library(tmp_path / "library")
    dates = [rng.choices(["1955", "1965", "1975"], [10, 1, 10])[0] for _ in range(600)]
    dealt = [a | {"date": date} for a, date in zip(articles(each=200), dates, strict=True)]
    for name, half in (("a", dealt[::2]), ("b", dealt[1::2])):
        build(library, name, [jsonl(tmp_path / f"{name}.jsonl", half)], quick, workers=1)
    found = changes(library.open("a"))
    assert found.tested > 50 and not found.significant
    compared = Comparison(library.open("a"), library.open("b")).differences()
    assert compared.tested > 50 and not compared.significant
    assert frequency(Query(library.open("a"), "حزب"))[1].value is None


def test_two_papers_differ_in_the_words_that_they_swap(built, topics):
    comparison = Comparison(built.open("paper"), built.open("rival"))
    assert {change.word for change in comparison.differences(2).changes} == {"القطن", "المعارضة"}
    swapped, same = comparison.contrast("القطن", k=5), comparison.contrast("الشمس", k=11)
    assert (swapped.verdict.outcome, same.verdict.outcome) == ("differs", "alike")
    assert words(swapped.sides[0].periods[0]) <= set(topics["farm"])
    assert not swapped.shared[0] and len(same.shared[0]) >= 9
    with pytest.raises(AzminaError, match="no year in common"):
        Comparison(built.open("paper"), built.open("rival"), 1950)
