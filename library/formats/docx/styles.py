"""The properties of Word's paragraphs and runs, as their styles hand them down."""

from library.formats.archive import Element
from library.formats.office import attribute, number, tag_of
from library.formats.prose import TITLE_LEVEL, named_level

Properties = dict[str, str]

_KEPT = {
    *("pStyle", "rStyle", "outlineLvl", "numId", "ilvl"),
    *("b", "vanish", "strike", "dstrike", "vertAlign"),
}
_OFF = ("0", "false", "off")
_BODY_TEXT = 9  # as an outline level; the others count from 0
_MAX_ANCESTORS = 20


def own_properties(holder: Element | None) -> Properties:
    """Those in a `pPr` or an `rPr`. One that is switched off is empty."""
    found: Properties = {}
    for child in () if holder is None else holder:
        tag = tag_of(child)
        if tag == "numPr":
            found |= own_properties(child)
        elif tag in _KEPT:
            value = attribute(child, "val") or "on"
            found[tag] = "" if value in _OFF and tag not in ("outlineLvl", "ilvl") else value
    return found


def heading_level(properties: Properties) -> int:
    outline = number(properties.get("outlineLvl"), _BODY_TEXT)
    named = named_level(properties.get("name", ""))
    return TITLE_LEVEL + 1 + outline if outline < _BODY_TEXT and named != TITLE_LEVEL else named


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iter("{*}style")
        self._elements = {attribute(style, "styleId"): style for style in styles}
        self._resolved: dict[str, Properties] = {}

    def of(self, identifier: str, depth: int = 0) -> Properties:
        if identifier not in self._resolved:
            self._resolved[identifier] = self._resolve(identifier, depth)
        return self._resolved[identifier]

    def _resolve(self, identifier: str, depth: int) -> Properties:
        style = self._elements.get(identifier)
        if style is None or depth > _MAX_ANCESTORS:
            return {"name": identifier}
        name = attribute(style.find("{*}name"), "val")
        properties = self.of(attribute(style.find("{*}basedOn"), "val"), depth + 1) | {"name": name}
        if (level := named_level(name)) > TITLE_LEVEL:
            properties["outlineLvl"] = str(level - TITLE_LEVEL - 1)
        own = own_properties(style.find("{*}pPr")) | own_properties(style.find("{*}rPr"))
        return properties | own
