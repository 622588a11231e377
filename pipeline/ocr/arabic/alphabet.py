"""The characters that the network reads, and the order in which it meets them."""

import re

LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"
DIGITS = "٠١٢٣٤٥٦٧٨٩0123456789"
PUNCTUATION = '.،؛:؟!-()«»"/*[]%×'
ALPHABET = "\0 " + LETTERS + DIGITS + PUNCTUATION
BLANK, SPACE = 0, 1

_NUMBER = re.compile(f"[{DIGITS}]+(?:[.:/][{DIGITS}]+)*")
_CODES = {character: code for code, character in enumerate(ALPHABET)}


def fold(text: str) -> str:
    """Merges spellings that printers interchange, so that the word list cannot prefer one."""
    return text.replace("أ", "ا").replace("إ", "ا").replace("آ", "ا").replace("ى", "ي")


def turn_numbers(text: str) -> str:
    """From typed order to right-to-left printed order, or back: numbers run the other way."""
    return _NUMBER.sub(lambda number: number[0][::-1], text)


def encode(text: str) -> list[int]:
    """Labels from left to right."""
    return [_CODES[character] for character in reversed(turn_numbers(text))]
