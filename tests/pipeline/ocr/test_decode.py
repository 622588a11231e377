import numpy as np
import pytest

from pipeline.ocr.arabic.alphabet import ALPHABET, BLANK, encode
from pipeline.ocr.arabic.decode import decode
from pipeline.ocr.engine import load_engine
from pipeline.ocr.settings import OcrSettings


def read(text, rival=None, chance=0.4, listed=True):
    """As if the network saw `text`, and gave `chance` to the letters of `rival`."""
    probabilities = np.zeros((2 * len(text) + 1, len(ALPHABET)))
    probabilities[::2, BLANK] = 1
    steps = np.arange(1, len(probabilities), 2)
    probabilities[steps, encode(text)] = 1 - chance
    probabilities[steps, encode(rival or text)] += chance
    lexicon = load_engine(OcrSettings()).lexicon if listed else None
    return " ".join(reading.text for reading in decode(probabilities, lexicon))


def test_the_word_list_settles_a_doubtful_letter():
    assert read("الحكوقة", "الحكومة", listed=False) == "الحكوقة"
    assert read("الحكوقة", "الحكومة") == "الحكومة"


def test_the_word_before_settles_a_doubt_between_two_words():
    assert read("رئيس الورزاء", "رئيس الوزراء", chance=0.1) == "رئيس الوزراء"
    assert read("كرة العدم", "كرة القدم", chance=0.1) == "كرة القدم"
    assert read("الوجود من العدم", "الوجود من القدم", chance=0.1) == "الوجود من العدم"


def test_a_clearly_printed_name_is_kept():
    assert read("الحكوقة", "الحكومة", chance=0.0005) == "الحكوقة"


@pytest.mark.parametrize(("printed", "modern"), [("الى", "إلى"), ("فى", "في"), ("امة", "أمة")])
def test_old_spellings_are_not_modernised(printed, modern):
    assert read(printed, modern, chance=0.45) == printed


def test_numbers_and_double_letters_survive():
    assert read("قرر في ١٩٧٥/٤/١٣ (12.5)") == "قرر في ١٩٧٥/٤/١٣ (12.5)"
