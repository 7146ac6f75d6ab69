"""Whom or what a question is about, and whether a text speaks of them."""

import re

import regex

from library.inner import fold, function_words, words

_NAME = regex.compile(r"(?<=[\w,] |['’])\p{Lu}\w{2,}(?:[ -]\p{Lu}\w+)*|\b(?:1\d|20)\d\d\b")
_STEM_CHARS = 6
_OTHER_WORDS = 2  # people misremember a title, or spell its number out


def names_in(text: str) -> list[str]:
    """Names and years."""
    return _NAME.findall(text)


def own_words(text: str, but: str = "") -> list[str]:
    """Without its function words, and without those that `but` has."""
    left_out = function_words(text) | set(words(re.sub("[_/]", " ", but)))
    return [word for word in words(re.sub("[_/]", " ", text)) if word not in left_out]


def absent(names: list[str], *folded_texts: bytes) -> list[str]:
    """Those whose last word is in none of the texts. A person often goes by that word alone."""
    return [name for name in names if not any(map(_sought(name).search, folded_texts))]


def names_work(question: str, title: str) -> bool:
    """Whether the question has at least half of the title's longer words, and two if it can."""
    wanted = {word for word in words(title) if len(word) > 3} or set(words(title))
    named = len(wanted & set(words(question)))
    return named * 2 >= len(wanted) and named >= min(len(wanted), 2) > 0


def is_set_in(question: str, title: str) -> bool:
    """Whether the question opens as in "In North Road, who…", which rules out other works."""
    opening, comma, _ = question.partition(",")
    leads_in = set(words(opening)[:1]) <= function_words(question) - set(words(title)[:1])
    is_title = names_work(opening, title) and len(own_words(opening, title)) <= _OTHER_WORDS
    return bool(comma) and leads_in and is_title


def _sought(name: str) -> re.Pattern[bytes]:
    """At the start of a word only. With the literal first, the scan stays quick."""
    stem = re.escape(fold(re.split("[ -]", name)[-1])[:_STEM_CHARS].encode())
    return re.compile(stem + b"(?<![a-z]" + stem + b")")
