"""An endless supply of synthetic lines: old letterpress and coarsely scanned newsprint."""

import re
from pathlib import Path
from random import Random

from ocr_training.text import MODERN, OLD, articles
from ocr_training.typeset import LETTERPRESS, NEWSPRINT, typeset
from pipeline.ocr.arabic.alphabet import DIGITS
from pipeline.ocr.arabic.strips import Sample
from pipeline.ocr.arabic.wear import wear

_EASTERN = str.maketrans(DIGITS[10:], DIGITS[:10])
_NO_HAMZA = str.maketrans("أإ", "اا")
_FIGURES = ["{}", "{}", "({})", "{} - {}", "({} - {})", "{}.{}", "{}/{}", "{}%", "{}،", "× {}"]


class Synthetic:
    def __init__(self, corpora: Path, random: Random) -> None:
        self.random = random
        self.old, self.modern = (" ".join(articles(corpora, names)) for names in (OLD, MODERN))

    def letterpress(self) -> Sample:
        random = self.random
        text = self._text(self.old if random.random() < 0.85 else self.modern)
        ink = typeset(text, random.choice(LETTERPRESS.split()), True, random)
        height = random.uniform(24, 60)
        return wear(ink, text, height, height > 30 and random.random() < 0.4, random), text

    def newsprint(self) -> Sample:
        random = self.random
        text = self._text(self.modern if random.random() < 0.8 else self.old)
        ink = typeset(text, random.choice(NEWSPRINT.split()), False, random)
        if random.random() < 0.85:
            return wear(
                ink, text, random.triangular(15, 27, 19), random.random() < 0.95, random
            ), text
        return wear(ink, text, random.uniform(27, 60), random.random() < 0.6, random), text

    def _text(self, corpus: str) -> str:
        random = self.random
        start = random.randrange(len(corpus) - 200)
        words = corpus[start : start + 200].split()[1 : 1 + random.choice([2, 3, 4, 4, 5, 5, 6])]
        if random.random() < 0.15:
            numbers = (random.randrange(10 ** random.randint(1, 4)) for _ in range(2))
            words[random.randrange(len(words))] = random.choice(_FIGURES).format(*numbers)
        if random.random() < 0.2:
            place = random.randrange(len(words))
            shape = random.choice(["{}،", "{}،", "{}.", "{}.", "«{}»", "({})", "{}:", "- {}"])
            words[place] = shape.format(words[place])
        text = " ".join(words)[:48].strip()
        if random.random() < 0.85:
            text = text.translate(_EASTERN)
        # Spell as presses did, so that the network copies the print and does not correct it.
        if random.random() < 0.5:
            text = text.translate(_NO_HAMZA)
        if random.random() < 0.12:
            text = re.sub(r"ي\b", "ى", text)
        return text
