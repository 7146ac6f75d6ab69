"""How every reader writes what print shows by position: exponents, marks, links and code."""

import re

from library.chapters import Paragraph

_SMALL_DIGITS = {"2": "²", "3": "³"}
_UNIT = re.compile(r"(?<![^\W\d_])[kcdmµ]?m$|\b(ft|in|yd|mi)$")
_MAX_ADDRESS_CHARS = 200


def raised(text: str, before: str = "") -> str:
    """`10^6`, `m²`, `2^(n+1)`, but `1st` and `Mme`. `before` is the text that it follows."""
    core = text.strip()
    if core in _SMALL_DIGITS and _UNIT.search(before[-4:]):
        return text.replace(core, _SMALL_DIGITS[core])
    is_power = core in ("n", "k", "x", "i") and before[-1:].isalnum()
    if not is_power and (not any(map(str.isdigit, core)) or core[0] == "["):
        return text
    is_simple = re.fullmatch(r"[-−–+]?[\w.,]+|\(.*\)", core)
    return text.replace(core, f"^{core}" if is_simple else f"^({core})")


def lowered(text: str, before: str = "") -> str:
    """`H2O` is how people type it; only digits after digits need parting, as in `1010_(2)`."""
    return f"_({text})" if text[:1].isdigit() and before[-1:].isdigit() else text


def fraction(top: str, bottom: str, before: str = "") -> str:
    """`3/4`, `(a+b)/2`, and `2 1/2` after a whole number."""
    terms = (t if re.fullmatch(r"[\w.]*", t) else f"({t})" for t in (top.strip(), bottom.strip()))
    return (" " if before[-1:].isdigit() else "") + "/".join(terms)


def note_mark(name: str) -> str:
    """Stands where a footnote is called, and again before the note's text."""
    return f"[^{name.strip().strip('[]()')}]"


def link_address(words: str, address: str) -> str:
    """What follows a link's words: its address, if that leads outside and adds to them."""
    scheme, _, rest = address.strip().partition(":")
    if scheme.lower() not in ("http", "https", "ftp", "mailto", "tel") or not words.strip():
        return ""
    if len(address) > _MAX_ADDRESS_CHARS or rest.strip("/").removeprefix("www.") in words:
        return ""
    return f" ({rest if scheme.lower() in ('mailto', 'tel') else address.strip()})"


def code_paragraphs(source: str, first_line: int | None = None) -> list[Paragraph]:
    """One paragraph for each line that is not blank, with its indentation."""
    return [
        Paragraph(line.rstrip(), first_line and first_line + number, indented=True, kind="code")
        for number, line in enumerate(source.split("\n"))
        if line.strip()
    ]
