"""Turn a BERT-family checkpoint into an ONNX graph with 8-bit weights, without torch.

The graph takes one text's summed embeddings, and gives the last layer's states.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

_RUNTIME = "com.microsoft"


class _Builder:
    def __init__(self, weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
        return name

    def stored(self, name: str) -> str:
        return self.constant(self.weights[name].astype(np.float32))

    def node(self, operator: str, *inputs: str, domain: str = _RUNTIME, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def dense(self, value: str, name: str) -> str:
        matrix = self.weights[f"{name}.weight"].astype(np.float32).T
        # Seven bits of the eight: without VNNI, a processor's sums overflow on the full range.
        scales = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / 63
        rounded = self.constant(np.round(matrix / scales).astype(np.int8))
        bias = self.stored(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", value, rounded, self.constant(scales), "", bias)

    def add_and_normalise(self, value: str, residue: str, name: str) -> str:
        scale, shift = self.stored(f"{name}.weight"), self.stored(f"{name}.bias")
        epsilon = self.config["layer_norm_eps"]
        return self.node("SkipLayerNormalization", value, residue, scale, shift, epsilon=epsilon)

    def layer(self, value: str, name: str) -> str:
        parts = [self.dense(value, f"{name}.attention.self.{p}") for p in ("query", "key", "value")]
        mixed = self.node(
            "MultiHeadAttention", *parts, num_heads=self.config["num_attention_heads"]
        )
        mixed = self.dense(mixed, f"{name}.attention.output.dense")
        value = self.add_and_normalise(mixed, value, f"{name}.attention.output.LayerNorm")
        wide = self.node("Gelu", self.dense(value, f"{name}.intermediate.dense"))
        narrow = self.dense(wide, f"{name}.output.dense")
        return self.add_and_normalise(narrow, value, f"{name}.output.LayerNorm")


def build_graph(weights: Mapping[str, NDArray[Any]], config: Mapping[str, Any]) -> bytes:
    builder = _Builder(weights, config)
    value = builder.add_and_normalise("words", "places", "embeddings.LayerNorm")
    for number in range(config["num_hidden_layers"]):
        value = builder.layer(value, f"encoder.layer.{number}")
    shape: list[int | str] = [1, "tokens", config["hidden_size"]]
    words, places, states = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
        for name in ("words", "places", value)
    )
    graph = helper.make_graph(
        builder.nodes, "encoder", [words, places], [states], builder.constants
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
