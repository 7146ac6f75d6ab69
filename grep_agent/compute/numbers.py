"""Read numbers as people write them, and print results as they would."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import regex

DIGITS = (
    r"\d{1,3}(?:[ '’]\d{3})+(?!\d)(?:[.,]\d+)?"  # 1 234,5 and 1'234.5
    r"|\d+(?:[.,]\d+)*(?:[eE][-+]?\d{1,2}\b)?|\.\d+"
)
_SIGN = r"[-−–+]"
_CELL = regex.compile(
    rf"(?P<sign>{_SIGN})? ?(?P<unit>\p{{Lu}}{{0,2}}\p{{Sc}}|\p{{Lu}}{{3}}(?= \d))? ?"
    rf"(?P<sign>{_SIGN})?(?:(?P<digits>{DIGITS})|(?P<sign>\() ?(?P<digits>{DIGITS}) ?%?\))"
    r" ?(?P<unit>[%\p{Sc}\p{L}°][\p{L}\p{Sc}°/.]{0,11}(?:(?<=m)[23])?)?[*†]*"
)
_WITH_POINT = regex.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.\d+)?(?:[eE][-+]?\d+)?")
_OTHER_MARKS = str.maketrans(",.", ".,")
_MAX_CHARS = 40


@dataclass(frozen=True)
class Quantity:
    value: float
    unit: str  # "$", "%", "kg" or ""


def has_decimal_comma(texts: Iterable[str]) -> bool:
    """Whether "1.234" is over a thousand, judged by the numbers that can be read only one way."""
    lead = 0
    for text in texts:
        if "," in text or "." in text:
            for digits in regex.findall(DIGITS, unicodedata.normalize("NFKC", text)):
                lead += (_value(digits, True) is not None) - (_value(digits, False) is not None)
    return lead > 0


def quantity(text: str, decimal_comma: bool = False) -> Quantity | None:
    """None unless the whole text is one number. As in accounts, "(45)" is negative."""
    text = unicodedata.normalize("NFKC", text).strip()
    bracketed = text.startswith("(") and text.endswith(")")
    found = len(text) <= _MAX_CHARS and _CELL.fullmatch(text[1:-1].strip() if bracketed else text)
    if not found:
        return None
    value = _value(found["digits"], decimal_comma)
    if value is None and (value := _value(found["digits"], not decimal_comma)) is None:
        return None
    negative = bracketed or found["sign"] not in (None, "+")
    return Quantity(-value if negative else value, " ".join(found.captures("unit")))


def shown(value: object) -> str:
    """Up to two decimals, or four significant digits where those would be too few."""
    if not isinstance(value, float) or not math.isfinite(value):
        return "" if value is None else str(value)
    decimals = max(2, 3 - math.floor(math.log10(abs(value)))) if value else 2
    text = f"{value:.{min(decimals, 12)}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def _value(digits: str, decimal_comma: bool) -> float | None:
    digits = regex.sub("[ '’]", "", digits)
    if decimal_comma:
        digits = digits.translate(_OTHER_MARKS)
    return float(digits.replace(",", "")) if _WITH_POINT.fullmatch(digits) else None
