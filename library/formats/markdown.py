"""Reads Markdown as the page that it makes, so that the HTML in it keeps its meaning too."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from library.chapters import Paragraph
from library.formats import gutenberg, html, limits
from library.formats.encoding import decode
from library.formats.lines import LineJoiner, one_line

_FRONT_MATTER = re.compile(
    r"(---|\+\+\+) *\n((?:(?:#.*)?\n){0,9}\w[\w -]*[:=](?s:.*?)\n)(?:\1|\.\.\.) *$", re.M
)
_TITLE_FIELD = re.compile(r"^title ?[:=] *(?:[>|]-?\n +)?(\S.*)", re.M | re.I)
_LISTED = re.compile(r"\n *- ")
# The parser would take a short footnote for a link's definition, and drop it.
_FOOTNOTE = re.compile(r"^(?=\[\^[^\]\n]{1,40}\]:)", re.M)
# Older dialects need no space after a heading's marks. `#todo` and `#1` are no headings.
_TIGHT_HEADING = re.compile(r"^(#{2,6}(?=\w)|#(?=[^\W\da-z][^#\n]*$))(.{1,120}?)#*$", re.M)
_SHALLOW_STEP = re.compile(r"^ {2,3}1[.)]\s", re.M)
_MARKUP = re.compile(r"[*_`~\[<&\\]")
# Any other word between angle brackets stands for something, as in `ssh <user>@<host>`.
_KNOWN_TAG = re.compile(
    r"<[!?]|</?(a|abbr|b|big|br|center|cite|code|del|details|div|em|font|h[1-6]|hr|i|img|ins|kbd"
    r"|li|mark|ol|p|picture|q|rp|rt|ruby|s|samp|small|span|strike|strong|sub|summary|sup|t[dhrt]"
    r"|table|tbody|thead|u|ul|var|wbr)[\s/>]|</|<[^>=]*=",
    re.I,
)
_SWALLOWING_TAG = re.compile(r"<(?=script|style|title|textarea|iframe|xmp|plaintext)", re.I)
_PLACED_TAG = re.compile(r"<(?:tr|p|li|h\d|div|pre|d[dt]|summary|caption)(?=[\s>])", re.I)

_PARSER = MarkdownIt("commonmark", {"maxNesting": limits.MAX_MARKDOWN_NESTING})
_PARSER.enable(["table", "strikethrough"]).disable(["inline", "text_join"])


def read(path: Path) -> tuple[str, list[Paragraph]]:
    return from_text(decode(path.read_bytes()))


def from_text(text: str) -> tuple[str, list[Paragraph]]:
    title, text = gutenberg.strip_text(text)
    limits.check_lines(text)
    page = html.Page(LineJoiner(text, keep_hyphens=True))
    if front := _FRONT_MATTER.match(text):
        if field := _TITLE_FIELD.search(front[2]):
            title = one_line(field[1]).strip("\"'")
        if fields := _fields(_TITLE_FIELD.sub("", front[2])):
            page.paragraphs.append(Paragraph(fields, line=2, indented=True))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return title, html.parse("".join(_blocks(text)), page).paragraphs


def _fields(front_matter: str) -> str:
    """`author: Orr; tags: oil, wicks`."""
    fields = (field.strip() for field in re.split(r"\n(?=[^\s-])", front_matter))
    listed = (_LISTED.sub(", ", _LISTED.sub(" ", field, count=1)) for field in fields)
    return one_line("; ".join(filter(None, listed)))


def _blocks(text: str) -> Iterator[str]:
    definitions: dict[str, object] = {}
    for token in _parse(_FOOTNOTE.sub(r"\\", text), definitions):
        # The parser silently drops what lies deeper.
        if token.level >= limits.MAX_MARKDOWN_NESTING - 1:
            raise limits.too_deep(limits.MAX_MARKDOWN_NESTING)
        line = token.map[0] + 1 if token.map else 0
        if token.type == "inline" and token.level == 1 and "#" in token.content:
            yield from _with_headings(token.content, line, definitions)
        elif token.type == "inline":
            yield from _inline(token.content, definitions)
        elif token.type in ("fence", "code_block"):
            line += token.type == "fence"
            yield f"<pre {html.LINE}={line}><code>{escape(token.content)}</code></pre>"
        elif token.type == "html_block":
            for number, source in enumerate(token.content.split("\n"), line):
                yield f"<wbr {html.LINE}={line}>" if number == line else "\n"
                yield _PLACED_TAG.sub(rf"\g<0> {html.LINE}={number} ", source)
        elif token.nesting < 0:
            yield f"</{token.tag}>"
        else:
            yield f"<{token.tag} {html.LINE}={line} start={token.attrs.get('start', 1)}>"


def _parse(text: str, definitions: dict[str, object]) -> list[Token]:
    """Older dialects nest steps that are indented by two spaces. CommonMark would renumber them."""
    tokens = _PARSER.parse(text, definitions)
    if not _SHALLOW_STEP.search(text):
        return tokens
    lines = text.split("\n")
    margins: dict[int, int] = {}  # by depth, the indent of the last step that was no substep
    is_below = False
    for before, token in pairwise(tokens):
        if token.type == "list_item_open" and token.info and token.map:
            line = lines[token.map[0]]
            indent = len(line) - len(line.lstrip(" "))
            is_deeper = before.type == "list_item_close" and indent > margins[token.level] + 1
            is_below = is_deeper and (is_below or token.info == "1")
            if is_below:
                lines[token.map[0]] = f"  {line}"
            else:
                margins[token.level] = indent
    return _PARSER.parse("\n".join(lines), definitions)


def _with_headings(source: str, line: int, definitions: dict[str, object]) -> Iterator[str]:
    end = 0
    for heading in _TIGHT_HEADING.finditer(source):
        yield from _inline(source[end : heading.start()], definitions)
        line += source.count("\n", end, heading.start())
        yield f"<h{len(heading[1])} {html.LINE}={line}>"
        yield from _inline(heading[2], definitions)
        yield f"</h{len(heading[1])}><wbr {html.LINE}={line + 1}>"
        end = heading.end()
    yield from _inline(source[end:], definitions)


def _inline(source: str, definitions: dict[str, object]) -> Iterator[str]:
    # Most paragraphs have no markup, and the parser is slow to find that out.
    if not _MARKUP.search(source):
        yield source
        return
    tokens: list[Token] = _PARSER.inline.parse(source, _PARSER, definitions, [])
    yield from _phrases(tokens)


def _phrases(tokens: list[Token]) -> Iterator[str]:
    is_product = False
    for index, token in enumerate(tokens):
        if token.type in ("softbreak", "hardbreak"):
            is_note = "".join(t.content for t in tokens[index + 1 : index + 3]).startswith("[^")
            yield "<br><br>" if is_note else "\n"
        elif token.type == "html_inline" and _KNOWN_TAG.match(token.content):
            yield _SWALLOWING_TAG.sub("&lt;", token.content)
        elif token.type == "link_open":
            yield f'<a href="{escape(str(token.attrs["href"]))}">'
        elif token.type in ("link_close", "s_open", "s_close"):
            yield f"<{'/' * (token.nesting < 0)}{token.tag}>"
        elif token.type in ("em_open", "em_close"):
            if token.nesting > 0:  # the stars of 2*3*4 multiply
                is_product = index > 0 and tokens[index - 1].content[-1:].isdigit()
            yield token.markup * is_product
        else:
            yield escape(token.content)
