"""The commands that need no language model."""

import shlex
import sys
from collections.abc import Callable
from typing import Annotated

import typer

import library
from grep_agent.cli import options
from grep_agent.cli.options import DEFAULT_TEXTS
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
from library import Hits, Reading, Shelf


def works(texts: options.Texts = DEFAULT_TEXTS, as_json: options.AsJson = False) -> None:
    """List the works in the folder, and the files that were skipped.

    \b
    Example:
      grep-agent works --texts ~/Books
    """
    with progress_bars() as progress:
        listing = library.list_works(open_texts(texts, progress))
    if not listing.works:
        notify(_empty_note(str(texts)))
    if as_json:
        print_json(listing)
        return
    width = min(max((len(work.id) for work in listing.works), default=0), 32)
    for work in listing.works:
        chapters = f"  {work.chapters} chapter{'s' if work.chapters != 1 else ''}"
        say((f"{work.id:{width}}  ", "cyan"), work.title, (chapters, "dim"))
    for skipped in listing.skipped:
        say(("skipped ", "yellow"), f"{skipped.file}: {skipped.reason}")


def chapters(
    work: options.Work, texts: options.Texts = DEFAULT_TEXTS, as_json: options.AsJson = False
) -> None:
    """List the chapters of a work.

    \b
    Example:
      grep-agent chapters kerbrume
    """
    with progress_bars() as progress:
        found = library.list_chapters(open_texts(texts, progress), work)
    if as_json:
        print_json({"chapters": found})
        return
    for chapter in found:
        size = f"  {chapter.paragraphs} paragraph{'s' if chapter.paragraphs != 1 else ''}"
        say((f"{chapter.number:3}  ", "cyan"), chapter.title or "(untitled)", (size, "dim"))


def grep(
    pattern: Annotated[str, typer.Argument(help="A word, a phrase or a regular expression.")],
    scope: options.Works = None,
    limit: options.Limit = 20,
    ranked: Annotated[
        bool, typer.Option("--ranked", help="Take loose words or a question; best passages first.")
    ] = False,
    texts: options.Texts = DEFAULT_TEXTS,
    as_json: options.AsJson = False,
) -> None:
    """Find a pattern, ignoring case and accents.

    \b
    Examples:
      grep-agent grep "ile de kerbrume"
      grep-agent grep --ranked "what stops the ferry?"
    """
    with progress_bars() as progress:
        shelf = open_texts(texts, progress)
        found = library.grep(shelf, pattern, works=scope or (), limit=limit, ranked=ranked)
    _finish(found, shelf, as_json, lambda text: _matches(text, pattern, ranked))


def search(
    query: Annotated[str, typer.Argument(help="A question or a description, in any language.")],
    scope: options.Works = None,
    limit: options.Limit = 10,
    texts: options.Texts = DEFAULT_TEXTS,
    as_json: options.AsJson = False,
) -> None:
    """Find passages by meaning as well as by words (the search extra).

    \b
    Example:
      grep-agent search "who designed the lighthouse?"
    """
    from grep_agent.search import open_search

    with progress_bars() as progress:
        shelf = open_texts(texts, progress)
        found = open_search(progress)(shelf, query, works=scope or (), limit=limit)
    _finish(found, shelf, as_json, lambda text: _matches(text, query, ranked=True))


def read(
    work: options.Work,
    chapter: Annotated[int, typer.Argument(help="From 1; 0 is the text before the first heading.")],
    start: Annotated[int, typer.Argument(help="The first paragraph, from 1.")] = 1,
    count: Annotated[int, typer.Option(metavar="N", help="How many paragraphs, up to 30.")] = 30,
    offset: Annotated[
        int, typer.Option(metavar="N", help="Characters to skip in a very long paragraph.")
    ] = 0,
    texts: options.Texts = DEFAULT_TEXTS,
    as_json: options.AsJson = False,
) -> None:
    """Read paragraphs from a location.

    \b
    Example:
      grep-agent read orchard 2 1 --count 5
    """
    with progress_bars() as progress:
        shelf = open_texts(texts, progress)
        reading = library.read(shelf, work, chapter, start, count=count, offset=offset)
    if as_json:
        print_json(reading)
        return
    show_reading(reading)
    if following := reading.next:
        command = ["grep-agent", "read", reading.work, str(following.chapter), str(following.start)]
        command += ["--offset", str(following.offset)] if following.offset else []
        command += ["--texts", str(texts)] if texts != DEFAULT_TEXTS else []
        say((f"\nTo go on: {shlex.join(command)}", "dim"))


def show_reading(reading: Reading) -> None:
    say((reading.title, "cyan"), f", chapter {reading.chapter}  ", (reading.chapter_title, "bold"))
    for paragraph in reading.paragraphs:
        say((f"\n{paragraph.paragraph}  ", "dim"), paragraph.text)


def _finish(
    found: Hits, shelf: Shelf, as_json: bool, matches: Callable[[str], list[tuple[int, int]]]
) -> None:
    if not found.total and not library.list_works(shelf).works:
        notify(_empty_note(str(shelf.folder)))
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
    raise typer.Exit(0 if found.total else 1)


def _matches(text: str, pattern: str, ranked: bool) -> list[tuple[int, int]]:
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


def _empty_note(folder: str) -> str:
    return f"{folder} has no readable text. Put books or documents in it, or name another with --texts."
