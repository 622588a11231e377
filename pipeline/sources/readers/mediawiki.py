"""MediaWiki dumps: each article as of its latest revision, and dated by that revision."""

import re
from collections.abc import Iterator
from dataclasses import replace

import mwparserfromhell

from pipeline.messages import Message
from pipeline.sources.entries import Entry
from pipeline.sources.labels import Labels
from pipeline.sources.readers.markup import stream
from pipeline.text.documents import Document, Skipped

_NOT_PROSE = {"ref", "table", "gallery", "math", "timeline"}
# Files, categories and other languages: every link that names a namespace and is not shown inline.
_NOT_SHOWN = re.compile(r"[^:|\s]+:\S")


def read(entry: Entry, labels: Labels) -> Iterator[Document | Skipped]:
    others = 0
    for page in stream(entry, "page"):
        revisions = page.findall("{*}revision")
        if not revisions or page.findtext("{*}ns", "0") != "0" or page.findall("{*}redirect"):
            others += 1
            continue
        latest = max(revisions, key=lambda revision: revision.findtext("{*}timestamp", ""))
        date = labels.dates.read(latest.findtext("{*}timestamp", "")[:10])
        label = labels.of(entry, date, title=page.findtext("{*}title", ""))
        yield replace(label, text=_prose(latest.findtext("{*}text", "")), row=page.sourceline)
    if others:
        yield Skipped(entry.name, 0, Message("sources.not_articles", {"count": others}))


def _prose(wikitext: str) -> str:
    # Unpaired quote marks would leave whole tables and references unparsed.
    code = mwparserfromhell.parse(re.sub("'{2,}", "", wikitext))
    for node in code.filter_tags():
        if str(node.tag).lower() in _NOT_PROSE:
            node.contents = ""
        elif str(node.tag).lower() == "br":
            node.contents = " "
    for link in code.filter_wikilinks():
        if _NOT_SHOWN.match(str(link.title)):
            link.text = " "
    lines = (" ".join(line.split()) for line in code.strip_code().splitlines())
    return "\n".join(filter(None, lines))
