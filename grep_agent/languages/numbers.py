"""Compare numbers by value, whether they are written in words or in digits."""

import re

from text_to_num import alpha2digit

from library.fold import fold
from library.language import WORD

LANGUAGE_CODES = {
    "english": "en",
    "french": "fr",
    "spanish": "es",
    "german": "de",
    "italian": "it",
    "portuguese": "pt",
    "dutch": "nl",
}
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*(?!\d)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|\D+")


def tokens(text: str) -> list[str]:
    """Folded words and whole numbers: "4 500,5 m" gives 4500.5 and m."""
    ungrouped = _GROUPED.sub(lambda number: number[0].replace(number[1], ""), fold(text))
    found: list[str] = []
    for piece in _TOKEN.findall(ungrouped):
        if piece[0].isdigit():
            found.append(piece.replace(",", "."))
        else:
            for word in WORD.finditer(piece):
                found += word[0] if word["unspaced"] else [word[0]]
    return found


def in_digits(text: str, code: str, least: int = 2) -> str:
    """With number words as digits. A lone "one" or "un" stays, as it is seldom a number."""
    return str(alpha2digit(text.replace("_", "").replace("--", " — "), code, least))


def all_in_digits(text: str, least: int = 2) -> str:
    """For a text of unknown language: French and English number words do not clash."""
    return in_digits(in_digits(text, "fr", least), "en", least)


def is_number(token: str) -> bool:
    return token[0].isdigit()
