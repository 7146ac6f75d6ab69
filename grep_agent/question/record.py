"""A question, as every later stage knows it."""

from dataclasses import dataclass
from typing import Literal

# How it is to be answered. Only a led model's questions are told apart: a free one's are "open".
Form = Literal[
    "open",
    "fact",
    "yes-no",
    "list",
    "explain",
    "formula",
    "count",
    "both",
    "compare",
    "then",
    "about",
    "inventory",
    "mentions",
]


@dataclass(frozen=True)
class Question:
    """`query` is `text` in the language of the texts. `parts` are its steps, or its subject.

    `foreign` is the language of the likeliest texts, if that is not the question's.
    """

    text: str
    query: str
    language: str | None = None
    foreign: str | None = None
    form: Form = "open"
    parts: tuple[str, ...] = ()
    other_words: str = ""  # that a text might use instead of the query's
    is_step: bool = False  # of another question

    @property
    def languages(self) -> tuple[str, ...]:
        return (self.language or "en", *filter(None, [self.foreign]))
