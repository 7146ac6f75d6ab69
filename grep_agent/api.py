"""Ask one question from Python."""

from collections.abc import Callable, Iterable, Sequence

from grep_agent.model.function import ModelFunction
from grep_agent.records import Answer, Budget, Step
from grep_agent.session import Session
from library.inner import Folder


def ask(
    folder: Folder,
    question: str,
    *,
    url: str | None = None,
    model: str | ModelFunction | None = None,
    works: Iterable[str] = (),
    strategy: str = "checked",
    search: bool = False,
    budget: Budget | None = None,
    seed: int | None = None,
    on_step: Callable[[Step], None] | None = None,
    tools: Sequence[Callable[..., object]] = (),
    profile: str | None = None,
    min_confidence: float | None = None,
) -> Answer:
    """Answer from the texts in `folder`, or say that they do not.

    With a `url`, `model` names a model of that server. Without, it is a GGUF file or a hub name
    for the embedded engine, or any function from messages and tools to a reply.

    A bad argument, or an engine that will not start, raises LibraryError or AgentError. A fault
    while answering comes back as an Answer whose status is "error".
    """
    with Session(
        folder, url=url, model=model, profile=profile, search=search, min_confidence=min_confidence
    ) as session:
        return session.ask(
            question,
            works=works,
            strategy=strategy,
            tools=tools,
            budget=budget,
            seed=seed,
            on_step=on_step,
        )
