"""The questions so far. The server keeps them, so a reload loses nothing, even mid-answer."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import library
from grep_agent.errors import AgentError, CancelledError
from grep_agent.question.typed import as_typed
from grep_agent.records import Answer, Step
from grep_agent.web import views
from grep_agent.web.holdings import Holdings
from grep_agent.web.views import Json
from grep_agent.web.waiting import Line
from library import Hit, LibraryError, Shelf

_PASSAGES = 3


@dataclass
class Turn:
    id: int
    question: str
    scope: Sequence[str]
    revision: int = 0
    queued: bool = False
    started: float = field(default_factory=time.time)
    passages: list[Json] = field(default_factory=list)
    steps: list[Json] = field(default_factory=list)
    answer: Answer | None = None
    cancel: threading.Event = field(default_factory=threading.Event)

    def view(self) -> Json:
        shown = ("id", "question", "scope", "started", "queued", "passages", "steps")
        answer = views.answer(self.answer) if self.answer else None
        return {name: getattr(self, name) for name in shown} | {"answer": answer}


class Conversation:
    """`ask` is `Session.ask`, with the budget already given."""

    def __init__(self, ask: Callable[..., Answer], holdings: Holdings, line: Line) -> None:
        self._ask = ask
        self._holdings = holdings
        self._line = line
        self._lock = threading.RLock()
        self._turns: list[Turn] = []
        self._cleared: list[Turn] = []
        self._revision = 0

    def begin(self, question: str, scope: Sequence[str]) -> None:
        """It shows at once, even while the folder is first being read."""
        question = as_typed(question)
        with self._lock:
            earlier = list(self._turns)
            turn = Turn(self._revision + 1, question, scope, queued=self._line.is_full())
            self._turns.append(turn)
            self._revise(turn)
        threading.Thread(target=self._answer, args=(turn, earlier), daemon=True).start()

    def stop(self, turn_id: int | None = None) -> None:
        """One question or all. It shows as stopped at once, though a download may go on."""
        for turn in list(self._turns):
            if turn_id in (None, turn.id):
                turn.cancel.set()
                self._revise(turn, answer=Answer(turn.question, "not_found", "cancelled"))

    def clear(self) -> None:
        with self._lock:
            self.stop()
            self._cleared, self._turns = self._turns, []

    def restore(self) -> None:
        """Undo the last `clear`."""
        with self._lock:
            self._revision += 1
            for turn in self._cleared:
                turn.revision = self._revision
            self._cleared, self._turns = [], self._cleared + self._turns

    def answers(self) -> list[Answer]:
        return [turn.answer for turn in self._turns if turn.answer]

    def view(self, since: int) -> Json:
        """Every turn's id, and the turns that have changed since that revision."""
        with self._lock:
            return {
                "revision": self._revision,
                "ids": [turn.id for turn in self._turns],
                "changed": [turn.view() for turn in self._turns if turn.revision > since],
                "busy": any(not turn.answer for turn in self._turns),
            }

    def _revise(self, turn: Turn, **changes: object) -> None:
        with self._lock:
            if not turn.answer:
                self._revision += 1
                vars(turn).update(changes, revision=self._revision)

    def _answer(self, turn: Turn, earlier: Sequence[Turn]) -> None:
        def on_passages(hits: Sequence[Hit]) -> None:
            self._revise(turn, passages=[views.hit(hit, turn.question) for hit in hits])

        def on_step(step: Step) -> None:
            if step.kind != "model":  # a reply is shown only once it has passed the checks
                self._revise(turn, steps=[*turn.steps, views.step(step)])

        def best_passages(shelf: Shelf) -> Sequence[Hit]:
            query, scope = turn.question, turn.scope
            return library.grep(shelf, query, works=scope, limit=_PASSAGES, ranked=True).hits

        try:
            if turn.queued or earlier:  # the session would show none until the model had its say
                on_passages(self._holdings.consult(best_passages))
            with self._line.turn(turn.cancel):
                self._revise(turn, queued=False)
                answer = self._ask(
                    turn.question,
                    works=turn.scope,
                    after=_last_finished(earlier),
                    on_passages=on_passages,
                    on_step=on_step,
                    cancel=turn.cancel,
                )
                self._revise(turn, answer=answer)  # before the next in line looks for it
        except CancelledError:
            self.stop(turn.id)
        except Exception as error:
            self._revise(turn, answer=Answer(turn.question, "error", "error", error=explain(error)))


def explain(error: Exception) -> str:
    """Whatever goes wrong in a thread, the page must hear of it."""
    if isinstance(error, AgentError | LibraryError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error}; put that right and try again."
    logging.getLogger(__name__).error("A fault in grep-agent", exc_info=error)
    return "grep-agent ran into a fault of its own; its terminal has the details."


def _last_finished(turns: Sequence[Turn]) -> Answer | None:
    answers = (turn.answer for turn in reversed(turns) if turn.answer)
    return next((a for a in answers if not a.error and a.stop != "cancelled"), None)
