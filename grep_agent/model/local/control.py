"""Start, find and stop the engine that stays loaded between commands."""

import contextlib
import json
import math
import os
import subprocess
import sys
import threading
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from grep_agent.errors import ModelError
from grep_agent.model.local import engine, host, keeper
from grep_agent.model.local.failure import KILLED, engine_failure
from grep_agent.model.local.keeper import Home, Record, is_held

KEEP_VARIABLE = "GREP_AGENT_KEEP"
_USUAL_KEEP_S, _LONGEST_KEEP_S = 300, 365 * 24 * 3600
_STOP_TIMEOUT_S = 20
_POLL_S = 0.02


def keep_s() -> float:
    """How long the engine stays loaded after a question."""
    given = os.environ.get(KEEP_VARIABLE, "").strip()
    seconds = math.nan
    with contextlib.suppress(ValueError):
        seconds = float(given or _USUAL_KEEP_S)
    if not seconds >= 0:
        raise ModelError(
            f'{KEEP_VARIABLE} is "{given}"; give it a number of seconds, such as 300, or 0.'
        )
    return min(seconds, _LONGEST_KEEP_S)


def current_home() -> Home:
    return Home(engine.engine_folder())


def identity(weights: Path) -> str:
    """It changes with the model's file, and with an upgrade that would start it differently."""
    code = [Path(str(module.__file__)).read_bytes() for module in (engine, host, keeper)]
    return engine.digest(engine.stamp(weights), version("xllamacpp"), code)


def start(home: Home, weights: Path, build: engine.Build) -> Record:
    """In place of any other, and without waiting for the model to load."""
    stop(home)
    home.exit_status.unlink(missing_ok=True)
    launch = engine.plan_launch(weights, build)
    record = {
        "url": engine.url_of(launch),
        "key": launch.api_key,
        "identity": identity(weights),
        "weights": launch.weights,
        "build": str(build),
        "threads": launch.threads,
    }
    order = {"command": engine.HOST_COMMAND, "launch": asdict(launch), "record": record}
    with home.log.open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", keeper.__file__, home.folder],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            cwd=home.folder.anchor,  # or the user's folder could not be unmounted
            env=engine.environment_for(build),
            start_new_session=True,  # Ctrl-C is for the question alone
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    tending = threading.Thread(
        target=process.communicate, args=(json.dumps(order).encode(),), daemon=True
    )
    tending.start()
    while not (started := home.recorded()):
        tending.join(_POLL_S)
        if not tending.is_alive():
            raise last_failure(home, weights)
    return started


def stop(home: Home) -> bool:
    """Whether one was running. Its memory is free when this returns."""
    was_running = is_held(home.alive)
    home.record.unlink(missing_ok=True)
    end = time.monotonic() + _STOP_TIMEOUT_S
    while is_held(home.alive) and not home.record.exists():  # with a record it is a new one
        if time.monotonic() > end:
            raise ModelError(
                f"The engine does not stop; end the process that holds {home.alive} open."
            )
        time.sleep(_POLL_S)
    return was_running


def crashed(home: Home) -> bool:
    """Whether the last engine ended by its own fault, and was neither stopped nor killed."""
    return _exit_status(home) not in (None, 0, *KILLED)


def last_failure(home: Home, weights: Path) -> ModelError:
    return engine_failure(weights, _exit_status(home), home.log.read_text(errors="replace"))


def _exit_status(home: Home) -> int | None:
    try:
        return int(home.exit_status.read_text())
    except (OSError, ValueError):
        return None
