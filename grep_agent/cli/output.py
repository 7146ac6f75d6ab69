"""Print for a person or a program. Colour is for terminals, and text never acts as markup."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, TextIO

from grep_agent.records import Citation, Progress, Usage
from grep_agent.untrusted import for_terminal
from library import Hit, Shelf, Skipped

if TYPE_CHECKING:
    from rich.console import Console

# Text, or text and its rich style.
Piece = str | tuple[str, str]
_FEW_NAMES = 5
_NAME_CHARS = 100


@cache
def console(stream: TextIO) -> "Console":
    from rich.console import Console

    return Console(file=stream, markup=False, emoji=False, highlight=False)


def say(*pieces: Piece, indent: str = "", stream: TextIO | None = None) -> None:
    """One paragraph. On a terminal it is wrapped, and `indent` starts each of its lines."""
    stream = stream or sys.stdout
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    styled = [(for_terminal(text), style) for text, style in styled]
    if not stream.isatty():  # rich would double the time of a piped grep
        lines = "".join(text for text, _ in styled).split("\n")
        print("\n".join(indent + line for line in lines), file=stream, flush=stream is sys.stderr)
        return
    from rich.text import Text

    screen = console(stream)
    for line in Text.assemble(*styled).wrap(screen, max(min(screen.width, 100) - len(indent), 20)):
        line.rstrip()
        screen.print(Text.assemble((indent, "dim"), line), soft_wrap=True)


def notify(message: str) -> None:
    say((message, "dim"), stream=sys.stderr)


def print_json(document: object) -> None:
    """Records become objects. Only ASCII goes out, so no locale or terminal can damage it."""
    print(json.dumps(document, default=vars, indent=2 if sys.stdout.isatty() else None))


def fail(message: str, as_json: bool) -> int:
    if as_json:
        nothing: dict[str, object] = (
            {"answer": None, "citations": [], "steps": [], "usage": Usage()}
            if "ask" in sys.argv[1:2]
            else {}
        )
        print_json({"status": "error", "error": message, **nothing})
    else:
        say(("Error: ", "bold red"), message, stream=sys.stderr)
    return 2


def skipped_note(skipped: tuple[Skipped, ...]) -> str:
    names = some_names([each.file for each in skipped])
    return f"Skipped, in whole or in part: {names}. grep-agent works says why."


def some_names(names: Sequence[str]) -> str:
    more = f" and {len(names) - _FEW_NAMES:,} more" if len(names) > _FEW_NAMES else ""
    return ", ".join(names[:_FEW_NAMES]) + more


def place(located: Hit | Citation) -> list[Piece]:
    """What `read` needs, and what a person needs to find the passage in the file."""
    file = located.file
    details = [f"{file}:{located.line}" if located.line and not located.page else file]
    details += [f"page {located.page}"] if located.page else []
    details += [_brief(located.place)] if located.place else []
    headings = [_brief(heading) for heading in located.section if heading != located.title]
    return [
        (" › ".join([_brief(located.title), *headings]), "cyan"),
        f", chapter {located.chapter}, paragraph {located.paragraph}",
        (f"  {', '.join(details)}", "dim"),
        *([("  read by OCR", "yellow")] if located.ocr else []),
    ]


def _brief(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else f"{name[: _NAME_CHARS - 1]}…"


def highlighted(text: str, spans: list[tuple[int, int]], style: str = "bold yellow") -> list[Piece]:
    pieces: list[Piece] = []
    done = 0
    for start, end in sorted(spans):
        if start >= done:
            pieces += [text[done:start], (text[start:end], style)]
            done = end
    return [*pieces, text[done:]]


@contextlib.contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar on a terminal, and elsewhere a line for each tenth. Both tell the time left."""
    if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
        from grep_agent.cli.bars import Bars

        with contextlib.closing(Bars(console(sys.stderr))) as bars:
            yield bars.update
        return
    shown: dict[str, int] = {}
    starts: dict[str, tuple[float, int]] = {}

    def update(task: str, done: int, total: int) -> None:
        now = monotonic()
        started, done_before = starts.setdefault(task, (now, done))
        if total >= 10 and shown.get(task, 0) != (tenth := done * 10 // total):
            shown[task] = tenth
            minutes = round((now - started) / max(done - done_before, 1) * (total - done) / 60)
            notify(f"{task}: {tenth * 10}%" + (f", about {minutes} min left" if minutes else ""))
        if done >= total:
            del starts[task]

    yield update


def texts_or_default(texts: Sequence[Path] | None) -> list[Path]:
    return list(texts or [Path(os.environ.get("GREP_AGENT_TEXTS") or "texts")])


def open_texts(
    texts: Sequence[Path] | None,
    progress: Progress,
    globs: Sequence[str] | None = None,
    all_files: bool = False,
) -> Shelf:
    def reading(done: int, total: int) -> None:
        if total > 3:  # a file or two is over before a bar could be read
            progress("Reading new files", done, total)

    return Shelf(
        [texts] if isinstance(texts, Path) else texts_or_default(texts),
        progress=reading,
        globs=globs or (),
        all_files=all_files,
        ocr_progress=lambda done, total: progress("Reading scans by OCR", done, total),
    )
