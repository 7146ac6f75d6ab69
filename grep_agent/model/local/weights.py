"""Get a model's GGUF file, once."""

import json
import re
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from grep_agent.errors import ModelError
from grep_agent.fetch.download import Remote, require_space
from grep_agent.records import Progress
from library.cache import cache_folder, make_private_folder

# Converted here: the hub's ready-made files differ from the weights and template that we measure.
DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
_PREFERRED = ("q4_0", "q4_k_m", "q4_k", "q4", "q5", "q6", "q8", "")  # 4 bits read fastest on a CPU
_CHECKPOINT_FILE = re.compile(
    r"(config|tokenizer|tokenizer_config)\.json|chat_template\.jinja|model[\w-]*\.safetensors"
)
_CONVERTED_SHARE = 0.4  # of the checkpoint's size


def weights_path(model: str) -> Path:
    """Where the model is, or will be once it has been fetched."""
    path = Path(model).expanduser()
    if path.is_file():
        with path.open("rb") as stream:
            if stream.read(4) != b"GGUF":
                raise ModelError(f"{model} is not a GGUF file; give --model one, or a hub name.")
        return path.absolute()
    if model.lower().endswith(".gguf") or not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", model):
        raise ModelError(
            f'"{model}" is neither a GGUF file nor a hub name such as {DEFAULT_MODEL}; '
            "correct it, or add --url if a server has this model."
        )
    return cache_folder("models") / f"{model.replace('/', '--')}.gguf"


def get_weights(model: str, progress: Progress, notify: Callable[[str], None]) -> Path:
    """Needs no network if the file is there."""
    target = weights_path(model)
    if target.exists():
        return target
    notify(
        f"Getting {model}, once, into {target.parent}. To use Ollama, LM Studio or vLLM "
        "instead: grep-agent ask --url http://localhost:11434 --model NAME QUESTION"
    )
    try:
        make_private_folder(target.parent)
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _obtain(model, target, progress, notify)
    except OSError as error:
        raise ModelError(
            f"The model cannot be saved in {target.parent} ({error.strerror}); "
            "make room, or set XDG_CACHE_HOME to a folder that you can write to."
        ) from None
    return target


def _obtain(model: str, target: Path, progress: Progress, notify: Callable[[str], None]) -> None:
    from grep_agent.fetch import hub  # slow to import

    files = hub.list_files(model)
    workshop = target.with_suffix(".parts")
    workshop.mkdir(exist_ok=True)
    if name := _best_gguf(files):
        if "q4" not in name.lower():
            notify(
                f"{model} has no whole 4-bit file, so {name} is taken. For another, download it "
                "and give --model its path, or that of its first part."
            )
        require_space(workshop, files[name].size - _size_of(workshop))
        hub.fetch(files[name], workshop / target.name, progress)
    else:
        _convert(model, files, workshop / target.name, progress)
    (workshop / target.name).replace(target)
    shutil.rmtree(workshop)


def _best_gguf(names: Iterable[str]) -> str | None:
    whole = [n for n in names if n.endswith(".gguf") and not re.search(r"mmproj|-of-\d+", n)]
    return next((name for kind in _PREFERRED for name in whole if kind in name.lower()), None)


def _convert(model: str, files: dict[str, Remote], target: Path, progress: Progress) -> None:
    from grep_agent.fetch import hub
    from grep_agent.model.local.convert import check_convertible, convert

    workshop = target.parent
    target.unlink(missing_ok=True)
    wanted = {name: remote for name, remote in files.items() if _CHECKPOINT_FILE.fullmatch(name)}
    config = {}
    if "config.json" in wanted and any(name.endswith(".safetensors") for name in wanted):
        hub.fetch(wanted["config.json"], workshop / "config.json", progress)
        config = json.loads((workshop / "config.json").read_bytes())
    check_convertible(model, config)
    size = sum(remote.size for remote in wanted.values())
    require_space(workshop, round(size * (1 + _CONVERTED_SHARE)) - _size_of(workshop))
    for name, remote in wanted.items():
        hub.fetch(remote, workshop / name, progress)
    convert(workshop, target, lambda done, total: progress("Converting to 4 bits", done, total))


def _size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.iterdir())
