"""Optional: set GREP_AGENT_PEERS to servers that you have started, as "URL=MODEL URL=MODEL"."""

import os

import pytest

from grep_agent import ask

PEERS = [peer.split("=") for peer in os.environ.get("GREP_AGENT_PEERS", "").split()]


@pytest.mark.parametrize("strategy", ["checked", "plain"])
@pytest.mark.parametrize(("url", "model"), PEERS)
def test_a_real_server_is_understood(texts, url, model, strategy):
    answer = ask(
        texts, "Who commanded the frigate?", url=url, model=model, strategy=strategy, seed=1
    )
    assert answer.error is None
    assert answer.usage.tokens_read > 100
    assert strategy == "plain" or "Whitlock" in answer.answer
