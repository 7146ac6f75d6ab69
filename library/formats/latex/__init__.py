"""Reads LaTeX as the text that it prints. No other file is opened, and nothing is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from library.chapters import Paragraph
from library.formats import inline, limits, text
from library.formats.encoding import decode
from library.formats.grid import table_paragraphs
from library.formats.latex.source import GROUP, OPTION, prepared
from library.formats.latex.tables import caption_near, rows_of
from library.formats.latex.words import Words

_RANKS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_BREAK = re.compile(
    rf"""\n[ \t]*\n | \\par\b
    | \\(?P<rank>{"|".join(_RANKS)})\*?\s*{OPTION}?\s*(?P<heading>{GROUP})
    | \\begin\{{(?P<grid>tabular[x*y]?|longtable|tabulary)\}}(?P<cells>.*?)(\\end\{{(?P=grid)\}}|\Z)
    | \\begin\{{(?P<listing>[vV]erbatim\*?|lstlisting|minted)\}}[^\n]*
      (?P<code>.*?)(\\end\{{(?P=listing)\}}|\Z)
    | \\begin\{{(?P<opened>itemize|enumerate|description|thebibliography)\}}({OPTION}|{GROUP})?
    | \\end\{{(?P<closed>itemize|enumerate|description|thebibliography)\}}
    | \\begin\{{minipage\}}{OPTION}*{GROUP} | \\end\{{(abstract|minipage)\}}
    | \\(?P<item>item|bibitem)\b\s*(?P<label>{OPTION})?((?<=bibitem)\s*{GROUP})?""",
    re.VERBOSE | re.DOTALL,
)
_UNPRINTED = re.compile(rf"\A(?:[\s%]|\\label{GROUP})+")
_TITLE_PAGE = re.compile(rf"\\(title|author|date)\s*{OPTION}?\s*({GROUP})")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    source = decode(path.read_bytes())
    limits.check_lines(source)
    if len(source) > limits.MAX_MARKUP_CHARS:
        return text.from_text(source)
    source, words = prepared(source), Words()
    fields = {name: words.of(value) for name, value in _TITLE_PAGE.findall(source)}
    title = fields.pop("title", "")
    front = [Paragraph(value, indented=True) for value in fields.values() if value]
    preamble, _, body = source.partition(r"\begin{document}")
    body = (body or preamble).partition(r"\end{document}")[0]
    line = 1 if len(preamble) == len(source) else preamble.count("\n") + 1
    return title, [*front, *_paragraphs(body, line, words)]


def _paragraphs(body: str, line: int, words: Words) -> Iterator[Paragraph]:
    counts: list[int | None] = []  # for each open list, its last number if it has numbers
    lead: str | None = None
    start = 0
    for found in [*_BREAK.finditer(body), None]:
        stretch = body[start : found.start() if found else None]
        if printed := words.of(stretch):
            first = line + stretch.count("\n", 0, len(stretch) - len(_UNPRINTED.sub("", stretch)))
            item = Paragraph(f"{lead} {printed}".lstrip(), first, indented=True, kind="item")
            yield Paragraph(printed, first) if lead is None else item
            lead = None
        line += stretch.count("\n")
        yield from (Paragraph(note, line, indented=True) for note in words.take_notes())
        if not found:
            return
        if found["rank"] and (heading := words.of(found["heading"])):
            yield Paragraph(heading, line, level=_RANKS.index(found["rank"]) + 1)
        elif found["grid"]:
            caption = words.of(caption_near(body, *found.span()))
            words.take_notes()  # the caption is also read where it stands
            yield from table_paragraphs(rows_of(found["cells"], line, words), caption=caption)
        elif found["listing"]:
            yield from inline.code_paragraphs(found["code"], line)
        elif found["opened"]:
            counts.append(0 if found["opened"] == "enumerate" else None)
        elif found["closed"]:
            del counts[-1:]
        elif found["item"]:
            lead = words.of(found["label"][1:-1]) if found["label"] else _next_number(counts)
        line, start = line + found[0].count("\n"), found.end()


def _next_number(counts: list[int | None]) -> str:
    if not counts or (count := counts[-1]) is None:
        return ""
    counts[-1] = count + 1
    is_inner = any(outer is not None for outer in counts[:-1])
    return f"({chr(ord('a') + count % 26)})" if is_inner else f"{count + 1}."
