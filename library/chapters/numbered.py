"""Chooses, among all numbered lines, the ones that begin chapters."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from library.chapters.marks import Kind, Mark, read_mark
from library.chapters.paragraph import Paragraph, ends_sentence
from library.chapters.sizes import Sizes

_KINDS_BY_PREFERENCE: tuple[Kind, ...] = ("chapter", "roman", "arabic", "part")
_MAX_NESTED_RUNS = 8


@dataclass(frozen=True, slots=True)
class Numbered:
    index: int
    mark: Mark
    indented: bool

    @property
    def style(self) -> tuple[str, bool, bool]:
        return self.mark.label, bool(self.mark.title), self.indented


def mark_paragraphs(paragraphs: list[Paragraph]) -> tuple[list[Paragraph], list[Numbered]]:
    """Finds the numbered paragraphs, and parts each from any text that runs on below it."""
    parted: list[Paragraph] = []
    numbered: list[Numbered] = []
    for paragraph in paragraphs:
        mark = read_mark(paragraph.first_line) if paragraph.may_be_heading else None
        if mark and paragraph.first_break and _stands_alone(paragraph, mark):
            numbered.append(Numbered(len(parted), mark, paragraph.indented))
            parted.append(paragraph._replace(text=paragraph.first_line, first_break=0))
            rest = paragraph.text[paragraph.first_break :].lstrip(" ")
            line = paragraph.line and paragraph.line + 1
            paragraph = paragraph._replace(
                text=rest, line=line, first_break=0, gap=0, indented=False, level=0
            )
            mark = read_mark(rest)
        if mark and _is_short_enough(paragraph.text, mark):
            numbered.append(Numbered(len(parted), mark, paragraph.indented))
        parted.append(paragraph)
    return parted, numbered


def _stands_alone(paragraph: Paragraph, mark: Mark) -> bool:
    """Whether the second line begins something new, rather than carrying on a long title."""
    rest = paragraph.text[paragraph.first_break :].lstrip(" ")
    if not mark.title:
        return not read_mark(rest.split(" ", 1)[0]) or ends_sentence(rest) or bool(mark.label)
    is_prose = ends_sentence(rest) and not rest.isupper() and not rest[0].islower()
    return mark.kind == "chapter" and is_prose and (paragraph.first_break < 50 or len(rest) > 300)


def _is_short_enough(text: str, mark: Mark) -> bool:
    if mark.kind == "arabic" and mark.title:
        # Lists, footnotes, verses and speakers are numbered in this way too.
        return len(text) <= 100 and (text.isupper() or not ends_sentence(text))
    return len(text) <= (400 if mark.kind == "chapter" else 200)


def choose_chapters(numbered: list[Numbered], sizes: Sizes) -> list[Numbered]:
    """The first kind of numbering that spans the text."""
    fallback: list[Numbered] = []
    for kind in _KINDS_BY_PREFERENCE:
        found = _candidates([n for n in numbered if n.mark.kind == kind], kind, sizes)
        if not found or (kind != "chapter" and len(found) < 2):
            continue
        starts_early = sizes.between(0, found[0].index) <= max(sizes.total / 2, 200)
        largest = max(sizes.bodies([n.index for n in found]))
        if starts_early and len(found) > 1 and largest <= sizes.total * max(0.5, 2 / len(found)):
            return found
        if starts_early or (kind == "chapter" and len(found) > 1):
            fallback = fallback or found
    return fallback


def _candidates(found: list[Numbered], kind: Kind, sizes: Sizes) -> list[Numbered]:
    if kind in ("chapter", "part"):
        return _without_contents(found, sizes)
    # Apart, since `ADVENTURE I` right above `I.` is no list.
    labelled = _without_contents([n for n in found if n.mark.label], sizes)
    bare = _without_contents([n for n in found if not n.mark.label], sizes)
    return _in_sequence(sorted(labelled + bare, key=lambda n: n.index), sizes)


def _without_contents(found: list[Numbered], sizes: Sizes) -> list[Numbered]:
    """Drops lists of contents: rows of headings with next to no text between them."""
    bodies = sizes.bodies([n.index for n in found])
    little = min(1000, _typical(bodies) / 20)
    counts = Counter(entry.mark for entry in found)
    kept: list[Numbered] = []
    row: list[tuple[Numbered, int]] = []
    for entry, body in zip(found, bodies, strict=True):
        if body <= little:
            row.append((entry, body))
            continue
        # The last entry of a list is followed by a preface, and so seems to have a body.
        is_list = len(row) >= 3 or (
            bool(row) and not (kept or row[-1][1]) and counts[entry.mark] > 1
        )
        if not is_list and entry.mark.number != 1:
            kept += [short for short, size in row if size]
        if not is_list or _leaves_list(entry, row[0][0], kept):
            kept.append(entry)
        row = []
    return kept + [short for short, size in row if size and len(row) < 3]


def _leaves_list(entry: Numbered, first_listed: Numbered, kept: list[Numbered]) -> bool:
    """Whether the numbering starts afresh, or goes on from before the list."""
    before = (kept[-1].mark.number or 0) if kept else 0
    return entry.mark.number in (1, before + 1) or entry.mark == first_listed.mark


def _typical(bodies: list[int]) -> int:
    """The size of the chapter that holds a typical character."""
    remaining = sum(bodies) / 2
    for body in sorted(bodies):
        remaining -= body
        if remaining <= 0:
            return body
    return 0


def _in_sequence(found: list[Numbered], sizes: Sizes) -> list[Numbered]:
    """Keeps runs that count upwards. A run inside another one's chapter is dropped."""
    runs: list[list[Numbered]] = []
    for entry in found:
        position = _run_continued_by(entry, runs)
        if position is not None:
            del runs[position + 1 :]
            runs[position].append(entry)
        elif entry.mark.number == 1 or not runs or len(runs[-1]) == 1 != runs[-1][0].mark.number:
            runs.append([entry])
    runs = [run for run in runs if len(run) >= (2 if run[0].mark.number == 1 else 3)]
    steps = [median(sizes.between(a.index, b.index) for a, b in pairwise(run)) for run in runs]
    widest = max(steps, default=0)
    # Stanzas and notes at the end of the last chapter are numbered far more densely.
    return [n for run, step in zip(runs, steps, strict=True) if step * 10 >= widest for n in run]


def _run_continued_by(entry: Numbered, runs: list[list[Numbered]]) -> int | None:
    fits: list[tuple[bool, bool, int]] = []
    for position in range(max(0, len(runs) - _MAX_NESTED_RUNS), len(runs)):
        last = runs[position][-1]
        step = (entry.mark.number or 0) - (last.mark.number or 0)
        same_style = entry.style == last.style
        # One heading may be missing or misprinted.
        if step == 1 or (step == 2 and same_style and position == len(runs) - 1):
            fits.append((step == 1, same_style, position))
    return max(fits)[2] if fits else None
