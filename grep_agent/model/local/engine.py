"""Run llama.cpp as a child process, and pick the quicker of the builds at hand."""

import contextlib
import hashlib
import json
import math
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

import httpx

from grep_agent.errors import AgentError, ModelError
from grep_agent.fetch.network import http_client
from grep_agent.model.client import API_KEY_VARIABLE, Client
from grep_agent.model.local import host
from grep_agent.model.protocol import Manner, Reply, Request
from library.cache import cache_folder, make_private_folder
from library.workers import core_count

WINDOW_TOKENS = 12_288  # SmolLM3 needs 72 kB of memory for each
_MAX_THREADS = 8  # past this, the slow cores of a laptop hold up the quick ones
_START_TIMEOUT_S = 600
_KEPT_PREFIXES = 10


class EngineClient(Client):
    """Saves the engine's state after each task's instructions, so they are read only once."""

    def __init__(
        self, url: str, model: str, api_key: str, build: object, process: subprocess.Popen[bytes]
    ) -> None:
        super().__init__(url, model, api_key)
        self._process = process
        self._build = build
        self._prefix: object = None
        self._turn = threading.RLock()

    def is_running(self) -> bool:
        return self._process.poll() is None

    def complete(self, request: Request) -> Reply:
        prefix = [*request.messages[: request.prefix_length], {"role": "user", "content": "?"}]
        opening = replace(request, messages=prefix, manner=replace(request.manner, max_tokens=1))
        with self._turn:
            fresh = 0
            if request.prefix_length and (prefix, request.tools) != self._prefix:
                fresh = self._restore(opening)
                self._prefix = (prefix, request.tools)
            reply = super().complete(request)
        return replace(reply, tokens_cached=max(reply.tokens_cached - fresh, 0))

    def _restore(self, opening: Request) -> int:
        """How many tokens had to be read after all."""
        name = f"{_digest([self._build, self.rendered(opening)])}.prefix"
        file = {"filename": name}
        if (_folder() / name).exists() and self.post("/slots/0?action=restore", file):
            return 0
        reply = super().complete(opening)
        self.post("/slots/0?action=save", file)
        with contextlib.suppress(OSError):
            saved = sorted(_folder().glob("*.prefix"), key=lambda path: path.stat().st_mtime)
            for path in saved[:-_KEPT_PREFIXES]:
                path.unlink()
        return reply.tokens_read - reply.tokens_cached


@contextlib.contextmanager
def run_engine(
    weights: Path, binary: str | None, address: tuple[str, int] | None = None
) -> Iterator[EngineClient]:
    """With no `address`, on a free loopback port and behind a key that only the client has."""
    name, port = _claim(*address or ("127.0.0.1", 0))
    key = os.environ.get(API_KEY_VARIABLE, "") if address else secrets.token_hex(16)
    threads = min(core_count(), _MAX_THREADS)
    launch = host.Launch(
        binary, str(weights), weights.stem, name, port, key, threads, WINDOW_TOKENS, str(_folder())
    )
    url = str(httpx.URL(scheme="http", host="127.0.0.1" if name == "0.0.0.0" else name, port=port))
    build = [binary, weights, weights.stat().st_mtime_ns]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [sys.executable, "-P", host.__file__],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,  # in a chat, Ctrl-C is for the question alone
        ) as process,
        contextlib.closing(EngineClient(url, launch.name, key, build, process)) as client,
    ):
        assert process.stdin
        process.stdin.write(json.dumps(asdict(launch)).encode() + b"\n")
        if not _becomes_ready(url, process):
            log.seek(0)
            lines = log.read().decode(errors="replace").splitlines() or ["it gave no reason"]
            cause = next((line for line in lines if "error" in line.lower()), lines[-1])
            raise ModelError(
                f"llama.cpp could not serve {weights} ({cause.strip()}); if the file is damaged "
                "delete it, and otherwise use another server with --url."
            )
        yield client


def choose_binary(weights: Path, notify: Callable[[str], None]) -> str | None:
    """The llama-server on PATH, unless it proves slower than pip's. They race only once."""
    binary = shutil.which("llama-server")
    if not binary:
        return None
    status = Path(binary).stat()
    verdict = _folder() / f"{_digest([binary, status.st_size, status.st_mtime_ns, weights])}.choice"
    with contextlib.suppress(OSError):
        return binary if verdict.read_text() == "path" else None
    notify(f"Comparing {binary} with the built-in engine, once.")
    limit_s = min(_race(weights, None, _START_TIMEOUT_S) * 1.1, _START_TIMEOUT_S)
    is_quicker = _race(weights, binary, limit_s) <= limit_s
    with contextlib.suppress(OSError):
        verdict.write_text("path" if is_quicker else "pip")
    return binary if is_quicker else None


def _race(weights: Path, binary: str | None, limit_s: float) -> float:
    """Seconds to read and write in the proportions of a real question."""
    numbers = " ".join(map(str, range(80)))
    messages = [{"role": "user", "content": f"Go on counting: {numbers}"}]
    try:
        with run_engine(weights, binary) as client:
            started = time.monotonic()
            client.complete(Request(messages, (), Manner(max_tokens=8), deadline=started + limit_s))
            return time.monotonic() - started
    except AgentError:
        return math.inf


def _becomes_ready(url: str, process: subprocess.Popen[bytes]) -> bool:
    deadline = time.monotonic() + _START_TIMEOUT_S
    with http_client(url, timeout_s=2) as http:
        while process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(httpx.HTTPError):
                if http.get(f"{url}/health").is_success:
                    return True
            time.sleep(0.05)
    return False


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


def _folder() -> Path:
    try:
        return make_private_folder(cache_folder("engine"))
    except OSError:
        return Path(_passing_folder().name)


@cache
def _passing_folder() -> "tempfile.TemporaryDirectory[str]":
    """Private, since the engine loads what it finds there. It goes when the process ends."""
    return tempfile.TemporaryDirectory(prefix="grep-agent-")


def _digest(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]
