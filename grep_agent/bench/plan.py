"""All that decides the answers of a run, and the folder that it is therefore kept in."""

import os
import platform
import re
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from grep_agent.bench.log import digest, read_settings
from grep_agent.bench.questions import Question
from grep_agent.bench.suite import Suite
from grep_agent.errors import ModelError
from grep_agent.model.local.weights import DEFAULT_MODEL
from grep_agent.model.opening import open_model
from grep_agent.model.protocol import Json
from grep_agent.records import Budget
from library.inner import core_count

_ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Plan:
    """`replays` are the run folders whose replies are taken where the request is the same."""

    suite: Suite
    strategy: str = "checked"
    url: str | None = None
    model: str | None = None
    budget: Budget = Budget(seconds=None)  # noqa: RUF009 - it is frozen
    runs: int = 1
    seed: int = 0
    search: bool = False
    profile: str | None = None
    min_confidence: float | None = None
    replays: tuple[Path, ...] = ()

    def settings(self, model: str, fingerprint: Json) -> Json:
        return {
            "suite": self.suite.name,
            "strategy": self.strategy,
            **fingerprint,
            "model": model,
            "profile": self.profile,
            "min_confidence": self.min_confidence,
            "budget": asdict(self.budget),
            "runs": self.runs,
            "seed": self.seed,
            "corpora": [
                {"size": corpus.size, "questions": [question.id for question in corpus.questions]}
                for corpus in self.suite.corpora
            ],
            "questions": digest(list(map(_identity, self.suite.questions))),
            "texts": self.suite.texts,
        }

    def context(self) -> Json:
        engine = "server" if self.url else "embedded"
        return {"commit": _commit(), "hardware": _hardware(), "engine": engine}

    def default_folder(self, settings: Json) -> Path:
        """Named after the settings, so that the same command resumes.

        A replay is there to try changed code, so its folder depends on the code as well.
        """
        sizes = "+".join(str(corpus.size) for corpus in self.suite.corpora)
        name = f"{self.suite.name}-{self.strategy}{'+search' if self.search else ''}-{sizes}"
        name = re.sub(r"[^\w+.-]+", "-", f"{name}-{settings['model'].rpartition('/')[2]}")[:100]
        if self.replays:
            return Path("runs", f"{name}-replay-{digest([settings, _source()])[:8]}")
        return Path("runs", f"{name}-{digest(settings)[:8]}")

    def model_name(self) -> str:
        """With no model named or in reach, it is that of the replay."""
        replayed = [read_settings(folder)["model"] for folder in self.replays]
        try:
            name = self.live_model_name()
        except ModelError:
            if not replayed:
                raise
            return str(replayed[0])
        is_named = self.url or self.model
        return name if is_named or name in replayed or not replayed else replayed[0]

    def live_model_name(self) -> str:
        """The model that new requests go to. It is not loaded to tell."""
        if self.url and not self.model:
            with open_model(self.url, None) as model:
                return model.name()
        name = self.model or DEFAULT_MODEL
        return Path(name).name if name.lower().endswith(".gguf") else name


def _identity(question: Question) -> Json:
    """As in format 1, for a question that needs nothing newer."""
    fields = vars(question) | {"line": 0}
    return {name: value for name, value in fields.items() if name != "all" or value}


def _source() -> list[str]:
    files = (file for name in ("grep_agent", "library") for file in (_ROOT / name).rglob("*.py"))
    return [file.read_text(encoding="utf-8") for file in sorted(files)]


def _commit() -> str | None:
    if not (_ROOT / ".git").exists():
        return None
    try:
        command = ["git", "-C", str(_ROOT), "describe", "--always", "--dirty"]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip() or None
    except OSError:
        return None


def _hardware() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    parts = [named[1] if named else platform.machine(), f"{core_count()} cores"]
    if hasattr(os, "sysconf"):
        parts.append(f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f} GiB")
    return ", ".join([*parts, platform.system()])
