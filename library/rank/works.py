"""Count the terms in every work, which is quick, and choose the works to look into."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import stringzilla
from numpy.typing import NDArray

from library.book import Book
from library.fold import fold
from library.rank.occurrences import Offsets, occurrences_of
from library.rank.terms import Term
from library.rank.weights import Weights

MAX_OCCURRENCES = 40_000  # then the least likely works are left unvisited
_COMMON_DENSITY = 1 / 1200
_COMMON_COUNT = 3000
_BYTES_PER_OCCURRENCE = 1500  # scanning this much costs as much as handling one occurrence
_OCCURRENCES_PER_VISIT = 300  # and opening a work as much as this many
_LONG_WORK_BYTES = 50_000
_NONE = np.empty(0, np.int64)
_TITLE_WORD = re.compile(r"\w{4,}|\d+")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Visit:
    """A work that was looked into: each term's density there, and the `sought` ones' places."""

    book: Book
    in_work: Floats
    sought: NDArray[np.bool_]
    occurrences: list[Offsets]
    is_named: bool


@dataclass(frozen=True)
class Survey:
    """Each term's density in the library. `unvisited` counts the other works that have a term."""

    in_library: Floats
    visits: list[Visit]
    unvisited: int


def survey(books: Sequence[Book], terms: Sequence[Term], least: int, weights: Weights) -> Survey:
    """Looks into the likeliest works: `least` of them, if they are short."""
    texts = [book.folded for book in books]
    sizes = np.fromiter(map(len, texts), float) + 1
    counts = np.array([_counts(texts, term) for term in terms]).T
    totals = counts.sum(axis=0)
    wanted = totals < max(_COMMON_COUNT, sizes.sum() * _COMMON_DENSITY)
    if not totals[wanted].any():
        wanted[:] = True
    in_library = (totals + 1) / sizes.sum() + weights.rarest
    in_titles = _name_shares(books, terms, weights) * weights.title
    in_works = weights.work * counts / sizes[:, None] + in_titles
    # A long work may have a spot as good as any short note's, though it is thin in every term.
    at_best = in_works + (counts > 0) * weights.near / weights.near_reach
    likelihoods = np.log1p(at_best / in_library) @ [term.weight for term in terms]
    likelihoods += np.log1p(in_works / in_library) @ [0.1 + term.is_name for term in terms]
    is_whole = np.array([term.is_whole for term in terms])  # counted only after a space
    visits: list[Visit] = []
    spent = 0.0
    for number in np.argsort(-likelihoods, kind="stable"):
        book = books[number]
        is_short = len(book.folded) <= _LONG_WORK_BYTES
        sought = wanted | is_short
        present = (counts[number] > 0) | is_whole
        # Words that name a long work have done their job, and would only find its title page.
        is_title = in_titles[number] >= weights.title
        if 1 < is_title.sum() < (sought & present).sum() and not is_short:
            sought &= ~is_title | [
                term.is_name and term.word in book.outline.folded_titles[0] for term in terms
            ]
        occurrences = [
            occurrences_of(book, term) if is_sought else _NONE
            for term, is_sought in zip(terms, sought & present, strict=True)
        ]
        is_named = bool(in_titles[number].any())
        visits.append(Visit(book, in_works[number], sought, occurrences, is_named))
        spent += counts[number, sought].sum() + len(book.folded) / _BYTES_PER_OCCURRENCE
        if spent + max(len(visits) - least, 0) * _OCCURRENCES_PER_VISIT > MAX_OCCURRENCES:
            break
    return Survey(in_library, visits, max(int(counts.any(axis=1).sum()) - len(visits), 0))


def _counts(texts: Sequence[bytes], term: Term) -> Floats:
    needle = (f" {term.stem}" if term.is_whole else term.stem).encode()
    return np.fromiter(map(stringzilla.count, texts, repeat(needle)), float, len(texts))


def _name_shares(books: Sequence[Book], terms: Sequence[Term], weights: Weights) -> Floats:
    """For each work and term: how fully the question names a title, file or folder with it."""
    titles = [book.outline.folded_titles for book in books]
    shares = _shares(list(map("\n".join, titles)), terms)
    paths = fold("\0".join(book.file for book in books).replace("_", " ")).split("\0")
    parts = [path.rpartition("/") for path in paths]
    in_paths = _shares([name.rpartition(".")[0] for _, _, name in parts], terms)
    folders = {folder: row for row, folder in enumerate({folder for folder, _, _ in parts})}
    steps = [folder.split("/") for folder in folders]
    in_steps = _shares([step for each in steps for step in each], terms)
    in_folders = np.maximum.reduceat(in_steps, np.cumsum([0, *map(len, steps)])[:-1])
    in_paths = np.maximum(in_paths, in_folders[[folders[folder] for folder, _, _ in parts]])
    return np.maximum(shares, weights.path * in_paths)


def _shares(names: Sequence[str], terms: Sequence[Term]) -> Floats:
    """A name's further lines are other spellings of it."""
    named = np.zeros((len(names), len(terms)))
    everything = "\n".join(names)
    for column, term in enumerate(terms):
        if (stem := term.stem) in everything:
            search = term.expression.search
            named[[row for row, n in enumerate(names) if stem in n and search(n)], column] = 1
    rows = np.flatnonzero(named.any(axis=1)).tolist()
    lengths = [len(_TITLE_WORD.findall(names[row].partition("\n")[0])) or 1 for row in rows]
    named[rows] *= np.minimum(named[rows].sum(axis=1) / lengths, 1.0)[:, None] ** 3
    return named
