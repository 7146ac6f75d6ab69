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
        from grep_agent.model.local.engine import choose_binary, run_engine
        from grep_agent.model.local.weights import DEFAULT_MODEL, get_weights

        weights = get_weights(model or DEFAULT_MODEL, progress, notify)
        binary = choose_binary(weights, notify)
        progress("Loading the model", 0, 0)
        with run_engine(weights, binary) as client:
            progress("Loading the model", 1, 1)
            yield client
