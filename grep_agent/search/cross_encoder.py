"""A BERT-family cross-encoder in numpy, run straight from its checkpoint."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

PIECES = "sentencepiece.bpe.model"
_LONGEST_TOKENS = 320
_LONGEST_QUERY_TOKENS = 96
_FLOATS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}

Floats = NDArray[np.float32]
Tokenize = Callable[[str, str], tuple[Sequence[int], Sequence[int]]]


class CrossEncoder:
    def __init__(self, folder: Path, config: Mapping[str, Any]) -> None:
        self._config = config
        stored = _tensors(folder / "model.safetensors")
        self._words = stored.pop("embeddings.word_embeddings.weight")  # stays on the disk
        self._weights = {name: _float32(tensor) for name, tensor in stored.items()}
        self._tokenize = _tokenizer(folder, config["model_type"])
        self.has_head = any(name.startswith("classifier.") for name in stored)

    def score(self, query: str, text: str) -> float:
        states = self._embed(*self._tokenize(query, text))
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            wanted = states if number < layers - 1 else states[:1]  # the head reads one token
            states = self._layer(wanted, states, f"encoder.layer.{number}")
        hidden, last = "pooler.dense", "classifier"  # BERT's head
        if "classifier.out_proj.weight" in self._weights:
            hidden, last = "classifier.dense", "classifier.out_proj"  # RoBERTa's
        return float(self._dense(np.tanh(self._dense(states, hidden)), last)[0, -1])

    def _embed(self, ids: Sequence[int], kinds: Sequence[int]) -> Floats:
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        of_kinds = self._weights["embeddings.token_type_embeddings.weight"]
        states = _float32(self._words[list(ids)])
        states += self._weights["embeddings.position_embeddings.weight"][first : first + len(ids)]
        states += of_kinds[np.minimum(kinds, len(of_kinds) - 1)]
        return self._normalise(states, "embeddings")

    def _layer(self, wanted: Floats, states: Floats, name: str) -> Floats:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._dense(source, f"{name}.attention.self.{part}")
            .reshape(len(source), heads, -1)
            .swapaxes(0, 1)
            for part, source in (("query", wanted), ("key", states), ("value", states))
        )
        attention = key @ (query * query.shape[2] ** -0.5).swapaxes(1, 2)
        attention -= attention.max(axis=1, keepdims=True)
        np.exp(attention, out=attention)
        mixed = attention.swapaxes(1, 2) @ value / attention.sum(axis=1)[..., None]
        mixed = mixed.swapaxes(0, 1).reshape(wanted.shape)
        wanted = self._output(mixed, wanted, f"{name}.attention.output")
        wide = _gelu(self._dense(wanted, f"{name}.intermediate.dense"))
        return self._output(wide, wanted, f"{name}.output")

    def _output(self, value: Floats, residue: Floats, name: str) -> Floats:
        return self._normalise(self._dense(value, f"{name}.dense") + residue, name)

    def _dense(self, value: Floats, name: str) -> Floats:
        product: Floats = value @ self._weights[f"{name}.weight"].T
        product += self._weights[f"{name}.bias"]
        return product

    def _normalise(self, value: Floats, name: str) -> Floats:
        value -= value.mean(axis=1, keepdims=True)
        value /= np.sqrt((value * value).mean(1, keepdims=True) + self._config["layer_norm_eps"])
        value *= self._weights[f"{name}.LayerNorm.weight"]
        value += self._weights[f"{name}.LayerNorm.bias"]
        return value


def _gelu(value: Floats) -> Floats:
    """By the usual approximation, since numpy has no error function."""
    result = value * value
    result *= 0.0356774
    result += 0.7978846
    result *= value
    np.tanh(result, out=result)
    result += 1
    result *= value
    result *= 0.5
    return result


def _tensors(path: Path) -> dict[str, NDArray[Any]]:
    """Mapped and not read: most of the file is words that no question uses."""
    data = np.asarray(np.memmap(path, np.uint8, "r"))
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    return {
        name.removeprefix("bert.").removeprefix("roberta."): data[start:][
            slice(*entry["data_offsets"])
        ]
        .view(_FLOATS[entry["dtype"]])
        .reshape(entry["shape"])
        for name, entry in json.loads(data[8:start].tobytes()).items()
        if entry.get("dtype") in _FLOATS
    }


def _float32(tensor: NDArray[Any]) -> Floats:
    if tensor.dtype == np.uint16:  # bfloat16 is the upper half of a float32
        return (tensor.astype(np.uint32) << 16).view(np.float32)
    return np.require(tensor, np.float32, ["ALIGNED"])


def _tokenizer(folder: Path, kind: str) -> Tokenize:
    """SentencePiece is small and loads quickly. Other models need the search extra's package."""
    if kind != "xlm-roberta" or not (folder / PIECES).exists():
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(_LONGEST_TOKENS)
        return lambda query, text: ((pair := tokenizer.encode(query, text)).ids, pair.type_ids)

    from sentencepiece import SentencePieceProcessor

    pieces = SentencePieceProcessor(model_proto=(folder / PIECES).read_bytes())
    start, end, unknown = 0, 2, 3

    def tokenize(query: str, text: str) -> tuple[list[int], list[int]]:
        # XLM-RoBERTa numbers each piece one higher than SentencePiece does.
        asked, told = ([n + 1 if n else unknown for n in pieces.encode(t)] for t in (query, text))
        ids = [
            *[start, *asked[:_LONGEST_QUERY_TOKENS], end, end, *told][: _LONGEST_TOKENS - 1],
            end,
        ]
        return ids, [0] * len(ids)

    return tokenize
