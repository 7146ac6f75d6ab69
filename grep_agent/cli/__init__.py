"""The command line. Each command parses, calls and renders, and imports only what it uses."""

import gc
import os
import signal
import sys
from pathlib import Path
from typing import Any

from grep_agent.cli.hits import run_grep
from grep_agent.cli.output import fail
from grep_agent.errors import AgentError
from library import LibraryError

_SWITCHES = {"--json": "as_json", "--ranked": "ranked", "-F": "fixed", "-l": "files", "-c": "count"}


def main() -> None:
    """Exit as grep does: 0 for an answer or a hit, 1 for not found, 2 for an error."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    gc.set_threshold(200_000)  # a large folder is many objects and no garbage
    as_json = "--json" in sys.argv[1:]
    try:
        status = _dispatch(sys.argv[1:])
        sys.stdout.flush()
    except (AgentError, LibraryError) as error:
        status = fail(str(error), as_json)
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    except OSError as error:
        status = fail(f"{error}; put that right and try again.", as_json)
    except Exception as error:
        if not hasattr(error, "format_message"):  # typer does not export its usage error
            raise
        if not sys.argv[1:]:
            print(error.format_message())
            sys.exit(0)
        status = fail(f"{error.format_message().rstrip('.')}; see --help.", as_json)
    if status == 130 and as_json:
        fail("Interrupted; run the same command to go on.", as_json)
    gc.freeze()  # or Python would go through them all once more, on its way out
    sys.exit(status)


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["grep"] and (status := _quick_grep(arguments[1:])) is not None:
        return status
    from grep_agent.cli.app import app

    try:
        return int(app(prog_name="grep-agent", standalone_mode=False) or 0)
    except SystemExit as stop:
        if isinstance(stop.__context__, BrokenPipeError):  # which typer turns into a status of 1
            raise stop.__context__ from None
        raise


def _quick_grep(arguments: list[str]) -> int | None:
    """The everyday form of grep, without typer, which loads slower than 300 books are scanned.

    None for any other form, so that help and usage errors all come from typer.
    """
    options: dict[str, Any] = {"texts": []}
    patterns = []
    waiting = arguments[::-1]
    while waiting:
        argument = waiting.pop()
        if argument in _SWITCHES:
            options[_SWITCHES[argument]] = True
        elif argument == "--texts" and waiting:
            options["texts"].append(Path(waiting.pop()))
        elif argument == "--limit" and waiting and waiting[-1].isdecimal():
            options["limit"] = int(waiting.pop())
        elif not argument.startswith("-"):
            patterns.append(argument)
        elif argument not in ("-i", "-n"):
            return None
    return run_grep(patterns[0], **options) if len(patterns) == 1 else None
