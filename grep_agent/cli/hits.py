"""Run a grep, and show hits."""

import sys
from collections import Counter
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
from grep_agent.untrusted import for_terminal
from library import Hit, Hits, Paragraph, Shelf
from library.shelf import latest
from library.spans import matches_in

DEFAULT_TEXTS = None
DEFAULT_LIMIT = 20
Matches = Callable[[str], list[tuple[int, int]]]


def run_grep(
    pattern: str,
    *,
    texts: Sequence[Path] | None = None,
    globs: Sequence[str] | None = None,
    all_files: bool = False,
    works: Sequence[str] = (),
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
    context: int = 0,
    ranked: bool = False,
    fixed: bool = False,
    files: bool = False,
    count: bool = False,
    as_json: bool = False,
) -> int:
    is_tally = files or count
    with progress_bars() as progress:
        shelf = open_texts(texts, progress, globs, all_files)
        found = library.grep(
            shelf,
            pattern,
            works=works,
            limit=0 if is_tally and not ranked else limit,
            ranked=ranked,
            offset=offset,
            fixed=fixed,
            context=context,
        )
    if is_tally:
        _show_tally(found, shelf, with_counts=not files, as_json=as_json)
    elif as_json:
        print_json(found)
    else:
        show_hits(found, lambda text: matches_in(text, pattern, ranked, fixed), offset)
    return exit_status(found, shelf, globs)


def exit_status(found: Hits, shelf: Shelf, globs: Sequence[str] | None) -> int:
    """When nothing was found, first say what was not searched."""
    if found.total:
        return 0
    if not latest(shelf).books:
        notify(empty_note(shelf, globs))
    if found.skipped:
        notify(skipped_note(found.skipped))
    return 1


def show_hits(found: Hits, matches: Matches, offset: int = 0) -> None:
    """Each paragraph is shown once, though it may be in the context of several hits."""
    shown = {(hit.work, hit.chapter, hit.paragraph) for hit in found.hits}

    def show_context(hit: Hit, paragraphs: Sequence[Paragraph]) -> None:
        for paragraph in paragraphs:
            if (key := (hit.work, hit.chapter, paragraph.paragraph)) not in shown:
                shown.add(key)
                say((paragraph.text, "dim"), indent="- ")
            elif paragraph.paragraph > hit.paragraph:
                break  # the rest belongs under the next hit

    for hit in found.hits:
        say(*place(hit))
        show_context(hit, getattr(hit, "before", ()))
        spans = matches(hit.snippet) if sys.stdout.isatty() else []
        say(*highlighted(hit.snippet, spans), indent="  ")
        show_context(hit, getattr(hit, "after", ()))
        say()
    say((_summary(len(found.hits), found.total, offset), "dim"))


def _summary(shown: int, total: int, offset: int) -> str:
    if not total:
        return "No hit."
    if offset and not shown:
        return f"No hit after the first {offset:,}, of {total:,}; give a smaller --offset."
    end = offset + shown
    more = f"; --limit or --offset {end} shows more" if total > end else ""
    return (
        f"{offset + 1:,} to {end:,} of {total:,}{more}."
        if offset
        else f"{end:,} of {total:,}{more}."
    )


def _show_tally(found: Hits, shelf: Shelf, with_counts: bool, as_json: bool) -> None:
    """Ranked hits come with no counts, so there the best passages are counted."""
    tally = {each.work: each.paragraphs for each in found.counts}
    tally = tally or Counter(hit.work for hit in found.hits)
    books = {latest(shelf).find(work): number for work, number in tally.items()}
    if as_json:
        counts = [
            {"work": book.id, "title": book.outline.title, "paragraphs": number, "file": book.file}
            for book, number in books.items()
        ]
        print_json(vars(found) | {"counts": counts})
    elif with_counts and len(shelf.paths) == 1 and shelf.folder.is_file():
        say(str(sum(books.values())))
    elif books:
        lines = (
            f"{book.file}:{number}" if with_counts else book.file for book, number in books.items()
        )
        print(for_terminal("\n".join(line.replace("\n", "\ufffd") for line in lines)))


def empty_note(shelf: Shelf, globs: Sequence[str] | None) -> str:
    if globs:
        return f'No readable text in {shelf} fits --glob. A whole subfolder is "NAME/**".'
    return f"{shelf} has no readable text. Put documents in it, or name another with --texts."
