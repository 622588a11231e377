import io
import zipfile

import pytest

from pipeline.sources.options import ReadOptions
from pipeline.sources.reading import read_sources
from pipeline.text.documents import Document, Skipped, SourceFile


class Folder:
    """A source folder to fill and read."""

    def __init__(self, root):
        self.path, self.work = root / "source", root / "work"
        self.path.mkdir()

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    @staticmethod
    def zipped(members):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, member in members.items():
                archive.writestr(name, member)
        return content.getvalue()

    def read(self, *sources, ocr=None, known=(), workers=None, **options):
        """The documents. `skipped` and `files` then hold the other records."""
        sources, options = sources or [self.path], ReadOptions(**options)
        records = list(
            read_sources(sources, options, work=self.work, ocr=ocr, known=known, workers=workers)
        )
        skipped = [record for record in records if isinstance(record, Skipped)]
        self.skipped = [(s.file, s.row, s.reason.key.split(".")[1]) for s in skipped]
        self.reasons = [s.reason.text("en") for s in skipped]
        assert all(s.reason.text("ar") for s in skipped)
        self.files = [record for record in records if isinstance(record, SourceFile)]
        return [record for record in records if isinstance(record, Document)]

    def texts(self, *sources, **options):
        return [(document.date, document.text) for document in self.read(*sources, **options)]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
