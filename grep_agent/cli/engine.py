"""`engine status` and `engine stop`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from grep_agent.cli import options
from grep_agent.cli.output import print_json, say


def engine(
    action: Annotated[Literal["status", "stop"], Argument(metavar="status|stop")] = "status",
    as_json: options.AsJson = False,
    texts: Annotated[str, Option(hidden=True)] = "",  # every command takes it
) -> None:
    """Show or stop the embedded model, which stays loaded for five minutes after a question.

    \b
    Example:
      grep-agent engine stop
    """
    from grep_agent.model.local.control import current_home, stop

    home = current_home()
    if action == "stop":
        stopped = stop(home)
        facts: dict[str, object] = {"running": False, "pid": None, "stopped": stopped}
        sentence = "Stopped, and its memory is free." if stopped else "No engine was running."
    elif running := home.running():
        model, left_s = Path(running.weights).stem, max(round(home.seconds_left()), 0)
        facts = {"running": True, "pid": running.pid, "model": model, "build": running.build}
        facts |= {"threads": running.threads, "seconds_left": left_s}
        sentence = (
            f"{model} is loaded ({running.build}; process {running.pid}). "
            f"Left alone, it stops in {left_s} s."
        )
    else:
        facts = {"running": False, "pid": None}
        sentence = "No engine is running. The next question starts one."
    if as_json:
        print_json(facts)
    else:
        say(sentence)
