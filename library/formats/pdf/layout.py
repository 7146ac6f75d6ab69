"""Groups printed lines into paragraphs, by their spacing, indents and lengths."""

from collections import Counter, defaultdict
from itertools import pairwise

from library.chapters import Paragraph
from library.chapters.marks import read_mark
from library.chapters.paragraph import ends_sentence
from library.formats.lines import LineJoiner, is_unspaced
from library.formats.pdf.extract import Line

_LARGER = 1.15
_HEADING_GAP = 3  # large type sets a heading off as blank lines do in plain text


def body_size(lines: list[Line]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.text)
    return max(1.0, max(sizes, key=sizes.__getitem__, default=1.0))


def to_paragraphs(lines: list[Line]) -> list[Paragraph]:
    size = body_size(lines)
    joiner = LineJoiner("\n".join(line.text for line in lines), keep_hyphens=False)
    paragraphs = []
    for group in _groups(lines, size):
        first, text = group[0], joiner.join([line.text for line in group])
        is_large = first.size > _LARGER * size
        first_break = len(first.text) if len(first.text) < len(text) else 0
        gap = _HEADING_GAP if is_large else 1
        paragraphs.append(Paragraph(text, None, first.page, first_break, gap))
    return paragraphs


def _groups(lines: list[Line], size: float) -> list[list[Line]]:
    pitch = _line_pitch(lines, size)
    widths = _column_widths(lines)
    groups: list[list[Line]] = []
    current: list[Line] = []
    body: list[Line] = []
    for line in lines:
        if body and body[-1].page == line.page - 1 and current[-1].page < line.page:
            current = body  # Footnotes may stand between the halves of a sentence.
        scaled_pitch = pitch * max(1, line.size / size)
        if current and _continues(current[-1], line, scaled_pitch, widths[current[-1].page]):
            current.append(line)
        else:
            current = [line]
            groups.append(current)
        if current[0].size * _LARGER > size:
            body = current
    return groups


def _line_pitch(lines: list[Line], size: float) -> float:
    """The usual distance between the lines of one paragraph."""
    steps = Counter(
        round(above.y - line.y)
        for above, line in pairwise(lines)
        if 0.5 * size < above.y - line.y < 3 * size and line.text[0].islower()
    )
    return max(steps, key=steps.__getitem__, default=1.5 * size)


def _column_widths(lines: list[Line]) -> dict[int, float]:
    widths = defaultdict(list)
    for line in lines:
        widths[line.page].append(line.right - line.left)
    return {page: sorted(found)[len(found) * 3 // 4] for page, found in widths.items()}


def _continues(above: Line, line: Line, pitch: float, width: float) -> bool:
    step = above.y - line.y
    same_column = above.page == line.page and step > -pitch
    finished = ends_sentence(above.text)
    if same_column and step > 1.3 * pitch:
        return False
    if line.text[0].islower() and not finished:
        return True
    if max(above.size, line.size) > _LARGER * min(above.size, line.size):
        return False
    if _is_heading(line, after_sentence=finished) or (finished and not same_column):
        return False
    if finished and line.left > above.left + 0.5 * line.size:
        return False
    first_word = 1 if is_unspaced(line.text[0]) else len(line.text.partition(" ")[0]) + 1
    needed = (line.right - line.left) * first_word / len(line.text)
    filled = (above.right - above.left + needed) / max(width, 1)
    return filled >= (0.95 if finished else 0.7) and not _is_heading(above, after_sentence=False)


def _is_heading(line: Line, *, after_sentence: bool) -> bool:
    mark = read_mark(line.text)
    return bool(mark and mark.kind == "chapter" and (after_sentence or not mark.title))
