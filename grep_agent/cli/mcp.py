"""The command that serves an MCP client."""

import contextlib
from typing import Annotated

from typer import Option

from grep_agent.cli import options
from grep_agent.cli.output import notify, open_texts, progress_bars
from grep_agent.records import Budget


def mcp(
    use_search: options.UseSearch = False,
    with_ask: Annotated[
        bool, Option("--ask", help="Also offer ask, for a client whose own model is weak.")
    ] = False,
    url: options.Url = None,
    model: options.ModelName = None,
    max_seconds: options.MaxSeconds = Budget.seconds or 0,
    texts: options.Texts = None,
    globs: options.Globs = None,
    all_files: options.AllFiles = False,
) -> None:
    """Offer the tools to an MCP client, over standard input and output.

    \b
    Examples:
      grep-agent mcp --texts ~/Books
      grep-agent mcp --texts ~/Books --ask --url http://localhost:11434 --model qwen3:8b
    """
    from grep_agent.mcp_server import build_server, serve
    from grep_agent.search import open_search
    from grep_agent.session import Session

    with progress_bars() as progress, contextlib.ExitStack() as stack:
        shelf = open_texts(texts, progress, globs, all_files)
        search = open_search(progress) if use_search else None
        session = None
        if with_ask:
            session = stack.enter_context(
                Session(
                    shelf, url=url, model=model, search=use_search, progress=progress, notify=notify
                )
            )
        serve(build_server(shelf, search, session, Budget(seconds=max_seconds or None)))
