"""Open the model that the user named: a function, a server, or the embedded engine."""

import contextlib
from collections.abc import Callable, Iterator

from grep_agent.model.client import Client
from grep_agent.model.function import FunctionModel, ModelFunction
from grep_agent.model.protocol import Model
from grep_agent.records import Progress, no_progress


@contextlib.contextmanager
def open_model(
    url: str | None,
    model: str | ModelFunction | None,
    progress: Progress = no_progress,
    notify: Callable[[str], None] = lambda message: None,
) -> Iterator[Model]:
    if callable(model):
        yield FunctionModel(model)
    elif url:
        with contextlib.closing(Client(url, model)) as client:
            yield client
    else:
        from grep_agent.model.local.resident import ResidentModel
        from grep_agent.model.local.weights import DEFAULT_MODEL, get_weights

        weights = get_weights(model or DEFAULT_MODEL, progress, notify)
        with contextlib.closing(ResidentModel(weights, progress, notify)) as resident:
            resident.open()
            yield resident
