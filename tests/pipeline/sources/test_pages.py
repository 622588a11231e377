import io
from pathlib import Path

import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from pipeline.files import checksum
from pipeline.messages import Message
from pipeline.ocr import run
from pipeline.ocr.settings import OcrSettings
from pipeline.sources.readers.soundness import is_sound
from pipeline.text.documents import Scan
from pipeline.workers import pool

LINES = [[("قال", 60), ("الرئيس", 20)], [("كلمته", 60)], [("أمس", 60)]]
PROSE = "في عام 1958 كان الاستقلال هو الأمل الذي جمع الناس من كل المناطق على كلمة واحدة "


def alto(lines=LINES, description=""):
    """The last line is a block of its own."""
    rows = [
        "<TextLine>"
        + "".join(
            f'<String ID="{w}" CONTENT="{w}" HPOS="{x}" VPOS="5" WIDTH="30" HEIGHT="9" WC=".8"/>'
            for w, x in line
        )
        + "</TextLine>"
        for line in lines
    ]
    return f"""<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description>{description}
    <processingSoftware><softwareName>reader</softwareName></processingSoftware></Description>
    <Layout><Page WIDTH="100" HEIGHT="50" PHYSICAL_IMG_NR="1">
    <TextBlock>{"".join(rows[:-1])}</TextBlock><TextBlock ID="last">{rows[-1]}</TextBlock>
    </Page></Layout></alto>"""


def hocr(lines=LINES):
    rows = [
        "<span class='ocr_line'>"
        + "".join(
            f"<span class='ocrx_word' title='bbox {x} 5 {x + 30} 14; x_wconf 80'>{word}</span>"
            for word, x in line
        )
        + "</span>"
        for line in lines
    ]
    return f"""<html><head><meta name='ocr-system' content='reader'></head><body>
    <div class='ocr_page' title='bbox 0 0 100 50'><p class='ocr_par'>{"".join(rows[:-1])}</p>
    <p class='ocr_par'>{rows[-1]}</p></div></body></html>"""


def page_xml(lines=LINES):
    def text(words):
        return f"<TextEquiv conf='.8'><Unicode>{words}</Unicode></TextEquiv>"

    rows = [
        "<TextLine>"
        + "".join(f"<Word><Coords points='{x},5 {x + 30},14'/>{text(w)}</Word>" for w, x in line)
        + f"{text(' '.join(word for word, _ in line))}</TextLine>"
        for line in lines
    ]
    return f"""<PcGts><Metadata><Creator>reader</Creator></Metadata>
    <Page imageWidth="100" imageHeight="50"><ReadingOrder><OrderedGroup>
    <RegionRefIndexed index="1" regionRef="b"/><RegionRefIndexed index="0" regionRef="a"/>
    </OrderedGroup></ReadingOrder><TextRegion id="b">{rows[-1]}{text("again")}</TextRegion>
    <TextRegion id="a">{"".join(rows[:-1])}</TextRegion></Page></PcGts>"""


def image(frames=1, format="TIFF"):
    content, page = io.BytesIO(), Image.new("L", (100, 50), 255)
    page.save(content, format, save_all=True, append_images=[page] * (frames - 1))
    return content.getvalue()


@pytest.fixture
def batches(monkeypatch):
    """Stands in for OCR: answers backwards, fails on third frames, and notes what it was given."""
    given = []

    def recognise(pages, out, settings):
        given.append(pages)
        out.mkdir(parents=True, exist_ok=True)
        for number, page in reversed(list(enumerate(pages))):
            path = out / f"{number}.xml"
            path.write_text(alto([[(f"{page.file.stem}:{page.frame}", 1)]]), "utf-8")
            failure = Message("ocr.blank", {"file": page.file.name}) if page.frame == 2 else None
            yield run.Result(page, None if failure else path, failure)

    monkeypatch.setattr(run, "recognise", recognise)
    return given


@pytest.mark.parametrize("from_the_left", [False, True])
@pytest.mark.parametrize(("suffix", "write"), [("xml", alto), ("hocr", hocr), ("xml", page_xml)])
def test_layouts_give_text_in_reading_order_with_boxes(
    folder, batches, suffix, write, from_the_left
):
    lines = [line[::-1] if from_the_left else line for line in LINES]
    folder.write(f"1908/ocr/p3.{suffix}", write(lines))
    scan = folder.write("1908/images/p3.tif", image())
    (page,) = folder.read(ocr=OcrSettings())
    assert (page.date, page.page, page.text) == ("1908", "3", "قال الرئيس كلمته\nأمس")
    assert (page.engine, page.confidence) == ("reader", pytest.approx(0.8))
    boxes = [(0, 60, 5, 30, 9), (4, 20, 5, 30, 9), (11, 60, 5, 30, 9), (17, 60, 5, 30, 9)]
    assert page.scan == Scan(str(scan), 0, 100, 50, boxes)
    assert not batches
    assert not folder.skipped


def test_alto_joins_hyphenated_words(folder):
    given = 'SUBS_CONTENT="reviewed" SUBS_TYPE="HypPart'
    strings = f"""<String CONTENT="re" {given}1"/><HYP/></TextLine><TextLine>
    <String CONTENT="viewed" {given}2"/><String CONTENT="to"/><HYP/></TextLine><TextLine>
    <String CONTENT="day"/><String CONTENT="here"/>"""
    page = f"<Page><TextBlock><TextLine>{strings}</TextLine></TextBlock></Page>"
    folder.write("1824.xml", f"<alto>{page}</alto>")
    assert folder.texts() == [("1824", "reviewed today here")]


def test_a_page_counts_once_and_only_with_its_own_image(folder):
    folder.write("1908/p1.xml", alto())
    folder.write("1908/p1.hocr", hocr())
    folder.write("1909/p1.tif", image())
    first, second = folder.read()
    assert (first.file, first.scan, second.file) == ("1908/p1.xml", None, "1909/p1.tif")
    assert folder.skipped == [("1908/p1.hocr", 0, "same_page")]


def test_workers_read_pages_as_one_process_does(folder):
    pages = {f"19{at:02}.xml": alto([[(f"كلمة{at}", 60)]]) for at in range(20)}
    folder.write(
        "a.zip", folder.zipped(pages | {"1907.xml": alto()[:-30], "1908.png": image(1, "PNG")})
    )
    folder.write("1930.hocr", hocr())
    folder.write("1931.txt", "نص")
    alone = folder.read(), folder.skipped
    with pool(2) as workers:
        assert (folder.read(workers=workers), folder.skipped) == alone
    assert len(alone[0]) == 21 and alone[1] == [("a.zip/1907.xml", 0, "bad_xml")]


def test_mets_gives_the_date_and_the_articles(folder, batches):
    addresses = {"a1": "file://./text/1.xml", "i1": "1.png", "i2": "2.png", "a3": "3.xml"}
    files = "".join(f'<file ID="{n}"><FLocat x:href="{a}"/></file>' for n, a in addresses.items())
    issue = f"""<mets xmlns:x="http://www.w3.org/1999/xlink"><dmdSec><mods><titleInfo>
    <title>Paper</title></titleInfo><dateIssued>1824-02-17</dateIssued></mods></dmdSec>{files}
    <div ID="one" TYPE="ARTICLE" LABEL="One"/>
    <div TYPE="ARTICLE" LABEL="Two"><area FILEID="a1" BEGIN="last"/></div>
    <div TYPE="page"><fptr FILEID="i1"/><fptr FILEID="a1"/>
    <div ID="top"><area FILEID="a1" BEGIN="قال" END="الرئيس"/></div></div>
    <div TYPE="page"><fptr FILEID="i2"/></div><div TYPE="page"><fptr FILEID="a3"/></div>
    <smLink x:from="one" x:to="top"/></mets>"""
    folder.write("mets.xml", issue)
    folder.write("text/1.xml", alto())
    for name in ("1.png", "2.png"):
        folder.write(name, image(format="PNG"))
    documents = folder.read(ocr=OcrSettings())
    assert {(d.date, d.publication) for d in documents} == {("1824-02-17", "Paper")}
    assert [(d.page, d.title, d.text, Path(d.scan.image).name) for d in documents] == [
        ("1", "One", "قال الرئيس", "1.png"),
        ("1", "Two", "أمس", "1.png"),
        ("1", "", "كلمته", "1.png"),
        ("2", "", "2:0", "2.png"),
    ]
    assert folder.skipped == [("mets.xml", 0, "page_missing")]
    known = {source.checksum for source in folder.files}
    assert folder.read(known=known) == []
    folder.write("text/1.xml", alto(LINES[:2]))
    assert folder.read(known=known)


def test_dated_scans_go_to_ocr_in_one_batch(folder, batches):
    folder.write("95011411.tif", image())
    folder.write("95011501.tif", image(frames=3))
    folder.write("95011601.tif", "torn")
    folder.write("undated.tif", image())
    documents = folder.read(ocr=OcrSettings(), name_pattern="YYMMDDPP", first_year=1933)
    assert [(d.file, d.date, d.page, d.text, d.scan.frame) for d in documents] == [
        ("95011411.tif", "1995-01-14", "11", "95011411:0", 0),
        ("95011501.tif", "1995-01-15", "1", "95011501:0", 0),
        ("95011501.tif", "1995-01-15", "2", "95011501:1", 1),
    ]
    assert [len(pages) for pages in batches] == [4]
    assert [(row, why) for _, row, why in folder.skipped] == [
        (0, "unreadable"),
        (0, "undated"),
        (3, "blank"),
    ]


def test_zipped_scans_stay_under_the_work_folder_unless_previewed(folder, batches):
    folder.write("a.zip", folder.zipped({"../../1908.tif": image()}))
    (preview,) = folder.read()
    assert (preview.date, preview.text, preview.scan.boxes) == ("1908", "", [])
    assert not folder.work.exists()
    assert not batches
    (page,) = folder.read(ocr=OcrSettings())
    assert Path(page.scan.image).parent == folder.work / "scans"
    assert Path(page.scan.image).read_bytes() == image()


def test_our_own_alto_finds_its_scan(folder, batches):
    scan = folder.write("scans/1908/a.tif", image(frames=2))
    origin = f"""<fileName>{scan}</fileName>
    <fileIdentifier fileIdentifierLocation="azmina:stamp">1</fileIdentifier>
    <fileIdentifier fileIdentifierLocation="azmina:sha256">{checksum(scan)}</fileIdentifier>"""
    reading = folder.write("out/a_p0001.xml", alto([[("read", 1)]], origin))
    assert folder.texts(ocr=OcrSettings()) == [("1908", "read"), ("1908", "a:1")]
    (alone,) = folder.read(reading)
    assert (alone.date, alone.scan.image) == ("1908", str(scan))
    scan.write_bytes(image())
    assert folder.texts(ocr=OcrSettings()) == [("1908", "a:0")]
    assert folder.read(reading, date="1908")[0].scan is None


def test_only_pdf_pages_without_sound_text_go_to_ocr(folder, batches):
    sentence = "The house of the people was opened."
    with rc_context({"pdf.fonttype": 42}), PdfPages(folder.path / "1908.pdf") as pdf:
        for text, is_scanned in ((sentence, False), ("Digitised by the library", True)):
            figure = Figure()
            figure.text(0.1, 0.5, text)
            if is_scanned:
                figure.add_axes((0, 0, 1, 1)).imshow([[0, 1]], aspect="auto")
            pdf.savefig(figure)
    documents = folder.read(ocr=OcrSettings(), language="en")
    assert [(d.page, d.text) for d in documents] == [("1", sentence), ("2", "1908:1")]


@pytest.mark.parametrize(
    ("text", "sound"),
    [
        (PROSE * 3, True),
        ("\ufed3\ufef2 \ufea3\ufeb0\ufe8f", True),
        ("A page of the paper in English", True),
        ("1958 ماع يف", False),
        (PROSE * 3 + PROSE[::-1], False),
        (PROSE.replace("الاستقلال", "االستقالل"), False),
        (" ".join(PROSE), False),
        (PROSE.encode("cp1256").decode("latin-1"), False),
        (PROSE.replace("ل", "\ue001"), False),
        ("لسو إصوي تصإل ييلس " * 10, False),
        ("", False),
    ],
)
def test_sound_text(text, sound):
    assert is_sound(text, "ar") == sound
