"""How llama.cpp is started, and an engine that lasts as long as a `with` block."""

import contextlib
import hashlib
import json
import math
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import httpx

from grep_agent.errors import ModelError
from grep_agent.fetch.network import http_client
from grep_agent.model.client import API_KEY_VARIABLE, Client
from grep_agent.model.local import host, native
from grep_agent.model.local.failure import engine_failure
from grep_agent.model.local.template import undated_template
from grep_agent.model.transport import pause
from library.cache import cache_folder, make_private_folder
from library.workers import core_count

WINDOW_TOKENS = 12_288  # SmolLM3 needs 72 kB of memory for each
HOST_COMMAND = (sys.executable, "-P", host.__file__)
_MAX_THREADS = 8  # past this, the slow cores of a laptop hold up the quick ones
_START_POLLS, _POLL_S = 12_000, 0.05
_SERVED_PROMPT_CACHE_MIB = 1024  # other programs do not restore prefixes from disk
# How long a thread spins for the others before it sleeps. OpenMP's 300,000 keeps the core from
# the very thread that it waits for when the machine is busy, and 0 pays for a wake-up every time.
_SPINS = "3000"


@dataclass(frozen=True)
class Build:
    """A llama-server program, or else the wheel, with or without a backend compiled here."""

    binary: str | None = None
    backend: str | None = None

    def __str__(self) -> str:
        made = "compiled for this processor" if self.backend else "ready-made"
        return self.binary or f"llama.cpp, {made}"


class EngineClient(Client):
    """Our own engine is slow at times, but never mute: a late reply is the budget's fault."""

    def __init__(self, url: str, model: str, api_key: str) -> None:
        super().__init__(url, model, api_key)
        self._patience_s = math.inf


def plan_launch(weights: Path, build: Build, address: tuple[str, int] | None = None) -> host.Launch:
    """With no `address`, on a free loopback port and behind a new key."""
    name, port = _claim(*address or ("127.0.0.1", 0))
    return host.Launch(
        binary=build.binary,
        backend=build.backend,
        weights=str(weights),
        name=weights.stem,
        host=name,
        port=port,
        api_key=os.environ.get(API_KEY_VARIABLE, "") if address else secrets.token_hex(16),
        threads=min(core_count(), _MAX_THREADS),
        window=WINDOW_TOKENS,
        slot_folder=str(engine_folder()),
        prompt_cache_mib=_SERVED_PROMPT_CACHE_MIB if address else 0,
        template=undated_template(weights),
    )


def url_of(launch: host.Launch) -> str:
    name = "127.0.0.1" if launch.host == "0.0.0.0" else launch.host
    return str(httpx.URL(scheme="http", host=name, port=launch.port))


def environment_for(build: Build) -> dict[str, str]:
    return {
        "GOMP_SPINCOUNT": _SPINS,
        **os.environ,
        **(native.environment() if build.backend else {}),
    }


def becomes_ready(url: str, is_alive: Callable[[], bool]) -> bool:
    with http_client(url, timeout_s=2) as http:
        for _ in range(_START_POLLS):
            if not is_alive():
                break
            with contextlib.suppress(httpx.HTTPError):
                if http.get(f"{url}/health").is_success:
                    return True
            pause(_POLL_S)
    return False


@contextlib.contextmanager
def run_engine(
    weights: Path, build: Build, address: tuple[str, int] | None = None
) -> Iterator[tuple[Client, Callable[[], ModelError]]]:
    """Gives a client, and a function that waits for the engine to fail and tells why."""
    launch = plan_launch(weights, build, address)
    url = url_of(launch)
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            HOST_COMMAND,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            env=environment_for(build),
            start_new_session=True,
        ) as process,
        contextlib.closing(EngineClient(url, launch.name, launch.api_key)) as client,
    ):

        def failure(status: int | None) -> ModelError:
            log.seek(0)
            return engine_failure(weights, status, log.read().decode(errors="replace"))

        assert process.stdin
        process.stdin.write(json.dumps(asdict(launch)).encode() + b"\n")
        if not becomes_ready(url, lambda: process.poll() is None):
            raise failure(process.poll())
        yield client, lambda: failure(process.wait())


def engine_folder() -> Path:
    """Private, since it holds the engine's key, and the engine loads what it finds there."""
    with contextlib.suppress(OSError):
        if os.access(folder := make_private_folder(cache_folder("engine")), os.W_OK):
            return folder.absolute()
    return Path(_passing_folder().name)


def digest(*content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def stamp(path: str | Path) -> tuple[str, int, int]:
    status = Path(path).stat()
    return str(Path(path).resolve()), status.st_size, status.st_mtime_ns


def _claim(name: str, port: int) -> tuple[str, int]:
    """Port 0 stands for any that is free. Another server on the port would pass for ours."""
    try:
        family = socket.AF_INET6 if ":" in name else socket.AF_INET
        with socket.create_server((name, port), family=family) as probe:
            return name, probe.getsockname()[1]
    except OSError as error:
        raise ModelError(
            f"Nothing can listen on {name}:{port} ({error.strerror}); change --host or --port."
        ) from None


@cache
def _passing_folder() -> "tempfile.TemporaryDirectory[str]":
    """It goes when the process ends, and the engine with it."""
    return tempfile.TemporaryDirectory(prefix="grep-agent-", ignore_cleanup_errors=True)
