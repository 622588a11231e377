from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.messages import AzminaError
from pipeline.text import normalisation as rules
from pipeline.text.forms import attached_forms, stems
from pipeline.text.tokeniser import Tokeniser, language_code

ARABIC = Tokeniser()
TEXTS = st.text(
    st.one_of(st.characters(codec="utf-8"), st.sampled_from("حزبأىةـَّ\u200f\ufefb\ufdfa\ufe70 _"))
)


@pytest.mark.parametrize(
    ("rule", "before", "after"),
    [
        (rules.diacritics, "لُبْنَانٌ", "لبنان"),
        (rules.tatweel, "لبنـــان", "لبنان"),
        (rules.alef, "أإآٱ", "اااا"),
        (rules.hamza, "مسؤول مسئول", "مسءول مسءول"),
        (rules.alef_maqsura, "على", "علي"),
        (rules.ta_marbuta, "أمة", "أمه"),
        (rules.presentation_forms, "\ufea3\ufeb0\ufe8f\ufefb", "حزبلا"),
        (rules.persian_letters, "\u06a9تائب عرب\u06cc", "كتائب عربي"),
        (rules.direction_marks, "\u200fح\u200dزب\u202c", "حزب"),
        (rules.digits, "١٩٠٨ ۱۹۰۸", "1908 1908"),
        (rules.case, "Straße", "strasse"),
    ],
)
def test_each_rule(rule, before, after):
    assert rule(before) == after


def test_spellings_of_one_word_share_a_key():
    assert ARABIC.keys("لبنـــان، لبنان؛ لُبنان ـــ \ufedf\ufe92\ufee8\ufe8e\ufee5") == ["لبنان"] * 4


def test_a_rule_can_be_switched_off():
    assert len(set(ARABIC.keys("علي على"))) == 1
    assert len(set(Tokeniser(distinguish=("alef_maqsura",)).keys("علي على"))) == 2


def test_other_scripts_keep_their_letters():
    assert Tokeniser("en").keys("The plane_nn, ÉTÉ 1914") == ["the", "plane_nn", "été", "1914"]
    assert Tokeniser("hi").keys("हिन्दी भाषा") == ["हिन्दी", "भाषा"]
    assert Tokeniser("fa").keys("\u06a9تاب") == ["\u06a9تاب"]
    assert Tokeniser(arabic_only=True).keys("عام 1908 war حرب") == ["عام", "حرب"]


@given(TEXTS)
def test_offsets_point_at_the_printed_words(text):
    spans = [match.span() for match in ARABIC.matches(text)]
    assert [text[start:end] for start, end in spans] == ARABIC.printed(text)
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))


@given(TEXTS)
def test_a_key_is_never_empty_and_never_two_words(text):
    assert all(key and key.split() == [key] for key in ARABIC.keys(text))


@given(TEXTS, TEXTS)
def test_paragraphs_are_tokenised_apart(first, second):
    assert ARABIC.keys(f"{first}\n{second}") == ARABIC.keys(first) + ARABIC.keys(second)


def test_attached_forms_lead_back_to_their_word():
    assert {"والمقاومة", "للمقاومة"} <= set(attached_forms("المقاومة"))
    assert "مقاومة" not in attached_forms("المقاومة")
    assert "مقاومتهم" in attached_forms("مقاومة")
    assert all("مقاومة" in stems(form) for form in attached_forms("مقاومة"))
    assert not stems("وطن") & stems("طن")


def test_a_language_is_understood_however_it_is_typed():
    assert {language_code(typed) for typed in ("ar", "AR", "ar-EG", "ara+fra", "Arabic")} == {"ar"}
    with pytest.raises(AzminaError, match="code"):
        language_code("French")
