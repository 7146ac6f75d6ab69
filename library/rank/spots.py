"""Scan the texts for the terms, and score the spot around each occurrence.

A term counts by how much denser it is at a spot than in the library. Its density in the whole
work is part of that, so a hero's name points to his novel, and to no page of it in particular.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import stringzilla
from numpy.typing import NDArray

from library.book import Book
from library.language import words
from library.rank.terms import Term
from library.rank.weights import Weights

MAX_OCCURRENCES = 40_000  # then the least likely works are left unvisited
_COMMON_DENSITY = 1 / 1200
_COMMON_COUNT = 3000
_BYTES_PER_OCCURRENCE = 1500  # scanning this much costs as much as handling one occurrence
_SAME_SPOT_BYTES = 200
_LONG_WORK_BYTES = 50_000
_NONE = np.empty(0, np.int64)
_ASCII_WORD = np.array([code < 128 and chr(code).isalnum() for code in range(256)])
_ANY_WORD = _ASCII_WORD | (np.arange(256) >= 128)

Floats = NDArray[np.float64]
Offsets = NDArray[np.int64]


@dataclass(frozen=True)
class Spot:
    """`rarity` is what each term is worth inside this spot's work."""

    book: Book
    offset: int
    score: float
    rarity: Floats


@dataclass(frozen=True)
class _Visit:
    """A work that was looked into: each term's density there, and its occurrences."""

    book: Book
    in_work: Floats
    occurrences: list[Offsets]


def best_spots(
    books: Sequence[Book], terms: Sequence[Term], count: int, weights: Weights
) -> tuple[int, list[Spot]]:
    """How many paragraphs hold a term, and the best `count` spots."""
    in_library, visits = _visit_likely_works(books, terms, weights)
    names = np.array([term.is_name for term in terms])
    total = 0
    spots: list[Spot] = []
    for visit in visits:
        starts = np.asarray(visit.book.folded_starts)
        offsets, densities = _densities(visit, terms, weights)
        total += len(np.unique(starts.searchsorted(offsets, "right")))
        scores = np.log1p(densities / in_library[:, None]).sum(axis=0)
        scores += weights.name_in_work * np.log1p(visit.in_work / in_library)[names].sum()
        rarity = np.log1p(1 / weights.near_reach / (visit.in_work + in_library))
        rarity *= [len(each) > 0 for each in visit.occurrences]
        least = spots[-1].score if len(spots) == count else -1.0
        spots += (
            Spot(visit.book, int(offsets[peak]), float(scores[peak]), rarity)
            for peak in _peaks(offsets, scores, starts, count, least)
        )
        spots = sorted(spots, key=lambda spot: -spot.score)[:count]
    return total, spots


def _visit_likely_works(
    books: Sequence[Book], terms: Sequence[Term], weights: Weights
) -> tuple[Floats, list[_Visit]]:
    """Count the terms everywhere, which is quick, and locate them in the likeliest works."""
    sizes = np.array([len(book.folded) + 1 for book in books], dtype=float)
    needles = [(f" {t.stem}" if t.is_whole else t.stem).encode() for t in terms]
    counts = np.array([[stringzilla.count(b.folded, n) for n in needles] for b in books], float)
    totals = counts.sum(axis=0)
    wanted = totals < max(_COMMON_COUNT, sizes.sum() * _COMMON_DENSITY)
    if not totals[wanted].any():
        wanted[:] = True
    in_library = (totals + 1) / sizes.sum() + weights.rarest
    in_titles = np.array([_title_share(book, terms) for book in books]) * weights.title
    in_works = weights.work * counts / sizes[:, None] + in_titles
    likelihoods = np.log1p(in_works / in_library) @ [1 + term.is_name for term in terms]
    visits = []
    visited = 0.0
    for number in np.argsort(-likelihoods, kind="stable"):
        book = books[number]
        sought = wanted & ((counts[number] > 0) | [term.is_whole for term in terms])
        # Words that name a long work have done their job, and would only find its title page.
        is_title = in_titles[number] >= weights.title
        if 1 < is_title.sum() < sought.sum() and len(book.folded) > _LONG_WORK_BYTES:
            sought &= ~is_title | [
                term.is_name and term.word in book.outline.folded_titles[0] for term in terms
            ]
        occurrences = [
            _occurrences(book.folded, term) if is_sought else _NONE
            for term, is_sought in zip(terms, sought, strict=True)
        ]
        visits.append(_Visit(book, in_works[number], occurrences))
        visited += counts[number, wanted].sum() + len(book.folded) / _BYTES_PER_OCCURRENCE
        if visited > MAX_OCCURRENCES:
            break
    return in_library, visits


def _densities(visit: _Visit, terms: Sequence[Term], weights: Weights) -> tuple[Offsets, Floats]:
    """The offsets worth judging, and each term's density at each of them."""
    book = visit.book
    headed = _heading_matches(book, terms)
    chapter_starts = np.asarray(book.folded_starts)[book.outline.chapter_starts]
    openings = chapter_starts[:-1][headed.any(axis=0) & (np.diff(chapter_starts) > 0)]
    offsets = np.unique(np.concatenate([*visit.occurrences, openings]))
    if not len(offsets) and book.folded and any(_title_share(book, terms)):
        offsets = np.zeros(1, np.int64)
    chapters = chapter_starts.searchsorted(offsets, "right") - 1
    densities = np.array([_density(offsets, each, weights) for each in visit.occurrences])
    return offsets, densities + weights.heading * headed[:, chapters] + visit.in_work[:, None]


def _title_share(book: Book, terms: Sequence[Term]) -> list[float]:
    """For each term in one of the work's titles, how much of that title the question names."""
    shares = [0.0] * len(terms)
    length = max(sum(len(word) > 3 for word in words(book.outline.folded_titles[0])), 1)
    for title in book.outline.folded_titles:
        named = [term.stem in title and bool(term.expression.search(title)) for term in terms]
        if any(named):
            share = min(sum(named) / length, 1.0)
            shares = [max(old, new * share**3) for old, new in zip(shares, named, strict=True)]
    return shares


def _heading_matches(book: Book, terms: Sequence[Term]) -> NDArray[np.bool_]:
    headings = book.outline.folded_headings
    matches = np.zeros((len(terms), book.chapter_count + 1), bool)
    for row, term in enumerate(terms):
        if term.stem in headings:
            for match in term.expression.finditer(headings):
                matches[row, headings.count("\n", 0, match.start())] = True
    return matches


def _occurrences(folded: bytes, term: Term) -> Offsets:
    stem = term.stem.encode()
    found: list[int] = []
    offset = stringzilla.find(folded, stem)
    while offset >= 0:
        found.append(offset)
        offset = stringzilla.find(folded, stem, offset + 1)
    offsets = np.array(found, np.int64)
    if term.is_unspaced:
        return offsets
    text = np.frombuffer(folded, np.uint8)
    in_word = _ASCII_WORD if stem.isascii() else _ANY_WORD
    is_word: NDArray[np.bool_] = ~in_word[text[offsets - 1]]  # at 0, the closing line break
    if term.is_whole:
        ends = offsets + len(stem)
        is_word &= ~in_word[text[ends + (text[ends] == ord("s"))]]
    return np.extract(is_word, offsets)


def _density(offsets: Offsets, occurrences: Offsets, weights: Weights) -> Floats:
    """At each offset, from the term's nearest occurrence."""
    if not len(occurrences):
        return np.zeros(len(offsets))
    after = occurrences.searchsorted(offsets).clip(max=len(occurrences) - 1)
    distances = np.minimum(abs(occurrences[after] - offsets), abs(occurrences[after - 1] - offsets))
    density: Floats = weights.near / weights.near_reach * np.exp(-distances / weights.near_reach)
    reach = weights.around_reach
    density += weights.around / reach * np.exp(-distances / reach)
    return density


def _peaks(
    offsets: Offsets, scores: Floats, starts: NDArray[np.uint32], count: int, least: float
) -> list[int]:
    """The best offsets, less those that stand close to a better one in the same paragraph."""
    contenders = np.flatnonzero(scores > least)
    contenders = contenders[np.argsort(-scores[contenders], kind="stable")]
    paragraphs = starts.searchsorted(offsets[contenders], "right")
    taken: dict[int, list[int]] = {}
    peaks: list[int] = []
    for index, paragraph in zip(contenders.tolist(), paragraphs.tolist(), strict=True):
        offset, neighbours = int(offsets[index]), taken.setdefault(paragraph, [])
        if all(abs(offset - other) > _SAME_SPOT_BYTES for other in neighbours):
            neighbours.append(offset)
            peaks.append(index)
            if len(peaks) == count:
                break
    return peaks
