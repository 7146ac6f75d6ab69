"""Find the passages nearest in meaning to a query, making their vectors on first use."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from grep_agent.records import Progress
from grep_agent.search.encoder import Encoder, Vectors
from grep_agent.search.store import VectorStore, key_of
from library import Hit
from library.book import Book
from library.sentences import PASSAGE_CHARS, Sentence, as_hit, length_of, runs_of, sentences_of

UNIT_CHARS = 450  # about the 128 tokens that the default model reads
_SAVED_EVERY = 64


@dataclass(frozen=True)
class _Embedded:
    """For each unit of a work: its vector, and its first sentence's paragraph index and offset."""

    vectors: Vectors
    starts: list[tuple[int, int]]


def units_of(book: Book) -> list[tuple[tuple[int, int], str]]:
    runs = (
        run
        for chapter in range(book.chapter_count + 1)
        for run in runs_of(book, chapter, UNIT_CHARS)
    )
    return [((run[0].index, run[0].start), " ".join(s.text.strip() for s in run)) for run in runs]


class Meaning:
    def __init__(self, encoder: Encoder, progress: Progress) -> None:
        self._encoder = encoder
        self._progress = progress
        self._store = VectorStore(encoder.identity)
        self._embedded: WeakKeyDictionary[Book, _Embedded] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def prepare(self, books: Sequence[Book]) -> None:
        """Embed the passages that the store lacks, saving them as they are made."""
        with self._lock:
            units = {book: units_of(book) for book in books if book not in self._embedded}
            texts = {key_of(text): text for each in units.values() for _, text in each}
            missing = [key for key in texts if key not in self._store.vectors]
            for done in range(0, len(missing), _SAVED_EVERY):
                self._progress("Preparing search", done, len(missing))
                keys = missing[done : done + _SAVED_EVERY]
                vectors = self._encoder.embed([texts[key] for key in keys]).astype(np.float16)
                self._store.add(dict(zip(keys, vectors, strict=True)))
            if missing:
                self._progress("Preparing search", len(missing), len(missing))
            for book, each in units.items():
                stored = [self._store.vectors[key_of(text)] for _, text in each]
                self._embedded[book] = _Embedded(
                    np.array(stored, np.float32), [at for at, _ in each]
                )

    def nearest(self, books: Sequence[Book], query: str, limit: int) -> list[Hit]:
        self.prepare(books)
        wanted = self._encoder.embed([query])[0]
        best: list[tuple[float, Book, tuple[int, int]]] = []
        for book in books:
            if (embedded := self._embedded[book]).starts:
                scores = embedded.vectors @ wanted
                top = np.argsort(-scores, kind="stable")[:limit]
                best += ((scores[unit], book, embedded.starts[unit]) for unit in top)
        best.sort(key=lambda entry: -entry[0])
        return [as_hit(book, _passage_from(book, *start)) for _, book, start in best[:limit]]


def _passage_from(book: Book, index: int, offset: int) -> list[Sentence]:
    """A unit, and as much of what follows as a passage holds."""
    passage: list[Sentence] = []
    for paragraph in range(index, book.indexes(book.chapter_of(index)).stop):
        for sentence in sentences_of(book, paragraph):
            if passage and length_of([*passage, sentence]) > PASSAGE_CHARS:
                return passage
            if paragraph > index or sentence.start >= offset:
                passage.append(sentence)
    return passage
