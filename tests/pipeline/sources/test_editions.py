import bz2

import pytest

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
HIJRI = '<date calendar="#cal_islamic"'
SENTENCE = "أعلن الحزب موقفه من الحكومة"


def tei(body, date='<date when="1909-03-13"/>', prolog=""):
    return f"""{prolog}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc>
    <publicationStmt><date when="2019"/></publicationStmt>
    <sourceDesc><title level="j">المنار</title><imprint>{date}</imprint>
    <biblScope unit="volume" from="2"/><biblScope unit="issue">40</biblScope></sourceDesc>
    </fileDesc></teiHeader>
    <text><pb n="7"/><front>masthead</front><body>{body}</body></text></TEI>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_plain_text(folder, encoding):
    folder.write("1975-04-13.TXT", f"{SENTENCE}\r\n\r\n{SENTENCE}\r\n".encode(encoding))
    assert folder.texts() == [("1975-04-13", f"{SENTENCE}\n{SENTENCE}")]


def test_damaged_utf8_is_not_read_as_another_encoding(folder):
    folder.write("1975.txt", SENTENCE.encode()[:-1])
    assert folder.read() == []
    assert folder.skipped == [("1975.txt", 0, "encoding")]


def test_web_pages(folder):
    page = f"""<html><head><title>عنوان</title><meta name="date" content="2019-05-01"></head><body>
    <nav>menu</nav><script>code</script><p>{SENTENCE}<br>و<b>قال</b></p>
    <table><tr><td>a</td><td>b&amp;c</td></tr></table></body></html>""".encode("cp1256")
    folder.write("a.html", page)
    folder.write("b 1975.html", page)
    text = f"{SENTENCE}\nوقال\na b&c"
    found = [(d.date, d.title, d.text) for d in folder.read()]
    assert found == [("2019-05-01", "عنوان", text), ("1975", "عنوان", text)]


def test_the_pictures_of_a_saved_page_are_not_scans(folder):
    folder.write("1975.html", "<p>text</p>")
    folder.write("1975_files/logo.png", "picture")
    assert folder.texts() == [("1975", "text")]
    assert folder.skipped == [("1975_files/logo.png", 0, "furniture")]


def test_word_documents(folder):
    body = """<w:p><w:r><w:t>الح</w:t></w:r><w:r><w:t>زب</w:t><w:tab/><w:t>قال</w:t></w:r>
    <w:del><w:r><w:delText>gone</w:delText></w:r></w:del></w:p><w:p><w:r><w:t>b</w:t></w:r></w:p>"""
    parts = {
        "word/document.xml": f"<w:document {WORD}>{body}</w:document>",
        "word/footnotes.xml": f"<w:footnotes {WORD}><w:p><w:t>note</w:t></w:p></w:footnotes>",
    }
    folder.write("1975.docx", folder.zipped(parts))
    assert folder.texts() == [("1975", "الحزب قال\nb\nnote")]


def test_tei_loses_no_text_and_fuses_no_words(folder):
    body = """<note>loose</note><div type="section"><head>news</head><pb n="8"/>
    <div type="item" n="1" n="2" xml:id="1"><head>title</head><byline>by <persName><forename>A</forename><surname>B</surname></persName></byline>
    <p>one<lb/>two<note>aside</note> و<placeName>بيروت</placeName> &amp; bro <lb break="no"/> ken
    <choice><sic>olde</sic><corr>old</corr></choice></p><div><l><seg>x</seg><seg>y</seg></l></div>
    </div></div>"""  # noqa: E501
    folder.write("a.xml", tei(body))
    *others, article = folder.read()
    assert [document.text for document in others] == ["masthead", "loose", "news"]
    assert article.text == "title\nby A B\none two وبيروت & broken olde\nx y\naside"
    cited = article.date, article.publication, article.issue, article.page
    assert cited == ("1909-03-13", "المنار", "2/40", "8")
    assert (article.title, article.author) == ("title", "A B")


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (
            f'{HIJRI} when="1899-12-17">H</date><date when="1899-12-16"/>',
            ("1899-12-16", "H", False),
        ),
        (f'{HIJRI} when="1899-12-17">H</date>', ("1899-12-17", "H", True)),
        (f'{HIJRI} when-custom="1300-01-01">H</date>', ("1882-11-12", "H", True)),
        ("<date>٥ آب ١٩٤٥</date>", ("1945-08-05", "٥ آب ١٩٤٥", False)),
    ],
)
def test_tei_dates(folder, dates, expected):
    folder.write("a.xml", tei("<p>text</p>", dates))
    document = folder.read()[-1]
    assert (document.date, document.printed_date, document.approximate) == expected


def test_tei_is_refused_for_a_true_reason(folder):
    folder.write("a.xml", tei("<div><pb/></div>"))
    folder.write("b.xml", tei("<p>text</p>", date=""))  # 2019 is the edition's date
    folder.write("c.xml", tei("<p>text</p>")[:-30])
    assert folder.read() == []
    reasons = {"a.xml": "tei_without_text", "b.xml": "undated", "c.xml": "bad_xml"}
    assert {file: why for file, _, why in folder.skipped} == reasons


def test_entities_are_never_expanded(folder, tmp_path):
    (tmp_path / "private").write_text("private words")
    outside = f'<!DOCTYPE TEI [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    folder.write("a.xml", tei("<p>&x;</p>", prolog=outside))
    folder.write("b.xml", tei("<p>&x;</p>", prolog='<!DOCTYPE TEI [<!ENTITY x "many">]>'))
    assert folder.read() == []
    assert [why for *_, why in folder.skipped] == ["entities", "entities"]


def test_mediawiki_dumps(folder):
    wikitext = """{{Box|a=b}}'''لبنان''' [[دولة|بلد]] عربي&lt;ref&gt;cite&lt;/ref&gt;.
[[ملف:x.jpg|thumb|صورة [[هنا]]]]
{|
| cell
|}
== تاريخ ==
[[تصنيف:دول]]"""
    revisions = "".join(
        f"<revision><timestamp>{day}T10:00:00Z</timestamp><text>{text}</text></revision>"
        for day, text in (("2005-01-01", "old"), ("2017-01-02", wikitext))
    )
    dump = f"""<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">
    <page><title>لبنان</title><ns>0</ns>{revisions}</page>
    <page><title>Talk</title><ns>1</ns>{revisions}</page></mediawiki>"""
    folder.write("wiki.xml.bz2", bz2.compress(dump.encode("utf-16")))
    assert folder.texts() == [("2017-01-02", "لبنان بلد عربي.\nتاريخ")]
    assert folder.skipped == [("wiki.xml.bz2", 0, "not_articles")]
