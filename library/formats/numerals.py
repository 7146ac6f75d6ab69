"""Writes the number of a list's item or a clause."""

import re
from collections.abc import Mapping
from typing import NamedTuple

MAX_LEVELS = 10
_MAX_PATTERN_CHARS = 60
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


class Level(NamedTuple):
    pattern: str = ""  # such as "%1.%2" or "(%3)"; empty for a bullet
    first: str = "1"
    start: int = 1
    is_legal: bool = False  # the numbers of the levels above are written in figures
    restarts_after: int = MAX_LEVELS  # how many of the outermost levels start it again


class Counters:
    """Where a list of several levels has got to. Depths count from 0."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def restart(self, depth: int, start: int) -> None:
        self._numbers[depth] = start - 1

    def forget(self, depth: int) -> None:
        self._numbers = {at: number for at, number in self._numbers.items() if at < depth}

    def next(self, depth: int, levels: Mapping[int, Level]) -> str:
        def level(at: int) -> Level:
            return levels.get(at, Level())

        def written(place: re.Match[str]) -> str:
            at = int(place[1]) - 1
            number = self._numbers.get(at, level(at).start)
            return numeral(number, "1" if level(depth).is_legal else level(at).first)

        for above in range(depth):
            self._numbers.setdefault(above, level(above).start)
        self._numbers[depth] = self._numbers.get(depth, level(depth).start - 1) + 1
        for below in [at for at in self._numbers if depth < min(at, level(at).restarts_after)]:
            del self._numbers[below]
        return re.sub(r"%(10|[1-9])", written, level(depth).pattern[:_MAX_PATTERN_CHARS]).strip()
