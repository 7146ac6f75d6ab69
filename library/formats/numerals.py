"""Writes the number of a list's item or a clause."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_MAX_LETTERED = 26 * 4
_MAX_ROMAN = 3999


def numeral(number: int, first: str) -> str:
    """`first` is how the series writes one: "1", "01", "a", "A", "i" or "I"."""
    if first in ("a", "A") and 0 < number <= _MAX_LETTERED:
        rounds, letter = divmod(number - 1, 26)
        return chr(ord(first) + letter) * (rounds + 1)
    if first in ("i", "I") and 0 < number <= _MAX_ROMAN:
        written = ""
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            written += letters * count
        return written.upper() if first == "I" else written
    return f"{number:02}" if first == "01" else str(number)
