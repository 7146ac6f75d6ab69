"""Reads reStructuredText with docutils, which is told to open no other file."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.transforms.references import Substitutions
from docutils.utils import new_document

from library.chapters import Paragraph
from library.formats import inline, limits, text
from library.formats.encoding import decode
from library.formats.grid import Cell, Row, table_paragraphs
from library.formats.lines import one_line

_MAX_LINE_CHARS = 10_000  # docutils' own limit, since its time grows with the square of this
_SETTINGS = {
    "file_insertion_enabled": False,
    "syntax_highlight": "none",
    "report_level": 5,
    "halt_level": 5,
}
# Sphinx's own directives and roles are errors to docutils, which hands back their source.
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+?)::(.*)((?:\n +:[\w-]+:.*)*)(?s:(.*))")
_ROLE = re.compile(r":[\w:-]+:`[~!]?(.*?)(?:\s*<[^<>]*>)?`", re.DOTALL)
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "math", "testcode", "doctest")
_NAVIGATION = ("toctree", "index", "highlight", "currentmodule", "module", "include")
_UNPRINTED = (nodes.comment, nodes.substitution_definition, nodes.raw, nodes.pending, nodes.label)
_CODE = (nodes.literal_block, nodes.doctest_block, nodes.math_block)


def read(path: Path) -> tuple[str, list[Paragraph]]:
    source = decode(path.read_bytes())
    limits.check_lines(source)
    if len(source) > limits.MAX_MARKUP_CHARS or max(map(len, source.split("\n"))) > _MAX_LINE_CHARS:
        return text.from_text(source)
    return "", list(_parsed(source, 0))


def _parsed(source: str, offset: int) -> Iterator[Paragraph]:
    settings = get_default_settings(Parser)
    vars(settings).update(_SETTINGS)
    document = new_document("", settings)
    Parser().parse(source, document)
    Substitutions(document).apply()
    lines, line = source.split("\n"), 0
    for paragraph in _children(document, 0):
        # docutils does not say where code starts.
        below = enumerate(lines[line : line + 50] if paragraph.kind == "code" else (), line + 1)
        found = (number for number, words in below if words.strip() == paragraph.text.strip())
        line = paragraph.line or next(found, line)
        yield paragraph._replace(line=max(line, 1) + offset)


def _children(parent: nodes.Element, depth: int) -> Iterator[Paragraph]:
    for child in parent.children:
        if isinstance(child, nodes.Element) and not isinstance(child, _UNPRINTED):
            yield from _blocks(child, depth)


def _blocks(node: nodes.Element, depth: int) -> Iterator[Paragraph]:
    if isinstance(node, nodes.system_message):
        for block in node.findall(nodes.literal_block) if node["level"] > 2 else ():
            yield from _unknown(block.astext(), node.get("line", 1))
    elif isinstance(node, _CODE):
        yield from inline.code_paragraphs(node.astext())
    elif isinstance(node, nodes.table):
        caption = _text(node[0]) if isinstance(node[0], nodes.title) else ""
        yield from table_paragraphs(map(_row, node.findall(nodes.row)), caption=caption)
    elif isinstance(node, nodes.title) and isinstance(node.parent, nodes.section):
        yield Paragraph(one_line(_text(node)), node.line and node.line - 1, level=depth)
    elif isinstance(node, nodes.TextElement):
        if words := one_line(_text(node)):
            yield Paragraph(words, node.line, indented=not isinstance(node.parent, nodes.section))
    elif isinstance(node, nodes.field | nodes.definition_list_item | nodes.option_list_item):
        yield from _led(f"{one_line(_text(node[0]))}:", node, depth, skip=1)
    else:
        yield from _led(_lead(node), node, depth + isinstance(node, nodes.section))


def _lead(node: nodes.Element) -> str:
    if isinstance(parent := node.parent, nodes.enumerated_list):
        number = parent.get("start", 1) + parent.index(node)
        is_lettered = parent["enumtype"].endswith("alpha") and number <= 26
        return f"{parent['prefix']}{chr(96 + number) if is_lettered else number}{parent['suffix']}"
    if isinstance(node, nodes.footnote | nodes.citation):
        return inline.note_mark("".join(node["names"][:1]) or "*")
    is_note = isinstance(node, nodes.Admonition) and not isinstance(node, nodes.admonition)
    return f"{node.tagname.capitalize()}:" if is_note else ""


def _led(lead: str, node: nodes.Element, depth: int, skip: int = 0) -> Iterator[Paragraph]:
    """The node's paragraphs, with `lead` before the first."""
    paragraphs = list(_children(node, depth))[skip:]
    if lead and paragraphs and paragraphs[0].kind == "text":
        paragraphs[0] = paragraphs[0]._replace(text=f"{lead} {paragraphs[0].text}")
    elif lead:
        paragraphs.insert(0, Paragraph(lead, node.line, indented=True))
    if paragraphs and isinstance(node, nodes.list_item) and paragraphs[0].kind == "text":
        paragraphs[0] = paragraphs[0]._replace(kind="item")
    return iter(paragraphs)


def _unknown(source: str, line: int) -> Iterator[Paragraph]:
    if not (directive := _DIRECTIVE.match(source)):
        yield from inline.code_paragraphs(source)
        return
    name, argument, options, body = directive.groups()
    if name in _CODE_DIRECTIVES:
        yield from inline.code_paragraphs(dedent(body))
    elif name not in _NAVIGATION:
        if argument.strip():
            yield Paragraph(one_line(f"{name}: {argument}"), line, indented=True)
        offset = line - 1 + options.count("\n")
        yield from (p._replace(level=0) for p in _parsed(dedent(body), offset))


def _row(row: nodes.row) -> Row:
    cells = [
        Cell(_text(cell), cell.get("morecols", 0) + 1, cell.get("morerows", 0) + 1)
        for cell in row.children
        if isinstance(cell, nodes.entry)
    ]
    line = next((node.line for node in row.findall(nodes.paragraph)), None)
    return Row(cells, isinstance(row.parent, nodes.thead), line)


def _text(node: nodes.Node, before: str = "") -> str:
    if isinstance(node, (*_UNPRINTED, nodes.system_message)):
        return ""
    if isinstance(node, nodes.problematic):
        return _ROLE.sub(r"\1", node.astext())
    if not isinstance(node, nodes.Element):
        return node.astext()
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return inline.note_mark(node.get("refname", "*"))
    words, gap = "", "" if isinstance(node, nodes.TextElement) else " "
    for child in node.children:
        words += _text(child, words) + gap
    if isinstance(node, nodes.superscript | nodes.subscript):
        return (inline.raised if node.tagname == "superscript" else inline.lowered)(words, before)
    if isinstance(node, nodes.reference):
        return words + inline.link_address(words, node.get("refuri", ""))
    return words
