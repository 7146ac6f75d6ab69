"""Real round trips, with a model small enough to download and convert in a few seconds."""

import os

import httpx
import pytest

from grep_agent import ask
from grep_agent.errors import DownloadError, ModelError
from grep_agent.model.local.control import current_home
from grep_agent.model.local.weights import get_weights
from grep_agent.model.opening import open_model
from grep_agent.model.protocol import Manner, Request
from grep_agent.records import no_progress

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def weights(model_cache):
    try:
        return str(get_weights(TINY, no_progress, print))
    except DownloadError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


def test_a_converted_model_talks_sense_and_its_prefix_outlives_the_engine(weights):
    messages = [
        {"role": "system", "content": "You are a helpful teacher of geography. " * 8},
        {"role": "user", "content": "What is the capital of France?"},
    ]
    request = Request(messages, (), Manner(max_tokens=12, odds=True), prefix_length=1)
    for _ in range(2):
        with open_model(None, weights) as model:
            reply = model.complete(request)
            keyless = httpx.post(f"{current_home().running().url}/completion", trust_env=False)
        assert (keyless.status_code, current_home().running()) == (401, None)
        assert "Paris" in reply.text
    assert reply.tokens_cached > 60
    assert 0.5 < sum(odds for _, odds in reply.odds) <= 1.001


def test_ask_goes_through_the_embedded_engine(weights, texts):
    answer = ask(texts, "Who commanded the frigate?", model=weights, seed=1)
    assert answer.error is None
    assert answer.usage.tokens_written > 0


def test_a_damaged_model_is_a_clear_error(tmp_path):
    (tmp_path / "cut.gguf").write_bytes(b"GGUF\x03")
    with pytest.raises(ModelError, match="damaged"), open_model(None, str(tmp_path / "cut.gguf")):
        pass
