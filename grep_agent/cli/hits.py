"""Run a grep, and show hits."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import library
from grep_agent.cli.output import (
    highlighted,
    notify,
    open_texts,
    place,
    print_json,
    progress_bars,
    say,
    skipped_note,
)
from library import Hits, Shelf

DEFAULT_TEXTS = Path("texts")
DEFAULT_LIMIT = 20


def run_grep(
    pattern: str, works: Sequence[str], limit: int, ranked: bool, texts: Path, as_json: bool
) -> int:
    with progress_bars() as progress:
        shelf = open_texts(texts, progress)
        found = library.grep(shelf, pattern, works=works, limit=limit, ranked=ranked)
    return show_hits(found, shelf, as_json, lambda text: matches_in(text, pattern, ranked))


def show_hits(
    found: Hits, shelf: Shelf, as_json: bool, matches: Callable[[str], list[tuple[int, int]]]
) -> int:
    if not found.total and not library.list_works(shelf).works:
        notify(empty_note(str(shelf.folder)))
    if as_json:
        print_json(found)
    else:
        for hit in found.hits:
            say(*place(hit.title, hit.chapter, hit.paragraph, hit.file, hit.line, hit.page))
            spans = matches(hit.snippet) if sys.stdout.isatty() else []
            say(*highlighted(hit.snippet, spans), indent="  ")
            say()
        more = "; --limit shows more" if found.total > len(found.hits) else ""
        say((f"{len(found.hits)} of {found.total:,}{more}." if found.total else "No hit.", "dim"))
    if found.skipped and not found.total:
        notify(skipped_note(found.skipped))
    return 0 if found.total else 1


def matches_in(text: str, pattern: str, ranked: bool) -> list[tuple[int, int]]:
    from library.fold import fold, unfold_span
    from library.pattern import compile_pattern

    if not ranked:
        span = compile_pattern(pattern).span(fold(text), timeout_s=1)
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


def empty_note(folder: str) -> str:
    return f"{folder} has no readable text. Put documents in it, or name another with --texts."
