"""The engine's own process. It lives until its standard input closes.

The system closes that pipe however the parent ends, so not even `kill -9` leaves a model behind.
"""

import ctypes
import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass

# A cancelled prompt is dropped only between batches, and a processor reads small ones as quickly.
_CPU_BATCH_TOKENS = 128


@dataclass(frozen=True)
class Launch:
    """With no `binary`, the llama.cpp that pip installed serves, with `backend` if there is one."""

    binary: str | None
    backend: str | None
    weights: str
    name: str
    host: str
    port: int
    api_key: str
    threads: int
    window: int
    slot_folder: str
    prompt_cache_mib: int
    template: str | None


def _when_orphaned(stop: Callable[[], object]) -> None:
    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()


def _run_binary(launch: Launch, binary: str) -> int:
    flags = {
        "--model": launch.weights,
        "--alias": launch.name,
        "--host": launch.host,
        "--port": launch.port,
        "--threads": launch.threads,
        "--ctx-size": launch.window,
        "--parallel": 1,
        "--cache-ram": launch.prompt_cache_mib,
        "--slot-save-path": launch.slot_folder,
        **({"--chat-template": launch.template} if launch.template else {}),
    }
    command = [binary, "--jinja", *(str(part) for flag in flags.items() for part in flag)]
    # On the command line, other users could read the key.
    environment = os.environ | ({"LLAMA_API_KEY": launch.api_key} if launch.api_key else {})
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment)
    _when_orphaned(server.kill)
    status = server.wait()
    return 128 - status if status < 0 else status  # a signal, as a shell reports it


def _run_wheel(launch: Launch) -> int:
    _when_orphaned(lambda: os._exit(0))
    if launch.backend:
        ctypes.CDLL(launch.backend)  # loaded first, it takes the place of the wheel's own
    import xllamacpp

    settings = xllamacpp.CommonParams()
    settings.model.path = launch.weights
    settings.model_alias = {launch.name}
    settings.hostnames = [launch.host]
    settings.port = launch.port
    settings.api_keys = [launch.api_key] if launch.api_key else []
    settings.cpuparams.n_threads = settings.cpuparams_batch.n_threads = launch.threads
    settings.n_ctx = launch.window
    settings.n_parallel = 1
    settings.cache_ram_mib = launch.prompt_cache_mib
    settings.slot_save_path = launch.slot_folder + os.sep
    settings.chat_template = launch.template or ""
    settings.warmup = bool(launch.backend)  # a build that cannot compute fails now, not later
    if all(device["name"] == "CPU" for device in xllamacpp.get_device_info()):
        settings.n_batch = settings.n_ubatch = _CPU_BATCH_TOKENS
    _server = xllamacpp.Server(settings)  # it stops when it is freed
    threading.Event().wait()
    return 0


if __name__ == "__main__":
    order = Launch(**json.loads(sys.stdin.buffer.readline()))
    sys.exit(_run_binary(order, order.binary) if order.binary else _run_wheel(order))
