"""Whom or what a question is about, and whether a text speaks of them."""

import re

import regex

from library.fold import fold
from library.language import language_votes

_NAME = regex.compile(r"(?<=[\w,] |['’])\p{Lu}\w{2,}(?:[ -]\p{Lu}\w+)*")
_YEAR = re.compile(r"\b(?:[Ii]n|[Ee]n) ((?:1\d|20)\d\d)\b")
_STEM_CHARS = 6


def names_in(question: str, query: str) -> list[str]:
    """The names and years that survive in `query`, the question as the texts' language puts it."""
    votes = language_votes(query)
    if votes["german"] == max(votes.values()) > 0:  # where every noun has a capital
        return []
    found = [*_NAME.findall(query), *_YEAR.findall(query)]
    return [name for name in found if fold(name) in fold(question)]


def absent(names: list[str], *folded_texts: bytes) -> list[str]:
    """Those whose last word is in none of the texts. A person often goes by that word alone."""
    return [name for name in names if not any(map(_sought(name).search, folded_texts))]


def _sought(name: str) -> re.Pattern[bytes]:
    """At the start of a word only. With the literal first, the scan stays quick."""
    stem = re.escape(fold(re.split("[ -]", name)[-1])[:_STEM_CHARS].encode())
    return re.compile(stem + b"(?<![a-z]" + stem + b")")
