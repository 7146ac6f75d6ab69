"""The command that starts vLLM with the right parsers for a model."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

# From the model's name: its tool-call parser and its reasoning parser. The first match wins.
_PARSERS: tuple[tuple[str, str, str | None], ...] = (
    (r"qwen3-coder", "qwen3_coder", None),
    (r"qwen3\.\d", "qwen3_coder", "qwen3"),
    (r"qwen3.*instruct", "hermes", None),
    (r"qwen3", "hermes", "qwen3"),
    (r"qwq", "hermes", "deepseek_r1"),
    (r"qwen|smollm|hermes", "hermes", None),
    (r"llama-?4", "llama4_pythonic", None),
    (r"llama-?3", "llama3_json", None),
    (r"magistral", "mistral", "mistral"),
    (r"m[a-z]*stral|mixtral", "mistral", None),
    (r"granite-?3", "granite", None),
    (r"granite-?4", "granite4", None),
    (r"gpt-oss", "openai", None),
)


def parsers_for(model: str) -> tuple[str, str | None] | None:
    matches = (row[1:] for row in _PARSERS if re.search(row[0], model.lower()))
    return next(matches, None)


def vllm_command(model: str, host: str, port: int, extra: Sequence[str]) -> list[str]:
    """A flag in `extra` replaces ours of the same name."""
    tool_parser, reasoning_parser = parsers_for(model) or ("hermes", None)
    flags = [
        ["--host", host],
        ["--port", str(port)],
        ["--enable-prefix-caching"],
        ["--enable-prompt-tokens-details"],  # or cached tokens go unreported
        ["--enable-auto-tool-choice"],
        ["--tool-call-parser", tool_parser],
        *([["--reasoning-parser", reasoning_parser]] if reasoning_parser else []),
    ]
    given = {flag.partition("=")[0].replace("_", "-").replace("--no-", "--") for flag in extra}
    return [
        "vllm",
        "serve",
        model,
        *(part for flag in flags if flag[0] not in given for part in flag),
        *extra,
    ]


def find_vllm() -> str | None:
    """Beside this Python first: its environment need not be on PATH."""
    return shutil.which("vllm", path=Path(sys.executable).parent) or shutil.which("vllm")


def has_gpu() -> bool:
    for probe in (["nvidia-smi", "-L"], ["rocm-smi", "--showid"]):
        try:
            result = subprocess.run(probe, capture_output=True, timeout=20)
        except (OSError, subprocess.TimeoutExpired):
            continue
        if result.returncode == 0 and b"GPU" in result.stdout:
            return True
    return False
