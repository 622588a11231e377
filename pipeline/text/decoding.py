"""Bytes to text, in the encodings that Arabic is saved in."""

from pipeline.messages import AzminaError


def decode(content: bytes, encodings: tuple[str, ...] = ("utf_8", "utf_16", "cp1256")) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content, cp_isolation=list(encodings)).best()
    if best is None:
        raise AzminaError("sources.encoding")
    return str(best)
