"""A model that writes down every reply, and takes those it can from earlier runs."""

import contextlib
import dataclasses
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from grep_agent.bench.log import REPLIES, digest, frozen, read_lines, read_settings
from grep_agent.errors import PromptTooLongError
from grep_agent.model.protocol import Call, Json, Model, Reply, Request

_WITHOUT_EFFECT = ("deadline", "cancel", "prefix_length")  # on what the model replies


@dataclass(frozen=True)
class Traits:
    """All that the agent asks of a model, apart from replies."""

    name: str
    window: int | None
    is_small: bool


@dataclass
class Recording:
    """What one model did in earlier runs. `outcomes` are by the request's digest."""

    traits: Traits | None = None
    outcomes: dict[str, Reply | PromptTooLongError] = field(default_factory=dict)


@dataclass
class Tally:
    """Where the replies to one question came from, and how long it waited for the model to load."""

    replayed: int = 0
    asked: int = 0
    loading_s: float = 0.0


def read_recording(folders: Sequence[Path], model: str) -> Recording:
    """Where runs differ the first folder wins. A damaged line only means asking again."""
    recording = Recording()
    for folder in reversed(folders):
        if read_settings(folder)["model"] != model:
            continue
        for line in read_lines(folder / REPLIES):
            with contextlib.suppress(LookupError, TypeError, ValueError):
                if "model" in line:
                    recording.traits = Traits(**line["model"])
                else:
                    recording.outcomes[line["request"]] = _outcome(line)
    return recording


class RecordingModel:
    """`opening` is called only when the recording cannot answer. Safe in threads."""

    def __init__(self, recording: Recording, opening: Callable[[], Model]) -> None:
        self._recording, self._opening = recording, opening
        self._model: Model | None = None
        self._lock = threading.Lock()
        self._thread = threading.local()
        self._write: Callable[[Json], None] = lambda line: None
        self._written_traits: Traits | None = None

    def record_with(self, write: Callable[[Json], None]) -> None:
        self._write = write

    @contextlib.contextmanager
    def counting(self, least_temperature: float = 0) -> Iterator[Tally]:
        """Count the requests of this thread, and have each sample at least this freely."""
        self._thread.tally, self._thread.least_temperature = Tally(), least_temperature
        yield self._thread.tally

    def name(self) -> str:
        return self._traits().name

    def window(self) -> int | None:
        return self._traits().window

    def is_small(self) -> bool:
        return self._traits().is_small

    def complete(self, request: Request) -> Reply:
        tally = getattr(self._thread, "tally", Tally())
        if (traits := self._traits()) != self._written_traits:
            self._written_traits = traits
            self._write({"model": asdict(traits)})
        heat = max(request.manner.temperature, getattr(self._thread, "least_temperature", 0))
        request = replace(request, manner=replace(request.manner, temperature=heat))
        key = digest(_essence(request))
        if outcome := self._recording.outcomes.get(key):
            tally.replayed += 1
        else:
            started = time.monotonic()
            model = self._opened()
            tally.loading_s += time.monotonic() - started
            tally.asked += 1
            try:
                outcome = model.complete(request)
            except PromptTooLongError as refusal:  # the agent goes on from it, as from a reply
                outcome = refusal
        if isinstance(outcome, PromptTooLongError):
            self._write({"request": key, "too_long": str(outcome)})
            raise outcome
        self._write({"request": key, "reply": asdict(outcome)})
        return outcome

    def _traits(self) -> Traits:
        if self._recording.traits:
            return self._recording.traits
        model = self._opened()
        return Traits(model.name(), model.window(), model.is_small())

    def _opened(self) -> Model:
        with self._lock:
            self._model = self._model or self._opening()
            return self._model


def _essence(record: Any) -> Json:
    """Defaults are left out, so that a field added in a later release spoils no recording."""
    values = ((each, getattr(record, each.name)) for each in dataclasses.fields(record))
    return {
        each.name: _essence(value) if dataclasses.is_dataclass(value) else value
        for each, value in values
        if each.name not in _WITHOUT_EFFECT and value != each.default and value != []
    }


def _outcome(line: Json) -> Reply | PromptTooLongError:
    if "too_long" in line:
        return PromptTooLongError(line["too_long"])
    known = {each.name for each in dataclasses.fields(Reply)}
    reply = {name: frozen(line["reply"][name]) for name in known & set(line["reply"])}
    if not isinstance(reply["text"], str):
        raise TypeError
    reply["calls"] = tuple(Call(**call) for call in reply["calls"])
    return Reply(**reply)
