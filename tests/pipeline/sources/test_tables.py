import bz2
import csv
import datetime
import gzip
import io
import json
import lzma

import openpyxl
import pytest

from pipeline.sources.reading import columns
from pipeline.text.documents import Document

ROWS = [
    ["1975-04-13", "الحادثة", 'قال الرئيس: "لا حرب"; ثم سكت, طويلا\nوعاد الهدوء إلى بيروت'],
    ["1976-01", "الهدنة", "أعلن وقف إطلاق النار في العاصمة"],
]
CLEAN = [(date, text) for date, _, text in ROWS]


def delimited(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("header", [[" Date", "TITLE", "Full_Text"], ["التاريخ", "عنوان", "النص"]])
def test_a_table_as_people_save_it_equals_a_clean_one(folder, encoding, separator, header):
    rows = [["مقالات النهار, 1975"], [], header, ROWS[0], ["", "", ""], header, ROWS[1], []]
    folder.write("a.csv", delimited(rows, separator).encode(encoding))
    found = [(d.row, d.date, d.title, d.text) for d in folder.read()]
    assert found == [(4, *ROWS[0]), (7, *ROWS[1])]
    assert not folder.skipped


def test_a_very_long_cell(folder):
    text = " ".join(["حزب"] * 50_000)
    folder.write("a.csv", f"date,text\n1975,{text}")
    assert folder.texts() == [("1975", text)]


def test_bad_rows_are_listed_and_the_rest_go_on(folder):
    rows = 'date,text\nsoon,a\n,b\n1975,\n1975,cut, here\n1975,"c" d\n1976,good\n1977,"open\n1978,e'
    folder.write("a.csv", rows)
    assert folder.texts() == [("1976", "good")]
    assert [(row, why) for _, row, why in folder.skipped] == [
        (2, "unreadable"),
        (3, "empty"),
        (4, "no_text"),
        (5, "too_many_cells"),
        (6, "stray_quote"),
        (8, "stray_quote"),
    ]
    assert "lines 8 to 9" in folder.reasons[-1]


def test_unknown_columns_are_listed_and_options_name_them(folder):
    folder.write("export-2024.csv", delimited([["when", "what", "words"], *ROWS], ";"))
    assert folder.read() == []
    assert "when, what, words" in folder.reasons[0]
    assert columns([folder.path]) == ["when", "what", "words"]
    assert folder.read(text_column="words") == []  # not dated 2024 by the file's name
    assert folder.skipped == [("export-2024.csv", 0, "no_date_column")]
    chosen = {"text_column": "Words", "date_column": "when", "title_column": "what"}
    assert [[d.date, d.title, d.text] for d in folder.read(**chosen)] == ROWS


def test_dates_from_three_columns_or_from_the_name(folder):
    folder.write("1908.csv", "title,text\nt,a")
    folder.write("b.csv", "السنة,الشهر,اليوم,النص\n1975,نيسان,13,b\n1976,2,,c")
    assert folder.texts() == [("1908", "a"), ("1975-04-13", "b"), ("1976-02", "c")]


def test_a_later_row_shows_that_the_month_comes_first(folder):
    folder.write("a.csv", "date,text\n5/6/1975,a\n4/13/1975,b")
    assert folder.texts() == [("1975-05-06", "a"), ("1975-04-13", "b")]


def test_rows_are_kept_or_dropped_by_value(folder):
    folder.write("a.csv", "date,text,النوع\n1975,a,خبر\n1975,b,إعلان\n1975,c,رأي")
    assert [d.text for d in folder.read(drop="النوع=اعلان")] == ["a", "c"]
    assert folder.skipped == [("a.csv", 3, "filtered")]
    assert [d.text for d in folder.read(keep="النوع=رأي،إعلان")] == ["b", "c"]
    assert folder.read(keep="genre=news") == []
    assert folder.skipped == [("a.csv", 0, "no_such_column")]


def test_workbooks(folder):
    book = openpyxl.Workbook()
    for row in (
        ["مقالات"],
        [],
        ["التاريخ", "الصفحة", "النص"],
        [datetime.date(1890, 5, 2), 3.0, "أ"],
    ):
        book.active.append(row)
    later = book.create_sheet("later")
    for row in (["date", "text"], [datetime.date(1910, 3, 1), "b"], [1911, "c"]):
        later.append(row)
    later["A2"].number_format = "mmm-yy"
    book.create_sheet("blank")
    book.save(folder.path / "a.xlsx")
    assert [(d.file, d.row, d.date, d.page, d.text) for d in folder.read()] == [
        ("a.xlsx", 4, "1890-05-02", "3", "أ"),
        ("a.xlsx [later]", 2, "1910-03", "", "b"),
        ("a.xlsx [later]", 3, "1911", "", "c"),
    ]
    assert not folder.skipped


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".xz", lzma.compress)],
)
def test_json_lines_keep_their_citation(folder, suffix, pack):
    cited = {"title": "t", "author": "a", "url": "u", "publication": "p"}
    record = {"date": 1908, "text": "نص", "source": "i", "page": 3, "date_note": "guess", **cited}
    name = folder.write(f"a.jsonl{suffix}", pack(lines(record))).name
    expected = Document("1908", "نص", name, 1, approximate=True, issue="i", page="3", **cited)
    assert folder.read() == [expected]


def test_bad_json_lines(folder):
    bad = b"{oops\n" + lines([1], {"text": "undated"}, {"date": "1908", "text": "\ud800"})
    folder.write("a.jsonl", bad + lines({"date": "1908", "text": "good"}))
    assert folder.texts() == [("1908", "good")]
    reasons = ["not_json", "not_json", "no_date_column", "json_encoding"]
    assert folder.skipped == [("a.jsonl", row, why) for row, why in enumerate(reasons, 1)]


def test_a_json_list(folder):
    folder.write("a.json", json.dumps([{"date": d, "text": t} for d, t in CLEAN], indent=2))
    assert folder.texts() == CLEAN


@pytest.mark.parametrize("count", [40, 5000])
def test_a_truncated_download_gives_its_whole_rows_and_says_so(folder, count):
    packed = gzip.compress(lines(*({"date": "1908", "text": f"{n**9}"} for n in range(count))))
    folder.write("a.jsonl.gz", packed[:-30])
    assert count * 0.8 < len(folder.read()) < count
    assert folder.skipped == [("a.jsonl.gz", 0, "cut_short")]
