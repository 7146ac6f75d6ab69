"""Look words up in `words.toml`. All but `name`, `yes` and `no` are folded."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from library.inner import fold, words

_TABLE = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
Unit = tuple[str, str]  # what is measured, and in what


@dataclass(frozen=True)
class Language:
    name: str = ""
    yes: str = ""
    no: str = ""
    capital_nouns: bool = False
    alternatives: frozenset[str] = frozenset()
    negations: frozenset[str] = frozenset()
    prohibitions: frozenset[str] = frozenset()
    determiners: frozenset[str] = frozenset()


LANGUAGES = {
    code: Language(
        entry["name"],
        entry["yes"],
        entry["no"],
        entry.get("capital_nouns", False),
        *(
            frozenset(fold(entry.get(name, "")).split())
            for name in ("alternatives", "negations", "prohibitions", "determiners")
        ),
    )
    for code, entry in _TABLE["languages"].items()
}
_VERDICTS = {
    fold(word): verdict
    for each in LANGUAGES.values()
    for word, verdict in ((each.yes, True), (each.no, False))
}
_UNITS = [(kind, unit) for kind, units in _TABLE["measures"].items() for unit in units.split()]
_SPELLINGS = [
    (spelling, unit)
    for entry in (_TABLE["symbols"], *_TABLE["languages"].values())
    if "units" in entry
    for spellings, unit in zip(entry["units"].split(), _UNITS, strict=True)
    for spelling in spellings.split("|")
    if spelling != "-"
]
_CALENDARS = [e["calendar"].split() for e in _TABLE["languages"].values() if "calendar" in e]


def language(code: str | None) -> Language:
    return LANGUAGES.get(code or "", Language())


def verdict_of(text: str) -> bool | None:
    """Whether the text starts with a yes or with a no, in any language."""
    return _VERDICTS.get(next(iter(words(text)), ""))


def units_of(word: str) -> set[Unit]:
    return {unit for spelling, unit in _SPELLINGS if word in (spelling, f"{spelling}s")}


def same_dates(word: str) -> set[str]:
    """A day's or a month's name in every language, and a month's number."""
    places = {calendar.index(word) for calendar in _CALENDARS if word in calendar}
    names = {calendar[place] for calendar in _CALENDARS for place in places}
    return names | {f"{place - 6:02}" for place in places if place > 6}
