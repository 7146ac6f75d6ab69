"""Works out the numbers that Word prints before clauses and items. The file holds only rules."""

from collections import defaultdict
from dataclasses import dataclass

from library.formats.archive import Element
from library.formats.docx.styles import Properties, Styles
from library.formats.numerals import MAX_LEVELS, Counters, Level
from library.formats.office import attribute, number, tag_of

_FIRST = {
    **{"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"},
    "decimalZero": "01",
}


@dataclass
class _List:
    counters: Counters  # shared by the lists of one definition
    levels: dict[int, Level]
    depths: dict[str, int]  # of the styles that are tied to a level
    restarts: dict[int, int]  # each takes effect once


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        children = [] if root is None else list(root)
        self._definitions = {
            attribute(e, "abstractNumId"): e for e in children if tag_of(e) == "abstractNum"
        }
        self._instances = {attribute(e, "numId"): e for e in children if tag_of(e) == "num"}
        self._styles = styles
        self._counters: defaultdict[str, Counters] = defaultdict(Counters)
        self._lists: dict[str, _List] = {}

    def marker(self, properties: Properties) -> str | None:
        """The paragraph's number, "" for a bullet, or None outside a list. Each call counts."""
        identifier = properties.get("numId")
        if not identifier:
            return None
        if identifier not in self._lists:
            self._lists[identifier] = self._list(identifier)
        found = self._lists[identifier]
        tied = found.depths.get(properties.get("pStyle", ""), 0)
        depth = min(number(properties.get("ilvl"), tied), MAX_LEVELS)
        if depth in found.restarts:
            found.counters.restart(depth, found.restarts.pop(depth))
        return found.counters.next(depth, found.levels)

    def _list(self, identifier: str) -> _List:
        name = self._definition_of(identifier)
        if name in self._definitions and (link := _value(self._definitions[name], "numStyleLink")):
            name = self._definition_of(self._styles.of(link).get("numId", ""))
        found = _List(self._counters[name], {}, {}, {})
        for owner in (self._definitions.get(name), self._instances.get(identifier)):
            for element in () if owner is None else owner.iter("{*}lvl", "{*}lvlOverride"):
                depth = number(attribute(element, "ilvl"), 0)
                if tag_of(element) == "lvl":
                    found.levels[depth] = _level(element)
                    found.depths[_value(element, "pStyle") or "-"] = depth
                elif start := _value(element, "startOverride"):
                    found.restarts[depth] = number(start, 1)
        return found

    def _definition_of(self, identifier: str) -> str:
        instance = self._instances.get(identifier)
        return "" if instance is None else _value(instance, "abstractNumId")


def _level(element: Element) -> Level:
    form = attribute(element.find(".//{*}numFmt"), "val")
    pattern = "" if form == "bullet" else _value(element, "lvlText")
    return Level(
        pattern if form != "none" or "%" not in pattern else "",
        _FIRST.get(form, "1"),
        number(_value(element, "start"), 0),
        element.find("{*}isLgl") is not None,
        number(_value(element, "lvlRestart"), MAX_LEVELS),
    )


def _value(parent: Element, child: str) -> str:
    return attribute(parent.find(f"{{*}}{child}"), "val")
