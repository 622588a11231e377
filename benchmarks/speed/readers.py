"""Each reader, on a small input and on one ten times larger."""

import csv
import io
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pypdfium2
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image

from benchmarks.speed.clock import Row
from pipeline.sources.options import ReadOptions
from pipeline.sources.reading import read_sources
from pipeline.text.documents import Document, Skipped

ARTICLE, LINE = 400, 10  # words
Articles = list[list[str]]
Files = dict[str, str | bytes]


def each(template: str, articles: Articles) -> str:
    return "".join(template.format(" ".join(article)) for article in articles)


def laid_out(articles: Articles, block: str, line: str, word: str) -> str:
    def lines(article: list[str]) -> Iterable[str]:
        for start in range(0, len(article), LINE):
            words = article[start : start + LINE]
            boxed = (word.format(text, 900 - 90 * at) for at, text in enumerate(words))
            yield line.format("".join(boxed))

    return "".join(block.format("".join(lines(article)), n) for n, article in enumerate(articles))


def zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def rows(articles: Articles) -> list[list[str]]:
    dated = ([f"{n % 28 + 1} آب {1900 + n % 99}", " ".join(a)] for n, a in enumerate(articles))
    return [["date", "text"], *dated]


def json_lines(articles: Articles) -> Files:
    records = ({"date": date, "text": text} for date, text in rows(articles)[1:])
    return {"a.jsonl": "\n".join(json.dumps(record, ensure_ascii=False) for record in records)}


def delimited(articles: Articles) -> Files:
    content = io.StringIO()
    csv.writer(content).writerows(rows(articles))
    return {"a.csv": content.getvalue().encode("cp1256")}


def workbook(articles: Articles) -> Files:
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows(articles):
        book.worksheets[0].append(row)
    book.save(content)
    return {"a.xlsx": content.getvalue()}


def texts(articles: Articles) -> Files:
    return {f"1908/a{n}-.txt": " ".join(article) for n, article in enumerate(articles)}


def word_document(articles: Articles) -> Files:
    body = each("<p><r><t>{}</t></r></p>", articles)
    return {"1908.docx": zipped({"word/document.xml": f"<document>{body}</document>"})}


def tei(articles: Articles) -> Files:
    body = each("<div type='item'><p>{}</p></div>", articles)
    return {"1908.xml": f"<TEI><text><body>{body}</body></text></TEI>"}


def mediawiki(articles: Articles) -> Files:
    page = "<page><revision><timestamp>2017-01-01</timestamp><text>{}</text></revision></page>"
    return {"a.xml": f"<mediawiki>{each(page, articles)}</mediawiki>"}


def alto(articles: Articles) -> Files:
    word = "<String CONTENT='{}' HPOS='{}' VPOS='1' WIDTH='80' HEIGHT='20' WC='0.9'/>"
    body = laid_out(
        articles, "<TextBlock ID='b{1}'>{0}</TextBlock>", "<TextLine>{}</TextLine>", word
    )
    return {"1908.xml": f"<alto><Page>{body}</Page></alto>"}


def mets(articles: Articles) -> Files:
    article = "<div TYPE='article'><area FILEID='f' BEGIN='b{}'/></div>"
    issue = (
        "<mets xmlns:x='http://www.w3.org/1999/xlink'><dateIssued>1908</dateIssued>"
        "<file ID='f'><FLocat x:href='1908.xml'/></file><div TYPE='page'><fptr FILEID='f'/></div>"
        f"{''.join(map(article.format, range(len(articles))))}</mets>"
    )
    return alto(articles) | {"mets.xml": issue}


def hocr(articles: Articles) -> Files:
    word = "<span class='ocrx_word' title='bbox {1} 1 990 21; x_wconf 90'>{0}</span>"
    body = laid_out(articles, "<p class='ocr_par'>{}</p>", "<span class='ocr_line'>{}</span>", word)
    return {"1908.hocr": f"<html><div class='ocr_page'>{body}</div></html>"}


def page_xml(articles: Articles) -> Files:
    word = (
        "<Word><Coords points='{1},1 990,21'/><TextEquiv><Unicode>{0}</Unicode></TextEquiv></Word>"
    )
    body = laid_out(articles, "<TextRegion>{}</TextRegion>", "<TextLine>{}</TextLine>", word)
    return {"1908.xml": f"<PcGts><Page>{body}</Page></PcGts>"}


def pdf(articles: Articles) -> Files:
    """In English, since a text layer in Arabic is sound only with some fonts."""
    figure, page, content = Figure((8, 11)), io.BytesIO(), io.BytesIO()
    figure.text(0.1, 0.1, "the house of the people was opened in the spring\n" * (ARTICLE // LINE))
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(page, format="pdf")
    document = pypdfium2.PdfDocument.new()
    document.import_pages(pypdfium2.PdfDocument(page.getvalue()), [0] * len(articles))
    document.save(content)
    return {"1908.pdf": content.getvalue()}


def scans(articles: Articles) -> Files:
    content = io.BytesIO()
    Image.new("1", (100, 100)).save(content, "TIFF")
    return {f"1908-07-24_{n}.tif": content.getvalue() for n in range(len(articles))}


FORMATS: dict[str, Callable[[Articles], Files]] = {
    "JSON Lines": json_lines,
    "CSV, Windows-1256": delimited,
    "XLSX": workbook,
    "Text files": texts,
    "Text files in a zip": lambda articles: {"a.zip": zipped(texts(articles))},
    "HTML": lambda articles: {"1908.html": each("<p>{}</p>", articles)},
    "DOCX": word_document,
    "TEI": tei,
    "MediaWiki": mediawiki,
    "ALTO": alto,
    "METS and ALTO": mets,
    "hOCR": hocr,
    "PAGE": page_xml,
    "PDF text layer": pdf,
    "Scans, listed but not OCRed": scans,
}


def cpu_seconds(files: Files, words: int) -> float:
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        for name, content in files.items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content.encode() if isinstance(content, str) else content)
        start = time.process_time()
        records = list(read_sources([source], ReadOptions(), work=Path(scratch, "w"), ocr=None))
        spent = time.process_time() - start
    found = sum(len(r.text.split()) or ARTICLE for r in records if isinstance(r, Document))
    if found != words:
        skipped = [record for record in records if isinstance(record, Skipped)]
        raise SystemExit(f"Read {found} of {words} words: {skipped[:1]}")
    return spent


def articles_of(corpus: Path) -> Articles:
    records = read_sources([corpus], ReadOptions(), work=Path("unused"), ocr=None)
    text = " ".join(record.text for record in records if isinstance(record, Document))
    words = re.findall("[ء-غف-ي]+", text)
    return [words[at : at + ARTICLE] for at in range(0, len(words) - ARTICLE, ARTICLE)]


def table(corpus: Path) -> Iterator[Row]:
    large = articles_of(corpus)[:1000]
    parts = large[:100], large
    yield "Reader, CPU ms", *(f"{len(part) * ARTICLE:,} words" for part in parts)
    for name, write in FORMATS.items():
        cpu_seconds(write(large[:2]), 2 * ARTICLE)  # imports the reader
        yield name, *(1000 * cpu_seconds(write(part), len(part) * ARTICLE) for part in parts)
