"""A folder and a model, opened once for any number of questions."""

import contextlib
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Self

from grep_agent.api import check_askable
from grep_agent.loop import Inquiry
from grep_agent.model.function import ModelFunction
from grep_agent.model.opening import open_model
from grep_agent.model.profile import named_profile
from grep_agent.model.protocol import Model
from grep_agent.records import Answer, Budget, Progress, Step, no_progress
from grep_agent.search import prepared_search
from grep_agent.strategies import STRATEGIES, Strategy, following
from grep_agent.tools.helped import HelpedToolbox
from grep_agent.tools.study import StudyToolbox
from grep_agent.tools.toolbox import Search
from library import Hit
from library.functions import Folder, open_shelf


class Session:
    """The model loads when a question first needs it. Several threads may ask at once."""

    def __init__(
        self,
        folder: Folder,
        *,
        url: str | None = None,
        model: str | ModelFunction | None = None,
        profile: str | None = None,
        search: bool = False,
        min_confidence: float | None = None,
        progress: Progress = no_progress,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.shelf = open_shelf(folder)
        self._opening = lambda: open_model(url, model, progress, notify)
        self._profile = named_profile(profile) if profile else None
        self._search: Search | None = prepared_search([], (), progress) if search else None
        self._model: Model | None = None
        self._stack = contextlib.ExitStack()
        self._lock = threading.Lock()
        self._running: set[threading.Event] = set()

    def ask(
        self,
        question: str,
        *,
        works: Iterable[str] = (),
        after: Answer | None = None,
        strategy: str | Strategy = "checked",
        tools: Sequence[Callable[..., object]] = (),
        budget: Budget | None = None,
        seed: int | None = None,
        on_passages: Callable[[tuple[Hit, ...]], None] | None = None,
        on_step: Callable[[Step], None] | None = None,
        cancel: threading.Event | None = None,
    ) -> Answer:
        """`after` makes this a follow-up of that answer."""
        names = (works,) if isinstance(works, str) else tuple(works)
        check_askable(self.shelf, question, names)
        toolbox = (StudyToolbox if strategy == "plain" else HelpedToolbox)(
            self.shelf, names, self._search
        )
        toolbox.question = question
        nearest = toolbox.best(question, 3).hits
        if on_passages:
            on_passages(nearest)
        chosen = STRATEGIES[strategy] if isinstance(strategy, str) else strategy
        cancel = cancel or threading.Event()
        self._running.add(cancel)
        try:
            answer = Inquiry(
                question,
                self._opened(),
                toolbox,
                budget or Budget(),
                seed,
                on_step or (lambda step: None),
                cancel,
            ).run(following(after) if after else chosen)
        finally:
            self._running.discard(cancel)
        return replace(answer, nearest=nearest) if answer.status == "not_found" else answer

    def cancel(self) -> None:
        """Stop every question in progress. Each returns with `stop` set to "cancelled"."""
        for cancel in list(self._running):
            cancel.set()

    def close(self) -> None:
        with self._lock:
            self._model = None
            self._stack.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _opened(self) -> Model:
        with self._lock:
            self._model = self._model or self._stack.enter_context(self._opening())
            return self._model


def with_model(session: Session, model: Model) -> Session:
    """For the bench, which shares one recording model among the sessions of its libraries."""
    session._model = model
    return session


def fingerprint(session: Session) -> dict[str, object]:
    """What decides a session's answers besides its model and texts, for a run's settings."""
    return {"search": session._search.name if session._search else None}
