"""Get an embedding or reranking model once, and keep it in the form that the encoder loads."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
from filelock import FileLock

from grep_agent.download import checksum, require_space
from grep_agent.errors import ModelError
from grep_agent.model import hub
from grep_agent.records import Progress
from library.cache import cache_folder, make_private_folder

_FORM = 1  # of the converted files: raise it when they change
_NEEDED = ("config.json", "tokenizer.json", "model.safetensors")
_OPTIONAL = ("sentence_bert_config.json", "1_Pooling/config.json")
_KINDS = ("bert", "roberta", "xlm-roberta", "camembert")


def converted(model: str, progress: Progress, *, afresh: bool = False) -> Path:
    """`model` is a hub name, or a folder with a checkpoint."""
    source = Path(model).expanduser()
    name = model
    if (source / "model.safetensors").is_file():
        name = f"{source.name}-{checksum(source / 'model.safetensors')[:16]}"
    folder = cache_folder("encoders") / re.sub(r"[^\w.-]", "--", f"{name}.{_FORM}")
    if folder.exists() and not afresh:
        return folder
    make_private_folder(folder.parent)
    with FileLock(f"{folder}.lock"):
        if afresh:
            shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            workshop = Path(f"{folder}.parts")
            (workshop / "converted").mkdir(parents=True, exist_ok=True)
            if name == model:
                source = _download(model, workshop, progress)
            _convert(model, source, workshop / "converted")
            (workshop / "converted").replace(folder)
            shutil.rmtree(workshop)
    return folder


def _download(model: str, folder: Path, progress: Progress) -> Path:
    files = hub.list_files(model)
    if not files.keys() >= set(_NEEDED):
        raise _unsupported(model)
    require_space(folder, files["model.safetensors"].size * 2)
    for name in (name for name in (*_NEEDED, *_OPTIONAL) if name in files):
        (folder / name).parent.mkdir(exist_ok=True)
        hub.fetch(files[name], folder / name, progress)
    return folder


def _convert(model: str, source: Path, target: Path) -> None:
    import ml_dtypes  # noqa: F401  (teaches numpy bfloat16, which many checkpoints use)
    from safetensors.numpy import load_file

    from grep_agent.search.graph import build_graph

    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") not in _KINDS or config.get("hidden_act") != "gelu":
        raise _unsupported(model)
    for extra in (source / name for name in _OPTIONAL if (source / name).exists()):
        config |= json.loads(extra.read_bytes())
    weights = {
        re.sub(r"^(bert|roberta)\.", "", name): tensor
        for name, tensor in load_file(source / "model.safetensors").items()
    }
    (target / "encoder.onnx").write_bytes(build_graph(weights, config))
    np.save(target / "words.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    small = {
        name: tensor.astype(np.float32)  # numpy's own files cannot hold bfloat16
        for name, tensor in weights.items()
        if re.search("position_emb|token_type|pooler|classifier", name)
    }
    np.savez(target / "rest.npz", allow_pickle=False, **small)
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    (target / "config.json").write_text(json.dumps(config))


def _unsupported(model: str) -> ModelError:
    return ModelError(
        f"{model} cannot be used for search; name a BERT or XLM-RoBERTa model that has "
        "model.safetensors and tokenizer.json."
    )
