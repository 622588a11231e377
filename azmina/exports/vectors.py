"""An archive's vectors in word2vec's binary format."""

from pathlib import Path

import numpy as np

from pipeline.files import write_atomically
from pipeline.library.archive import Archive


def export_vectors(archive: Archive, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for at, name in enumerate([*(period.label for period in archive.periods), "all"]):
        layer = archive.layers[at]
        entries: dict[str, bytes] = {}
        for slot in np.argsort(-archive.totals[layer.rows], kind="stable"):
            word = archive.spellings[layer.rows[slot]].replace(" ", "_")
            entries.setdefault(word, layer.vectors[slot].astype("<f4").tobytes())
        lines = [f"{len(entries)} {layer.vectors.shape[1]}".encode()]
        lines += [word.encode() + b" " + vector for word, vector in entries.items()]
        write_atomically(out / f"{name}.bin", b"\n".join([*lines, b""]))
