"""How an archive is built: the user's choices, the presets, and the defaults that follow size."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pipeline.arrays import Ints
from pipeline.text.tokeniser import Tokeniser

MOST_WORDS = 250_000
PERIOD_USES = 10  # fewer uses in a period give no vector there

_GENSIM = {"window": 5, "negative": 5, "sample": 1e-3, "epochs": 5, "method": "separate"}
PRESETS: dict[str, dict[str, Any]] = {
    "paper": _GENSIM
    | {"dimensions": 300, "min_count": 100, "alpha": 0.025, "phrases": "off"}
    | {"from_first_year": True, "distinguish": ("hamza", "ta_marbuta")},
    "thesis": _GENSIM
    | {"dimensions": 100, "min_count": 5, "alpha": 0.025, "phrases": "word2phrase"}
    | {"arabic_only": True, "distinguish": ("alef", "hamza", "alef_maqsura", "ta_marbuta")},
}


@dataclass(frozen=True)
class Settings:
    language: str = "ar"
    distinguish: tuple[str, ...] = ()
    arabic_only: bool = False
    periods: str = "10"
    from_first_year: bool = False
    method: str = "anchored"
    phrases: str = "on"  # on, off or word2phrase
    own_phrases: tuple[str, ...] = ()
    skip_gram: bool = False
    dimensions: int = 100
    window: int = 3
    negative: int = 3
    sample: float = 1e-4
    alpha: float = 0.08
    min_count: int = 0  # 0: by the archive's size
    epochs: int = 0  # 0: by the size of the text that is trained on
    seed: int = 1
    preset: str = ""

    @classmethod
    def chosen(cls, choices: dict[str, Any]) -> "Settings":
        """The defaults, then the preset if one is named, then the other choices."""
        values = PRESETS.get(choices.get("preset", ""), {}) | choices
        values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
        return cls(**values)

    @property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.language, self.distinguish, self.arabic_only)

    def sized(self, counts: Ints, size: int) -> "Settings":
        """With `min_count` settled, given the commonest words' counts and the text's size."""
        if self.min_count:
            return self
        if len(counts) > MOST_WORDS and counts[MOST_WORDS] >= PERIOD_USES:
            return replace(self, min_count=int(counts[MOST_WORDS]) + 1)
        # In a thin archive rare words are still worth having as context.
        usual = PERIOD_USES if size > 1_000_000 else 5
        return replace(self, min_count=min(usual, int(counts[:100][-1])))

    def epochs_for(self, words: int) -> int:
        """Less text needs more passes: 7 at 6.5 million words, 30 at 300,000."""
        return self.epochs or int(np.clip(round(7 * (6.5e6 / max(words, 1)) ** 0.47), 3, 30))
