"""Get an embedding or reranking model once, and keep it in the form that the encoder loads."""

import json
import os
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from grep_agent.errors import ModelError
from grep_agent.fetch.download import checksum, require_space
from grep_agent.records import Progress, no_progress
from grep_agent.search.cross_encoder import PIECES
from library.cache import cache_folder, make_private_folder

_FORM = 1  # of the converted files: raise it when they change
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_EXTRA_LAYER = "2_Dense/config.json"
_HUB_NAME = re.compile(r"\w[\w.-]*(/[\w.-]+)?")
_OPTIONAL = ("sentence_bert_config.json", "1_Pooling/config.json")
_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")


def converted(model: str, progress: Progress, *, afresh: bool = False) -> Path:
    """`model` is a hub name, or a folder with a checkpoint."""
    source = _own_folder(model)
    name = f"{source.name}-{checksum(source / 'model.safetensors')[:16]}" if source else model
    folder = _kept("encoders", name)
    if folder.exists() and not afresh:
        return folder
    make_private_folder(folder.parent)
    with FileLock(f"{folder}.lock"):
        if afresh:
            shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            workshop = Path(f"{folder}.parts")
            (workshop / "converted").mkdir(parents=True, exist_ok=True)
            source = source or _download(model, workshop, progress)
            _convert(model, source, workshop / "converted")
            (workshop / "converted").replace(folder)
            shutil.rmtree(workshop)
    return folder


def reranker_folder(model: str, progress: Progress, *, download: bool) -> Path | None:
    """A reranker is kept as it was published."""
    if source := _own_folder(model):
        return source
    folder = _kept("rerankers", model)
    if download and not folder.exists():
        make_private_folder(folder.parent)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                (workshop := Path(f"{folder}.parts")).mkdir(exist_ok=True)
                _download(model, workshop, progress, PIECES).replace(folder)
    return folder if folder.exists() else None


def _own_folder(model: str) -> Path | None:
    source = Path(os.path.expanduser(model))  # noqa: PTH111  (pathlib's raises on "~nobody")
    if source.is_dir():
        _check_files(model, [file for file in (*_NEEDED, _EXTRA_LAYER) if (source / file).exists()])
        return source
    if not _HUB_NAME.fullmatch(model):
        raise ModelError(f"There is no folder {model}; name a model's folder, or a hub name.")
    return None


def _kept(kind: str, name: str) -> Path:
    return cache_folder(kind) / re.sub(r"[^\w.-]", "--", f"{name}.{_FORM}")


def _download(model: str, folder: Path, progress: Progress, *others: str) -> Path:
    from grep_agent.fetch import hub

    files = hub.list_files(model)
    _check_files(model, files)
    hub.fetch(files["config.json"], folder / "config.json", no_progress)
    read_config(model, folder)  # a refusal should come before the long download
    require_space(folder, files["model.safetensors"].size * 2)
    for name in (name for name in (*_NEEDED, *_OPTIONAL, *others) if name in files):
        (folder / name).parent.mkdir(exist_ok=True)
        hub.fetch(files[name], folder / name, progress)
    return folder


def _convert(model: str, source: Path, target: Path) -> None:
    import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, which many checkpoints use)
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from grep_agent.search.graph import build_graph

    config = read_config(model, source)
    try:
        stored = load_file(source / "model.safetensors")
        weights = {re.sub(r"^(bert|roberta)\.", "", name): each for name, each in stored.items()}
        (target / "encoder.onnx").write_bytes(build_graph(weights, config))
    except (SafetensorError, KeyError):
        raise unsupported(model, "its weights are damaged or incomplete") from None
    np.save(target / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    small = {
        name: tensor.astype(np.float32)  # numpy's own files cannot hold bfloat16
        for name, tensor in weights.items()
        if re.search("position_emb|token_type|pooler|classifier", name)
    }
    np.savez(target / "rest.npz", allow_pickle=False, **small)
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "config.json").write_text(json.dumps(config))


def _check_files(model: str, files: Collection[str]) -> None:
    if missing := [name for name in _NEEDED if name not in files]:
        raise unsupported(model, f"it has no {missing[0]}")
    if _EXTRA_LAYER in files:
        raise unsupported(model, "it has a layer after its pooling")


def read_config(model: str, source: Path) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for name in (name for name in ("config.json", *_OPTIONAL) if (source / name).exists()):
        try:
            config |= json.loads((source / name).read_bytes())
        except (ValueError, TypeError):
            raise unsupported(model, f"its {name} is damaged") from None
    kind, activation = config.get("model_type"), config.get("hidden_act")
    if kind not in _KINDS or activation != "gelu":
        raise unsupported(model, f"it is of type {kind}, with {activation} activation")
    return config


def unsupported(model: str, cause: str) -> ModelError:
    return ModelError(
        f"{model} cannot be used for search, as {cause}; name a plain BERT or XLM-RoBERTa model."
    )
