"""Where a pattern, or a question's words, stand in a text: for highlighting."""

from library.fold import fold, unfold_span
from library.pattern import compile_pattern


def matches_in(text: str, pattern: str, ranked: bool, fixed: bool = False) -> list[tuple[int, int]]:
    if not ranked:
        span = compile_pattern(pattern, fixed).span(fold(text), timeout_s=1)
        return [unfold_span(text, *span)] if span else []
    from library.language import WORD
    from library.rank.terms import terms_of
    from library.rank.weights import Weights

    terms = terms_of(pattern, Weights())
    return [
        word.span()
        for word in WORD.finditer(text)
        if any(term.expression.match(fold(word[0])) for term in terms)
    ]
