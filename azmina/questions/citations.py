"""A document's citation: as a footnote, in BibTeX, and in RIS for Zotero."""

import hashlib
import re
from dataclasses import dataclass

from pipeline.text.documents import Document

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_TEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX |= {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


@dataclass(frozen=True)
class Citation:
    footnote: str
    bibtex: str
    ris: str


def cite(document: Document, archive: str) -> Citation:
    year, month, day = [*document.date.split("-"), "", ""][:3]
    date = " ".join(filter(None, [day.lstrip("0"), month and _MONTHS[int(month) - 1], year]))
    if document.approximate:
        date = f"{document.printed_date} / c. {date}" if document.printed_date else f"c. {date}"
    source = f"{document.file}, row {document.row}" if document.row else document.file
    paper = document.publication or archive
    title, page = document.title, document.page
    parts = [document.author, title and f"“{title}”", paper, document.issue, date]
    footnote = ", ".join(filter(None, [*parts, page and f"p. {page}", document.url or source]))

    fields = [
        ("author", "AU", document.author),
        ("title", "TI", title),
        ("journal", "T2", paper),
        ("number", "IS", document.issue),
        ("year", "PY", year),
        ("date", "DA", document.date),
        ("pages", "SP", page),
        ("url", "UR", document.url),
        ("note", "N1", "; ".join(filter(None, [document.printed_date, source]))),
    ]
    fields = [(bib, ris, _one_line(value)) for bib, ris, value in fields if value]
    key = f"azmina{year}{hashlib.sha256(footnote.encode()).hexdigest()[:6]}"
    bibtex = [f"  {name} = {{{_tex(name, value)}}}," for name, _, value in fields]
    ris = [f"{tag}  - {v.replace('-', '/') if tag == 'DA' else v}" for _, tag, v in fields]
    return Citation(
        _one_line(footnote) + ".",
        "\n".join([f"@article{{{key},", *bibtex, "}"]),
        "\n".join(["TY  - NEWS", *ris, "ER  - "]),
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _tex(field: str, text: str) -> str:
    if field == "url":  # read verbatim, so only what could end the field is changed
        return re.sub(r"[{}\\]", lambda sign: f"%{ord(sign[0]):02X}", text)
    return re.sub(r"[\\~^{}&%$#_]", lambda sign: _TEX.get(sign[0], "\\" + sign[0]), text)
