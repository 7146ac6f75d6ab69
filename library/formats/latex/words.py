"""Turns a stretch of LaTeX into the words that it prints, with pylatexenc."""

import re
from collections.abc import Callable
from typing import Any

from pylatexenc import latex2text, latexwalker
from pylatexenc.macrospec import MacroSpec

from library.formats import inline
from library.formats.lines import one_line

_MARKUP = re.compile(r"[\\{}$~%&`]|--|''")
_POWER = re.compile(r"(?<!\\)\^(?=\{)")
_WHOLE_NUMBER = re.compile(r"\d(?=(\$|\\\()\s*\\(d|t|nice)?frac)")  # before a fraction
_VERBATIM = re.compile(r"\\verb(\W)(.*?)\1|\\(url|href)\{([^{}]*)\}")
_SPECIALS = str.maketrans({char: f"\\symbol{{{ord(char)}}}" for char in "\\{}$%&#~^_-`'"})
# What prints nothing, with its arguments: `[` for an optional one and `{` for the others.
_SILENT = {
    **dict.fromkeys(("maketitle", "today", "tableofcontents"), ""),
    **dict.fromkeys(("sout", "st", "todo", "title", "author", "date", "index", "label"), "[{"),
    **dict.fromkeys(("includegraphics", "usepackage", "documentclass", "thanks"), "[{"),
    **dict.fromkeys(("pagestyle", "thispagestyle", "bibliographystyle", "color", "phantom"), "{"),
    **dict.fromkeys(("setlength", "setcounter", "addtolength", "fontsize", "rule"), "{{"),
}
_KEEP_LAST = ("caption", "textsf", "texttt", "mbox", "underline", "footnotetext")
_REFERENCES = ("cite", "citep", "citet", "ref", "eqref", "autoref", "cref", "Cref", "pageref")
_UNITS = {"percent": "%", "kilo": "k", "milli": "m", "centi": "c", "metre": "m", "meter": "m"}
_UNITS |= {"gram": "g", "second": "s", "celsius": "°C", "per": "/", "euro": "€", "xspace": " "}
_LOGOS = {name: name for name in ("LaTeX", "TeX", "BibTeX")}


class Words:
    def __init__(self) -> None:
        self._notes: list[str] = []
        self._count = 0
        self._syntax = latexwalker.get_default_latex_context_db()
        meanings = latex2text.get_default_latex_context_db()
        commands: dict[str, tuple[str, Callable[..., str]]] = {
            **{name: (arguments, lambda *_: "") for name, arguments in _SILENT.items()},
            **dict.fromkeys(_KEEP_LAST, ("[{", lambda _, words: words)),
            **dict.fromkeys(_REFERENCES, ("[[{", lambda *keys: f"[{keys[-1]}]")),
            **dict.fromkeys(("frac", "dfrac", "tfrac", "nicefrac"), ("{{", _fraction)),
            **dict.fromkeys(("SI", "qty"), ("[{{", lambda _, value, unit: f"{value} {unit}")),
            "footnote": ("[{", self._note),
            "href": ("{{", lambda address, words: words + inline.link_address(words, address)),
            "url": ("{", str),
            "symbol": ("{", lambda code: chr(int(code)) if code.isdigit() else ""),
            "textsuperscript": ("{", inline.raised),
            "mathpower": ("{", lambda top: f"^{top}" if top.lstrip("-").isalnum() else f"^({top})"),
        }
        syntax = [MacroSpec(name, arguments) for name, (arguments, _) in commands.items()]
        self._syntax.add_context_category("own", macros=syntax, prepend=True)
        spelled = [latex2text.MacroTextSpec(n, self._with_words(c[1])) for n, c in commands.items()]
        signs = _UNITS | _LOGOS
        spelled += [latex2text.MacroTextSpec(n, lambda _, s=s: s) for n, s in signs.items()]
        meanings.add_context_category("own", macros=spelled, prepend=True)
        self._converter = latex2text.LatexNodes2Text(meanings, strict_latex_spaces=True)

    def of(self, source: str) -> str:
        if _MARKUP.search(source):
            source = _POWER.sub(r"\\mathpower", _VERBATIM.sub(_protected, source))
            source = _WHOLE_NUMBER.sub(r"\g<0> ", source)
            source = self._converter.latex_to_text(source, latex_context=self._syntax)
        return one_line(source.replace("\u00a0", " "))

    def take_notes(self) -> list[str]:
        notes, self._notes = self._notes, []
        return notes

    def _note(self, _: str, words: str) -> str:
        self._count += 1
        mark = inline.note_mark(str(self._count))
        self._notes.append(one_line(f"{mark} {words}"))
        return mark

    def _with_words(self, command: Callable[..., str]) -> Callable[[Any], str]:
        def spelled(node: Any) -> str:
            if not node.nodeargd:
                return ""
            return command(*(self._converter.nodelist_to_text([a]) for a in node.nodeargd.argnlist))

        return spelled


def _fraction(top: str, bottom: str) -> str:
    return inline.fraction(top, bottom, before="0")  # a whole number may stand before it


def _protected(found: re.Match[str]) -> str:
    if found[3]:
        return f"\\{found[3]}{{{found[4].replace(chr(92), '').translate(_SPECIALS)}}}"
    return found[2].translate(_SPECIALS)
