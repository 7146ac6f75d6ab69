"""A ranked query: its terms, and what `"phrase"`, `-word`, `title:` and `section:` require."""

from dataclasses import dataclass

import regex

from library.book import Book
from library.fold import fold
from library.language import UNSPACED, words
from library.rank.occurrences import sections_of
from library.rank.terms import Term, searchable, terms_of
from library.rank.weights import Weights

# One letter or a number after a dash is a flag or a sign, and two dashes always are.
_OPERATOR = regex.compile(
    r"""(?<!\S)(?:(?P<name>(?i:title|section):|-)?["“„«](?P<value>[^"“”«»]+)["”“»]
    |(?P<name>(?i:title|section):)(?P<value>[^\s"]+)
    |(?P<name>-)(?P<value>\p{L}\w[\w'’-]*)(?!\S))""",
    regex.VERBOSE,
)
_QUESTION = regex.compile(r"(?s).*[?？؟](?![^\"”]*[\"”](?:\s|$))|")


@dataclass(frozen=True)
class Query:
    """The filters are whole words or phrases, folded."""

    terms: tuple[Term, ...]
    phrases: tuple[Term, ...] = ()
    unwanted: tuple[Term, ...] = ()
    titles: tuple[Term, ...] = ()
    sections: tuple[Term, ...] = ()

    @property
    def has_filters(self) -> bool:
        return bool(self.phrases or self.unwanted or self.titles or self.sections)

    def admits_work(self, book: Book) -> bool:
        name = _name(book)
        return (
            all(title.expression.search(name) for title in self.titles)
            and all(
                term.stem.encode() in book.folded or _names(book, term) for term in self.phrases
            )
            and all(_names(book, section) for section in self.sections)
        )

    def admits(self, book: Book, index: int, text: str) -> bool:
        """A phrase may also stand in the title or a heading: a text seldom repeats its own name."""
        headings = fold("\n".join(book.section(index)))
        named = f"{searchable(text)}\n{headings}\n{_name(book)}"
        return (
            all(section.expression.search(headings) for section in self.sections)
            and all(phrase.expression.search(named) for phrase in self.phrases)
            and not self.rejects(text)
        )

    def rejects(self, text: str) -> bool:
        """A text that itself has "-name" is about that flag, and so is wanted after all."""
        folded = f" {searchable(text)}" if self.unwanted else ""
        return any(
            t.expression.search(folded) and f" -{t.stem}" not in folded for t in self.unwanted
        )


def plain_query(text: str, weights: Weights) -> Query:
    return Query(tuple(terms_of(text, weights)))


def parsed_query(text: str, weights: Weights) -> Query:
    """Inside a question, that is before its question mark, quotes and dashes are punctuation."""
    asked = len((_QUESTION.match(text) or [""])[0])
    found: dict[str, list[Term]] = {"": [], "-": [], "title:": [], "section:": []}

    def take(match: "regex.Match[str]") -> str:
        name = (match["name"] or "").lower()
        value = fold(match["value"]).strip(" ?,.")
        if not words(value) or (match.start() < asked and not name.endswith(":")):
            return match[0]
        inner = value if regex.search(f"[{UNSPACED}]", value) else None
        is_whole = not inner and not name.endswith(":")
        found[name].append(Term(value, value, is_whole=is_whole, inner=inner))
        return " "

    loose = _OPERATOR.sub(take, text)
    phrases, unwanted, titles, sections = map(tuple, found.values())
    terms = (*(terms_of(loose, weights) if words(loose) else ()), *phrases) or (*titles, *sections)
    return (
        Query(terms, phrases, unwanted, titles, sections) if terms else plain_query(text, weights)
    )


def _names(book: Book, term: Term) -> bool:
    return term.stem in _name(book) or term.stem in sections_of(book).headings


def _name(book: Book) -> str:
    return "\n".join([*book.outline.folded_titles, searchable(book.file)])
