"""Builds synthetic archives of growing size, and prints the time, memory and disk of each as JSON.

The text is stretches of real corpora, dealt at random over eighty years, with a long tail of
OCR-like misspellings. It has the bulk of a newspaper archive and none of its history.
"""

import argparse
import json
import lzma
import random
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from pipeline.library import Library

PAGE_WORDS = 1000
MISSPELT = 0.08
_LETTERS = "ابتثجحخدذرزسشصضطظعغفقكلمنهوي"


def misspell(word: str, rng: random.Random) -> str:
    at = rng.randrange(len(word))
    letter = rng.choice(_LETTERS)
    return word[:at] + rng.choice([letter, letter, letter + word[at], ""]) + word[at + 1 :]


def synthesise(corpora: list[Path], millions: int, path: Path) -> None:
    rng, pages = random.Random(millions), []
    for corpus in corpora:
        with lzma.open(corpus, "rt", encoding="utf-8") as lines:
            words = [word for line in lines for word in json.loads(line)["text"].split()]
        pages += [" ".join(words[at : at + PAGE_WORDS]) for at in range(0, len(words), PAGE_WORDS)]
    rng.shuffle(pages)
    with path.open("w", encoding="utf-8") as out:
        # A few more than asked for, since some of the strings are punctuation.
        for number in range(round(millions * 1.04e6 / PAGE_WORDS)):
            words = pages[number % len(pages)].split()
            for at in rng.sample(range(len(words)), int(len(words) * MISSPELT)):
                words[at] = misspell(words[at], rng)
            date = f"{rng.randrange(1930, 2010)}-{rng.randrange(1, 13):02}"
            print(json.dumps({"date": date, "text": " ".join(words)}, ensure_ascii=False), file=out)


def measured(command: list[str]) -> dict[str, float]:
    """Memory is summed over the processes, a shared page counting once. It needs Linux."""
    me, peak, started = psutil.Process(), 0, time.perf_counter()
    before = sum(me.cpu_times()[2:4])
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_full_info().pss for p in me.children(recursive=True)))
            time.sleep(0.5)
    if process.returncode:
        sys.exit(f"{command} failed")
    return {
        "wall_s": round(time.perf_counter() - started, 1),
        "cpu_s": round(sum(me.cpu_times()[2:4]) - before, 1),
        "peak_gb": round(peak / 1e9, 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help=".jsonl.xz files")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--millions", type=int, nargs="+", default=[10, 100])
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for millions in args.millions:
        name, source = f"synthetic-{millions}", args.out / f"synthetic-{millions}.jsonl"
        if not source.exists():
            synthesise(args.corpus, millions, source)
        where = [f"--archive={name}", f"--library={args.out / 'library'}", "--replace"]
        cost = measured([sys.executable, "-m", "azmina", "build", str(source), *where])
        archive = Library(args.out / "library").open(name)
        size = {
            "words": int(archive.text.corpus.offsets[-1]),
            "distinct": len(archive.text.corpus.numbers),
            "vocabulary": archive.manifest.words,
            "disk_gb": round(sum(archive.manifest.files.values()) / 1e9, 2),
        }
        print(json.dumps(size | cost), flush=True)


if __name__ == "__main__":
    main()
