"""The yardstick's scores for one corpus and seed, beside both baselines. Prints JSON.

Whatever is already in --out is reused, so an interrupted run carries on.
"""

import argparse
import json
import random
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from azmina.exports.vectors import export_vectors
from azmina.questions.changes import changes
from azmina.questions.compare import Comparison
from pipeline.build import build
from pipeline.library import Library
from pipeline.library.archive import Archive


def run(yardstick: Path, script: str, *arguments: object) -> str:
    command = [sys.executable, str(yardstick / script), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def archive(out: Path, name: str) -> Archive:
    library = Library(out / "library")
    if name not in library:
        build(library, name, [out / f"{name}.jsonl"], workers=1)
    return library.open(name)


def planted_on_top(planted: Archive, truth: dict[str, Any]) -> float:
    """Among the planted and control words, the share of the top places that planted ones take."""
    targets, controls = ({planted.row(w) for w in truth[key]} for key in ("new_sense", "controls"))
    listed = [c.row for c in changes(planted, top=10**6).changes if c.row in targets | controls]
    return round(sum(row in targets for row in listed[: len(targets)]) / len(targets), 3)


def halves(out: Path, seed: int) -> Comparison:
    lines = (out / "unchanged.jsonl").read_bytes().splitlines()
    random.Random(seed).shuffle(lines)
    for at, name in enumerate(("first", "second")):
        (out / f"{name}.jsonl").write_bytes(b"\n".join(lines[at::2]))
    return Comparison(archive(out, "first"), archive(out, "second"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yardstick", type=Path, help="the folder of plant.py, paper.py, score.py")
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--halves", action="store_true", help="also compare two random halves")
    args = parser.parse_args()
    out, script = args.out, partial(run, args.yardstick)
    if not (out / "truth.json").exists():
        script("plant.py", *args.corpus, "--out", out, "--seed", args.seed)
    for name, options in (("paper", []), ("tuned", ["--tuned"])):
        if not (out / name).exists():
            script("paper.py", out / "planted.jsonl", "--out", out / name, *options)
    planted = archive(out, "planted")
    export_vectors(planted, out / "azmina")

    names = ("paper", "tuned", "azmina")
    scores = {
        name: json.loads(script("score.py", out / "truth.json", out / name)) for name in names
    }
    scores["planted on top"] = planted_on_top(
        planted, json.loads((out / "truth.json").read_bytes())
    )
    quiet = {"unchanged": changes(archive(out, "unchanged"), top=1)}
    if args.halves:
        quiet["halves"] = halves(out, args.seed).differences(1)
    for name, found in quiet.items():
        scores[name] = {"significant": found.significant, "tested": found.tested}
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
