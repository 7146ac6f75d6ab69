"""Groups printed lines into paragraphs, by their spacing, indents and lengths."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import ends_sentence
from library.formats.grid import table_paragraphs
from library.formats.lines import LineJoiner, is_unspaced
from library.formats.pdf.assemble import BULLETS
from library.formats.pdf.model import LARGER, Font, Line, body_font
from library.formats.pdf.regions import CAPTION
from library.formats.pdf.tables import LIST_MARK, Table, with_tables

_HEADING_GAP = 3  # large type sets a heading off as blank lines do in plain text
_FIXED_WIDTH = 0.6  # of the type size
_FIRST_SENTENCE = re.compile(r".{20,}?[^\W\d]{3}\.(?= )")
_FIGURE = re.compile(r"(?i:fig(ure|ura|\.)|abb(ildung|\.)) ?[A-Z]?\d+[.:] ")
_WORD = re.compile(r"[^\W\d_]{4}|[^\W\0-\u1fff]")

Printed = tuple[Paragraph, Font]
_Group = list[Line] | Table


def to_paragraphs(pages: list[list[Line]]) -> list[Printed]:
    joiner = LineJoiner("\n".join(line.text for p in pages for line in p), keep_hyphens=False)
    printed: list[Printed] = []
    # Scanned pages have their own type size and spacing.
    for _, stretch in groupby(filter(None, pages), lambda page: body_font(page).ocr):
        parts = with_tables(list(stretch), joiner)
        body = body_font(part for part in parts if isinstance(part, Line))
        groups = list(_with_scraps_joined(_groups(parts, body)))
        captions = _captions(groups, joiner)
        for index, group in enumerate(groups):
            if isinstance(group, Table):
                rows = table_paragraphs(group.rows, caption=captions.get(index, ""))
                printed += [(row._replace(ocr=group.first.font.ocr), Font(0)) for row in rows]
            else:
                printed += [(p, group[0].font) for p in _paragraphs(group, body, joiner)]
    return printed


def _paragraphs(lines: list[Line], body: Font, joiner: LineJoiner) -> Iterator[Paragraph]:
    first = lines[0]
    if _is_code(first, body) and _is_code(lines[-1], body):
        margin = min(line.left for line in lines)
        for line in lines:
            indent = " " * min(round((line.left - margin) / (_FIXED_WIDTH * line.size)), 40)
            yield Paragraph(indent + line.text, page=line.page, indented=True, kind="code")
        return
    text = joiner.join([line.text for line in lines])
    paragraph = Paragraph(text, page=first.page, ocr=first.font.ocr)
    if text[0] in BULLETS and text[1:].strip():
        yield paragraph._replace(text=text[1:].strip(), indented=True, kind="item")
    else:
        first_break = len(first.text) if len(first.text) < len(text) else 0
        gap = _HEADING_GAP if first.size > LARGER * body.size else 1
        yield paragraph._replace(first_break=first_break, gap=gap)


def _with_scraps_joined(groups: list[_Group]) -> Iterator[_Group]:
    """The figures along a chart's axis, or the storeys of a formula, make one paragraph."""
    for is_scrap, run in groupby(groups, _is_scrap):
        found = list(run)
        if is_scrap and len(found) > 2:
            yield [line for group in found if isinstance(group, list) for line in group]
        else:
            yield from found


def _is_scrap(group: _Group) -> bool:
    return isinstance(group, list) and not any(
        _WORD.search(line.text) or ends_sentence(line.text) or line.font.fixed for line in group
    )


def _is_code(line: Line, body: Font) -> bool:
    return line.font.fixed and not body.fixed and not line.font.ocr


def _captions(groups: list[_Group], joiner: LineJoiner) -> dict[int, str]:
    """Each table's caption. Between two tables, it goes the way of the document's others."""
    texts = {
        index: joiner.join([line.text for line in group])
        for index, group in enumerate(groups)
        if isinstance(group, list) and (CAPTION.match(group[0].text) or _is_subcaption(group))
    }
    tables = [index for index, group in enumerate(groups) if isinstance(group, Table)]
    sides = sorted((-1, 1), key=lambda side: -sum(index + side in texts for index in tables))
    captions: dict[int, str] = {}
    for side in sides:
        for index in tables:
            if index not in captions and (text := texts.pop(index + side, "")):
                captions[index] = opening[0] if (opening := _FIRST_SENTENCE.match(text)) else text
    return captions


def _is_subcaption(lines: list[Line]) -> bool:
    return len(lines) == 1 and bool(re.match(r"\([a-h]\) [A-Z]", lines[0].text))


def _groups(parts: list[Line | Table], font: Font) -> list[_Group]:
    lines = [part for part in parts if isinstance(part, Line)]
    pitch = _line_pitch(lines, font.size)
    widths = _column_widths(lines)
    groups: list[_Group] = []
    current: list[Line] = []
    body: list[Line] = []
    for line in parts:
        if isinstance(line, Table):
            groups.append(line)
            current = []
            continue
        if body and body is not current and _resumes(body[-1], line, current):
            current = body
            current.append(line)
            continue
        scaled_pitch = pitch * max(1, line.size / font.size)
        if current and _continues(current[-1], line, scaled_pitch, widths[current[-1].page], font):
            current.append(line)
        else:
            current = [line]
            groups.append(current)
        is_label = len(current) == 1 and len(line.text) < 20 and line.font != font
        is_caption = CAPTION.match(current[0].text) or _FIGURE.match(current[0].text)
        if current[0].size * 1.08 > font.size and not is_caption and not is_label:
            body = current
    return groups


def _resumes(above: Line, line: Line, between: list[Line]) -> bool:
    """Footnotes, tables and captions may stand between the halves of a sentence."""
    is_elsewhere = 0 < line.page - above.page < 3 or (line.page == above.page and line.y > above.y)
    if not is_elsewhere or ends_sentence(above.text) or abs(line.size - above.size) > 0.3:
        return False
    after_notes = bool(between) and between[-1].page == above.page == line.page - 1
    if _FIGURE.match(line.text) or CAPTION.match(line.text) or line.font.bold > above.font.bold:
        return False
    return len(above.text) > 20 and (line.text[0].islower() or after_notes)


def _line_pitch(lines: list[Line], size: float) -> float:
    """The usual distance between the lines of one paragraph."""
    steps = Counter(
        round(above.y - line.y)
        for above, line in pairwise(lines)
        if 0.5 * size < above.y - line.y < 3.5 * size and line.text[0].islower()
    )
    return max(steps, key=steps.__getitem__, default=1.6 * size)


def _column_widths(lines: list[Line]) -> dict[int, float]:
    widths = defaultdict(list)
    for line in lines:
        widths[line.page].append(line.right - line.left)
    return {page: sorted(found)[len(found) * 3 // 4] for page, found in widths.items()}


def _continues(above: Line, line: Line, pitch: float, width: float, body: Font) -> bool:
    step = above.y - line.y
    same_column = above.page == line.page and step > -pitch
    finished = ends_sentence(above.text)
    if _is_code(above, body) and _is_code(line, body):
        return True
    if (same_column and step > 1.3 * pitch) or _begins_item(line, above):
        return False
    if not same_column and _FIGURE.match(line.text):
        return False
    ratio = max(above.size, line.size) / min(above.size, line.size)
    if line.text[0].islower() and not finished:
        return same_column or ratio < LARGER
    is_heading = _is_heading(line, after_sentence=finished) or (
        finished and line.font.bold > above.font.bold
    )
    if ratio > LARGER or is_heading or (finished and not same_column):
        return False
    if finished and line.left > above.left + 0.5 * line.size and not _begins_item(above, above):
        return False
    if same_column and above.font == line.font and line.size > LARGER * body.size and not finished:
        return not read_mark(above.text) or not read_mark(line.text)  # a heading of two lines
    first_word = 1 if is_unspaced(line.text[0]) else len(line.text.partition(" ")[0]) + 1
    needed = (line.right - line.left) * first_word / len(line.text)
    filled = (above.right - above.left + needed) / max(width, 1)
    is_whole = finished or above.font.bold > line.font.bold or _is_code(line, body)
    return filled >= (0.95 if is_whole else 0.7) and not _is_heading(above, after_sentence=False)


def _begins_item(line: Line, above: Line) -> bool:
    if line.text[0] in BULLETS or line.text.startswith(("[^", "[x] ", "[ ] ")):
        return True
    if not LIST_MARK.fullmatch(mark := line.text.partition(" ")[0]):
        return False
    is_set_off = len(line.spans) > 1 and line.spans[0].text == mark
    return is_set_off or (above.text[-1] in ".:;" and not mark[-1].isalnum() and mark[0] != "[")


def _is_heading(line: Line, *, after_sentence: bool) -> bool:
    mark = read_mark(line.text)
    return bool(mark and mark.kind == "chapter" and (after_sentence or not mark.title))
