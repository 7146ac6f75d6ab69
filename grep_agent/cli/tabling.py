"""The command that asks each work the same questions."""

import contextlib
import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from grep_agent.cli import options
from grep_agent.cli.output import (
    console,
    notify,
    open_texts,
    print_json,
    progress_bars,
    say,
    skipped_note,
)
from grep_agent.records import Answer, Budget, Progress
from grep_agent.untrusted import for_terminal

if TYPE_CHECKING:
    from grep_agent.session import Session
    from grep_agent.table.grid import Grid
    from grep_agent.table.store import CellStore

Jobs = Annotated[int, Option(min=1, metavar="N", help="Questions in flight at once.")]
_STYLES = {"answered": "", "unsure": "yellow", "not_found": "dim"}
_COLUMN_CHARS = 16


def table(
    questions: Annotated[
        list[str], typer.Argument(metavar="QUESTION...", help="Each question, in quotes.")
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Also save as .xlsx, .csv, .md or .json.")
    ] = None,
    scope: options.Works = None,
    jobs: Jobs = 1,
    fresh: Annotated[bool, Option("--fresh", help="Ask the finished cells again.")] = False,
    use_search: options.UseSearch = False,
    url: options.Url = None,
    model: options.ModelName = None,
    profile: options.Profile = None,
    min_confidence: options.MinConfidence = None,
    max_calls: options.MaxCalls = Budget.tool_calls,
    max_prompt_tokens: options.MaxPromptTokens = Budget.prompt_tokens,
    max_output_tokens: options.MaxOutputTokens = Budget.output_tokens,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
    as_json: options.AsJson = False,
) -> None:
    """Ask each work the same questions. The same command goes on where it stopped.

    \b
    Example:
      grep-agent table "Who is the landlord?" "What is the rent?" --work leases --out leases.xlsx
    """
    from grep_agent.session import Session
    from grep_agent.table import export
    from grep_agent.table.grid import Grid
    from grep_agent.table.store import CellStore

    budget = options.budget(max_calls, max_prompt_tokens, max_output_tokens, max_seconds)
    out = out and out.expanduser()
    if out:
        export.check_destination(out)
    with progress_bars() as progress:
        shelf = open_texts(texts, progress, globs, all_files)
        grid = Grid(shelf, questions, scope or (), leave_out=out)
        with Session(
            shelf,
            url=url,
            model=model,
            profile=profile,
            search=use_search,
            min_confidence=min_confidence,
            progress=progress,
            notify=notify,
        ) as session:
            store = CellStore(session, url, model, fresh=fresh)
            _fill(grid, session, store, budget, jobs, progress)
    if out:
        export.save(grid, out)
    if as_json:
        print_json(export.as_document(grid))
    elif sys.stdout.isatty():
        _draw(grid)
    else:
        print(export.as_markdown(grid).decode(), end="")
    _sum_up(grid, out)
    statuses = {cell.status for row in grid.rows for cell in row.cells if cell}
    raise typer.Exit(2 if "error" in statuses else 0 if "answered" in statuses else 1)


def _fill(
    grid: "Grid",
    session: "Session",
    store: "CellStore",
    budget: Budget,
    jobs: int,
    progress: Progress,
) -> None:
    def show(_: object = None) -> None:
        if sys.stderr.isatty():
            progress(f"Asking · {grid.done:,} of {grid.size:,} cells", grid.done, grid.size)

    def ask(question: str, file: str) -> Answer:
        return session.ask(question, works=[file], budget=budget, on_step=show)

    grid.recall(store)
    notify(f"{grid.size - grid.done:,} of {grid.size:,} cells to ask.")
    try:
        with contextlib.closing(grid.fill(ask, store, jobs)) as cells:
            for _ in cells:
                show() if sys.stderr.isatty() else notify(grid.progress())
    except KeyboardInterrupt:
        notify(f"\nStopped after {grid.done:,} of {grid.size:,} cells. The same command goes on.")
        raise
    finally:
        session.cancel()


def _draw(grid: "Grid") -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    from grep_agent.table.cells import kind_of
    from grep_agent.table.export import with_sources
    from grep_agent.wording import where

    screen = console(sys.stdout)
    texts, sources = with_sources(grid)
    fitting = max(screen.width // (_COLUMN_CHARS + 3) - 1, 1)
    for first in range(0, len(grid.questions), fitting):  # more go into a further table
        columns = slice(first, first + fitting)
        drawn = Table(box=box.HORIZONTALS, show_lines=True, border_style="dim", pad_edge=False)
        for name in ("Work", *grid.questions[columns]):
            drawn.add_column(Text(for_terminal(name)), overflow="fold")
        for row, row_texts in zip(grid.rows, texts, strict=True):
            styles = [_STYLES.get(kind_of(cell), "red") if cell else "dim" for cell in row.cells]
            cells = map(Text, map(for_terminal, row_texts[columns]), styles[columns])
            drawn.add_row(Text(for_terminal(row.file), "cyan"), *cells)
        screen.print(drawn)
    for number, source in enumerate(sources, 1):
        say((f"[{number}] ", "bold"), (where(source), "dim"))
        say(source.quote, indent="  │ ")


def _sum_up(grid: "Grid", out: Path | None) -> None:
    from grep_agent.table.cells import headline, kind_of
    from grep_agent.wording import why_not

    cells = [cell for row in grid.rows for cell in row.cells if cell]
    counts = ", ".join(f"{n:,} {name.lower()}" for name, n in Counter(map(headline, cells)).items())
    notify(f"\n{counts}." + (f" Saved {out}." if out else ""))
    cut_short = (cell for cell in cells if kind_of(cell) in ("unfinished", "error"))
    for reason in dict.fromkeys(cell.error or why_not(cell) for cell in cut_short):
        notify(f"{reason} Another run asks those cells again.")
    if grid.skipped:
        notify(skipped_note(grid.skipped))
