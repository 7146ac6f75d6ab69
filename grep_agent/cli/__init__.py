"""The command line. A command parses, calls one function and renders, importing only what it uses."""

import os
import signal
import sys
from typing import Annotated

import typer

from grep_agent.cli import asking, benching, browsing, serving
from grep_agent.cli.output import fail
from grep_agent.errors import AgentError
from library import LibraryError

app = typer.Typer(
    name="grep-agent",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    asking.ask,
    asking.chat,
    browsing.works,
    browsing.chapters,
    browsing.grep,
    browsing.read,
    browsing.search,
    benching.bench,
    benching.report,
    serving.doctor,
    serving.mcp,
):
    app.command()(_command)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    serving.serve
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"grep-agent {version('grep-agent')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Ask a folder of books a question. A local model greps, reads and quotes the passage.

    \b
    Example:
      grep-agent ask "Who built the Patient Margaret?"
    """


def main() -> None:
    """Exit as grep does: 0 for an answer or a hit, 1 for not found, 2 for an error."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    as_json = "--json" in sys.argv[1:]
    try:
        status = app(standalone_mode=False) or 0
        sys.stdout.flush()
    except (AgentError, LibraryError) as error:
        status = fail(str(error), as_json)
    except (KeyboardInterrupt, typer.Abort):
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
    sys.exit(status)
