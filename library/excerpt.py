"""Cut a snippet out of a paragraph."""

from library.fold import unfold_span

SNIPPET_CHARS = 240
_LONGEST_WORD = 24


def around(text: str, folded_start: int, folded_end: int) -> str:
    """The text on both sides of a span of its folded form, cut between words."""
    if len(text) <= SNIPPET_CHARS:
        return text
    start, end = unfold_span(text, folded_start, folded_end)
    end = min(end, start + SNIPPET_CHARS)
    first = max(0, min((start + end - SNIPPET_CHARS) // 2, len(text) - SNIPPET_CHARS))
    return trim(text, first, first + SNIPPET_CHARS, keep=(start, end))


def trim(text: str, first: int, last: int, keep: tuple[int, int]) -> str:
    """`text[first:last]` less any broken word at its ends, but with all of `keep`."""
    if first > 0:
        first = max(first, text.find(" ", first - 1, min(first + _LONGEST_WORD, keep[0])) + 1)
    if last < len(text):
        space = text.rfind(" ", max(last - _LONGEST_WORD, keep[1]), last + 1)
        last = space if space > 0 else last
    return text[first:last]
