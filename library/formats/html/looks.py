"""What a page's tags and styles do to the meaning of its text: hide, strike, raise or lower it."""

import re
from collections.abc import Mapping
from typing import Literal

# The last five say how a list is numbered.
Look = Literal["", "hidden", "struck", "raised", "lowered", "note", "bare", "a", "A", "i", "I"]
Rules = dict[str, Look]  # by selector

_BY_TAG: dict[str, Look] = {
    **dict.fromkeys(("script", "style", "template", "title", "rp", "rt"), "hidden"),
    **dict.fromkeys(("annotation", "annotation-xml"), "hidden"),
    **dict.fromkeys(("del", "s", "strike"), "struck"),
    "sup": "raised",
    "sub": "lowered",
}
_BY_STYLE: dict[Look, re.Pattern[str]] = {
    "hidden": re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.I),
    "struck": re.compile(r"text-decoration(-line)?\s*:[\w\s]{0,30}line-through", re.I),
    "raised": re.compile(r"vertical-align\s*:\s*super", re.I),
    "lowered": re.compile(r"vertical-align\s*:\s*sub", re.I),
    "bare": re.compile(r"list-style(-type)?\s*:\s*none", re.I),
    "a": re.compile(r"lower-(alpha|latin)"),
    "A": re.compile(r"upper-(alpha|latin)"),
    "i": re.compile(r"lower-roman"),
    "I": re.compile(r"upper-roman"),
}
_SHOWN = re.compile(r"(?<![\w-])(display\s*:\s*(?!none)\w|visibility\s*:\s*visible)", re.I)
_PAGE_NUMBERS = {"pagenum", "pagebreak", "doc-pagebreak"}  # they sit in the middle of sentences
_NOTE_MARKS = {"noteref", "doc-noteref", "footnote-ref", "footnote-reference"}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_SELECTOR = re.compile(r"\w*[.#][\w-]+")


def rules_of(sheet: str) -> Rules:
    """The rules that name one class or id. Others depend on more than a tag shows."""
    rules: Rules = {}
    depth, selectors = 0, ""
    for piece in re.finditer(r"([^{}]*)([{}]|\Z)", _COMMENT.sub("", sheet)):
        if piece[2] == "{":
            depth, selectors = depth + 1, piece[1].rpartition(";")[2]
            continue
        # What lies deeper holds only in print, or on some screens: it may show, not hide.
        look = _declared(piece[1]) if depth == 1 else ""
        if look or _SHOWN.search(piece[1]):
            for selector in filter(_SELECTOR.fullmatch, map(str.strip, selectors.split(","))):
                if look or rules.get(selector) == "hidden":
                    rules[selector] = look
        depth, selectors = max(depth - 1, 0), ""
    return rules


def look_of(tag: str, attributes: Mapping[str, str], rules: Rules) -> Look:
    look = _BY_TAG.get(tag, "")
    # A script shows a page that starts out wholly hidden.
    if not attributes or look == "hidden" or tag in ("html", "body"):
        return look
    classes, style = attributes.get("class", "").split(), attributes.get("style", "")
    if tag in ("span", "a"):
        roles = [*classes, *attributes.get("epub:type", "").split(), attributes.get("role")]
        if tag == "span" and not _PAGE_NUMBERS.isdisjoint(roles):
            return "hidden"
        if not _NOTE_MARKS.isdisjoint(roles):
            return "note"
    if attributes.get("hidden", "until-found") != "until-found":
        return "hidden"
    if style and (declared := _declared(style)):
        return declared
    if rules:
        for name in (f"#{attributes.get('id')}", *(f".{name}" for name in classes)):
            ruled = rules.get(tag + name) or rules.get(name)
            if ruled and not (ruled == "hidden" and _SHOWN.search(style)):
                return ruled
    return look


def _declared(style: str) -> Look:
    return next((look for look, pattern in _BY_STYLE.items() if pattern.search(style)), "")
