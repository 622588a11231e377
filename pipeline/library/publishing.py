"""The last step of a build."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from pipeline.files import write_atomically
from pipeline.library import UNFINISHED
from pipeline.library.integrity import crc, mark_checked, signature
from pipeline.library.manifest import MANIFEST, Manifest

_RECORDED = ("azmina", "gensim", "numpy", "opentsne", "scipy")


def publish(folder: Path, manifest: Manifest) -> None:
    """Makes a staging folder the live archive, in one step."""
    (folder / UNFINISHED).unlink()
    paths = sorted(folder.iterdir())
    with ThreadPoolExecutor() as threads:
        crcs = dict(zip((path.name for path in paths), threads.map(_settle, paths), strict=True))
    manifest = replace(
        manifest,
        build=folder.name,
        files={path.name: path.stat().st_size for path in paths},
        crcs=crcs,
        versions={package: version(package) for package in _RECORDED},
    )
    mark_checked(folder, signature(folder, manifest))
    write_atomically(folder.parent / MANIFEST, json.dumps(asdict(manifest), indent=1).encode())


def _settle(path: Path) -> int:
    """Puts a file safely on the disk, and returns its checksum."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())
    return crc(path)
