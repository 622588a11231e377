"""Saved web pages, without their menus and scripts."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from pipeline.messages import AzminaError
from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.sources.readers.markup import Element, Role, first_text, running_text
from pipeline.text.documents import Document

_ROLES: dict[Role, str] = {
    "hidden": "head script style noscript template nav aside footer button select svg iframe",
    "word": "td th img",
    "paragraph": "p div br hr h1 h2 h3 h4 h5 h6 li dt dd tr blockquote pre section article main "
    "header figcaption caption address center table ul ol",
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_DATES = (
    "article:published_time citation_publication_date citation_date dcterms.issued dc.date.issued "
    "dc.date datepublished pubdate date"
)


def parse(entry: Entry) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(entry.read_text().encode(), parser)
    if root is None:
        raise AzminaError("sources.no_text")
    return root


def read(entry: Entry, labels: Labels) -> Iterator[Document]:
    root = parse(entry)
    meta = {
        (tag.get("name") or tag.get("property") or tag.get("itemprop", "")).lower(): content
        for tag in root.iter("meta")
        if (content := tag.get("content"))
    }
    # A page's own date may be the day on which an old article went online, so the name comes first.
    written = next((meta[name] for name in _DATES.split() if name in meta), "")
    label = labels.of(
        entry,
        labels.dates.read(written) if written and not labels.dates_file(entry) else None,
        title=meta.get("og:title") or first_text(root, "title", "h1"),
        author=meta.get("author", ""),
        publication=meta.get("og:site_name", ""),
        url=meta.get("og:url") or root.xpath("string(//link[@rel='canonical']/@href)") + "",
    )
    content = root.xpath("//main[1]") or root.xpath("//article[not(ancestor::article)]") or [root]
    yield replace(label, text=running_text(content, _role))


def _role(element: Element) -> Role:
    return "hidden" if "hidden" in element.attrib else _ROLE_OF.get(element.tag, "inline")
