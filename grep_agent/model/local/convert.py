"""Turn a Llama-family checkpoint (safetensors) into a 4-bit GGUF file, without torch."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray

from grep_agent.errors import ModelError

_ARCHITECTURES = {
    "llama": gguf.MODEL_ARCH.LLAMA,
    "smollm3": gguf.MODEL_ARCH.SMOLLM3,
    "granite": gguf.MODEL_ARCH.GRANITE,
}
# llama.cpp's name for a tokenizer's splitting rules, which the vocabulary size identifies.
_SPLITTERS = {128256: "smaug-bpe", 49152: "smollm", 49159: "refact"}
_STORED_AS = {"BF16": np.uint16, "F16": np.float16, "F32": np.float32}
_ROWS_AT_ONCE = 256


def check_convertible(name: str, config: dict[str, Any]) -> None:
    """Refuse a model that would convert wrongly, before its weights are downloaded."""
    known = config.get("model_type") in _ARCHITECTURES and config.get("vocab_size") in _SPLITTERS
    if not known or config.get("rope_scaling"):
        raise ModelError(
            f"{name} has no whole GGUF file, and only SmolLM and Granite 3.3 can be converted "
            "here; give --model a GGUF file or a hub repository that holds one."
        )


def convert(checkpoint: Path, target: Path, advance: Callable[[int, int], None]) -> None:
    """Write `target` one tensor at a time, calling `advance(done, total)` after each."""
    config = json.loads((checkpoint / "config.json").read_bytes())
    architecture = _ARCHITECTURES[config["model_type"]]
    writer = gguf.GGUFWriter(target, gguf.MODEL_ARCH_NAMES[architecture])
    _describe_network(writer, config)
    _describe_tokenizer(writer, checkpoint, config["vocab_size"])

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    tensors = {
        str(names.get_name(name, try_suffixes=(".weight", ".bias"))): stored
        for name, stored in _stored_tensors(checkpoint)
    }
    for name, stored in tensors.items():
        precision = _precision(name, stored)
        block_size, block_bytes = gguf.GGML_QUANT_SIZES[precision]
        size = stored.size // block_size * block_bytes
        writer.add_tensor_info(name, stored.shape, np.dtype(np.float32), size, precision)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for done, (name, stored) in enumerate(tensors.items(), 1):
        writer.write_tensor_data(
            _quantize(_reorder(name, stored, config), _precision(name, stored))
        )
        advance(done, len(tensors))
    writer.close()


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)


def _describe_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, size: int) -> None:
    tokenizer = json.loads((checkpoint / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for token, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = token, gguf.TokenType.NORMAL
    for added in tokenizer["added_tokens"]:
        tokens[added["id"]] = added["content"]
        kinds[added["id"]] = (
            gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        )
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTERS[size])
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    special = gguf.SpecialVocab(checkpoint, load_merges=True)
    special.add_special_token["bos"] = False
    special.add_to_gguf(writer, quiet=True)


def _stored_tensors(checkpoint: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    for shard in sorted(checkpoint.glob("*.safetensors")):
        content = np.memmap(shard, mode="r")
        body = 8 + int.from_bytes(content[:8].tobytes(), "little")
        for name, entry in json.loads(content[8:body].tobytes()).items():
            if name != "__metadata__":
                start, end = entry["data_offsets"]
                stored = content[body + start : body + end].view(_STORED_AS[entry["dtype"]])
                yield name, stored.reshape(entry["shape"])


def _precision(name: str, stored: NDArray[Any]) -> Precision:
    if stored.ndim == 1:
        return Precision.F32
    # These two choose every output token, and suffer most from rounding.
    return Precision.Q8_0 if name in ("token_embd.weight", "output.weight") else Precision.Q4_0


def _reorder(name: str, stored: NDArray[Any], config: dict[str, Any]) -> NDArray[Any]:
    """llama.cpp rotates neighbouring rows of a head, where transformers rotates its halves."""
    for part, heads in (("attn_q", "num_attention_heads"), ("attn_k", "num_key_value_heads")):
        if f".{part}." in name:
            halves = stored.reshape(config[heads], 2, -1, *stored.shape[1:])
            return halves.swapaxes(1, 2).reshape(stored.shape)
    return stored


def _quantize(stored: NDArray[Any], precision: Precision) -> NDArray[Any]:
    pieces = []
    for start in range(0, len(stored), _ROWS_AT_ONCE):
        rows = np.asarray(stored[start : start + _ROWS_AT_ONCE])
        if rows.dtype == np.uint16:  # numpy has no bfloat16: it is the top half of a float32
            rows = (rows.astype(np.uint32) << 16).view(np.float32)
        pieces.append(gguf.quants.quantize(rows.astype(np.float32, copy=False), precision))
    return np.concatenate(pieces)
