"""The properties and list numbering that OpenDocument's styles hand down."""

from library.formats.archive import Element
from library.formats.numerals import MAX_LEVELS, Level
from library.formats.office import attribute, attributes, number, tag_of

Properties = dict[str, str]

_KEPT = ("text-position", "text-line-through-style", "display", "font-weight", "visibility")
_MAX_ANCESTORS = 20


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        self._elements: dict[str, Element] = {}
        self._resolved: dict[str, Properties] = {}
        self.lists: dict[str, dict[int, Level]] = {}
        self.outline: dict[int, Level] = {}  # numbers the headings
        for root in roots:
            self._elements |= {attribute(s, "name"): s for s in root.iter("{*}style")}
            for style in root.iter("{*}list-style", "{*}outline-style"):
                levels = self.lists[attribute(style, "name")] = dict(map(_level, style))
                self.outline = levels if tag_of(style) == "outline-style" else self.outline

    def of(self, name: str, depth: int = 0) -> Properties:
        if name not in self._resolved:
            self._resolved[name] = self._resolve(name, depth)
        return self._resolved[name]

    def _resolve(self, name: str, depth: int) -> Properties:
        style = self._elements.get(name)
        if style is None or depth > _MAX_ANCESTORS:
            return {"name": name.replace("_20_", " ")} if name else {}
        own = attributes(style)
        properties = dict(self.of(own.get("parent-style-name", ""), depth + 1))
        if not any(tag_of(above) == "automatic-styles" for above in style.iterancestors()):
            properties["name"] = name.replace("_20_", " ")
        if "list-style-name" in own:
            properties["list"] = own["list-style-name"]
        for group in style:
            properties |= {key: value for key, value in attributes(group).items() if key in _KEPT}
        return properties


def _level(element: Element) -> tuple[int, Level]:
    own = attributes(element)
    level = min(number(own.get("level"), 1), MAX_LEVELS)
    if not own.get("num-format"):
        return level - 1, Level()
    shown = range(max(level - number(own.get("display-levels"), 1), 0) + 1, level + 1)
    numbers = ".".join(f"%{each}" for each in shown)
    pattern = own.get("num-prefix", "") + numbers + own.get("num-suffix", "")
    start = number(own.get("start-value"), 1)
    return level - 1, Level(pattern, own["num-format"], start, own.get("is-legal") == "true")
