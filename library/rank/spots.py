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
from library.fold import fold
from library.language import words
from library.rank.terms import Term
from library.rank.weights import Weights

MAX_OCCURRENCES = 40_000  # then the least likely works are left unvisited
_COMMON_DENSITY = 1 / 1200
_COMMON_COUNT = 3000
_SAME_SPOT_BYTES = 200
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


def best_spots(
    books: Sequence[Book], terms: Sequence[Term], count: int, weights: Weights
) -> tuple[int, list[Spot]]:
    """How many paragraphs hold a term, and the best `count` spots."""
    sizes = np.array([len(book.folded) + 1 for book in books], dtype=float)
    needles = [(f" {t.stem}" if t.is_whole else t.stem).encode() for t in terms]
    counts = np.array([[stringzilla.count(b.folded, n) for n in needles] for b in books], float)
    totals = counts.sum(axis=0)
    wanted = totals < max(_COMMON_COUNT, sizes.sum() * _COMMON_DENSITY)
    wanted[totals.argmin()] = True
    if not totals[wanted].any():
        wanted[:] = True
    in_library = (totals + 1) / sizes.sum() + weights.rarest
    in_titles = np.array([_title_share(book, terms) for book in books]) * weights.title
    in_works = weights.work * counts / sizes[:, None] + in_titles
    names = np.array([term.is_name for term in terms])
    likelihoods = np.log1p(in_works / in_library)
    name_bonuses = weights.name_in_work * likelihoods[:, names].sum(axis=1)

    total, visited = 0, 0.0
    spots: list[Spot] = []
    for number in np.argsort(-likelihoods.sum(axis=1) - name_bonuses, kind="stable"):
        if visited > MAX_OCCURRENCES:
            break
        visited += counts[number, wanted].sum()
        book, in_work = books[number], in_works[number]
        found = [
            _occurrences(book.folded, term)
            if is_wanted and (seen or term.is_whole or book.folded.startswith(needle))
            else np.empty(0, np.int64)
            for term, needle, is_wanted, seen in zip(terms, needles, wanted, counts[number], strict=True)
        ]
        headed = _heading_matches(book, terms)
        starts = np.asarray(book.folded_starts)
        chapter_starts = starts[book.outline.chapter_starts]
        openings = chapter_starts[:-1][headed.any(axis=0) & (np.diff(chapter_starts) > 0)]
        offsets = np.unique(np.concatenate([*found, openings]))
        if not len(offsets) and in_titles[number].any():
            offsets = np.zeros(1, np.int64)
        total += len(np.unique(starts.searchsorted(offsets, "right")))
        chapters = chapter_starts.searchsorted(offsets, "right") - 1
        densities = np.array([_density(offsets, each, weights) for each in found])
        densities += weights.heading * headed[:, chapters] + in_work[:, None]
        scores = np.log1p(densities / in_library[:, None]).sum(axis=0) + name_bonuses[number]
        rarity = np.log1p(1 / weights.near_reach / (in_work + in_library)) * wanted
        least = spots[-1].score if len(spots) == count else -1.0
        spots += (
            Spot(book, int(offsets[peak]), float(scores[peak]), rarity)
            for peak in _peaks(offsets, scores, starts, count, least)
        )
        spots = sorted(spots, key=lambda spot: -spot.score)[:count]
    return total, spots


def _title_share(book: Book, terms: Sequence[Term]) -> list[float]:
    """For each term in the work's title, how much of the title the question names."""
    title = fold(book.outline.title)
    named = [term.stem in title and bool(term.expression.search(title)) for term in terms]
    if not any(named):
        return [0.0] * len(terms)
    share = min(sum(named) / max(sum(len(word) > 3 for word in words(title)), 1), 1.0)
    return [is_named * share**3 for is_named in named]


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
    offsets = offsets[~in_word[text[offsets - 1]]]  # the text ends with a line break, so -1 is safe
    if term.is_whole:
        ends = offsets + len(stem)
        offsets = offsets[~in_word[text[ends + (text[ends] == ord("s"))]]]
    return offsets


def _density(offsets: Offsets, occurrences: Offsets, weights: Weights) -> Floats:
    """At each offset, from the term's nearest occurrence."""
    if not len(occurrences):
        return np.zeros(len(offsets))
    after = occurrences.searchsorted(offsets).clip(max=len(occurrences) - 1)
    distances = np.minimum(abs(occurrences[after] - offsets), abs(occurrences[after - 1] - offsets))
    density: Floats = weights.near / weights.near_reach * np.exp(-distances / weights.near_reach)
    density += weights.around / weights.around_reach * np.exp(-distances / weights.around_reach)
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
