"""An archive's vectors in word2vec's binary format."""

from pathlib import Path

import numpy as np

from pipeline.files import write_atomically
from pipeline.library.archive import Archive


def export_vectors(archive: Archive, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for at, name in enumerate([*(period.label for period in archive.periods), "all"]):
        layer = archive.layers[at]
        order = np.argsort(-archive.totals[layer.rows], kind="stable")
        spellings = "\n".join([archive.spellings[row] for row in layer.rows[order].tolist()])
        words = spellings.replace(" ", "_").encode().splitlines()
        vectors = layer.vectors[order].astype("<f4").view(f"V{4 * layer.vectors.shape[1]}")
        entries: dict[bytes, bytes] = {}
        for word, vector in zip(words, vectors.ravel().tolist(), strict=True):
            entries.setdefault(word, vector)
        lines = [
            f"{len(entries)} {layer.vectors.shape[1]}".encode(),
            *map(b" ".join, entries.items()),
        ]
        write_atomically(out / f"{name}.bin", b"\n".join([*lines, b""]))
