"""Writes a number as Excel shows it under a format code, such as `0.0%` or `d mmm yyyy`."""

import math
import re
from collections.abc import Mapping
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

_ISO_DATE = "yyyy-mm-dd"
# Excel takes the built-in dates from the reader's locale, which the file does not know.
_BY_LOCALE = dict.fromkeys([14, *range(27, 32), 36, *range(50, 59)], _ISO_DATE) | {
    22: f"{_ISO_DATE} hh:mm"
}
_BUILT_IN = {
    **{1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%"},
    **{15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM"},
    **{20: "h:mm", 21: "h:mm:ss", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss"},
    **dict.fromkeys([5, 6, 37, 38, 41, 42], "#,##0"),
    **dict.fromkeys([7, 8, 39, 40, 43, 44], "#,##0.00"),
}
_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|general|am/pm|a/p|y+|m+|d+|h+|s+(?:\.0+)?|\.?[0#?][0#?,.]*|.', re.I
)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August", "September"),
    *("October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.I)
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_MAX_CODE_CHARS = 255  # Excel's own limit
_Tokens = tuple[str, ...]
_ONE = Decimal(1)
_LAST_DAY = 2_950_000
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


def number_format(key: int, declared: Mapping[int, str]) -> str:
    return _BY_LOCALE.get(key) or declared.get(key) or _BUILT_IN.get(key, "")


def shown(value: float, code: str, *, from_1904: bool = False) -> str:
    """Fractions, exponents and conditions are shown as plain numbers."""
    general = f"{value:.15g}"
    tokens, negative, is_date = _parsed(code[:_MAX_CODE_CHARS])
    if not tokens or not math.isfinite(value):
        return general
    if is_date:
        return _date(value, tokens, from_1904) if 0 <= value < _LAST_DAY else general
    if value < 0 and negative:
        return _number(-Decimal(general), negative)
    return _number(Decimal(general), tokens)


@lru_cache(maxsize=512)
def _parsed(code: str) -> tuple[_Tokens, _Tokens, bool]:
    """The code's section for any number, its own for negative ones, and whether it is a date's."""
    every = [*_TOKEN.findall(code), ";", ";"]
    end = every.index(";")
    tokens, negative = tuple(every[:end]), tuple(every[end + 1 : every.index(";", end + 1)])
    # Where only a colour marks a negative number, it needs its sign.
    if not any(map(_is_digits, negative)) or _number(_ONE, negative) == _number(_ONE, tokens):
        negative = ()
    lowered = [token.lower() for token in tokens]
    if any(t[0] in "ymdhs" or _ELAPSED.match(t) for t in lowered):
        return tokens, (), True
    has_digits = any(_is_digits(t) or t == "general" for t in lowered)
    is_odd = any(t in ("e", "/") or t.startswith(("[<", "[>", "[=")) for t in lowered)
    return (tokens if has_digits and not is_odd else ()), negative, False


def _is_digits(token: str) -> bool:
    return token.removeprefix(".").startswith(("0", "#", "?"))


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    return "" if token[0] in "[_*@" else token.removeprefix("\\").strip('"')


def _number(value: Decimal, tokens: _Tokens) -> str:
    groups = [token for token in tokens if _is_digits(token)]
    value *= 100 ** tokens.count("%")
    digits = _digits(abs(value), "".join(groups)) if groups else f"{abs(value):f}"
    sign = "-" if value < 0 and digits.strip("0.,") else ""
    pieces: list[str] = []
    # From the right, since `000-0000` deals the digits out among its groups.
    for token in reversed(tokens):
        if _is_digits(token):
            groups.pop()
            cut = -len(token) if groups else 0
            pieces.append(digits[cut:])
            digits = digits[:cut]
        else:
            pieces.append(digits if token.lower() == "general" else _literal(token))
    return sign + "".join(reversed(pieces)).strip()


def _digits(value: Decimal, pattern: str) -> str:
    bare = pattern.rstrip(",")
    value /= 1000 ** (len(pattern) - len(bare))
    whole, _, decimals = bare.partition(".")
    rounded = value.quantize(Decimal(10) ** -len(decimals), context=_EXACT)
    before, _, after = format(rounded, ",f" if "," in whole else "f").partition(".")
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return before.zfill(whole.count("0")) + (f".{after}" if after else "")


def _date(days: float, tokens: _Tokens, from_1904: bool) -> str:
    seconds = round(days * 86_400)
    # Excel counts a 29 February 1900, which never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if days >= 60 else 31)
    at = epoch + timedelta(seconds=seconds)
    lowered = [token.lower() for token in tokens]
    hour = (at.hour - 1) % 12 + 1 if {"am/pm", "a/p"} & set(lowered) else at.hour
    units = {i: t.lstrip("[")[0] for i, t in enumerate(lowered) if re.match(r"\[?[ymdhs]", t)}
    pieces = []
    for index, token in enumerate(lowered):
        before = [unit for i, unit in units.items() if i < index][-1:]
        after = [unit for i, unit in units.items() if i > index][:1]
        size = len(token.strip("[]").partition(".")[0])
        if _ELAPSED.match(token):
            pieces.append(f"{seconds // _SECONDS[token[1]]:0{size}}")
        elif token in ("am/pm", "a/p"):
            pieces.append("AM" if at.hour < 12 else "PM")
        elif token[0] == "y":
            pieces.append(str(at.year)[-2 if size < 3 else 0 :])
        elif token[0] in "md" and size > 2:
            name = _MONTHS[at.month - 1] if token[0] == "m" else _DAYS[at.weekday()]
            pieces.append(name if size == 4 else name[:3])
        elif token[0] in "mdhs":
            m = at.minute if before == ["h"] or after == ["s"] else at.month
            number = {"m": m, "d": at.day, "h": hour, "s": at.second}[token[0]]
            pieces.append(f"{number:0{size}}")
        else:
            pieces.append(_literal(tokens[index]))
    return "".join(pieces).strip()
