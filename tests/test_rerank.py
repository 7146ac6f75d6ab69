"""The plain install's reranker, on a tiny model with random weights."""

import json
import math

import numpy as np
import pytest
import sentencepiece

import library
from grep_agent import AgentError
from grep_agent.search.rerank import fused_order, open_reranker, reranked

save_file = pytest.importorskip("safetensors.numpy").save_file

WIDTH = 8
TEXTS = ["the cook made soup", "the mast had split", "a frigate left in may"]
CONFIG = {
    "model_type": "xlm-roberta",
    "hidden_act": "gelu",
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "pad_token_id": 1,
    "layer_norm_eps": 1e-5,
}


def random_weights():
    shapes = {
        f"embeddings.{kind}_embeddings.weight": (rows, WIDTH)
        for kind, rows in (("word", 64), ("position", 514), ("token_type", 1))
    }
    square, norms = ["classifier.dense"], ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        square += [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        square += [f"{name}.dense" for name in (*norms[-2:], f"{layer}.intermediate")]
    for name in square:
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    for name in norms:
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    shapes |= {"classifier.out_proj.weight": (1, WIDTH), "classifier.out_proj.bias": (1,)}
    random = np.random.default_rng(0)
    return {name: random.normal(0, 0.7, shape).astype("f4") for name, shape in shapes.items()}


@pytest.fixture
def model(tmp_path, monkeypatch):
    (folder := tmp_path / "model").mkdir()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(TEXTS),
        model_prefix=folder / "sentencepiece.bpe",
        model_type="bpe",
        vocab_size=40,
        minloglevel=2,
    )
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").touch()
    save_file(random_weights(), folder / "model.safetensors")
    monkeypatch.setenv("GREP_AGENT_RERANKER", str(folder))
    return folder


def test_a_score_depends_on_the_query_and_its_own_text_alone(model):
    scores = open_reranker(download=False).scores
    together = scores("soup", TEXTS)
    assert len({*together, *scores("mast", TEXTS)}) == 6
    assert together == [scores("soup", [text])[0] for text in TEXTS]


def test_a_long_text_is_cut_and_any_characters_are_taken(model):
    texts = ["soup " * 900, "soup " * 900 + "mast", "", "\udce9 灯台"]
    scores = open_reranker(download=False).scores("who " * 500, texts)
    assert scores[0] == scores[1]
    assert all(map(math.isfinite, scores))


def test_each_hit_keeps_its_own_logit(model, texts):
    hits, reranker = library.grep(texts, "a").hits, open_reranker(download=False)
    alone = {hit: reranked(reranker, "soup", [hit])[0][1] for hit in hits}
    assert dict(reranked(reranker, "soup", hits)) == alone


def test_the_reranker_leads_but_the_first_order_counts_too():
    assert fused_order([0.0, 1.0, 2.0]) == [2, 1, 0]
    assert fused_order([5.0, *[0.0] * 10, 6.0])[:2] == [0, 11]


def test_there_is_none_when_it_is_turned_off_or_not_yet_fetched(monkeypatch):
    monkeypatch.setenv("GREP_AGENT_RERANKER", "some/model")
    assert open_reranker(download=False) is None
    monkeypatch.setenv("GREP_AGENT_RERANKER", "none")
    assert open_reranker(download=True) is None


def test_a_damaged_model_and_one_without_a_head_are_refused(model):
    weights = {name: each for name, each in random_weights().items() if "classifier" not in name}
    save_file(weights, model / "model.safetensors")
    with pytest.raises(AgentError, match="is no reranker"):
        open_reranker(download=False)
    (model / "model.safetensors").write_bytes(b"not weights")
    with pytest.raises(AgentError, match="are damaged"):
        open_reranker(download=False)
