"""Why a file could not be read, in words for the report."""

import re

from pipeline.messages import AzminaError, Message

_QUOTED_PATH = re.compile(r"""['"](?:[A-Za-z]:)?[/\\][^'"]*['"]""")


def reason(error: Exception) -> Message:
    """Parsers raise nearly every type of exception on a damaged file."""
    if isinstance(error, AzminaError):
        return error.message
    if isinstance(error, EOFError):
        return Message("sources.cut_short")
    if isinstance(error, OSError) and error.strerror:
        return Message("sources.cannot_open", {"cause": error.strerror})
    cause = _QUOTED_PATH.sub("…", str(error))[:200] or type(error).__name__
    return Message("sources.damaged", {"cause": cause})
