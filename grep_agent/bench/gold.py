"""Find where the texts hold a question's answer."""

import re
from collections.abc import Sequence
from dataclasses import replace

import library
from grep_agent.bench.questions import Question
from grep_agent.bench.score import names
from grep_agent.evidence.passage import Passage
from grep_agent.languages.numbers import all_in_digits
from library import Hit, Shelf
from library.inner import words


def gold_passage(question: Question, shelf: Shelf) -> Passage | None:
    """Of the passages that hold an accepted answer, the one that fits the question best."""
    if not question.answers or question.yes_or_no:
        return None
    works = [question.file] if question.file else question.works
    query = f"{question.question} {' '.join(question.answers)}"
    for limit in (30, 300):
        for hit in library.grep(shelf, query, works=works, limit=limit, ranked=True).hits:
            if names(hit.snippet, question.answers):
                return Passage.of_hit(hit)
    hit_anywhere = _literal_hit(question, shelf, works)
    return Passage.of_hit(hit_anywhere) if hit_anywhere else None


def is_worked_out(question: Question) -> bool:
    """Whether a right answer may stand in no passage: a count, a sum, a list, or yes or no."""
    has_number = any(re.search(r"\d", all_in_digits(answer, 0)) for answer in question.answers)
    return bool(question.yes_or_no or question.all or (has_number and not question.edits))


def is_answered(question: Question, shelf: Shelf) -> bool:
    """The slower, ranked search also finds a number that the text spells otherwise."""
    return bool(_literal_hit(question, shelf, question.works) or gold_passage(question, shelf))


def is_stated(question: Question, shelf: Shelf) -> bool:
    """Whether each part of a right answer stands in the texts, and needs no working out."""
    if question.yes_or_no or not is_worked_out(question):
        return not question.yes_or_no
    works = (question.file,) if question.file and not question.all else question.works
    parts = (replace(question, answers=part, all=(), works=works) for part in question.parts)
    return all(_literal_hit(part, shelf, works) for part in parts)


def _literal_hit(question: Question, shelf: Shelf, works: Sequence[str]) -> Hit | None:
    """An answer's words in a row, with any punctuation between them."""
    for parts in filter(None, map(words, question.answers)):
        edge = r"\b" if all(part.isascii() for part in parts) else ""
        pattern = edge + r"\W*".join(parts) + edge
        if hits := library.grep(shelf, pattern, works=works, limit=1).hits:
            return hits[0]
    return None
