"""Questions on the library itself, which code answers for a led model.

Each function returns None if, on a closer look, the question is an ordinary one.
"""

import re
from dataclasses import replace

import library
from grep_agent.answering.case import Candidate, Case
from grep_agent.evidence.passage import cited
from grep_agent.evidence.subject import names_work, own_words
from grep_agent.question.record import Question
from grep_agent.question.understand import translated
from grep_agent.records import Citation, Claim, Step
from grep_agent.wording import counted
from library.inner import Book, fold

_MOST_WORDS = 2  # "How many books does the cook own?" has more, and is not about the library
_LISTED = 50
_CITED_WORKS = 12


def work_meant(case: Case, text: str) -> Book | None:
    books = case.finder.books
    asked = set(own_words(text))
    named = (book for book in books if len(books) == 1 or names_work(text, book.outline.title))
    return max(
        named, key=lambda book: len(asked & set(own_words(book.outline.title))), default=None
    )


def of_inventory(case: Case, question: Question) -> Candidate | None:
    books = case.finder.books
    book = work_meant(case, question.text) if question.parts == ("chapters",) else None
    if len(own_words(question.text, book.outline.title if book else "")) > _MOST_WORDS + 1:
        return None
    if book:
        summary = counted(book.chapter_count, "chapter")
        case.inquiry.use(lambda: Step("tool", "list_chapters", summary, {"work": book.id}, summary))
        return _exact(str(book.chapter_count))
    if question.parts == ("chapters",):
        return None
    summary = counted(len(books), "work")
    case.inquiry.use(lambda: Step("tool", "list_works", summary, {}, summary))
    if question.parts == ("count",):
        return _exact(str(len(books)))
    return _listed([book.outline.title for book in books])


def of_mentions(case: Case, question: Question) -> Candidate | None:
    """Every work that has the words, as asked or as the texts' language spells them."""
    finder, spellings = case.finder, [question.parts[0]]
    if question.foreign:
        spellings.append(translated(case.inquiry, question.parts[0], question.foreign))
    stems = (fold(each).strip("\"'.? ").removesuffix("s") for each in spellings)
    escaped = map(re.escape, dict.fromkeys(filter(None, stems)))
    pattern = "|".join(rf"\b{stem}s?\b" if stem.isascii() else stem for stem in escaped)
    counts = library.grep(finder.shelf, pattern, works=finder.scope, limit=0).counts
    summary = counted(len(counts), "work")
    case.inquiry.use(lambda: Step("tool", "grep", summary, {"pattern": pattern}, summary))
    most_first = sorted(counts, key=lambda count: -count.paragraphs)
    citations = tuple(
        replace(cited(hit), supports=hit.title)
        for count in most_first[:_CITED_WORKS]
        for hit in library.grep(finder.shelf, pattern, works=[count.work], limit=1).hits
    )
    if not counts:
        return None
    listed = _listed([count.title for count in most_first], citations)
    return listed if listed.note else listed.noting(f"{summary} with these words.")


def _listed(titles: list[str], citations: tuple[Citation, ...] = ()) -> Candidate:
    listed = _exact("; ".join(titles[:_LISTED]), citations)
    return listed.noting(f"The first {_LISTED} of {len(titles):,}.") if titles[_LISTED:] else listed


def _exact(answer: str, citations: tuple[Citation, ...] = ()) -> Candidate:
    return Candidate(Claim(answer, citations), (), 1.0)
