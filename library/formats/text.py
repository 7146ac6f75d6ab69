"""Reads plain text, hard-wrapped or with one paragraph per line."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import ends_sentence
from library.formats import gutenberg
from library.formats.encoding import decode
from library.formats.limits import check_lines
from library.formats.lines import LineJoiner, is_unspaced, one_line

_MAX_WRAP_WIDTH = 160
_SAMPLE_LINES = 3000
_MAX_LINES_IN_PARAGRAPH = 25
_MID_SENTENCE = re.compile(r"\w[,;]? [^\W\d][\w'’-]*[,;]?$|\w[-\u00ad]$")
_BULLET = re.compile(r"([-*•]|\d{1,3}[.)]) ")


def read(path: Path) -> tuple[str, list[Paragraph]]:
    return from_text(decode(path.read_bytes()))


def from_text(text: str) -> tuple[str, list[Paragraph]]:
    title, text = gutenberg.strip_text(text)
    return title, split_paragraphs(text)


def split_paragraphs(text: str) -> list[Paragraph]:
    check_lines(text)
    printed = text.split("\n")
    lines = [line.strip() for line in printed]
    runs = list(_runs(lines))
    width = _wrap_width(lines)
    # Without blank lines to go by, the shape of the lines has to show where paragraphs end.
    dense = len(runs) <= 2 or sum(map(bool, lines)) > _MAX_LINES_IN_PARAGRAPH * len(runs)
    joiner = LineJoiner(text, keep_hyphens=True)
    paragraphs = []
    previous_end = 0
    for run_start, run_end in runs:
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
            paragraphs.append(Paragraph(joined, start + 1, None, first_break, gap, indented))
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
