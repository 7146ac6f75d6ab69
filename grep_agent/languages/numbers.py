"""Compare numbers by value, whether they are written in words or in digits."""

import re
from collections.abc import Iterable

from text_to_num import alpha2digit

from library.fold import fold
from library.language import WORD

_SPELLED_OUT = ("en", "fr", "es", "de", "it", "pt", "nl")
_HAN_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {
    "〇": 0,
    "两": 2,
}
_HAN_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}
_HAN_NUMBER = re.compile(
    f"(?<!\\d)[{''.join(_HAN_DIGITS)}十][{''.join(_HAN_DIGITS | _HAN_POWERS)}]*"
)
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([ ,.'])\d{3}(?:\1\d{3})*(?!\d)")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)?|\D+")


def ungrouped(text: str) -> str:
    """Folded, and with no separators between thousands."""
    return _GROUPED.sub(lambda number: number[0].replace(number[1], ""), fold(text))


def tokens(text: str) -> list[str]:
    """Folded words and whole numbers: "4 500,5 m" gives 4500.5 and m."""
    found: list[str] = []
    for piece in _TOKEN.findall(ungrouped(text)):
        if piece[0].isdigit():
            found.append(piece.replace(",", "."))
        else:
            for word in WORD.finditer(piece):
                found += word[0] if word["unspaced"] else [word[0]]
    return found


def spelled_in_digits(text: str, codes: Iterable[str], least: int = 2) -> str:
    """With number words as digits. A lone "one" or "un" stays, as it is seldom a number.

    French and English number words clash with no others, so they are always read.
    """
    text = _HAN_NUMBER.sub(lambda run: _han_value(run[0], least), text.replace("_", ""))
    for code in dict.fromkeys([*codes, "fr", "en"]):
        if code in _SPELLED_OUT:
            text = alpha2digit(text.replace("--", " — "), code, least)
    return text


def all_in_digits(text: str, least: int = 2) -> str:
    return spelled_in_digits(text, (), least)


def _han_value(run: str, least: int) -> str:
    total = group = digits = 0
    for sign in run:
        if (power := _HAN_POWERS.get(sign)) is None:
            digits = digits * 10 + _HAN_DIGITS[sign]
        elif power < 10**4:
            group, digits = group + (digits or 1) * power, 0
        else:
            total, group, digits = total + (group + digits) * power, 0, 0
    value = total + group + digits
    return str(value) if value >= least else run


def is_number(token: str) -> bool:
    return token[0].isdigit()
