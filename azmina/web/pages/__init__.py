"""Each page has `render(page)`, and may have `DOWNLOADS` and `ACTIONS`, by name.

A download returns a file's bytes. An action takes a posted form, changes the library, and returns
the address to go to, or None to show the same page again.
"""

from importlib import import_module
from types import ModuleType

from pipeline.messages import AzminaError

PAGES = ("explorer", "changes", "compare", "categories", "archives", "help")


def page_module(name: str) -> ModuleType:
    if name not in PAGES:
        raise AzminaError("web.no_page")
    return import_module(f"{__name__}.{name}")
