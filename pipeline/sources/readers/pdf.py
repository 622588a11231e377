"""The text layer of a PDF, page by page, where it can be trusted."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_PAGEOBJ_IMAGE

from pipeline.messages import AzminaError
from pipeline.sources.readers.soundness import is_sound

_STAMP = 60  # words: a library's notice on a scanned page is shorter
_BROKEN_WORD = "\ufffe"  # PDFium's mark for a hyphen at the end of a line
_SENTENCE_ENDS = tuple(".!?؟:")


def text_layers(path: Path, language: str) -> Iterator[str | None]:
    """None for each page that needs OCR."""
    try:
        document = pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise AzminaError("sources.password") from None
        raise
    with closing(document):
        for page in document:
            with closing(page), closing(page.get_textpage()) as layer:
                text = layer.get_text_range().replace(_BROKEN_WORD, "")
                is_stamp = len(text.split()) < _STAMP and _is_scanned(page)
            yield _paragraphs(text) if not is_stamp and is_sound(text, language) else None


def _is_scanned(page: Any) -> bool:
    pictures = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _paragraphs(text: str) -> str:
    """A PDF knows only lines, so a paragraph ends where a line ends a sentence."""
    lines = filter(None, (" ".join(line.split()) for line in text.splitlines()))
    return "".join(
        line + ("\n" if line.endswith(_SENTENCE_ENDS) else " ") for line in lines
    ).strip()
