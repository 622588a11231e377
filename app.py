"""`python app.py` serves the library. `app:server` is the WSGI entry, which is read-only."""

import sys

from azmina.cli import main
from azmina.web.app import create_app
from pipeline.library import Library

if __name__ == "__main__":
    main(["serve" if Library().names() else "demo", *sys.argv[1:]])
else:
    server = create_app(Library()).server
