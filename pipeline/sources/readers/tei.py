"""TEI editions: a document for each article, and one for any text between articles."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.messages import AzminaError, Message
from pipeline.sources.dates.written import Date
from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.sources.readers.markup import (
    Element,
    Role,
    anywhere,
    first_text,
    line_of,
    parse,
    running_text,
    tag,
)
from pipeline.text.documents import Document, Skipped

_ROLES: dict[Role, str] = {
    "paragraph": "p ab div head l lg item row byline dateline opener closer salute signed trailer "
    "sp list table figure epigraph titlePart",
    "word": "lb pb cb gap space cell label speaker milestone caesura",
    "aside": "note fw",
    "hidden": "figDesc desc rdg",
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split()}
_WITHIN_A_WORD = {"hi", "c", "g", "m", "add", "del", "supplied", "unclear", "ex", "am", "choice"}
_EDITORIAL = {"corr", "reg", "expan"}  # beside what was printed, in a <choice>
_CONTAINERS = {"text", "group", "front", "body", "back"}
# The date in publicationStmt is that of the digital edition.
_DATES = ("sourceDesc//imprint/date", "sourceDesc//date", "creation/date", "docDate")
_OWN_DATE = "*[local-name()='head' or local-name()='dateline']//*[local-name()='date']"


def read(entry: Entry, labels: Labels) -> Iterator[Document | Skipped]:
    root = parse(entry.read_bytes())
    for edition in root.iter("{*}TEI", "{*}TEI.2"):
        if not any(map(line_of, edition.iter("{*}body"))):
            yield Skipped(entry.name, 0, Message("sources.tei_without_text"))
        else:
            yield from _articles(edition, entry, labels)


def _articles(edition: Element, entry: Entry, labels: Labels) -> Iterator[Document | Skipped]:
    candidates = (_date(edition.findall(anywhere(path)), labels) for path in _DATES)
    issue_date = next(filter(None, candidates), None)
    cited = {
        "publication": first_text(edition, "sourceDesc//title[@level='j']", "sourceDesc//title"),
        "issue": "/".join(filter(None, (_scope(edition, "volume"), _scope(edition, "issue")))),
        "url": first_text(edition, "publicationStmt/idno[@type='url']"),
    }
    page = ""
    for nodes in _sections(edition.find("{*}text")):
        elements = [node for node in nodes if not isinstance(node, str)]
        pages = [pb.get("n", "") for e in elements for pb in e.iter("{*}pb") if _is_printed(pb)]
        if text := running_text(nodes, _role):
            article = elements[0] if len(nodes) == len(elements) == 1 else None
            try:
                own = [] if article is None else article.xpath(_OWN_DATE)
                date = issue_date or _date(own, labels)
                label = labels.of(entry, date, page=page, **cited, **_credits(article))
                yield replace(label, text=text)
            except AzminaError as error:
                yield Skipped(entry.name, elements[0].sourceline if elements else 0, error.message)
        page = pages[-1] if pages else page


def _sections(parent: Element) -> Iterator[list[Element | str]]:
    loose: list[Element | str] = [parent.text or ""]
    for child in parent:
        name = tag(child)
        is_division = name.startswith("div")
        holds_articles = (
            is_division
            and not _is_article(child)
            and any(map(_is_article, child.iterdescendants("{*}div")))
        )
        if name in _CONTAINERS or is_division:
            yield loose
            yield from _sections(child) if holds_articles or not is_division else [[child]]
            loose = []
        else:
            loose.append(child)
        loose.append(child.tail or "")
    yield loose


def _is_article(division: Element) -> bool:
    return bool({division.get("type"), division.get("subtype")} & {"item", "article"})


def _is_printed(page_break: Element) -> bool:
    return bool(page_break.get("ed", "print") == "print")


def _role(element: Element) -> Role:
    name = tag(element)
    if element.get("break") == "no":
        return "joins"
    if name in _EDITORIAL and tag(element.getparent()) == "choice":
        return "hidden"
    if name in _ROLE_OF:
        return _ROLE_OF[name]
    # Two names or two halves of a verse, with no space between their tags.
    following = element.getnext()
    if following is None or element.tail or tag(element.getparent()) == "choice":
        return "inline"
    return "inline" if {name, tag(following)} & _WITHIN_A_WORD else "ends word"


def _credits(article: Element | None) -> dict[str, str]:
    if article is None:
        return {}
    byline = article.find("{*}byline")
    author = None if byline is None else next(byline.iter("{*}persName"), byline)
    parts = {"title": article.find("{*}head"), "author": author}
    return {
        name: running_text([part], _role).partition("\n")[0]
        for name, part in parts.items()
        if part is not None
    }


def _scope(edition: Element, unit: str) -> str:
    scope = edition.find(anywhere(f"sourceDesc//biblScope[@unit='{unit}']"))
    return "" if scope is None else scope.get("from") or scope.get("n") or line_of(scope)


def _date(elements: list[Element], labels: Labels) -> Date | None:
    """`when` is Gregorian by definition, but an editor's conversion if the calendar is another."""

    def is_gregorian(element: Element) -> bool:
        return "gregorian" in element.get("calendar", "gregorian").lower()

    other = next((line_of(element) for element in elements if not is_gregorian(element)), "")
    for element in sorted(elements, key=is_gregorian, reverse=True):
        if when := element.get("when") or element.get("when-iso"):
            date = labels.dates.read(when)
            converted = date.approximate or not is_gregorian(element)
            return Date(date.iso, other or date.printed, converted)
    for element in elements:
        is_hijri = any(name in element.get("calendar", "") for name in ("islamic", "hijri"))
        if is_hijri and element.get("when-custom"):
            date = labels.dates.read(f"{element.get('when-custom')} AH")
            return date._replace(printed=other or date.printed)
        if line_of(element):
            return labels.dates.read(line_of(element))
    return None
