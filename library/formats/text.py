"""Reads plain text, hard-wrapped or with one paragraph per line."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import ends_sentence
from library.chapters.runs import in_runs
from library.formats import gutenberg, limits
from library.formats.encoding import decoded_pieces
from library.formats.lines import LineJoiner, is_unspaced, one_line

_PIECE_BYTES = 6_000_000  # more than any one book
_MAX_WRAP_WIDTH = 160
_SAMPLE_LINES = 3000
_MAX_LINES_IN_PARAGRAPH = 25
_MID_SENTENCE = re.compile(r"\w[,;]? [^\W\d][\w'’-]*[,;]?$|\w[-\u00ad]$")
_TABLE_SIGNS = re.compile(r"\S\t|---|===|───|═══")
_BULLET = re.compile(r"([-*•]|\d{1,3}[.)]) ")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    """A piece at a time, so that a large file is never held whole beside its paragraphs."""
    title = ""
    paragraphs: list[Paragraph] = []
    lines_above = 0
    for number, piece in enumerate(_pieces(path)):
        line_count = piece.count("\n")
        limits.check(lines_above + line_count, limits.MAX_LINES, "lines")
        if number:
            paragraphs += in_runs(split_paragraphs(piece, lines_above))
        else:
            title, paragraphs = from_text(piece)
        lines_above += line_count
    return title, paragraphs


def _pieces(path: Path) -> Iterator[str]:
    """Each ends with a paragraph, if one ends in it."""
    rest = ""
    for text in decoded_pieces(path, _PIECE_BYTES):
        if len(rest) >= _PIECE_BYTES // 8:
            cut = next((i + 1 for end in ("\n\n", "\n", " ") if (i := rest.rfind(end)) > 0), None)
            yield rest[:cut]
            rest = rest[cut:] if cut else ""
        rest += text
    yield rest


def from_text(text: str) -> tuple[str, list[Paragraph]]:
    title, text = gutenberg.strip_text(text)
    return title, split_paragraphs(text)


def split_paragraphs(text: str, lines_above: int = 0) -> list[Paragraph]:
    limits.check_lines(text)
    printed = text.split("\n")
    lines = [line.strip() for line in printed]
    runs = list(_runs(lines))
    width = _wrap_width(lines)
    # Without blank lines to go by, the shape of the lines has to show where paragraphs end.
    dense = len(runs) <= 2 or sum(map(bool, lines)) > _MAX_LINES_IN_PARAGRAPH * len(runs)
    joiner = LineJoiner(text, keep_hyphens=True)
    may_have_tables = any(sign in text for sign in ("\t", "---", "===", "─", "═"))
    paragraphs: list[Paragraph] = []
    previous_end = 0
    for run_start, run_end in runs:
        if may_have_tables and _TABLE_SIGNS.search("".join(printed[run_start : run_start + 2])):
            from library.formats.typed_tables import typed_table

            if rows := typed_table(printed[run_start:run_end], lines_above + run_start + 1):
                paragraphs += rows
                previous_end = run_end
                continue
        starts = [run_start]
        for i in range(run_start + 1, run_end):
            if width and not dense:
                below_rule = i == run_start + 1 and not lines[run_start].strip("-=*_ ")
                begins = below_rule or _begins_item(lines[i - 1], lines[i], width)
            elif width:
                begins = _begins_paragraph(printed[i - 1], printed[i], width)
            else:
                begins = not _carries_on(lines[i - 1], lines[i])
            if begins:
                starts.append(i)
        for start, end in pairwise([*starts, run_end]):
            joined = joiner.join(lines[start:end])
            first_break = len(one_line(lines[start])) if end > start + 1 else 0
            first_break = first_break if first_break < len(joined) else 0
            gap, indented = start - previous_end, printed[start][0].isspace()
            paragraph = Paragraph(joined, lines_above + start + 1, None, first_break, gap, indented)
            is_underlined = end == start + 2 and not lines[start + 1].strip("=-")
            paragraphs.append(paragraph._replace(is_bold=True) if is_underlined else paragraph)
            previous_end = end
    return paragraphs


def _runs(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The stretches of lines between blank ones."""
    for run in re.finditer(b"\x01+", bytes(map(bool, lines))):
        yield run.span()


def _wrap_width(lines: list[str]) -> int:
    """The width that the text is wrapped at, or 0 if its lines are paragraphs."""
    pairs = list(islice(((a, b) for a, b in pairwise(lines) if a and b), _SAMPLE_LINES))
    if not pairs:
        return 0
    width = sorted(len(line) for line, _ in pairs)[len(pairs) * 9 // 10]
    full = [(a, b) for a, b in pairs if len(a) >= 0.7 * width and not read_mark(a)]
    unfinished = [b for a, b in full if not ends_sentence(a)]
    if width > _MAX_WRAP_WIDTH or not unfinished or len(unfinished) * 2 < len(full):
        return 0
    # Logs, tables and lists have unfinished lines too, but no sentences.
    sentences = sum(map(ends_sentence, lines[:_SAMPLE_LINES]))
    return width if sentences * 50 > len(pairs) else 0


def _carries_on(line: str, following: str) -> bool:
    """In a file that is not wrapped, the odd sentence may be."""
    return following[0].islower() and bool(_MID_SENTENCE.search(line[-60:])) and not read_mark(line)


def _begins_item(line: str, following: str, width: int) -> bool:
    """Whether a list item or a heading begins, with no blank line above it."""
    if _BULLET.match(following):
        return len(line) < 0.7 * width or line[-1] in ".:;"
    if len(following) > 0.7 * width or following[0].islower():
        return False
    mark = read_mark(following) if len(line) < 0.7 * width or ends_sentence(line) else None
    return bool(mark and mark.kind == "chapter")


def _begins_paragraph(printed: str, following: str, width: int) -> bool:
    line, text = printed.strip(), following.strip()
    if _begins_item(line, text, width):
        return True
    if text[0].islower() or not text.strip("=-"):
        return False
    if len(following) - len(following.lstrip()) > len(printed) - len(printed.lstrip()):
        return True
    first_word = 1 if is_unspaced(text[0]) else len(text.partition(" ")[0])
    had_room = len(line) + first_word < 0.9 * width
    if ends_sentence(line):
        return had_room or (not text.strip(".IVXL0123456789"))
    return had_room and len(line) < 0.6 * width
