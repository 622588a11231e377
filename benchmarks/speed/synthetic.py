"""A synthetic archive: stretches of real corpora, dealt at random over eighty years.

It has a newspaper archive's bulk and its long tail of OCR-like misspellings, and no history.
"""

import json
import lzma
import random
from pathlib import Path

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
