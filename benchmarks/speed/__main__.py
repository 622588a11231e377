"""Times every feature beside its baseline, and prints Markdown tables. See docs/benchmarks.md."""

import argparse
from pathlib import Path

from benchmarks.speed import building, classroom, features, readers
from benchmarks.speed.clock import print_table
from pipeline.library import Library

PARTS = ("scale", "build", "ocr", "readers", "features", "class")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="has data/corpora, data/ocr and yardstick")
    parser.add_argument("--out", type=Path, required=True, help="for 8 GB of archives")
    parser.add_argument(
        "--only",
        nargs="+",
        choices=PARTS,
        default=PARTS,
        help="the last two use the archives of the first two",
    )
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    library = Library(args.out / "library")
    if "scale" in args.only:
        print_table(building.scale(args.shared, library))
    if "build" in args.only:
        print_table(building.builds(args.shared, library))
    if "ocr" in args.only:
        print_table(building.ocr(args.shared))
    if "readers" in args.only:
        print_table(readers.table(args.shared / "data/corpora/al-muqtabas.jsonl.xz"))
    for name, other in ((building.SMALL, "al-manar"), ("synthetic-100", "synthetic-10")):
        if "features" in args.only:
            print_table(features.table(library, name, other))
        if "class" in args.only:
            print_table(classroom.table(library, name))


if __name__ == "__main__":
    main()
