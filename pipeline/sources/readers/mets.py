"""METS: the date, pages and articles of an issue whose text lies in ALTO files."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from urllib.parse import unquote

from pipeline.sources import layout
from pipeline.sources.entries import Entry
from pipeline.sources.failures import reason
from pipeline.sources.labels import Labels
from pipeline.sources.readers import alto
from pipeline.sources.readers.markup import Element, first_text, parse
from pipeline.sources.scans import Scans, Unparsed, Unread
from pipeline.sources.units import Leaf
from pipeline.text.documents import Document, Skipped

_LINK = "{http://www.w3.org/1999/xlink}"
_ARTICLES = {"article", "advert", "advertisement"}


@dataclass(frozen=True)
class _Article:
    number: int  # two may have the same title
    title: str
    author: str


_Area = tuple[_Article, str, str]  # with the ids of the first and last of its words


def pages(root: Element) -> Iterator[tuple[str, dict[str, str]]]:
    """Each page's number, and the addresses of its files by their ids."""
    addresses = {
        file.get("ID"): unquote(location.get(f"{_LINK}href", ""))
        for file in root.iter("{*}file")
        for location in file.iterfind("{*}FLocat")
    }
    divisions = [d for d in root.iter("{*}div") if d.get("TYPE", "").lower().endswith("page")]
    for position, page in enumerate(divisions, 1):
        ids = (pointer.get("FILEID") for pointer in page.iter("{*}fptr", "{*}area"))
        number = page.get("ORDERLABEL", "").strip(" -") or page.get("ORDER") or str(position)
        yield number, {name: addresses[name] for name in ids if name in addresses}


def _label(entry: Entry, root: Element, labels: Labels) -> Document:
    # The issue has a single date; the newspaper's own record has a start and an end.
    dated = [d for d in root.iter("{*}dateIssued") if d.text and not d.get("point")]
    dated.sort(key=lambda date: (date.get("keyDate") != "yes", -len(date.text.strip())))
    record = next(dated[0].iterancestors("{*}mods"), root) if dated else root
    return labels.of(
        entry,
        labels.dates.read(dated[0].text) if dated else None,
        publication=first_text(record, "relatedItem[@type='host']/titleInfo/title", "title"),
        issue=first_text(record, "detail[@type='issue']/number"),
    )


def read(
    entry: Entry, leaves: Sequence[Leaf], labels: Labels, scans: Scans
) -> Iterator[Document | Skipped | Unread | Unparsed]:
    """A document for each article on each page, and one for the rest of that page."""
    root = parse(entry.read_bytes())
    label, areas = _label(entry, root, labels), _areas(root)
    for leaf in leaves:
        file = leaf.text or leaf.image
        if not file:
            continue
        on_page = replace(label, file=file.name, page=leaf.number)
        try:
            if not leaf.text:
                yield from scans.read_scan(file, on_page)
                continue
            page = file.portable(), on_page, areas[leaf.id], scans.keep(leaf.image)
            yield Unparsed(file.name, 0, partial(_articles, *page))
        except Exception as error:
            yield Skipped(file.name, 0, reason(error))


def _articles(file: Entry, label: Document, areas: list[_Area], image: str) -> list[Document]:
    return [
        layout.document(
            replace(label, title=article.title, author=article.author) if article else label,
            replace(sheet, words=words),
            image,
        )
        for sheet in alto.sheets(file)
        for article, words in _by_article(sheet.words, areas).items()
    ]


def _areas(root: Element) -> dict[str, list[_Area]]:
    """By ALTO file. An article holds its areas, or is linked to the page's."""
    divisions = {division.get("ID"): division for division in root.iter("{*}div")}
    linked = defaultdict(list)
    for link in root.iter("{*}smLink"):
        linked[link.get(f"{_LINK}from")].append(link.get(f"{_LINK}to"))
    for group in root.iter("{*}smLinkGrp"):
        ends = [end.get(f"{_LINK}href", "").lstrip("#") for end in group.iter("{*}smLocatorLink")]
        linked[ends[0] if ends else ""] += ends[1:]
    records = {record.get("ID"): record for record in root.iter("{*}dmdSec")}
    areas = defaultdict(list)
    for number, article in enumerate(root.iter("{*}div")):
        if article.get("TYPE", "").lower() not in _ARTICLES:
            continue
        credited = _Article(number, *_credit(article, records))
        parts = [divisions[part] for part in linked[article.get("ID")] if part in divisions]
        for part in [article, *(p for p in parts if p.get("TYPE", "").lower() != "page")]:
            for area in part.iter("{*}area"):
                if first := area.get("BEGIN"):
                    areas[area.get("FILEID")].append((credited, first, area.get("END", first)))
    return areas


def _by_article(
    words: Sequence[layout.Word], areas: list[_Area]
) -> dict[_Article | None, list[layout.Word]]:
    """Each word once, though areas may overlap."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for at, word in enumerate(words):
        for name in word.ids:
            first.setdefault(name, at)
            last[name] = at
    unclaimed = dict(enumerate(words))
    articles: dict[_Article | None, list[layout.Word]] = defaultdict(list)
    for article, begin, end in areas:
        for at in range(first.get(begin, len(words)), last.get(end, -1) + 1):
            if at in unclaimed:
                articles[article].append(unclaimed.pop(at))
    if unclaimed or not words:
        articles[None] = list(unclaimed.values())
    return articles


def _credit(article: Element, records: dict[str, Element]) -> tuple[str, str]:
    record = records.get(article.get("DMDID", "").partition(" ")[0], article)
    title = first_text(record, "titleInfo/title") or article.get("LABEL", "")
    return title, first_text(record, "name/namePart")
