"""The command that opens the page."""

from typing import Annotated

from typer import Option

import library
from grep_agent.cli import options
from grep_agent.cli.output import notify, open_texts, progress_bars
from grep_agent.cli.tabling import Jobs
from grep_agent.records import Budget


def web(
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="By default, any free port.")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    jobs: Jobs = 1,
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
) -> None:
    """Ask, read, find and compare in a page on this machine.

    \b
    Example:
      grep-agent web --texts ~/Contracts
    """
    import threading
    import webbrowser

    from grep_agent.session import Session
    from grep_agent.table.store import CellStore
    from grep_agent.web.desk import Desk
    from grep_agent.web.server import PageServer
    from grep_agent.web.waiting import Activity

    budget = options.budget(max_calls, max_prompt_tokens, max_output_tokens, max_seconds)
    activity = Activity()
    with progress_bars() as bars, activity.echoed(bars):
        shelf = open_texts(texts, activity.progress, globs, all_files)
        if not all(path.exists() for path in shelf.paths):
            library.list_works(shelf)  # for its error; files are read once the page can say so
        session = Session(
            shelf,
            url=url,
            model=model,
            profile=profile,
            search=use_search,
            min_confidence=min_confidence,
            progress=activity.progress,
            notify=activity.notify,
        )
        desk = Desk(session, activity, lambda: CellStore(session, url, model), budget, jobs)
    with desk, PageServer(desk, port) as server:
        print(server.address, flush=True)
        notify("The page is at that address until you press Ctrl-C.")
        if not no_browser:  # a browser that runs in the terminal does not return
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.run()
