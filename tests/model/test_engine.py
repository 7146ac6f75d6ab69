"""Real round trips, with a model small enough to download and convert in a few seconds."""

import os
import subprocess
import sys
import time

import httpx
import pytest

from grep_agent import ask
from grep_agent.errors import DownloadError, ModelError
from grep_agent.model.local.engine import _folder, choose_binary, run_engine
from grep_agent.model.local.weights import get_weights
from grep_agent.model.protocol import Manner, Request
from grep_agent.records import no_progress

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def weights(model_cache):
    try:
        return get_weights(TINY, no_progress, print)
    except DownloadError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def test_a_converted_model_talks_sense_and_its_prefix_outlives_the_engine(weights):
    messages = [
        {"role": "system", "content": "You are a helpful teacher of geography. " * 8},
        {"role": "user", "content": "What is the capital of France?"},
    ]
    for _ in range(2):
        with run_engine(weights, None) as client:
            reply = client.complete(Request(messages, (), Manner(max_tokens=12), prefix_length=1))
            assert (
                httpx.post(f"{client.url}/completion", json={}, trust_env=False).status_code == 401
            )
        assert "Paris" in reply.text
    assert reply.tokens_cached > 60


def test_ask_goes_through_the_embedded_engine(weights, texts):
    answer = ask(texts, "Who commanded the frigate?", model=str(weights), seed=1)
    assert answer.error is None
    assert answer.usage.tokens_written > 0


def test_the_engine_ends_when_its_parent_is_killed(weights):
    script = (
        "import sys, pathlib; from grep_agent.model.local.engine import run_engine\n"
        "with run_engine(pathlib.Path(sys.argv[1]), None) as c: print(c.url, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, weights], text=True, **pipes) as parent:
        health = f"{parent.stdout.readline().strip()}/health"
        assert httpx.get(health, trust_env=False).is_success
        parent.kill()
    with pytest.raises(httpx.TransportError):
        for _ in range(300):
            httpx.get(health, trust_env=False)
            time.sleep(0.1)


def test_a_llama_server_that_does_not_start_is_passed_over(weights, tmp_path, monkeypatch):
    (tmp_path / "llama-server").write_text("#!/bin/sh\nexit 1\n")
    (tmp_path / "llama-server").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert choose_binary(weights, print) is None


def test_a_damaged_model_is_a_clear_error(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03")
    with pytest.raises(ModelError, match="damaged"), run_engine(tmp_path / "cut.gguf", None):
        pass


def test_with_a_read_only_cache_the_engines_state_is_still_private(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert _folder().stat().st_mode & 0o777 == 0o700
