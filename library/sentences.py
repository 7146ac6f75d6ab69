"""Cut a work's paragraphs into sentences, and join sentences into a passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import regex

from library.book import Book
from library.document import MAX_LABEL_CHARS, Kind, label
from library.records import Hit

PASSAGE_CHARS = 600
LONG_PASSAGE_CHARS = 1000  # for a list or a block of code that would otherwise be cut
_LONGEST_ROW = 2000
_LONGEST_PIECE = 300
# A full stop after an initial or a short title (M., Mr., Dr.) ends nothing.
_END = regex.compile(
    r"(?<!\b\p{Lu}\p{Ll}{0,2})[.!?…؟।]+(?:\s?[»”\"')_])*\s+(?=[^\p{Ll}\d])|[。！？]+[」』”]*"
)
_PAUSES = (regex.compile(r"(?r)[;:；]\s*|[,，、]\s+|[，、]"), regex.compile(r"(?r)\s"))


@dataclass(frozen=True)
class Sentence:
    """A stretch of the paragraph at `index`, with the space that follows it."""

    index: int
    start: int
    text: str
    kind: Kind = "text"


def sentence_ends(text: str) -> list[int]:
    return [match.end() for match in _END.finditer(text)]


def split(text: str) -> list[tuple[int, str]]:
    """Each sentence and where it starts. Very long ones are cut at a pause."""
    pieces = []
    start = 0
    for end in [*sentence_ends(text), len(text)]:
        while start < end:
            cut = end if end - start <= _LONGEST_PIECE else _pause(text, start)
            pieces.append((start, text[start:cut]))
            start = cut
    return pieces


def _pause(text: str, start: int) -> int:
    for pause in _PAUSES:
        if match := pause.search(text, start + _LONGEST_PIECE // 3, start + _LONGEST_PIECE):
            return match.end()
    return start + _LONGEST_PIECE


def sentences_of(book: Book, index: int) -> list[Sentence]:
    """A row is not cut, unless it is enormous, and nor is an ordinary line of code."""
    text, kind = book.text(index), book.kind(index)
    if text and len(text) <= {"row": _LONGEST_ROW, "code": _LONGEST_PIECE}.get(kind, 0):
        return [Sentence(index, 0, text, kind)]
    return [Sentence(index, start, piece, kind) for start, piece in split(text)]


def runs_of(book: Book, chapter: int, max_chars: int = PASSAGE_CHARS) -> Iterator[list[Sentence]]:
    """A whole chapter, as passages that follow each other.

    They end with a paragraph where they can, so that an edit changes only its neighbours.
    """
    run: list[Sentence] = []
    for index in book.indexes(chapter):
        for sentence in sentences_of(book, index):
            if run and length_of([*run, sentence]) > max_chars:
                yield run
                run = []
            run.append(sentence)
        if run and length_of(run) > max_chars * 0.6:
            yield run
            run = []
    if run:
        yield run


def length_of(sentences: Sequence[Sentence]) -> int:
    breaks = sentences[-1].index - sentences[0].index
    return sum(len(sentence.text) for sentence in sentences) + breaks


def as_hit(book: Book, sentences: Sequence[Sentence]) -> Hit:
    """One line for each paragraph that the sentences touch."""
    paragraphs = groupby(sentences, key=lambda sentence: sentence.index)
    lines = ["".join(sentence.text for sentence in group).rstrip() for _, group in paragraphs]
    first = sentences[0]
    if first.kind == "row" and first.start:  # the first cell says whose row it is
        cell = label(book.text(first.index).partition("; ")[0], MAX_LABEL_CHARS)
        lines[0] = f"{cell} … {lines[0]}"
    hit = book.hit(first.index, "\n".join(lines))
    if first.kind == "heading":  # the passage is about what stands under it
        return replace(hit, section=book.section(sentences[-1].index))
    return hit
