"""From files to records."""

import bz2
import gzip
import json
import lzma

from pipeline.documents import Document, SourceFile
from pipeline.files import checksum

_OPEN = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def read(sources, options, work, ocr, known):
    for source in sources:
        for path in sorted(source.rglob("*.jsonl*")) if source.is_dir() else [source]:
            digest = checksum(path)
            yield SourceFile(path.name, digest)
            if digest in known:
                continue
            with _OPEN.get(path.suffix, open)(path, "rb") as lines:
                for row, line in enumerate(lines, 1):
                    cells = json.loads(line)
                    yield Document(
                        str(cells["date"]),
                        cells["text"],
                        path.name,
                        row,
                        approximate=bool(cells.get("date_note")),
                        issue=cells.get("source", ""),
                        **{
                            name: str(cells.get(name, ""))
                            for name in ("title", "author", "page", "url", "publication")
                        },
                    )
