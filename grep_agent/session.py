"""A folder and a model, opened once for any number of questions."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Self

from grep_agent import prompts
from grep_agent.answering.case import Case
from grep_agent.answering.confidence import scales_with
from grep_agent.answering.finder import Finder
from grep_agent.errors import AgentError, DownloadError
from grep_agent.loop import Inquiry
from grep_agent.model.function import ModelFunction
from grep_agent.model.opening import open_model
from grep_agent.model.profile import FREE, named_profile, profile_for
from grep_agent.model.protocol import Model
from grep_agent.question.followup import standing_alone
from grep_agent.question.typed import as_typed
from grep_agent.records import Answer, Budget, Finding, Progress, Step, no_progress
from grep_agent.search import open_search
from grep_agent.search.rerank import Reranker, open_reranker
from grep_agent.strategies import Strategy, named_strategy
from library import FolderError, Hit, Shelf
from library.inner import Folder, StaleBookError, check_unchanged, open_shelf, pinned, scan

_NEAREST = 3
_STARTS = 3


class Session:
    """The model loads when a question first needs it. Several threads may ask at once.

    `progress` is told of downloads and loading, and `notify` gets notes for the user.
    """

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
        self._profile = named_profile(profile) if profile else None
        self._scales = scales_with(min_confidence)
        self._search = open_search(progress) if search else None
        self._opening = partial(open_model, url, model, progress, notify)
        is_embedded = not (url or callable(model))
        self._reranking = cache(lambda: _reranker(is_embedded, progress, notify))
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
        """`after` makes this a follow-up of that answer. `on_passages` gets the best passages as
        soon as they are known, and setting `cancel` stops this question alone.
        """
        text, names = as_typed(question), (works,) if isinstance(works, str) else tuple(works)
        chosen = named_strategy(strategy) if isinstance(strategy, str) else strategy
        if tools and self._profile and not self._profile.has_tools:
            raise AgentError('A led model calls no tools; use profile="free" with your own.')
        if tools:
            from grep_agent.tools.toolbox import added_tools

            added_tools(tools)  # an unfit one is refused before a model is loaded
        cancel = cancel or threading.Event()
        show = on_passages or (lambda hits: None)

        def attempt() -> Answer:
            finder = self._finder(names)
            if not after:
                show(finder.nearest(text, _NEAREST))
            model = self._opened()
            inquiry = Inquiry(model, budget or Budget(), seed, on_step or (lambda _: None), cancel)
            asked = text

            def answering() -> Finding:
                nonlocal asked
                profile = self._profile or (FREE if tools else profile_for(model))
                if after:
                    asked = standing_alone(inquiry, text, after)
                    show(finder.nearest(asked, _NEAREST))
                return chosen(Case(asked, inquiry, finder, profile, self._scales, tools))

            answer = inquiry.run(text, answering)
            others = (c for claim in (answer.guess, answer.rival) if claim for c in claim.citations)
            check_unchanged(finder.shelf, (c.file for c in (*answer.citations, *others)))
            nearest = finder.nearest(asked, _NEAREST) if answer.status == "not_found" else ()
            return replace(answer, nearest=nearest, skipped=scan(finder.shelf).skipped)

        self._running.add(cancel)
        try:
            for _ in range(_STARTS):
                with contextlib.suppress(StaleBookError):  # no citation may point at other text
                    return attempt()
        finally:
            self._running.discard(cancel)
        raise FolderError(f"Files in {self.shelf} keep changing; ask again once they are written.")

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

    def _finder(self, works: Sequence[str]) -> Finder:
        shelf = pinned(self.shelf)
        check_askable(shelf, None, works)
        if self._search:
            self._search.prepare(shelf, works)
        return Finder(shelf, works, self._search, self._reranking)

    def _opened(self) -> Model:
        with self._lock:
            self._model = self._model or self._stack.enter_context(self._opening())
            self._reranking()  # its download is not on a question's time
            return self._model


def check_askable(shelf: Shelf, question: str | None, works: Sequence[str]) -> None:
    """Find the user's mistakes before a model is loaded, or even downloaded."""
    if question is not None:
        as_typed(question)
    catalog = scan(shelf)
    if not catalog.books:
        cause = "".join(f" ({each.file}: {each.reason})" for each in catalog.skipped[:1])
        raise FolderError(
            f"{shelf} has no readable text{cause}; put books or documents in it, "
            "or name another folder with --texts."
        )
    catalog.select(works)


def with_model(session: Session, model: Model) -> Session:
    """For the bench, which shares one recording model among the sessions of its libraries."""
    session._model = model
    return session


def fingerprint(session: Session) -> dict[str, object]:
    """What decides a session's answers besides its model and texts, for a run's settings."""
    wording = {name: value for name, value in vars(prompts).items() if name.isupper()}
    reranker = session._reranking()
    return {
        "profile": session._profile.name if session._profile else None,
        "search": session._search.name if session._search else None,
        "reranker": reranker.name if reranker else None,
        "prompts": hashlib.sha256(repr(wording).encode()).hexdigest()[:12],
        "weights": hashlib.sha256(repr(session._scales).encode()).hexdigest()[:12],
    }


def _reranker(
    is_embedded: bool, progress: Progress, notify: Callable[[str], None]
) -> Reranker | None:
    """It is fetched along with the embedded model. Whoever has a server must name it to get it."""
    try:
        return open_reranker(progress, download=is_embedded or "GREP_AGENT_RERANKER" in os.environ)
    except DownloadError as error:
        notify(f"Going on without the reranker, so answers may be poorer. {error}")
        return None
