"""Pick the quickest build of llama.cpp that this machine has, or can compile."""

import contextlib
import math
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from grep_agent.errors import DeadlineError, ModelError
from grep_agent.model.local import native
from grep_agent.model.local.engine import Build, digest, engine_folder, run_engine, stamp
from grep_agent.model.protocol import Manner, Request
from grep_agent.model.transport import left_s
from grep_agent.records import Progress

_WORTH_COMPILING_BYTES = 500e6  # a smaller model answers long before the compiler has finished
_LONGEST_RACE_S = 600


def choose_build(weights: Path, progress: Progress, notify: Callable[[str], None]) -> Build:
    """The llama-server on PATH, unless it proves slower than our own. They race only once."""
    own = _own_build(weights, progress, notify)
    binary = shutil.which("llama-server")
    if not binary:
        return own
    rival = Build(binary=str(Path(binary).absolute()))
    verdict = engine_folder() / f"{digest(stamp(binary), own, stamp(weights))}.choice"
    with contextlib.suppress(OSError):
        return rival if verdict.read_text() == "path" else own
    notify(f"Comparing {binary} with the built-in engine, once.")
    limit_s = min(_race(weights, own, _LONGEST_RACE_S) * 1.1, _LONGEST_RACE_S)
    is_quicker = _race(weights, rival, limit_s) <= limit_s
    with contextlib.suppress(OSError):
        verdict.write_text("path" if is_quicker else "pip")
    return rival if is_quicker else own


def _own_build(weights: Path, progress: Progress, notify: Callable[[str], None]) -> Build:
    backend = native.built()
    if not backend and native.would_gain() and weights.stat().st_size >= _WORTH_COMPILING_BYTES:
        backend = native.build(progress, notify)
    return Build(backend=str(backend.absolute()) if backend else None)


def _race(weights: Path, build: Build, limit_s: float) -> float:
    """Seconds to read and write in the proportions of a real question."""
    numbers = " ".join(map(str, range(80)))
    messages = [{"role": "user", "content": f"Go on counting: {numbers}"}]
    try:
        with run_engine(weights, build) as (client, _):
            started = time.monotonic()
            client.complete(Request(messages, (), Manner(max_tokens=8), deadline=started + limit_s))
            return time.monotonic() - started
    except (ModelError, DeadlineError):
        left_s()  # if the question's own time ran out, the race decides nothing
        return math.inf
