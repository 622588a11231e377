"""Tells a file's format from its suffix and, for markup, its first element."""

from pipeline.messages import AzminaError
from pipeline.ocr.settings import SCAN_SUFFIXES
from pipeline.sources.entries import Entry

# A format's name is that of the module that reads it.
TABLES = ("jsonl", "delimited", "xlsx")
LAYOUTS = ("pagexml", "alto", "hocr")  # the likeliest to have been corrected by hand comes first
SCANS = ("image", "pdf")

_SUFFIXES = {
    "jsonl": ".jsonl .ndjson .json",
    "delimited": ".csv .tsv .tab",
    "xlsx": ".xlsx .xlsm",
    "docx": ".docx",
    "hocr": ".hocr",
    "pdf": ".pdf",
    "markup": ".xml .tei .alto .mets .page .html .htm .xhtml",
    "text": ".txt .text .md",
}
_BY_SUFFIX = dict.fromkeys(SCAN_SUFFIXES, "image") | {
    suffix: name for name, suffixes in _SUFFIXES.items() for suffix in suffixes.split()
}
_BY_ROOT = {
    "TEI": "tei",
    "TEI.2": "tei",
    "teiCorpus": "tei",
    "alto": "alto",
    "PcGts": "pagexml",
    "mets": "mets",
    "mediawiki": "mediawiki",
}
_SAVE_AS = dict.fromkeys((".doc", ".rtf", ".odt", ".pages"), "DOCX") | dict.fromkeys(
    (".xls", ".ods", ".numbers"), "XLSX"
)


def format_of(entry: Entry) -> str:
    found = _BY_SUFFIX.get(entry.suffix)
    if found != "image" and not entry.head(1):
        raise AzminaError("sources.empty")
    if entry.suffix in _SAVE_AS:
        raise AzminaError("sources.save_as", format=_SAVE_AS[entry.suffix])
    if found == "markup":
        return _markup(entry)
    if found not in (None, "text"):
        return str(found)
    if b"######OpenITI#" in entry.head(32):
        raise AzminaError("sources.openiti")
    if not found and entry.suffix:
        raise AzminaError("sources.unknown_format")
    return "text"


def _markup(entry: Entry) -> str:
    from pipeline.sources.readers.markup import root_name

    root = "html" if "htm" in entry.suffix else root_name(entry)
    if root == "html":
        return "hocr" if b"ocr_page" in entry.head(2**14).replace(b"\0", b"") else "webpage"
    if root not in _BY_ROOT:
        raise AzminaError("sources.unknown_xml" if root else "sources.not_xml", root=root)
    return _BY_ROOT[root]
