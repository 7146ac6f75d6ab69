"""Score the spot around each occurrence of a term.

A term counts by how much denser it is at a spot than in the library. Its density in the whole
work is part of that, so a hero's name points to his novel, and to no page of it in particular.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from library.book import Book
from library.rank.occurrences import Offsets, sections_of
from library.rank.query import Query
from library.rank.weights import Weights
from library.rank.works import Floats, Visit, survey

_SAME_SPOT_BYTES = 200
_SHORTEST_SECTION_BYTES = 1000


@dataclass(frozen=True)
class Spot:
    """`rarity` is what each term is worth inside this spot's work."""

    book: Book
    offset: int
    score: float
    rarity: tuple[float, ...]


def best_spots(
    books: Sequence[Book], query: Query, count: int, weights: Weights
) -> tuple[int, list[Spot]]:
    """How many paragraphs hold a term, and the best `count` spots."""
    found = survey(books, query.terms, count, weights)
    in_library = found.in_library
    names = np.array([term.is_name for term in query.terms])
    worth = np.array([term.weight for term in query.terms])
    total = 0 if query.has_filters else found.unvisited
    spots: list[Spot] = []
    for visit in found.visits:
        book = visit.book
        offsets, densities = _densities(visit, query, weights)
        indexes = np.asarray(book.folded_starts).searchsorted(offsets, "right") - 1
        scores = worth @ np.log1p(densities / in_library[:, None])
        scores += weights.name_in_work * np.log1p(visit.in_work / in_library)[names].sum()
        admitted = set(indexes.tolist())
        if query.has_filters:
            admitted = {index for index in admitted if query.admits(book, index, book.text(index))}
            scores[~np.isin(indexes, list(admitted))] = -1
        total += len(admitted)
        least = spots[-1].score if len(spots) == count else -1.0
        if peaks := _peaks(book, offsets, indexes, scores, count, least):
            rarities = tuple((worth * _rarity(visit, in_library, weights)).tolist())
            spots += (Spot(book, int(offsets[at]), float(scores[at]), rarities) for at in peaks)
            spots = sorted(spots, key=lambda spot: -spot.score)[:count]
    return total, spots


def _rarity(visit: Visit, in_library: Floats, weights: Weights) -> Floats:
    size = len(visit.book.folded)
    usual = in_library + visit.in_work * size / (size + weights.short_work)
    rarity: Floats = np.log1p(1 / weights.near_reach / usual) * visit.sought
    return rarity


def _densities(visit: Visit, query: Query, weights: Weights) -> tuple[Offsets, Floats]:
    """The offsets worth judging, and each term's density at each of them."""
    sections = sections_of(visit.book)
    headed = sections.naming(query.terms)
    offsets = np.unique(np.concatenate([*visit.occurrences, sections.starts[headed.any(axis=0)]]))
    if not len(offsets):
        if not (visit.book.folded and visit.is_named):
            return offsets, np.zeros((len(query.terms), 0))
        offsets = np.zeros(1, np.int64)
    bounds = np.append(sections.starts, len(visit.book.folded))
    counts = np.array([np.diff(each.searchsorted(bounds)) for each in visit.occurrences])
    sizes = np.diff(bounds) + _SHORTEST_SECTION_BYTES
    in_sections = weights.heading * headed + weights.section * counts / sizes
    in_sections = in_sections[:, sections.starts.searchsorted(offsets, "right") - 1]
    densities = np.array([_density(offsets, each, weights) for each in visit.occurrences])
    return offsets, densities + in_sections + visit.in_work[:, None]


def _density(offsets: Offsets, occurrences: Offsets, weights: Weights) -> Floats:
    """At each offset, from the term's nearest occurrence."""
    if not len(occurrences):
        return np.zeros(len(offsets))
    after = np.minimum(occurrences.searchsorted(offsets), len(occurrences) - 1)
    distances = np.minimum(abs(occurrences[after] - offsets), abs(occurrences[after - 1] - offsets))
    density: Floats = weights.near / weights.near_reach * np.exp(-distances / weights.near_reach)
    reach = weights.around_reach
    density += weights.around / reach * np.exp(-distances / reach)
    return density


def _peaks(
    book: Book, offsets: Offsets, indexes: Offsets, scores: Floats, count: int, least: float
) -> list[int]:
    """The best offsets, less those that stand close to a better one in the same paragraph.

    A work's rows, which all repeat their headers, may take only half of the places.
    """
    contenders = np.flatnonzero(scores > least)
    contenders = contenders[np.argsort(-scores[contenders], kind="stable")]
    taken: dict[int, list[int]] = {}
    peaks: list[int] = []
    rows = 0
    for at, index in zip(contenders.tolist(), indexes[contenders].tolist(), strict=True):
        offset, is_row = int(offsets[at]), book.kind(index) == "row"
        if is_row and (index in taken or rows >= count // 2):
            continue
        neighbours = taken.setdefault(index, [])
        if all(abs(offset - other) > _SAME_SPOT_BYTES for other in neighbours):
            neighbours.append(offset)
            peaks.append(at)
            rows += is_row
            if len(peaks) == count:
                break
    return peaks
