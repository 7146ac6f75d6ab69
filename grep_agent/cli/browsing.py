"""The commands that need no language model."""

import shlex
from typing import Annotated

import typer

import library
from grep_agent.cli import options
from grep_agent.cli.hits import (
    DEFAULT_LIMIT,
    empty_note,
    exit_status,
    run_grep,
    show_hits,
)
from grep_agent.cli.output import (
    notify,
    open_texts,
    print_json,
    progress_bars,
    say,
    some_names,
    texts_or_default,
)
from library import Reading
from library.shelf import pinned
from library.spans import matches_in


def works(
    ocr: Annotated[
        bool, typer.Option("--ocr", help="First read all scans and pictures (the ocr extra).")
    ] = False,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """List the works in the folder, and the files that were skipped.

    \b
    Example:
      grep-agent works --texts ~/Books
    """
    with progress_bars() as progress:
        shelf = open_texts(texts, progress, globs, all_files)
        listing = library.list_works(pinned(shelf, with_all_ocr=ocr))
    if not listing.works:
        notify(empty_note(shelf, globs))
    if as_json:
        print_json(listing)
        return
    width = min(max((len(work.id) for work in listing.works), default=0), 32)
    for work in listing.works:
        chapters = f"  {work.chapters} chapter{'s' if work.chapters != 1 else ''}"
        say((f"{work.id:{width}}  ", "cyan"), work.title, (chapters, "dim"))
    by_reason: dict[str, list[str]] = {}
    for skipped in listing.skipped:
        by_reason.setdefault(skipped.reason, []).append(skipped.file)
    for reason, files in by_reason.items():
        say(("skipped ", "yellow"), f"{some_names(files)}: {reason}")


def chapters(
    work: options.Work,
    texts: options.Texts = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """List the chapters of a work.

    \b
    Example:
      grep-agent chapters kerbrume
    """
    with progress_bars() as progress:
        found = library.list_chapters(open_texts(texts, progress, all_files=all_files), work)
    if as_json:
        print_json({"chapters": found})
        return
    for chapter in found:
        size = f"  {chapter.paragraphs} paragraph{'s' if chapter.paragraphs != 1 else ''}"
        say((f"{chapter.number:3}  ", "cyan"), chapter.title or "(untitled)", (size, "dim"))


def grep(
    pattern: Annotated[str, typer.Argument(help="A word, a phrase or a regular expression.")],
    scope: options.Works = None,
    limit: options.Limit = DEFAULT_LIMIT,
    ranked: Annotated[
        bool, typer.Option("--ranked", help="Take loose words or a question; best passages first.")
    ] = False,
    fixed: Annotated[
        bool, typer.Option("--fixed-strings", "-F", help="No character is special.")
    ] = False,
    files: Annotated[
        bool, typer.Option("--files-with-matches", "-l", help="Only name the files that match.")
    ] = False,
    count: Annotated[
        bool, typer.Option("--count", "-c", help="Only count each file's matching paragraphs.")
    ] = False,
    context: Annotated[
        int,
        typer.Option("--context", "-C", metavar="N", help="Show N paragraphs around each hit."),
    ] = 0,
    offset: Annotated[int, typer.Option(min=0, metavar="N", help="Skip the first N hits.")] = 0,
    ignore_case: Annotated[
        bool, typer.Option("--ignore-case", "-i", help="Changes nothing: case is always ignored.")
    ] = False,
    habits: Annotated[bool, typer.Option("-n", "-r", "-E", hidden=True)] = False,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Find a pattern, ignoring case and accents.

    \b
    Examples:
      grep-agent grep "ile de kerbrume"
      grep-agent grep -l -g "*.md" frost
      grep-agent grep --ranked "what stops the ferry?"
    """
    status = run_grep(
        pattern,
        texts=texts,
        globs=globs,
        all_files=all_files,
        works=scope or (),
        limit=limit,
        offset=offset,
        context=context,
        ranked=ranked,
        fixed=fixed,
        files=files,
        count=count,
        as_json=as_json,
    )
    raise typer.Exit(status)


def search(
    query: Annotated[str, typer.Argument(help="A question or a description, in any language.")],
    scope: options.Works = None,
    limit: options.Limit = 10,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Find passages by meaning as well as by words (the search extra).

    \b
    Example:
      grep-agent search "who designed the lighthouse?"
    """
    from grep_agent.search import open_search

    with progress_bars() as progress:
        shelf = open_texts(texts, progress, globs, all_files)
        found = open_search(progress)(shelf, query, works=scope or (), limit=limit)
    if as_json:
        print_json(found)
    else:
        show_hits(found, lambda text: matches_in(text, query, ranked=True))
    raise typer.Exit(exit_status(found, shelf, globs))


def read(
    work: options.Work,
    chapter: Annotated[int, typer.Argument(help="From 1; 0 is the text before the first heading.")],
    start: Annotated[int, typer.Argument(help="The first paragraph, from 1.")] = 1,
    count: Annotated[int, typer.Option(metavar="N", help="How many paragraphs, up to 30.")] = 30,
    offset: Annotated[
        int, typer.Option(metavar="N", help="Characters to skip in a very long paragraph.")
    ] = 0,
    texts: options.Texts = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Read paragraphs from a location.

    \b
    Example:
      grep-agent read orchard 2 1 --count 5
    """
    with progress_bars() as progress:
        shelf = open_texts(texts, progress, all_files=all_files)
        reading = library.read(shelf, work, chapter, start, count=count, offset=offset)
    if as_json:
        print_json(reading)
        return
    show_reading(reading)
    if following := reading.next:
        command = ["grep-agent", "read", reading.work, str(following.chapter), str(following.start)]
        command += ["--offset", str(following.offset)] if following.offset else []
        if texts and texts != texts_or_default(None):
            command += [word for path in texts for word in ("--texts", str(path))]
        command += ["--all-files"] if all_files else []
        say((f"\nTo go on: {shlex.join(command)}", "dim"))


def show_reading(reading: Reading) -> None:
    say((reading.title, "cyan"), f", chapter {reading.chapter}  ", (reading.chapter_title, "bold"))
    for paragraph in reading.paragraphs:
        say((f"\n{paragraph.paragraph}  ", "dim"), paragraph.text)
