"""Run an embedding model or a reranker on the CPU.

Each text runs by itself on one core. That wastes nothing on padding, and a text's vector does
not depend on which others were in its batch.
"""

import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from grep_agent.records import Progress
from grep_agent.search.checkpoint import converted
from grep_agent.untrusted import encodable
from library.workers import core_count

Vectors = NDArray[np.float32]
_LONGEST_TOKENS = 320


class Encoder:
    def __init__(self, model: str, progress: Progress) -> None:
        folder = converted(model, progress)
        try:
            self._load(folder)
        except Exception:  # each of these libraries has its own error for a damaged file
            self._load(converted(model, progress, afresh=True))
        self.identity = folder.name
        self.is_reranker = any(name.startswith("classifier.") for name in self._rest)

    def _load(self, folder: Path) -> None:
        self._config = json.loads((folder / "config.json").read_bytes())
        self._words = np.load(folder / "words.npy", mmap_mode="r")
        self._rest = dict(np.load(folder / "rest.npz"))
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        longest = min(self._config.get("max_seq_length", _LONGEST_TOKENS), _LONGEST_TOKENS)
        self._tokenizer.enable_truncation(longest)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One vector of length 1 for each text."""

        def vector(text: str) -> Vectors:
            states = self._states(text)
            pooled = (
                states[0] if self._config.get("pooling_mode_cls_token") else states.mean(axis=0)
            )
            return np.asarray(pooled / np.linalg.norm(pooled))

        with ThreadPoolExecutor(core_count()) as threads:
            return np.array(list(threads.map(vector, texts)), np.float32)

    def judge(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query, by a cross-encoder."""
        layers = ("pooler.dense", "classifier")  # BERT's head
        if "classifier.out_proj.weight" in self._rest:
            layers = ("classifier.dense", "classifier.out_proj")  # RoBERTa's

        def dense(value: Vectors, name: str) -> Vectors:
            return np.asarray(self._rest[f"{name}.weight"] @ value + self._rest[f"{name}.bias"])

        def score(text: str) -> float:
            first_token = self._states(query, text)[0]
            return float(dense(np.tanh(dense(first_token, layers[0])), layers[1])[-1])

        with ThreadPoolExecutor(core_count()) as threads:
            return list(threads.map(score, texts))

    def _states(self, text: str, pair: str | None = None) -> Vectors:
        encoding = self._tokenizer.encode(encodable(text), pair and encodable(pair))
        first = 0 if self._config["model_type"] == "bert" else self._config["pad_token_id"] + 1
        kinds = self._rest["embeddings.token_type_embeddings.weight"]
        places = self._rest["embeddings.position_embeddings.weight"][first : first + len(encoding)]
        inputs = {
            "words": self._words[encoding.ids],
            "places": places + kinds[np.minimum(encoding.type_ids, len(kinds) - 1)],
        }
        feed = {name: np.asarray(value, np.float32)[None] for name, value in inputs.items()}
        return np.asarray(self._session.run(None, feed)[0][0])
