"""Reads Markdown: the text without its markup."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from library.chapters import Paragraph
from library.formats import gutenberg, limits
from library.formats.encoding import decode
from library.formats.lines import LineJoiner, one_line
from library.formats.text import split_paragraphs

_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(\w[\w-]* ?[:=].*?\n)(?:\1|\.\.\.)(?=\n)", re.DOTALL)
_TITLE_FIELD = re.compile(r"^title ?[:=] *(\S.*)", re.M | re.I)
# The parser would take a short footnote for a link's definition, and drop it.
_FOOTNOTE = re.compile(r"^(?=\[\^[^\]\n]{1,40}\]:)", re.M)
_CELL_OPENINGS = ("td_open", "th_open")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    return from_text(decode(path.read_bytes()))


def from_text(text: str) -> tuple[str, list[Paragraph]]:
    title, text = gutenberg.strip_text(text)
    limits.check_lines(text)
    paragraphs: list[Paragraph] = []
    if front := _FRONT_MATTER.match(text):
        if field := _TITLE_FIELD.search(front[2]):
            title = one_line(field[1]).strip("\"'")
        if others := one_line(_TITLE_FIELD.sub("", front[2])):
            paragraphs.append(Paragraph(others, line=2, indented=True))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    parser = MarkdownIt("commonmark", {"maxNesting": limits.MAX_MARKDOWN_NESTING})
    tokens = parser.enable(["table", "strikethrough"]).parse(_FOOTNOTE.sub(r"\\", text))
    return title, [*paragraphs, *_paragraphs(tokens, LineJoiner(text, keep_hyphens=True))]


def _paragraphs(tokens: list[Token], joiner: LineJoiner) -> Iterator[Paragraph]:
    cells: list[str] = []
    line = 1
    for index, token in enumerate(tokens):
        # The parser silently drops what lies deeper.
        if token.level >= limits.MAX_MARKDOWN_NESTING - 1:
            raise limits.too_deep(limits.MAX_MARKDOWN_NESTING)
        line = token.map[0] + 1 if token.map else line
        if token.type == "inline" and (lines := _lines(token)):
            opening, text = tokens[index - 1], joiner.join(lines)
            level = int(opening.tag[1]) if opening.type == "heading_open" else 0
            first_break = len(lines[0]) if len(lines[0]) < len(text) else 0
            if opening.type in _CELL_OPENINGS:
                cells.append(text)
            else:
                yield Paragraph(text, line, None, first_break, 1, opening.level > 0, level)
        elif token.type == "tr_close" and cells:
            yield Paragraph(" | ".join(cells), line, indented=True)
            cells = []
        elif token.type in ("fence", "code_block"):
            above = line if token.type == "fence" else line - 1
            for code in split_paragraphs(token.content):
                yield Paragraph(code.text, above + (code.line or 1), indented=True)
        elif token.type == "html_block":
            from library.formats.html import parse

            yield from (p._replace(line=line) for p in parse(token.content).paragraphs)


def _lines(inline: Token) -> list[str]:
    pieces = []
    for child in inline.children or ():
        if child.type in ("softbreak", "hardbreak"):
            pieces.append("\n")
        elif child.type == "html_inline":
            pieces.append("\n" if child.content.lower().startswith("<br") else "")
        else:
            pieces.append(child.content)
    return [text for line in "".join(pieces).split("\n") if (text := one_line(line))]
