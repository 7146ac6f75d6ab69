"""How every reader writes what print shows by position: exponents, marks, links and code."""

import re

from library.chapters import Paragraph

_SMALL_DIGITS = {"2": "²", "3": "³"}
_UNIT = re.compile(r"(?<![^\W\d_])[kcdmµ]?m$|\b(ft|in|yd|mi)$")
_POWER = re.compile(r"[-−]?[nkxyit]|[a-z]?[-−+][a-z]")
_MAX_ADDRESS_CHARS = 200
MAX_PHRASE_CHARS = 2000  # what is longer is no exponent, and no link's words

# How a raised or lowered run reads depends on its neighbours, so it is marked and settled later.
_UP, _DOWN, _END = "\x02", "\x03", "\x04"
_NO_MARKS = dict.fromkeys(map(ord, _UP + _DOWN + _END))
_RUN = "[^\x02-\x04]*"
_PLACED = re.compile(
    f"{_UP}({_RUN}){_END}(?: ?[/⁄∕] ?{_DOWN}({_RUN}){_END})?|{_DOWN}({_RUN}){_END}"
)
_NEIGHBOURS = re.compile(f"([{_UP}{_DOWN}]){_RUN}{_END}(?:\\1{_RUN}{_END})+")


def up(text: str) -> str:
    return f"{_UP}{settled(text)}{_END}"


def down(text: str) -> str:
    return f"{_DOWN}{settled(text)}{_END}"


def over(top: str, bottom: str) -> str:
    return f"{up(top)}/{down(bottom)}"


def is_up(text: str) -> bool:
    return text.lstrip().startswith(_UP)


def level(text: str) -> str:
    """The text with nothing raised or lowered."""
    return text.translate(_NO_MARKS)


def settled(text: str) -> str:
    """Writes out what `up`, `down` and `over` marked."""
    if _END not in text:
        return text
    text = _NEIGHBOURS.sub(lambda runs: runs[1] + level(runs[0]) + _END, text)

    def written(match: re.Match[str]) -> str:
        before = level(text[max(match.start() - 5, 0) : match.start()])
        if match[2] is not None:
            return fraction(match[1], match[2], before)
        return lowered(match[3], before) if match[1] is None else raised(match[1], before)

    return level(_PLACED.sub(written, text))


def raised(text: str, before: str = "") -> str:
    """`10^6`, `m²`, `2^(n+1)`, but `1st` and `Mme`. `before` is the text that it follows."""
    core = text.strip()
    if core in _SMALL_DIGITS and _UNIT.search(before[-4:]):
        return text.replace(core, _SMALL_DIGITS[core])
    is_power = before[-1:].isalnum() and bool(_POWER.fullmatch(core))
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


def linked(words: str, address: str) -> str:
    bare = words.rstrip()
    return bare + link_address(bare, address) + words[len(bare) :]


def code_paragraphs(source: str, first_line: int | None = None) -> list[Paragraph]:
    """One paragraph for each line that is not blank, with its indentation."""
    return [
        Paragraph(line.rstrip(), first_line and first_line + number, indented=True, kind="code")
        for number, line in enumerate(source.split("\n"))
        if line.strip()
    ]
