import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.messages import AzminaError
from pipeline.sources.dates.names import NameReader
from pipeline.sources.dates.written import Date, DateReader
from pipeline.sources.options import ReadOptions

LEVANT = (
    "كانون الثاني,شباط,آذار,نيسان,أيار,حزيران,تموز,آب,أيلول,تشرين الأول,تشرين الثاني,كانون الأول"
)
EGYPT = "يناير,فبراير,مارس,إبريل,مايو,يونية,يوليه,أغسطس,سبتمبر,أكتوبر,نوفمبر,ديسمبر"
ALGERIA = "جانفي,فيفري,مارس,أفريل,ماي,جوان,جويلية,أوت,سبتمبر,أكتوبر,نوفمبر,ديسمبر"
MOROCCO = "يناير,فبراير,مارس,أبريل,ماي,يونيو,يوليوز,غشت,شتنبر,أكتوبر,نونبر,دجنبر"
DIGITS = [str.maketrans("0123456789", d) for d in ("0123456789", "٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹")]

days = st.dates(datetime.date(1500, 1, 1), datetime.date(2099, 12, 31))
unhurried = settings(deadline=None)


def read(text, fellows=(), **options):
    return DateReader(ReadOptions(**options), lambda: fellows).read(text)


def named(name, fellows=(), **options):
    return NameReader(ReadOptions(**options), [name, *fellows]).read(name)


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("1908-07-24", "1908-07-24"),
        ("1908/7/4", "1908-07-04"),
        ("19080724", "1908-07-24"),
        ("1908-07-24T23:30:00+02:00", "1908-07-24"),
        ("7/24/1908 12:00:00 AM", "1908-07-24"),
        ("1908-07", "1908-07"),
        ("7/1908", "1908-07"),
        ("1908.0", "1908"),
        ("سنة ١٩٠٨م", "1908"),
        ("5/6/1948", "1948-06-05"),
        ("\u200f٥\u200f/٦\u200f/١٩٤٨", "1948-06-05"),
        ("5 آب 1945", "1945-08-05"),
        ("٥ تشرين ثاني ١٩٥٨", "1958-11-05"),
        ("5 ت2 1958", "1958-11-05"),
        ("٥ حزيران (يونيو) ١٩٦٧", "1967-06-05"),
        ("الأحد 09 غشت 2020 - 21:00", "2020-08-09"),
        ("بيروت في ١٣ نيسان ١٩٧٥", "1975-04-13"),
        ("Saturday, March 13th, 1909", "1909-03-13"),
        ("1er août 1914", "1914-08-01"),
        ("١ رجب ١٣٢٦هـ الموافق ٢٩ يوليو ١٩٠٨م", "1908-07-29"),
        ("29 July 1908 (1 Rajab 1326)", "1908-07-29"),
        ("1326-07-01 / 1908-07-29", "1908-07-29"),
    ],
)
def test_gregorian_dates_are_as_exact_as_they_were_written(text, iso):
    date = read(text)
    assert (date.iso, date.approximate) == (iso, False)


@pytest.mark.parametrize(
    ("text", "options", "iso"),
    [
        ("١ رجب ١٣٢٦", {}, "1908-07-30"),
        ("غرة المحرم الحرام سنة 1300", {}, "1882-11-12"),
        ("ذي القعدة ١٣٣١", {}, "1913-10"),
        ("1326", {}, "1908"),
        ("1326-12-30", {}, "1909-01-23"),
        ("30 صفر 1327", {}, "1909-03-23"),  # a day that the arithmetic calendar lacks
        ("1326 AH", {"language": "en"}, "1908"),
        ("٢٨ شباط سنة ١٣٢٤", {"calendar": "rumi"}, "1909-03-13"),
        ("1 مارت 1333", {"calendar": "rumi"}, "1917-03-01"),
    ],
)
def test_other_calendars_are_approximate_and_keep_the_printed_date(text, options, iso):
    assert read(text, **options) == Date(iso, text, True)


@pytest.mark.parametrize(
    ("text", "options", "key"),
    [
        ("", {}, "empty"),
        ("5/6/48", {}, "which_century"),
        ("1 رجب 26", {"first_year": 1900}, "which_century"),
        ("5/6/1948", {"language": "en"}, "which_order"),
        ("1326", {"language": "en"}, "which_calendar"),
        ("٢٨ شباط ١٣٢٤", {}, "which_calendar"),
        ("13 نيسان", {}, "unreadable"),
        ("ربيع 1908", {}, "unreadable"),
        ("10 كانون 1975", {}, "unreadable"),
        ("5 حزيران (يوليو) 1967", {}, "unreadable"),
        ("1908-1909", {}, "unreadable"),
        ("1908–09", {}, "unreadable"),
        ("today", {}, "unreadable"),
        ("27497", {}, "serial"),
        ("1900-02-29", {}, "impossible"),
        ("1 رجب 1908", {}, "impossible"),
        ("13/6/1948", {"date_order": "mdy"}, "impossible"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(text, options, key):
    with pytest.raises(AzminaError) as refusal:
        read(text, **options)
    assert refusal.value.message.key == f"dates.{key}"


def test_options_settle_the_century_order_and_calendar():
    assert read("5/6/48", first_year=1933).iso == "1948-06-05"
    assert read("5/6/05", first_year=1933, date_order="mdy").iso == "2005-05-06"
    assert read("48-06-05", first_year=1933, date_order="ymd").iso == "1948-06-05"
    assert read("1326", calendar="gregorian") == Date("1326")
    assert read("1908", calendar="hijri") == Date("1908")


def test_the_rest_of_the_column_shows_which_number_is_the_day():
    assert read("5/6/1948", ["4/13/1948"]).iso == "1948-05-06"
    assert read("5/6/1948", ["13/4/1948"], language="en").iso == "1948-06-05"
    for column in (["4/13/1948", "13/4/1948"], ["3/1/1910", "4/1/1910"]):
        with pytest.raises(AzminaError, match="--date-order"):
            read("3/1/1910", column)


@unhurried
@given(days, st.sampled_from([LEVANT, EGYPT, ALGERIA, MOROCCO]), st.sampled_from(DIGITS))
def test_any_day_survives_being_written_out(day, months, digits):
    month = months.split(",")[day.month - 1]
    for text in (f"الخميس {day.day} {month} {day.year}", f"{day.day}/{day.month}/{day.year}"):
        assert read(text.translate(digits)).iso == day.isoformat()
    assert read(f"{month} {day.year}".translate(digits)).iso == day.isoformat()[:7]
    assert named(f"nahar_{day:%Y%m%d}".translate(digits)).date.iso == day.isoformat()


@unhurried
@given(st.integers(1200, 1480), st.integers(1, 12), st.integers(1, 30))
def test_hijri_dates_follow_the_mean_lunar_month(year, month, day):
    months = (year - 1300) * 12 + month - 1
    expected = datetime.date(1882, 11, 12).toordinal() + months * 29.530588 + day - 1
    date = read(f"{year}-{month}-{day}")
    assert abs(datetime.date.fromisoformat(date.iso).toordinal() - expected) < 2
    assert date.approximate


@unhurried
@given(st.integers(1800, 1999), st.integers(0, 99))
def test_a_short_year_falls_in_the_century_from_the_first_year(first, short):
    year = int(read(f"25/6/{short:02}", first_year=first).iso[:4])
    assert first <= year < first + 100
    assert year % 100 == short


PIECES = [
    "1908",
    "1326",
    "48",
    "5",
    "0",
    "31",
    "/",
    "-",
    " ",
    ".",
    "رجب",
    "آب",
    "هـ",
    "م",
    "²",
    "٣",
]


@settings(deadline=None, max_examples=400)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_gives_a_real_date_or_a_message(text):
    for parse in (read, lambda name: named(name).date):
        try:
            date = parse(text)
        except AzminaError as error:
            assert error.message.text("en") != error.message.text("ar")
        else:
            assert date is None or datetime.date.fromisoformat(f"{date.iso}-01-01"[:10])


@pytest.mark.parametrize(
    ("name", "iso", "page"),
    [
        ("al-ustadh_1892-11-01", "1892-11-01", ""),
        ("0002647_18240217_0003", "1824-02-17", "3"),
        ("1995011411", "1995-01-14", "11"),
        ("nahar 13.4.1975 p2", "1975-04-13", "2"),
        ("النهار ١٣ نيسان ١٩٧٥", "1975-04-13", ""),
        ("المنار رجب 1326", "1908-08", ""),
        ("annahar1975", "1975", ""),
        ("article_1975_3", "1975", ""),
        ("1908/07/24/page-3", "1908-07-24", "3"),
        ("1908/تموز/a", "1908-07", ""),
        ("1908-07-24/1999", "1908-07-24", ""),
        ("scanned 2019/1908/a", "1908", ""),
        ("1975/IMG_1923", "1975", ""),
        ("1900-1950/a", None, ""),
        ("oclc_4770057679-v_1-i_1-p_009", None, "9"),
        ("1314CabdAllahNadim", None, ""),
        ("95011411", None, ""),
    ],
)
def test_dates_and_pages_in_names(name, iso, page):
    found = named(name)
    assert (found.date and found.date.iso, found.page) == (iso, page)


def test_fellow_names_show_that_a_number_is_no_date():
    assert named("reel/1908", ["reel/0999"]).date is None
    assert named("1908-07", ["1908-13"]).date.iso == "1908"
    assert named("1908/07/a", ["1908/45/a"]).date.iso == "1908"


def test_name_patterns():
    paper = {"name_pattern": "YYMMDDPP.tif", "first_year": 1933}
    assert named("safir/95011411", **paper) == (Date("1995-01-14"), "11", "")
    assert named("11123102", **paper).date.iso == "2011-12-31"
    assert named("1908/n12/a_7", name_pattern="YYYY/nNN/*_PP") == (Date("1908"), "7", "12")
    with pytest.raises(AzminaError, match="--first-year"):
        named("95011411", name_pattern="YYMMDDPP")
    with pytest.raises(AzminaError, match="needs a year"):
        named("0114", name_pattern="MMDD")
