"""Why an engine ended, from its exit status and its log."""

import re
from pathlib import Path

from grep_agent.errors import ModelError

_OTHER_SERVER = "use another server with --url"
_MEMORY = f"close other programs, give --model a smaller one, or {_OTHER_SERVER}"
# A signal, as Python and as a shell report it, and Windows' own number.
_ILLEGAL_INSTRUCTION = (-4, 132, 0xC000001D)
KILLED = (-9, 137)
_REMEDIES = (
    (r"libgomp.*cannot open shared object.*", "install it (libgomp1 or libgomp)"),
    (r"No module named.*", "install grep-agent again"),
    (
        r"\S+: cannot open shared object.*|version `\w[\w.]+' not found|DLL load failed.*",
        f"install that system library, or {_OTHER_SERVER}",
    ),
    (r"(failed|unable) to allocate.*|cannot allocate memory|out of memory|bad_alloc", _MEMORY),
    (r"unknown (model architecture|pre-tokenizer).*", f"give --model another, or {_OTHER_SERVER}"),
    (r"couldn't bind.*", "try again, or with another --port"),
    (
        r"error loading model.*|failed to (read|load model).*",
        "the file is probably damaged, so delete it and get it again",
    ),
)


def engine_failure(weights: Path, status: int | None, log: str) -> ModelError:
    cause, remedy = _explain(status, log)
    return ModelError(f"llama.cpp could not serve {weights} ({cause.strip()[:300]}); {remedy}.")


def _explain(status: int | None, log: str) -> tuple[str, str]:
    if status in _ILLEGAL_INSTRUCTION:
        cause = "this processor lacks instructions that it was built for, such as AVX2"
        return cause, f"put a llama-server built for it on PATH, or {_OTHER_SERVER}"
    if status in KILLED:
        return "it was killed, as happens when memory runs out", _MEMORY
    for pattern, remedy in _REMEDIES:
        if found := re.search(pattern, log, re.IGNORECASE):
            return found[0], remedy
    if status is None:
        return "it was stopped, or never became ready", f"try again, or {_OTHER_SERVER}"
    last_words = log.strip().rpartition("\n")[2] or "no reason given"
    return f"status {status}: {last_words}", f"try again, or {_OTHER_SERVER}"
